/* From reel-record's options to a running recorder. */
#ifndef RECORD_LAUNCH_H
#define RECORD_LAUNCH_H

#include "record/recorder.h"

struct launch_options {
    const char *output, *name, *title, *cwd, *cwd_of, *script, *pause_key;
    struct policy_plan policy; /* its patience is below 0 unless it is given */
    struct words env, steps, command;
    struct size size;
    micros timeout;
    bool overwrite, headless, detach, keep, no_shell_marks, no_log, autopilot;
};

/* Checks everything, claims a name, opens the files and the socket, and starts the command. */
bool launch(struct recorder *recorder, const struct launch_options *options, struct error *err);

#endif
