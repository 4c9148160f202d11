/*
 * The names of live sessions. A recorder holds run/NAME.lock in the store, which
 * says where its cast is, and listens on a socket that follows from the name.
 * Functions that return a path leave it to the caller to free.
 */
#ifndef FORMATS_STORE_REGISTRY_H
#define FORMATS_STORE_REGISTRY_H

#include "formats/store/store.h"

struct name_lock {
    char name[MAX_NAME + 1];
    char *lock_path;
    char *socket_path;
    int lock;
};

enum lock_result { LOCK_ACQUIRED, LOCK_BUSY, LOCK_FAILED };

/* If several processes lock one valid name at once, exactly one succeeds. The others get err. */
enum lock_result registry_lock(struct name_lock *name_lock, const char *name, struct error *err);

/* Makes the name refer to this cast while the lock is held. */
bool registry_publish(const struct name_lock *name_lock, const char *cast_path);

/* Whether its files have been removed, so that the name is free for others. */
bool registry_lock_is_lost(const struct name_lock *name_lock);

/* Removes the socket and frees the name. Does nothing if the lock was not acquired. */
void registry_release(struct name_lock *name_lock);

/* The cast of the live session of that name, or NULL. */
char *registry_cast(const char *name);

/* Where that session would listen, in a folder checked to be this user's alone. */
char *registry_socket(const char *name, struct error *err);

/* Calls visit, if not NULL, for each live name in order. Clears what dead recorders left. */
void registry_sweep(void (*visit)(const char *name, void *user), void *user);

#endif
