/* From reel-record's options to a running recorder. */
#ifndef RECORD_LAUNCH_H
#define RECORD_LAUNCH_H

#include "record/launch_options.h"
#include "record/recorder.h"

/* Checks everything, locks a name, opens the files and the socket, and starts the command. */
bool launch(struct recorder *recorder, const struct launch_options *options, struct error *err);

#endif
