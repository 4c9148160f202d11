/*
 * Keeps passwords out of the event log, whatever hides them: raw mode, ssh or tmux.
 *
 * An entry with text that was sent is held back until the screen has shown all of that text.
 * If it does not, the entry is logged as secret. Later entries wait their turn behind it.
 */
#ifndef RECORD_SESSION_SENT_TEXT_H
#define RECORD_SESSION_SENT_TEXT_H

#include "formats/json/json.h"
#include "replay/term/term.h"

struct held_entry;

/* Zeroed holds nothing. */
struct sent_text {
    struct held_entry *first, *last;
    size_t bytes;
    struct term *term; /* while it is observed */
    struct observer observer;
};

/* Takes over the entry. Unless `text` is NULL, its member `key` depends on that being shown. */
void sent_text_hold(struct sent_text *sent, struct term *term, cJSON *entry, const char *key,
                    const char *text);

/* Gives every text that is still to be shown a while longer, as input has just gone in. */
void sent_text_note_input(struct sent_text *sent);

/* The next entry that can be logged, for the caller to delete, or NULL. */
cJSON *sent_text_release(struct sent_text *sent, bool gives_up);

/* When an entry will be given up on. */
micros sent_text_due(const struct sent_text *sent);

#endif
