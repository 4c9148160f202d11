/* A cause of a failure, and which of its lines to show when there is no room for all. */
#ifndef REPLAY_CAUSE_CAUSE_H
#define REPLAY_CAUSE_CAUSE_H

#include "replay/analysis/analysis.h"

/* The first lines of an answer should be enough for a ticket. */
enum { DEFAULT_CAUSE_LINES = 40, KEY_LINES = 5 };

struct cause_line {
    char *text;
    micros time;
    long log_line; /* 0 unless it is from a log */
    double cost;   /* the lines that cost least are shown */
    bool is_after_blank;
    bool is_ours;  /* it is not from the output, but tells how the command ended */
    bool is_shown; /* set by causes_fit */
};

struct cause {
    struct cause_line *lines; /* in the order of the output */
    size_t line_count;
    size_t headline, place; /* among those; the same if no other line names the file */

    enum cause_kind kind;
    char *file, *test; /* or NULL */
    long line;         /* in that file, or 0 */
    const struct command
        *command; /* borrowed from the analysis; the run's own if it lies in none */
    int count;    /* of errors that are folded into it, with itself */
    int repeats;  /* of those, the ones with the same message */
    bool is_sure;
    bool is_in_good_run;

    struct moment shown; /* when its headline is on the screen */
    uint64_t shown_bytes;
    struct boundary start, end; /* of its block */
};

/* Zeroed is empty. */
struct causes {
    struct cause *items;
    size_t count, capacity;
    size_t left_out; /* further causes, past the limit */
    char *good;      /* names the run that was compared with; or NULL */
};

/* Zeroed. It is borrowed until the next is added. */
struct cause *causes_add(struct causes *causes);

/* How many commands they are of. */
size_t causes_count_commands(const struct causes *causes);

/* Chooses at most this many lines to show, and returns how many it chose. */
size_t causes_fit(struct causes *causes, size_t budget);

void causes_free(struct causes *causes);

static inline const struct cause_line *cause_headline(const struct cause *cause)
{
    return &cause->lines[cause->headline];
}

#endif
