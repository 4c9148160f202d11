/* What a recording can be asked to be, on reel-record's command line and in a demo. */
#ifndef RECORD_LAUNCH_OPTIONS_H
#define RECORD_LAUNCH_OPTIONS_H

#include "formats/config/fields.h"
#include "record/autopilot/policy.h"

struct launch_options {
    const char *output, *name, *title, *cwd, *cwd_of, *script, *pause_key;
    struct policy_plan policy; /* its timeout is below 0 unless it is given */
    const char *adapter;
    const char *command_line; /* what the recording names as its command, if not those words */
    struct words env, steps, command;
    struct size size;
    micros timeout;
    bool overwrite, headless, detach, keep, no_shell_marks, no_log, autopilot, images, narrow_emoji;
    bool semantic;
    bool is_private; /* it leaves no trace in the store, and takes a name only if it is given one */
};

extern const struct field launch_fields[], autopilot_fields[];

/* What is wrong with them for any command. */
bool launch_options_check(const struct launch_options *options, struct error *err);
void launch_options_free(struct launch_options *options);

#endif
