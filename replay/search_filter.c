#include "replay/search_filter.h"

#include <stdlib.h>
#include <strings.h>

#include "formats/base/scan.h"
#include "replay/pattern_literals.h"

void search_filter_free(struct search_filter *filter)
{
    free(filter->making);
    buf_free(&filter->made);
    buf_free(&filter->stored);
    line_free(&filter->line);
}

struct lookup {
    const struct buf *packed;
    size_t segment;
};

static bool may_have(void *user, const char *literal, size_t length)
{
    const struct lookup *lookup = user;
    return text_filter_may_have(lookup->packed, lookup->segment, literal, length);
}

bool search_filter_rules_out(struct search_filter *filter, const struct player *player,
                             size_t segment)
{
    return !player_is_masked(player) &&
           index_read_extra(&player->recording->index, segment, EXTRA_TEXT_FILTER,
                            &filter->stored) &&
           !pattern_may_match(filter->pattern, filter->ignores_case, may_have,
                              &(struct lookup){&filter->stored, segment});
}

static inline scanned fold(scanned bytes)
{
    return bytes | ('a' - 'A');
}

/* Only where its first and last bytes stand is the literal compared whole. */
static bool text_has(void *user, const char *literal, size_t length)
{
    const struct buf *text = user;
    if (length == 0)
        return true;
    const scanned none = {0};
    const scanned first = fold(none + literal[0]);
    const scanned last = fold(none + literal[length - 1]);
    for (size_t at = 0; at + length <= text->length;) {
        const char *start = text->data + at;
        int gap = at + length + SCAN_BYTES > text->length
                      ? 0
                      : scan_first((fold(scan_load(start)) == first) &
                                   (fold(scan_load(start + length - 1)) == last));
        if (gap == SCAN_BYTES) {
            at += SCAN_BYTES;
            continue;
        }
        if (strncasecmp(start + gap, literal, length) == 0)
            return true;
        at += gap + 1;
    }
    return false;
}

bool search_filter_wants(void *user, const struct buf *text)
{
    struct search_filter *filter = user;
    if (pattern_may_match(filter->pattern, filter->ignores_case, text_has, (void *)text))
        return true;
    if (filter->is_making)
        text_filter_add(filter->making, text->data, text->length);
    return false;
}

/* Without case, the Kelvin sign matches k and the long s matches s. */
static bool has_twin_of_ascii(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "\xe2\xc5")); at++)
        if (strncmp(at, "\u212a", strlen("\u212a")) == 0 ||
            strncmp(at, "\u017f", strlen("\u017f")) == 0)
            return true;
    return false;
}

void search_filter_see(struct search_filter *filter, const struct line *line, bool matches)
{
    filter->is_making = filter->is_making && !matches && !has_twin_of_ascii(line->text.data);
    if (filter->is_making)
        text_filter_add(filter->making, line->text.data, line->text.length);
}

static void begin_segment(struct search_filter *filter, const struct player *player)
{
    const struct index *index = &player->recording->index;
    filter->segment = player->segment;
    filter->made.length = 0;
    filter->is_making = index->is_kept && !player_is_masked(player) &&
                        (player->segment == index->count ||
                         !index->segments[player->segment].has_extra[EXTRA_TEXT_FILTER]);
    if (!filter->is_making)
        return;
    if (!filter->making)
        filter->making = mem_alloc(1, sizeof *filter->making);
    text_filter_clear(filter->making, filter->segment);
    const struct grid *grid = term_screen(player->term)->grid;
    for (int y = 0; y < grid->rows; y = filter->line.last_row + 1) {
        line_read(&filter->line, grid, y);
        search_filter_see(filter, &filter->line, grid->screen[y]->exposed_to > 0);
    }
}

void search_filter_play(struct search_filter *filter, struct player *player, struct moment limit)
{
    if (player_is_at_start_of_segment(player))
        begin_segment(filter, player);
    player_play(player, limit);
    if (!filter->is_making || player->segment == filter->segment)
        return;
    filter->is_making = false;
    text_filter_pack(filter->making, &filter->made);
    if (!(player->traits & PLAYER_WORKER))
        index_add_extra(&player->recording->index, filter->segment, EXTRA_TEXT_FILTER,
                        &filter->made);
}
