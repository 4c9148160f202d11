/* Runs a command line and pictures it, for reel-snap and for the pages that reel-demo reads. */
#ifndef SNAP_CLI_COMMAND_STILL_H
#define SNAP_CLI_COMMAND_STILL_H

#include "record/launch_options.h"
#include "snap/still_request.h"

struct command_still {
    const char *shell, *line;
    const char *status; /* as --status takes it; NULL for 0 */
    bool hides_line;
    struct launch_options *launch; /* with no command yet */
    const struct still_request *request;
    const char *option_prefix; /* how messages name an option: "--", or "set " */
};

/*
 * As still_make. A command that ends otherwise than expected gives STATUS_NO_MATCH, and its cause
 * in `details`.
 */
bool command_still_make(const struct command_still *still, size_t *stale, struct buf *details,
                        struct error *err);

#endif
