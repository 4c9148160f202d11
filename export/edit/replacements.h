/* The rules of --replace, applied to a text or to a line of cells. */
#ifndef EXPORT_EDIT_REPLACEMENTS_H
#define EXPORT_EDIT_REPLACEMENTS_H

#include "replay/pattern.h"
#include "replay/player.h"

struct replacement {
    const char *source, *text;
    struct pattern *pattern;
    struct term *cells;    /* has the text in its first row */
    struct char_set parts; /* the characters that ever showed a match, or the start of one */
    bool has_matched;
};

/* Zeroed can be freed. */
struct replacements {
    struct replacement *items;
    size_t count;

    /* The last line that replacements_edit_line has changed. */
    struct row **rows;
    size_t row_count, row_capacity, rows_made;
    struct point cursor;
};

/* The words are borrowed. */
bool replacements_open(struct replacements *rules, const struct words *pairs, struct error *err);

/* Reads the whole recording, to know the starts of matches before they are complete. */
bool replacements_find_parts(struct replacements *rules, struct recording *recording,
                             struct error *err);

void replacements_edit_text(struct replacements *rules, struct buf *text);

/*
 * For the line in those rows of the screen. False if it stays as it is; else it is in `rows`, with
 * the cursor counted from their first if that is in it. On the alternate screen it keeps its
 * columns.
 */
bool replacements_edit_line(struct replacements *rules, const struct screen *screen, int first,
                            int last);

/* Fails if a search gave up, and warns of each rule that matched nothing. */
bool replacements_finish(const struct replacements *rules, struct error *err);

void replacements_free(struct replacements *rules);

#endif
