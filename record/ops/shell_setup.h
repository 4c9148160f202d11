/*
 * Makes a shell that the recorder did not start mark its commands, by typing into it. Its output is
 * hidden meanwhile, up to its next prompt, so the screen stays as it was.
 */
#ifndef RECORD_OPS_SHELL_SETUP_H
#define RECORD_OPS_SHELL_SETUP_H

#include "record/session/session.h"
#include "record/shell/typed_setup.h"

/* Zeroed can be ended. It must not be moved. */
struct shell_setup {
    struct session *session; /* NULL unless it is under way */
    struct hidden_output hidden;
    enum shell_kind kind;
};

/* Types the space that keeps a line out of the history. fish would strip it from a paste. */
void shell_skip_history(struct session *session, enum shell_kind kind);

/* The shell waits at an empty prompt. */
void shell_setup_begin(struct shell_setup *setup, struct session *session);

/* Call often while it is under way. */
bool shell_setup_advance(struct shell_setup *setup, struct error *err);

/* If it is still under way, what was hidden is shown after all. */
void shell_setup_end(struct shell_setup *setup);

#endif
