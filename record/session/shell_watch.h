/* Follows the shells in a session: which one prompts, and the command that was last sent to one. */
#ifndef RECORD_SESSION_SHELL_WATCH_H
#define RECORD_SESSION_SHELL_WATCH_H

#include "record/session/child.h"
#include "record/session/new_output.h"
#include "replay/analysis/commands.h"

/* Several that were pasted count as one, from the start of the first to the end of the last. */
struct sent_command {
    bool is_watched;
    bool has_begun, has_ended, is_continued, is_back_at_prompt;
    micros start, end;
    int status;
    struct new_output output; /* that nobody has taken yet; until it begins, what the shell says */
};

/* Zeroed can be freed. It must not be moved. */
struct shell_watch {
    struct term *term;
    const struct child *child;
    struct observer observer;
    struct commands commands;
    struct sent_command sent;

    micros prompted_at; /* monotonic; this and the next are of the last marked prompt */
    pid_t prompter;
    char *unmarked_prompt; /* if the last prompt seemed a shell's, and has no marks */
    enum line_editor editor;
};

/* `command` is the session's, or NULL. */
void shell_watch_open(struct shell_watch *watch, struct term *term, const struct child *child,
                      const char *command);

/* Starts `sent` anew: for the command that runs, or else for the next. */
void shell_watch_expect(struct shell_watch *watch);

/* Whether the cursor stands after the prompt of a shell that has no marks, beyond fair doubt. */
bool shell_watch_sees_unmarked_shell(struct shell_watch *watch);

void shell_watch_free(struct shell_watch *watch);

#endif
