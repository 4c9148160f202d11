#include "replay/cause/shorten.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/cause/ranking.h"

enum { MAX_KEPT_CAUSES = 8, GAP_NOTE = 40 };

/* Bytes of the text. */
struct part {
    size_t from, to;
};

static int compare_parts(const void *first, const void *second)
{
    const struct part *a = first;
    const struct part *b = second;
    return (a->from > b->from) - (a->from < b->from);
}

/* Whole lines around the headline, or else the start of that. */
static struct part part_of_block(const struct buf *text, const struct block *block, size_t room)
{
    const struct output_line *first = block->headline;
    const struct output_line *last = block->headline;
    for (bool grows = true; grows;) {
        grows = first > block->first && last->chars_after - first[-1].chars_before <= room;
        first -= grows;
        if (last + 1 < block->end && last[1].chars_after - first->chars_before <= room) {
            last++;
            grows = true;
        }
    }
    size_t to = MIN(last->chars_after, first->chars_before + room);
    return (struct part){first->chars_before, to - text_unfinished(text->data, to)};
}

/* Returns how many it found. */
static size_t find_causes(struct buf *text, bool has_failed, size_t *room, struct part *parts)
{
    const struct command command = {1, .is_whole_run = true,
                                    .outcome = has_failed ? OUTCOME_FAILED : OUTCOME_UNKNOWN};
    struct output_lines lines = {0};
    struct ranking ranking = {0};
    size_t count = 0;
    output_lines_add_text(&lines, buf_string(text), &command);
    if (lines.count > 0)
        ranking_make(&ranking, &(struct judged_output){lines.items, lines.items + lines.count,
                                                       lines.matcher, .has_failed = has_failed});
    for (; count < MIN(ranking.count, MAX_KEPT_CAUSES) && *room > 2 * (size_t)GAP_NOTE; count++) {
        *room -= GAP_NOTE;
        parts[count] = part_of_block(text, &ranking.items[count].block,
                                     count + 1 < ranking.count ? *room * 2 / 3 : *room);
        *room -= parts[count].to - parts[count].from;
    }
    ranking_free(&ranking);
    output_lines_free(&lines);
    return count;
}

static struct part first_lines(const struct buf *text, size_t room)
{
    size_t to = room;
    while (to > 0 && text->data[to - 1] != '\n')
        to--;
    return (struct part){0, to ? to : room - text_unfinished(text->data, room)};
}

static struct part last_lines(const struct buf *text, size_t room)
{
    size_t from = text->length - room;
    const char *newline = memchr(text->data + from - 1, '\n', room);
    while (!newline && is_continuation_byte(text->data[from]))
        from++;
    return (struct part){newline ? (size_t)(newline + 1 - text->data) : from, text->length};
}

static size_t add_gap(struct buf *out, const struct buf *text, struct part gap)
{
    size_t lines = text->data[gap.to - 1] != '\n';
    for (size_t at = gap.from; at < gap.to; at++)
        lines += text->data[at] == '\n';
    bool is_in_line = gap.from > 0 && text->data[gap.from - 1] != '\n';
    if (is_in_line || text->data[gap.to - 1] != '\n')
        buf_printf(out, "%s[%zu bytes left out]\n", is_in_line ? "\n" : "", gap.to - gap.from);
    else
        buf_printf(out, "[%zu line%s left out]\n", lines, lines == 1 ? "" : "s");
    return lines;
}

size_t output_shorten(struct buf *text, size_t max_bytes, bool has_failed)
{
    if (text->length <= max_bytes)
        return 0;
    struct part parts[MAX_KEPT_CAUSES + 2];
    size_t room = max_bytes / 2;
    size_t count = find_causes(text, has_failed, &room, parts);
    /* Beside a cause, the rest only says where the output began and how it ended. */
    room = (count > 0 ? max_bytes / 2 : max_bytes) - GAP_NOTE;
    parts[count++] = first_lines(text, room / 4);
    parts[count++] = last_lines(text, room - room / 4);
    qsort(parts, count, sizeof *parts, compare_parts);
    struct buf out = {0};
    size_t left_out = 0;
    for (size_t i = 0, at = 0; i < count; at = MAX(at, parts[i].to), i++) {
        if (parts[i].from > at)
            left_out += add_gap(&out, text, (struct part){at, parts[i].from});
        size_t from = MAX(at, parts[i].from);
        buf_add(&out, text->data + from, MAX(from, parts[i].to) - from);
    }
    buf_free(text);
    *text = out;
    return left_out;
}
