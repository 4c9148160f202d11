#include "replay/redact/live_redaction.h"

#include <stdlib.h>

#include "replay/redact/piece_finder.h"
#include "replay/redact/secret_finder.h"
#include "replay/term/snapshot.h"

/* Beyond this many, those of characters that the terminal no longer holds are dropped. */
enum { MAX_RANGES = 1 << 17 };

struct live_redaction {
    struct term *term;
    struct redactor *redactor;
    struct secret_finder *finder;
    size_t ranges_kept;
};

struct live_redaction *live_redaction_new(struct term *term)
{
    struct live_redaction *live = mem_alloc(1, sizeof *live);
    live->term = term;
    live->redactor = redactor_new_built_in();
    live->finder = secret_finder_new(live->redactor->matcher);
    term_observe(term, &live->finder->observer);
    return live;
}

void live_redaction_free(struct live_redaction *live)
{
    if (!live)
        return;
    term_unobserve(live->term, &live->finder->observer);
    secret_finder_free(live->finder);
    redactor_free(live->redactor);
    free(live);
}

static void add_masks_held(struct live_redaction *live, struct char_set *held)
{
    char_set_sort(&live->redactor->masked);
    for (int alternate = 0; alternate < 2; alternate++) {
        const struct grid *grid = term_grid(live->term, alternate);
        for (int y = -grid->history_count; y < grid->rows; y++) {
            const struct row *row = grid_row(grid, y);
            size_t run;
            for (int x = 0; x < row->length; x++)
                if (char_set_has(&live->redactor->masked, row->cells[x].char_id, &run))
                    char_set_add(held, row->cells[x].char_id);
        }
    }
}

void live_redaction_update(struct live_redaction *live)
{
    redactor_absorb(live->redactor, &live->finder->findings);
    if (live->redactor->masked.count < live->ranges_kept + MAX_RANGES)
        return;
    struct char_set held = {0};
    add_masks_held(live, &held);
    char_set_free(&live->redactor->masked);
    live->redactor->masked = held;
    live->ranges_kept = held.count;
}

void live_redaction_learn(struct live_redaction *live, const char *text)
{
    redactor_learn_text(live->redactor, text, IN_EVENT_LOG, 0);
}

void live_redaction_learn_value(struct live_redaction *live, const char *value)
{
    struct finding finding = {
        .length = strlen(value), .kind = KIND_KEY_BLOCK, .origin = IN_EVENT_LOG};
    secrets_learn(&live->redactor->secrets, finding, value);
}

/*
 * Known values have lost their labels, so a reader's --no-redact is matched against the value
 * alone.
 */
static void hand_over(struct live_redaction *live, struct redactor *reader)
{
    const struct secrets *secrets = &live->redactor->secrets;
    bool spares_any = false;
    for (size_t i = 0; i < secrets->count; i++) {
        struct secret secret = secrets->items[i];
        const struct buf text = {secrets->texts.data + secret.start, secret.finding.length, 0};
        if (matcher_spares(reader->matcher, &text, (struct span){0, text.length}))
            spares_any = true;
        else
            secrets_learn(&reader->secrets, secret.finding, text.data);
    }
    /*
     * The mask does not say which secret each character belongs to, so sparing one means finding
     * the rest again.
     */
    if (!spares_any)
        add_masks_held(live, &reader->masked);
}

bool live_redaction_may_mask(struct live_redaction *live, const struct redact_options *options)
{
    const struct redactor *known = live->redactor;
    live_redaction_update(live);
    bool knows_any = secrets_total(&known->secrets) > 0 || known->masked.count > 0 ||
                     !matcher_check(known->matcher, &(struct error){0});
    return options->patterns.count > 0 || (options->secrets && knows_any);
}

struct redactor *live_redaction_reader(struct live_redaction *live,
                                       const struct redact_options *options, struct error *err)
{
    struct redactor *reader = redactor_new(options, err);
    live_redaction_update(live);
    if (reader && options->secrets)
        hand_over(live, reader);
    return reader;
}

struct term *live_redaction_copy(struct live_redaction *live, const struct redact_options *options,
                                 size_t *count, struct error *err)
{
    struct redactor *reader = live_redaction_reader(live, options, err);
    if (!reader)
        return NULL;
    const struct screen *screen = term_screen(live->term);
    if (options->patterns.count > 0) {
        struct secret_finder *finder = secret_finder_new(reader->matcher);
        secret_finder_review(finder, screen->grid);
        redactor_absorb(reader, &finder->findings);
        redactor_learn_text(reader, screen->title.text, IN_TITLE, 0);
        secret_finder_free(finder);
    }
    if (reader->secrets.count > 0) {
        struct piece_finder *piece_finder =
            piece_finder_new(reader->matcher, &reader->secrets, &reader->masked);
        piece_finder_review(piece_finder, screen->grid);
        piece_finder_free(piece_finder);
    }
    struct term *copy = NULL;
    if (redactor_check(reader, term_char_count(live->term), err) &&
        (!options->secrets || matcher_check(live->redactor->matcher, err))) {
        copy = term_copy(live->term);
        term_mask(copy, redactor_mask(reader));
        term_mask(copy, (struct masking){0});
    }
    *count = secrets_total(&reader->secrets);
    redactor_free(reader);
    return copy;
}

/* `use` may change each line. */
static void each_line(struct buf *lines, struct redactor *reader,
                      void (*use)(struct redactor *reader, struct buf *line))
{
    struct buf line = {0};
    struct buf result = {0};
    for (const char *at = buf_string(lines); *at; at += strcspn(at, "\n") + 1) {
        line.length = 0;
        buf_add(&line, at, strcspn(at, "\n"));
        use(reader, &line);
        buf_add(&result, line.data, line.length);
        buf_add_char(&result, '\n');
    }
    buf_free(&line);
    buf_free(lines);
    *lines = result;
}

static void learn_line(struct redactor *reader, struct buf *line)
{
    redactor_learn_text(reader, buf_string(line), ON_SCREEN, 0);
}

static void mask_line(struct redactor *reader, struct buf *line)
{
    redactor_mask_text(reader, "", line);
}

bool live_redaction_mask_lines(struct live_redaction *live, const struct redact_options *options,
                               struct buf *lines, size_t *count, struct error *err)
{
    struct redactor *reader = live_redaction_reader(live, options, err);
    if (!reader)
        return false;
    if (options->patterns.count > 0)
        each_line(lines, reader, learn_line);
    each_line(lines, reader, mask_line);
    bool ok = matcher_check(reader->matcher, err) &&
              (!options->secrets || matcher_check(live->redactor->matcher, err));
    *count = secrets_total(&reader->secrets);
    redactor_free(reader);
    return ok;
}
