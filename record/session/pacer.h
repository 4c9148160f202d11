/*
 * Puts gaps between pieces of input, as a person's typing has. A program in raw mode tells keys
 * apart by the reads that they arrive in, and by the time between those. In canonical mode nothing
 * needs to wait.
 */
#ifndef RECORD_SESSION_PACER_H
#define RECORD_SESSION_PACER_H

#include "record/session/input_queue.h"
#include "replay/term/input.h"

enum piece_kind {
    PIECE_LIVE,      /* from a keyboard or a pipe, with a pace of its own */
    PIECE_TEXT,      /* Enter must not seem a part of it, as in a paste */
    PIECE_LINE_TEXT, /* for a line editor, which takes Enter for what it is */
    PIECE_CHARACTER,
    PIECE_KEY,
    PIECE_ENTER,
    PIECE_ESCAPE,    /* the next key must not seem the rest of a sequence */
    PIECE_INTERRUPT, /* it is meant for a program that is stuck */
};

struct queued_piece;

/* Zeroed is empty. */
struct pacer {
    bool adds_no_gaps;   /* the caller times its keys, as a tape does */
    bool is_in_sequence; /* and is spelling out an escape sequence */
    struct queued_piece *first, *last;
    size_t bytes;
    uint64_t added, released; /* pieces */
    uint64_t last_urgent;     /* the count when a live piece or an interrupt was added */
    uint64_t last_overdue;    /* the pieces up to this one wait no longer */

    enum piece_kind previous;
    micros released_at;
    micros unread_at; /* when the previous piece was last seen not to be taken */
};

void pacer_add(struct pacer *pacer, enum piece_kind kind, const char *bytes, size_t length);

/* It is spelled when it is released, as the keys before it may change the terminal's modes. */
void pacer_add_key(struct pacer *pacer, struct key key);

/* Moves the pieces that are due to the queue. Returns when to call again. */
micros pacer_release(struct pacer *pacer, struct input_queue *input, struct term *term,
                     micros last_output);

void pacer_free(struct pacer *pacer);

#endif
