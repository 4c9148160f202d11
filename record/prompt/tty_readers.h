/* What the kernel knows of the terminal's foreground processes: whether they wait for input. */
#ifndef RECORD_PROMPT_TTY_READERS_H
#define RECORD_PROMPT_TTY_READERS_H

#include "record/session/child.h"

enum readers {
    READERS_UNKNOWN, /* not Linux, another user's process, or a relay such as ssh or tmux */
    READERS_WORK,    /* none of them listens */
    READERS_POLL,    /* none reads now, but raw mode suggests that one polls for keys */
    READERS_TICK,    /* one listens in canonical mode, while a timer runs or another works */
    READERS_LISTEN,  /* one listens, to other things too */
    READERS_BLOCK,   /* nothing but input can make them go on */
    READERS_STATES,
};

enum readers readers_probe(const struct child *child);

/* The working directory of the foreground job, for the caller to free; NULL if it is unknown. */
char *readers_folder(const struct child *child);

#endif
