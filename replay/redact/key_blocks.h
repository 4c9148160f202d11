/*
 * Finds private keys that are shown one line to a row. A pager shows them a page at a time and in
 * any order. So after a BEGIN or END line (an edge), rows that look like key lines are masked for a
 * while.
 */
#ifndef REPLAY_REDACT_KEY_BLOCKS_H
#define REPLAY_REDACT_KEY_BLOCKS_H

#include "replay/redact/findings.h"
#include "replay/redact/matcher.h"

/* All that carries over from one row to the next. Zeroed is far from any key. */
struct key_state {
    uint32_t last_char_id;  /* of the latest edge or line */
    uint32_t first_char_id; /* of the latest edge */
    uint32_t last_check;    /* the character id at which that line was last found on the screen */
    uint8_t lacks_end, lacks_beginning;
    uint16_t has_lines;
};

static inline bool key_is_near(const struct key_state *state)
{
    return state->lacks_end || state->lacks_beginning;
}

/* Zero it, then set the first two members. */
struct key_finder {
    struct matcher *matcher;
    struct findings *findings;
    struct key_state state;
    struct line line;
};

/* Looks for -----BEGIN and -----END in a line. */
void key_finder_see_edges(struct key_finder *finder, struct line *scan_text);

/* Call it while a key is near, after the row's edges have been seen. */
void key_finder_see_row(struct key_finder *finder, const struct grid *grid, int y);
void key_finder_free(struct key_finder *finder);

#endif
