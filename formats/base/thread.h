/* Helper threads. Work must never depend on getting one. */
#ifndef FORMATS_BASE_THREAD_H
#define FORMATS_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* The thread has a small stack and takes no signals. False if the system gives none. */
bool thread_start(pthread_t *thread, void *(*run)(void *user), void *user);

#endif
