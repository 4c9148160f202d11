/* The parts of replies that a live session and a finished run both give. */
#ifndef RECORD_OPS_REPLIES_H
#define RECORD_OPS_REPLIES_H

#include "record/ops/task.h"
#include "record/ops/wait.h"
#include "replay/widgets/tree.h"

#define COMMAND_HAS_ENDED "the command has ended"

/*
 * The state of a session. Its texts are borrowed. Unknown texts are NULL, and unknown numbers
 * negative.
 */
struct session_status {
    const char *name, *command, *signal, *path, *socket, *cast_error, *folder;
    int pid, exit_code;
    bool alive, paused, stopped, has_autopilot;
    struct size size;
    micros date; /* 0 if unknown */
    micros time;
};

void reply_add_info(cJSON *reply, const struct session_status *status);

/* The screen as the request wants it, and whether the command lives. */
void reply_add_screen(cJSON *reply, const cJSON *request, const struct session_status *status,
                      const struct screen *screen);

/* For the format tree. The redactor may be NULL. */
void reply_add_tree(cJSON *reply, const struct tree *tree, struct redactor *redactor);

/* Also for the event log. */
void reply_add_wait(cJSON *reply, const struct screen_wait *wait);

/* The same and more. `masked_line` is the line that matched, after any redaction. */
void reply_add_outcome(cJSON *reply, const struct screen_wait *wait, struct buf *masked_line);

/* False also for a wait that was not met, and a command that goes on. */
bool reply_has_succeeded(const cJSON *reply);

/* The output of a command; and its screen, if that is where it waits. */
void reply_write_output(const cJSON *reply, struct buf *out);

/* What to do about a reply's `waiting`; NULL if it has none. */
const char *reply_advice_for_question(const cJSON *reply);

/* It borrows from the request. Free it with redact_options_free. */
struct redact_options request_redaction(const cJSON *request);

#endif
