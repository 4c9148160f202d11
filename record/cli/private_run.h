/* Records a scripted command into a temporary file, for a picture or a clip. */
#ifndef RECORD_CLI_PRIVATE_RUN_H
#define RECORD_CLI_PRIVATE_RUN_H

#include "record/clock/steady_clock.h"
#include "record/launch_options.h"
#include "record/script/script.h"

/* As a shell gives it for Ctrl+C. */
enum { STATUS_INTERRUPTED = 130 };

struct private_run {
    struct launch_options *launch; /* its `output` becomes the recording's path */
    struct script *script;
    const struct theme *theme;  /* whose colours the program is told */
    struct steady_clock *clock; /* may be NULL */
    bool sends_keys_at_once;
};

/* A step that fails has STATUS_NO_MATCH, and leaves its screen in the script. */
bool private_run(const struct private_run *run, struct error *err);

/*
 * Appends why the recording's last command failed, masked, in a few lines. Nothing if its output
 * does not say. With a POS, the run is judged from there on.
 */
void private_run_explain(const char *recording, const char *from,
                         const struct redact_options *redact, struct buf *lines);

#endif
