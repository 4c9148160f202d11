/*
 * Lets a search skip the segments that cannot match, by the index's filters of their text, and
 * makes those filters as it goes.
 *
 * A line that matches is watched more closely, which changes what the terminal reports of it. So
 * only a search that finds nothing in a segment leaves a filter of it: any other that would find
 * nothing there is shown the very same lines. Masked text has no filters.
 */
#ifndef REPLAY_SEARCH_FILTER_H
#define REPLAY_SEARCH_FILTER_H

#include "replay/index/text_filter.h"
#include "replay/player.h"

/* Set the pattern, and zero the rest. For one thread. */
struct search_filter {
    const char *pattern;
    bool ignores_case;

    size_t segment;
    struct text_filter *making;
    bool is_making;
    struct buf made; /* by a worker, which cannot add it to the index itself */
    struct buf stored;
    struct line line;
};

void search_filter_free(struct search_filter *filter);

/* Whether no line of the segment can match, those on the screen at its start included. */
bool search_filter_rules_out(struct search_filter *filter, const struct player *player,
                             size_t segment);

/* A backlog_test, with the filter for its user. Not for a masked player. */
bool search_filter_wants(void *user, const struct buf *text);

/* In place of player_play. */
void search_filter_play(struct search_filter *filter, struct player *player, struct moment limit);

/* For every line that the terminal reports. */
void search_filter_see(struct search_filter *filter, const struct line *line, bool matches);

#endif
