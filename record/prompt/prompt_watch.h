/*
 * Decides whether a session's command waits for input. The kernel says who reads the terminal, and
 * the screen whether anything is asked. The weaker that evidence, the longer the output must have
 * been quiet.
 */
#ifndef RECORD_PROMPT_PROMPT_WATCH_H
#define RECORD_PROMPT_PROMPT_WATCH_H

#include "record/prompt/question.h"
#include "record/prompt/tty_readers.h"
#include "record/session/session.h"

/* Zeroed knows nothing yet. */
struct prompt_watch {
    bool is_awaited; /* someone waits for the result, so it is checked even in long silences */

    bool is_asking;
    struct question question;
    enum readers readers;

    micros quiet_since; /* when the question was read, or 0 */
    micros due;
};

/* Returns when to call again; NEVER while the command asks, as only an event can end that. */
micros prompt_watch_update(struct prompt_watch *watch, const struct session *session);

/* By the screen and the terminal's modes, whether anything waits or not. */
struct question session_question(const struct session *session);

#endif
