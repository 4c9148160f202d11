#include <stdlib.h>

#include "replay/term/dump.h"
#include "replay/term/state.h"

struct term *term_new(struct size size)
{
    struct term *term = mem_alloc(1, sizeof *term);
    grid_init(&term->grids[0], size, true, &term->stamps);
    grid_init(&term->grids[1], size, false, &term->stamps);
    term->screen.image_store = &term->image_store;
    term->traits.cell = DEFAULT_CELL;
    screens_start(term);
    return term;
}

void term_set_traits(struct term *term, struct terminal_traits traits)
{
    term->traits = traits;
    if (!traits.cell.width || !traits.cell.height)
        term->traits.cell = DEFAULT_CELL;
}

void term_offer_images(struct term *term)
{
    term->offers_images = true;
}

void term_free(struct term *term)
{
    if (!term)
        return;
    grid_free(&term->grids[0]);
    grid_free(&term->grids[1]);
    image_store_free(&term->image_store);
    buf_free(&term->image_string);
    buf_free(&term->image_chunks);
    vt_free(term->vt);
    line_free(&term->watch.line);
    buf_free(&term->scratch);
    free(term);
}

void term_observe(struct term *term, struct observer *observer)
{
    if (observer->kinds & TERM_LINE && !watch_is_on(&term->watch))
        watch_forget(term->screen.grid);
    observers_add(&term->watch.observers, observer);
}

void term_unobserve(struct term *term, struct observer *observer)
{
    observers_remove(&term->watch.observers, observer);
}

bool term_has_observers(const struct term *term)
{
    return term->watch.observers.first != NULL;
}

void term_answer_colors_from(struct term *term, const struct theme *theme)
{
    term->theme = theme;
}

void term_reply_to(struct term *term, struct buf *replies)
{
    term->replies = replies;
}

void term_tee_to(struct term *term, struct buf *tee, struct audience audience)
{
    term->tee = tee;
    term->audience = audience;
}

static void mask_grid(struct grid *grid, const struct char_set *masked)
{
    for (int y = -grid->history_count; y < grid->rows; y++) {
        struct row *row = grid_row(grid, y);
        size_t run;
        for (int x = 0; x < row->length; x++)
            if (char_set_has(masked, row->cells[x].char_id, &run))
                row->cells[x].text = CELL_MASK;
        row->revision = ++grid->stamps->last_revision;
    }
}

static void mask_links(struct grid *grid, struct masking mask)
{
    for (int y = -grid->history_count; y < grid->rows; y++)
        if (grid_row(grid, y)->extras)
            row_change_links(grid_row(grid, y), mask.text, mask.user);
}

void term_mask(struct term *term, struct masking mask)
{
    if (mask.char_ids && mask.char_ids->count == 0)
        mask.char_ids = NULL;
    term->mask = mask;
    for (int i = 0; mask.char_ids && i < 2; i++)
        mask_grid(&term->grids[i], mask.char_ids);
    for (int i = 0; mask.text && i < 2; i++)
        mask_links(&term->grids[i], mask);
    strings_set_link(term, term->link);
    strings_mask_title(term, &term->screen.title);
    for (int i = 0; i < term->title_depth; i++)
        strings_mask_title(term, &term->title_stack[i]);
}

void term_read_as_log(struct term *term, bool has_screen)
{
    term->log.implies_returns = term->tokenizer.reads_log = true;
    term->log.has_no_screen = !has_screen;
}

void term_set_log_line(struct term *term, long number)
{
    term->stamps.log_line = number;
}

/* `end` is the count of bytes after the token. */
static ALWAYS_INLINE void act_on_token(struct term *term, uint64_t end)
{
    const struct tokenizer *token = &term->tokenizer;
    switch (token->kind) {
    case TOKEN_NONE:
        return;
    case TOKEN_ASCII:
        print_ascii(term, token->text, token->length);
        return;
    case TOKEN_CODE:
        print_code(term, token->code, token->length);
        return;
    case TOKEN_CONTROL:
        if (control_c0(term, (char)token->code) && term->tee)
            buf_add_char(term->tee, (char)token->code);
        break;
    case TOKEN_ESCAPE:
        if (control_escape(term, &token->sequence) && term->tee)
            sequence_write(&token->sequence, TOKEN_ESCAPE, term->tee);
        break;
    case TOKEN_CSI:
        if (csi_handle(term, &token->sequence) && term->tee)
            sequence_write(&token->sequence, TOKEN_CSI, term->tee);
        break;
    case TOKEN_STRING:
        term->bytes = end;
        if (!strings_take_piece(term, token->piece))
            return;
        break;
    }
    print_end_cluster(term);
}

static void write_log(struct term *term, const char *bytes, size_t length)
{
    uint64_t before = term->bytes;
    for (size_t at = 0; at < length;) {
        at += tokenizer_next(&term->tokenizer, bytes + at, length - at);
        log_mode_prepare(term);
        act_on_token(term, before + at);
        term->bytes = before + at;
        if (term->log.is_rearranged && term->tee)
            term_write_shown(term, term, term->tee);
        term->log.is_rearranged = false;
    }
}

static void write_output(struct term *term, const char *bytes, size_t length)
{
    uint64_t before = term->bytes;
    for (size_t at = 0; at < length;) {
        at += tokenizer_next(&term->tokenizer, bytes + at, length - at);
        act_on_token(term, before + at);
        term->bytes = before + at;
    }
}

void term_write(struct term *term, micros time, const char *bytes, size_t length)
{
    if (time > term->stamps.now)
        unmarked_see_pause(term, time - term->stamps.now);
    term->stamps.now = time;
    if (term->log.has_no_screen)
        write_log(term, bytes, length);
    else
        write_output(term, bytes, length);
    term_report_changes(term);
}

void term_resize(struct term *term, struct size size)
{
    if (size.cols != term->screen.grid->cols || size.rows != term->screen.grid->rows)
        screens_resize(term, size);
    term->resizes++;
    term_report_changes(term);
}

void term_report_changes(struct term *term)
{
    watch_changes(&term->watch, term->screen.grid);
}

void term_review_lines(struct term *term)
{
    watch_review(&term->watch, term->screen.grid);
}

void term_finish(struct term *term)
{
    watch_before_destroying(&term->watch, term->screen.grid, whole_screen(term));
}

void term_show_remaining_rows(const struct term *term, struct observer observer)
{
    struct observers only = {0};
    observers_add(&only, &observer);
    if (term->screen.alternate)
        edit_show_rows(term, &only, true);
    edit_show_rows(term, &only, false);
}

void term_retire_finished_rows(struct term *term)
{
    edit_retire_finished_rows(term);
}

const struct screen *term_screen(const struct term *term)
{
    return &term->screen;
}

const struct grid *term_grid(const struct term *term, bool alternate)
{
    return &term->grids[alternate];
}

struct size term_size(const struct term *term)
{
    return (struct size){term->screen.grid->cols, term->screen.grid->rows};
}

uint64_t term_bytes(const struct term *term)
{
    return term->bytes;
}

uint64_t term_steps(const struct term *term)
{
    return term->bytes + term->resizes;
}

uint64_t term_char_count(const struct term *term)
{
    return term->char_count;
}

uint64_t term_widen_char_id(const struct term *term, uint32_t char_id)
{
    return marks_widen_char_id(term, char_id);
}

bool term_is_updating(const struct term *term)
{
    return term->modes & MODE_UPDATING;
}

bool term_has_scrolled_alternate(const struct term *term)
{
    return term->has_scrolled_alternate;
}

bool term_is_too_short_for_log(const struct term *term)
{
    return term->log.has_hit_top;
}

uint64_t term_hidden_lines(const struct term *term)
{
    return tokenizer_hidden_lines(&term->tokenizer);
}

void term_report_prompt(struct term *term)
{
    unmarked_report_prompt(term);
}

bool term_is_at_prompt(const struct term *term)
{
    return term->shell.phase == SHELL_PROMPTING || term->shell.phase == SHELL_READING ||
           unmarked_is_at_prompt(term);
}

enum shell_phase term_shell_phase(const struct term *term)
{
    return term->shell.phase;
}

int term_shell_number(const struct term *term)
{
    return term->shell.number;
}

bool term_is_at_empty_prompt(const struct term *term)
{
    return term->shell.marks_input ? term->shell.phase == SHELL_READING && marks_line_is_empty(term)
                                   : term->shell.phase == SHELL_PROMPTING;
}
