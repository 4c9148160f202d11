/*
 * Builds the texts to scan for secrets when some rows have changed.
 *
 * The first is the line as the terminal wrapped it. Pagers, editors and multiplexers break lines
 * themselves, beside a gutter or inside a pane, so where a word runs into such a break the rows are
 * also joined as that program meant them. Only as much of a long line is read as a secret could
 * span, so a change costs the same on a line of any length.
 */
#ifndef REPLAY_REDACT_SCAN_TEXT_H
#define REPLAY_REDACT_SCAN_TEXT_H

#include "formats/base/scan.h"
#include "replay/redact/matcher.h"
#include "replay/term/line.h"

enum { ROW_MEMOS = 512 };

/* Cached facts about one row of a pane, valid while it and the next row are unchanged. */
struct row_memo {
    uint64_t revision, next_revision;
    uint32_t shape; /* of the pane, and whether the row is wrapped */
    int gaps;       /* between words */
    bool goes_on, has_keyword;

    /* Whether a match that begins there could reach beyond the nearby rows. */
    bool runs_far;
    uint64_t near_revisions; /* of the rows that this was found from; 0 if it was not */
};

/* It serves one terminal. Zero it, then set the first three members. */
struct scan_texts {
    struct matcher *matcher;
    void (*read)(void *user, struct line *scan_text); /* is given each one */
    void *user;
    bool wants_all; /* also those in which no pattern can match */

    struct line line;
    char sketch[MAX_SCREEN_SIDE + SCAN_BYTES];
    struct row_memo memos[ROW_MEMOS];
};

void scan_texts_read(struct scan_texts *scan_texts, const struct grid *grid, int first_changed,
                     int last_changed);
void scan_texts_free(struct scan_texts *scan_texts);

#endif
