#include "replay/redact/piece_finder.h"

#include <stdlib.h>

static void read_passage(void *user, struct line *passage)
{
    struct tracer *tracer = user;
    const struct match *matches;
    size_t count = matcher_find(tracer->matcher, &passage->text, &matches);
    for (size_t i = 0; i < count; i++) {
        write_set_add_text(tracer->masked, passage, matches[i].span.start, matches[i].span.end);
        drafts_note_secret(tracer->drafts, passage, matches[i].span);
    }
    for (struct span piece = {0}; secrets_next_piece(tracer->secrets, &passage->text, &piece);)
        write_set_add_text(tracer->masked, passage, piece.start, piece.end);
    drafts_mask_remains(tracer->drafts, passage);
}

static void read_rows(void *user, const struct grid *grid, int first, int last)
{
    struct tracer *tracer = user;
    passages_read(&tracer->passages, grid, first, last);
}

static void notify(void *user, const struct term_event *event)
{
    struct tracer *tracer = user;
    struct sighting *sighting = event->line;
    if (sighting->first_changed <= sighting->last_changed)
        read_rows(tracer, sighting->grid, sighting->first_changed, sighting->last_changed);
    if ((sighting->last_row - sighting->first_row) * sighting->grid->cols > MAX_DRAFT_LENGTH)
        return;
    if (sighting->fate == LINE_BEING_DESTROYED)
        drafts_keep(tracer->drafts, sighting_line(sighting));
    sighting_recall(sighting, RECALL_WHEN_DESTROYED);
}

struct tracer *tracer_new(struct matcher *matcher, const struct secrets *secrets,
                          struct write_set *masked)
{
    struct tracer *tracer = mem_alloc(1, sizeof *tracer);
    tracer->observer = (struct observer){TERM_LINE, notify, tracer, NULL};
    tracer->matcher = matcher;
    tracer->secrets = secrets;
    tracer->masked = masked;
    tracer->drafts = drafts_new(masked);
    tracer->passages.matcher = matcher;
    tracer->passages.read = read_passage;
    tracer->passages.user = tracer;
    tracer->passages.wants_all = true;
    return tracer;
}

void tracer_free(struct tracer *tracer)
{
    drafts_free(tracer->drafts);
    passages_free(&tracer->passages);
    free(tracer);
}

void tracer_review(struct tracer *tracer, const struct grid *grid)
{
    grid_each_line(grid, read_rows, tracer);
}
