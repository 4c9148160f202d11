#include "replay/term/backlog.h"

#include <stdlib.h>

#include "replay/term/plain_lines.h"
#include "replay/term/state.h"

enum { MAX_HELD = 1 << 21, SHORTEST_REST = 1 << 10, LONGEST_REST = 1 << 20 };

/* It is followed by its bytes. */
struct held_write {
    micros time;
    long log_line;
    size_t length;
};

/* Writes that begin at the start of a line. */
struct batch {
    struct plain_state start;
    struct buf writes;
};

struct backlog {
    backlog_test *is_wanted;
    void *user;
    struct plain_lines lines;
    micros time;

    /* Once the newer can fill the screen and the history by itself, the older is dropped. */
    struct batch older, newer;
    bool has_dropped;

    /* Lines that are held but not dropped are read twice, so after that it rests for some bytes. */
    size_t rest, rest_left;
};

struct backlog *backlog_new(backlog_test *is_wanted, void *user)
{
    struct backlog *backlog = mem_alloc(1, sizeof *backlog);
    backlog->is_wanted = is_wanted;
    backlog->user = user;
    return backlog;
}

void backlog_free(struct backlog *backlog)
{
    if (!backlog)
        return;
    plain_lines_free(&backlog->lines);
    buf_free(&backlog->older.writes);
    buf_free(&backlog->newer.writes);
    free(backlog);
}

bool backlog_is_empty(const struct backlog *backlog)
{
    return backlog->newer.writes.length == 0;
}

static void write_through(struct term *term, struct held_write write, const char *bytes)
{
    if (write.log_line)
        term_set_log_line(term, write.log_line);
    term_write(term, write.time, bytes, write.length);
}

static void replay(struct term *term, struct batch *batch)
{
    for (size_t at = 0; at < batch->writes.length;) {
        struct held_write write;
        memcpy(&write, batch->writes.data + at, sizeof write);
        write_through(term, write, batch->writes.data + at + sizeof write);
        at += sizeof write + write.length;
    }
    batch->writes.length = 0;
}

/* What is on the screen does not matter, as it is about to scroll out of the history. */
static void jump_to(struct term *term, const struct plain_state *state)
{
    struct grid *grid = term->screen.grid;
    grid_clear_history(grid);
    for (int y = 0; y < grid->rows; y++)
        row_empty(grid->screen[y], COLOR_DEFAULT);
    cursor_return(term);
    print_end_cluster(term);
    term->pen = state->pen;
    term->bytes = state->bytes;
    term->char_count = state->char_count;
    term->stamps.last_id = state->last_row_id;
}

static void rest(struct backlog *backlog)
{
    backlog->rest = backlog->has_dropped ? 0 : MIN(2 * backlog->rest + SHORTEST_REST, LONGEST_REST);
    backlog->rest_left = backlog->rest;
    backlog->has_dropped = false;
}

void backlog_flush(struct backlog *backlog, struct term *term)
{
    if (backlog_is_empty(backlog))
        return;
    struct observers observers = term->watch.observers;
    term->watch.observers = (struct observers){0};
    if (backlog->has_dropped)
        jump_to(term, &backlog->older.start);
    replay(term, &backlog->older);
    replay(term, &backlog->newer);
    term->watch.observers = observers;
    term_report_changes(term);
    rest(backlog);
}

/* Whether observers have seen all of the screen, and wait for nothing on it. */
static bool is_screen_done_with(const struct term *term)
{
    const struct grid *grid = term->screen.grid;
    for (int y = grid->rows - 1; watch_is_on(&term->watch) && y >= 0; y--)
        if (grid->screen[y]->unseen || grid->screen[y]->exposed_to ||
            grid->screen[y]->report_departure)
            return false;
    return true;
}

static bool begin(struct backlog *backlog, const struct term *term)
{
    if (backlog->rest_left > 0 || term->tee || !is_screen_done_with(term) ||
        !plain_lines_begin(&backlog->lines, term))
        return false;
    backlog->newer.start = backlog->lines.now;
    backlog->time = term->stamps.now;
    return true;
}

static void hold(struct batch *batch, struct held_write write, const char *bytes)
{
    buf_add(&batch->writes, &write, sizeof write);
    buf_add(&batch->writes, bytes, write.length);
}

/* Holds the write that the lines have just followed. */
static void hold_last(struct backlog *backlog, const struct grid *grid, struct held_write write,
                      const char *bytes)
{
    const struct plain_lines *lines = &backlog->lines;
    uint64_t rows = lines->last_line.last_row_id - backlog->newer.start.last_row_id;
    if (rows <= (uint64_t)grid->history_limit + grid->rows) {
        hold(&backlog->newer, write, bytes);
        return;
    }
    struct held_write unfinished = {write.time, 0, lines->now.bytes - lines->last_line.bytes};
    write.length -= unfinished.length;
    unfinished.log_line = write.log_line;
    for (size_t i = 0; write.log_line && i < write.length; i++)
        unfinished.log_line += bytes[i] == '\n';
    hold(&backlog->newer, write, bytes);
    backlog->has_dropped = backlog->older.writes.length > 0;
    struct buf spare = backlog->older.writes;
    spare.length = 0;
    backlog->older = backlog->newer;
    backlog->newer = (struct batch){lines->last_line, spare};
    hold(&backlog->newer, unfinished, bytes + write.length);
}

void backlog_write(struct backlog *backlog, struct term *term, micros time, long log_line,
                   const char *bytes, size_t length)
{
    const struct held_write write = {time, log_line, length};
    struct plain_lines *lines = &backlog->lines;
    if (backlog_is_empty(backlog) && !begin(backlog, term)) {
        backlog->rest_left -= MIN(backlog->rest_left, length);
    } else if (backlog->newer.writes.length + length < MAX_HELD &&
               plain_lines_write(lines, bytes, length, time > backlog->time) &&
               !(backlog->is_wanted && backlog->is_wanted(backlog->user, &lines->text))) {
        backlog->time = time;
        hold_last(backlog, term->screen.grid, write, bytes);
        return;
    } else if (backlog_is_empty(backlog)) {
        rest(backlog);
    } else {
        backlog_flush(backlog, term);
    }
    write_through(term, write, bytes);
}
