/* Passes signals on to a recorder's command, and handles resizes and job control. */
#ifndef RECORD_CLI_RECORDER_SIGNALS_H
#define RECORD_CLI_RECORDER_SIGNALS_H

#include "record/recorder.h"

/* Call right after recorder_init. From then on, signals wait for the loop. */
void recorder_catch_signals(struct recorder *recorder);

#endif
