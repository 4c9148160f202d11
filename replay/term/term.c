#include <stdlib.h>

#include "replay/term/internal.h"

static void free_titles(struct term *term)
{
    while (term->title_depth > 0)
        free(term->title_stack[--term->title_depth]);
    free(term->screen.title);
}

static void start_vt(struct term *term)
{
    vt_free(term->vt);
    term->vt = vt_new(term_size(term), &edit_handlers, term);
    term->margins = whole_screen(term);
}

static void start_afresh(struct term *term)
{
    term->screen = (struct screen){
        .grid = &term->grids[0], .cursor_visible = true, .title = term->screen.title};
    memset(term->saved, 0, sizeof term->saved);
    term->pen = (struct style){0};
    term->charsets = (struct charsets){0};
    term->modes = MODES_AT_START;
    term->wrap_pending = false;
    term->single_shift = 0;
    start_vt(term);
}

struct term *term_new(struct size size)
{
    struct term *term = mem_alloc(1, sizeof *term);
    grid_init(&term->grids[0], size, true);
    grid_init(&term->grids[1], size, false);
    term->screen.title = mem_string("");
    start_afresh(term);
    return term;
}

void term_reset(struct term *term)
{
    if (term->screen.alternate)
        term_notify(term, NOTICE_LEAVING_ALTERNATE);
    term_finish(term);
    for (int i = 0; i < 2; i++)
        grid_erase(&term->grids[i], whole_screen(term), COLOR_DEFAULT);
    start_afresh(term);
}

void term_free(struct term *term)
{
    if (!term)
        return;
    grid_free(&term->grids[0]);
    grid_free(&term->grids[1]);
    vt_free(term->vt);
    line_free(&term->watch.line);
    buf_free(&term->scratch);
    free_titles(term);
    free(term);
}

static void act_on_token(struct term *term)
{
    const struct tokenizer *token = &term->tokenizer;
    struct buf *echo = term->hooks.echo;
    switch (token->kind) {
    case TOKEN_NONE:
        return;
    case TOKEN_ASCII:
        print_ascii(term, token->text, token->length);
        return;
    case TOKEN_CODE:
        print_code(term, token->code);
        return;
    case TOKEN_CONTROL:
        if (control_c0(term, (char)token->code) && echo)
            buf_add_char(echo, (char)token->code);
        break;
    case TOKEN_ESCAPE:
        if (control_escape(term, &token->sequence) && echo)
            sequence_write(&token->sequence, TOKEN_ESCAPE, echo);
        break;
    case TOKEN_CSI:
        if (control_csi(term, &token->sequence) && echo)
            sequence_write(&token->sequence, TOKEN_CSI, echo);
        break;
    case TOKEN_OSC:
        strings_osc(term, token->text);
        break;
    case TOKEN_DCS:
        strings_dcs(term, token->text);
        break;
    }
    if (term->last_printed)
        print_end_cluster(term);
}

void term_write(struct term *term, micros time, const char *bytes, size_t length)
{
    term->grids[0].now = term->grids[1].now = time;
    uint64_t before = term->bytes;
    for (size_t at = 0; at < length;) {
        at += tokenizer_next(&term->tokenizer, bytes + at, length - at);
        act_on_token(term);
        term->bytes = before + at;
    }
    term_report_changes(term);
}

static void resize_grid(struct term *term, int index, struct size size)
{
    /* The hidden main screen follows the cursor that will come back to it. */
    bool active = index == term->screen.alternate;
    struct saved_cursor *saved = &term->saved[index];
    struct point *cursor = active ? &term->screen.cursor : &saved->at;
    cursor->x += active && term->wrap_pending;
    if (index == 0)
        grid_reflow(&term->grids[0], size, cursor, term->hooks.on_row_leaves, term->hooks.user);
    else
        grid_crop(&term->grids[1], size, cursor);
    if (active)
        term->wrap_pending = cursor->x >= size.cols;
    cursor->x = LESSER(cursor->x, size.cols - 1);
    saved->at =
        (struct point){LESSER(saved->at.x, size.cols - 1), LESSER(saved->at.y, size.rows - 1)};
}

/* Resizing libvterm corrupts its memory in several ways, so a new one takes over. */
void term_resize(struct term *term, struct size size)
{
    if (size.cols == term->screen.grid->cols && size.rows == term->screen.grid->rows)
        return;
    watch_before_destroying(&term->watch, term->screen.grid, whole_screen(term));
    term->scratch.length = 0;
    vt_runf(term->vt, NULL, "\033[?6l");
    vt_write_tab_stops(term->vt, size.cols, &term->scratch);
    resize_grid(term, 0, size);
    resize_grid(term, 1, size);
    start_vt(term);
    vt_run(term->vt, NULL, buf_string(&term->scratch), term->scratch.length);
    modes_resend(term);
    term->last_printed = 0;
}

void term_watch(struct term *term, line_watcher *watcher, void *user)
{
    if (watcher != term->watch.watcher)
        watch_forget(term->screen.grid);
    term->watch.watcher = watcher;
    term->watch.user = user;
}

void term_report_changes(struct term *term)
{
    watch_changes(&term->watch, term->screen.grid);
}

void term_finish(struct term *term)
{
    watch_before_destroying(&term->watch, term->screen.grid, whole_screen(term));
    edit_retire_screen(term);
}

void term_notify(struct term *term, enum term_notice notice)
{
    if (term->hooks.on_notice)
        term->hooks.on_notice(term->hooks.user, notice);
}

void term_reply(struct term *term, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (term->hooks.replies)
        buf_vprintf(term->hooks.replies, format, args);
    va_end(args);
}

void term_echo(struct term *term, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (term->hooks.echo)
        buf_vprintf(term->hooks.echo, format, args);
    va_end(args);
}

struct term_hooks *term_hooks(struct term *term)
{
    return &term->hooks;
}

const struct screen *term_screen(const struct term *term)
{
    return &term->screen;
}

struct size term_size(const struct term *term)
{
    return (struct size){term->screen.grid->cols, term->screen.grid->rows};
}

uint64_t term_bytes(const struct term *term)
{
    return term->bytes;
}

uint64_t term_writes(const struct term *term)
{
    return term->writes;
}

bool term_is_updating(const struct term *term)
{
    return term->modes & MODE_UPDATING;
}

bool term_wants_mouse(const struct term *term)
{
    return term->modes & MOUSE_TRACKING;
}

struct vt *term_vt(struct term *term)
{
    return term->vt;
}
