/*
 * Makes an interactive bash, zsh or fish mark its commands. Each starts from a file of ours in the
 * store, which goes on to the user's own.
 */
#ifndef RECORD_SHELL_SHELL_MARKS_H
#define RECORD_SHELL_SHELL_MARKS_H

#include "formats/base/words.h"

/* Zeroed can be freed. */
struct marked_shell {
    struct words argv;
    struct words owned;
};

/*
 * If the command is such a shell, gives the words to start it with, and changes this process's
 * environment for it.
 */
bool marked_shell_prepare(struct marked_shell *shell, const struct words *command);

void marked_shell_free(struct marked_shell *shell);

/* The scripts that add the marks. */
extern const char bash_marks[], zsh_marks[], fish_marks[];

#endif
