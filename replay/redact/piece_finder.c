#include "replay/redact/piece_finder.h"

#include <stdlib.h>

static void read_passage(void *user, struct line *scan_text)
{
    struct piece_finder *piece_finder = user;
    const struct match *matches;
    size_t count = matcher_find(piece_finder->matcher, &scan_text->text, &matches);
    for (size_t i = 0; i < count; i++) {
        char_set_add_text(piece_finder->masked, scan_text, matches[i].span.start,
                          matches[i].span.end);
        partial_secrets_note_secret(piece_finder->partial_secrets, scan_text, matches[i].span);
    }
    for (struct span piece = {0};
         secrets_next_piece(piece_finder->secrets, &scan_text->text, &piece);)
        char_set_add_text(piece_finder->masked, scan_text, piece.start, piece.end);
    partial_secrets_mask_remains(piece_finder->partial_secrets, scan_text);
}

static void read_rows(void *user, const struct grid *grid, int first, int last)
{
    struct piece_finder *piece_finder = user;
    scan_texts_read(&piece_finder->scan_texts, grid, first, last);
}

static void notify(void *user, const struct term_event *event)
{
    struct piece_finder *piece_finder = user;
    struct line_event *line_event = event->line;
    if (line_event->first_changed <= line_event->last_changed)
        read_rows(piece_finder, line_event->grid, line_event->first_changed,
                  line_event->last_changed);
    if ((line_event->last_row - line_event->first_row) * line_event->grid->cols > MAX_PARTIAL_LINE)
        return;
    if (line_event->end_reason == LINE_BEING_DESTROYED)
        partial_secrets_keep(piece_finder->partial_secrets, line_event_line(line_event));
    line_event_recall(line_event, RECALL_WHEN_DESTROYED);
}

struct piece_finder *piece_finder_new(struct matcher *matcher, const struct secrets *secrets,
                                      struct char_set *masked)
{
    struct piece_finder *piece_finder = mem_alloc(1, sizeof *piece_finder);
    piece_finder->observer = (struct observer){TERM_LINE, notify, piece_finder, NULL};
    piece_finder->matcher = matcher;
    piece_finder->secrets = secrets;
    piece_finder->masked = masked;
    piece_finder->partial_secrets = partial_secrets_new(masked);
    piece_finder->scan_texts.matcher = matcher;
    piece_finder->scan_texts.read = read_passage;
    piece_finder->scan_texts.user = piece_finder;
    piece_finder->scan_texts.wants_all = true;
    return piece_finder;
}

void piece_finder_free(struct piece_finder *piece_finder)
{
    partial_secrets_free(piece_finder->partial_secrets);
    scan_texts_free(&piece_finder->scan_texts);
    free(piece_finder);
}

void piece_finder_review(struct piece_finder *piece_finder, const struct grid *grid)
{
    grid_each_line(grid, read_rows, piece_finder);
}
