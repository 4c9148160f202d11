/*
 * Runs one command line for a picture: in a terminal with no pager, until it exits, waits for input
 * or has drawn a full screen.
 */
#ifndef RECORD_CAPTURE_H
#define RECORD_CAPTURE_H

#include "record/launch_options.h"
#include "record/script/script.h"

#define CAPTURE_SIZE ((struct size){80, 24})
#define CAPTURE_TIMEOUT (60 * SECOND)
enum { MAX_CAPTURED_CHARS = 3000000 };

enum capture_end {
    CAPTURE_EXITED,
    CAPTURE_FULL_SCREEN,
    CAPTURE_WAITING,
    CAPTURE_TIMED_OUT,
    CAPTURE_TOO_LONG,
};

struct capture {
    const char *shell, *line;
    const char *heading; /* is printed first; may be NULL */

    /* Set by the run. */
    enum capture_end end;
    bool shows_full_screen;
    int exit_code;

    micros timeout;
    char *shell_text;
};

/* A command's words as a line for a shell. One word is such a line already. The caller frees it. */
char *capture_join(const struct words *command);

/* Adds the settings that keep programs from starting a pager, ahead of those that are there. */
void capture_forbid_pagers(struct words *env);

/* Fills in the options and the empty script for the run. They borrow from the capture. */
void capture_prepare(struct capture *capture, struct launch_options *launch, struct script *script);

void capture_free(struct capture *capture);

#endif
