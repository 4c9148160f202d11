/* Another of our programs, at work for a http request. */
#ifndef EXPORT_WEB_TOOL_H
#define EXPORT_WEB_TOOL_H

#include <sys/types.h>

#include "export/web/http_request.h"
#include "formats/cli/options.h"

/* Zeroed is none. */
struct tool {
    pid_t pid;
    int output; /* never blocks */
    FILE *messages;
};

/* The first word is the program, which is looked for beside this one. */
bool tool_start(struct tool *tool, const char *self, const struct words *argv, struct error *err);

/* Appends what comes within `timeout`. False at the end of its output. */
bool tool_read(struct tool *tool, micros timeout, struct buf *out);

/* After the end of its output. Fails with its messages, unless its status is at most `worst`. */
bool tool_finish(struct tool *tool, int worst, struct error *err);

/* Stops it, if it still runs. */
void tool_free(struct tool *tool);

#endif
