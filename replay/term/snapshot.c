/*
 * The plain members of the terminal are stored as they lie in memory. A row's cells are stored as
 * runs with one style and consecutive character ids, which compress well.
 */
#include "replay/term/snapshot.h"

#include <stddef.h>

#include "replay/term/state.h"

#define PLAIN_BYTES offsetof(struct term, grids)

struct saved_grid {
    struct size size;
    int history_count;
};

/* The id, the time and the line are counted from those of the row before. */
struct saved_row {
    int64_t id, time, log_line;
    color fill;
    uint32_t code_count;
    uint16_t length, style_count, departed;
    uint8_t wrapped, is_typed, has_extras;
};

struct saved_run {
    uint32_t char_id; /* counted from where the run before would have gone on */
    uint16_t length, style;
    uint16_t is_erased, is_ascii;
};

/* What the next row and run are counted from. */
struct origin {
    uint64_t id;
    long log_line;
    micros time;
    uint32_t char_id;
};

static int measure_run(const struct cell *cells, int max)
{
    bool is_ascii = cells[0].text < 0x80;
    uint32_t step = cells[0].char_id != 0;
    int length = 1;
    while (length < max && cells[length].style == cells[0].style &&
           cells[length].char_id == cells[0].char_id + step * length &&
           (cells[length].text < 0x80) == is_ascii)
        length++;
    return length;
}

static int save_run(const struct cell *cells, int max, struct origin *origin, struct buf *out)
{
    struct saved_run run = {.length = measure_run(cells, max),
                            .style = cells[0].style,
                            .is_erased = cells[0].char_id == 0,
                            .is_ascii = cells[0].text < 0x80};
    if (!run.is_erased) {
        run.char_id = cells[0].char_id - origin->char_id;
        origin->char_id = cells[0].char_id + run.length;
    }
    buf_add(out, &run, sizeof run);
    if (run.is_ascii) {
        char *text = buf_reserve(out, run.length);
        for (int i = 0; i < run.length; i++)
            text[i] = (char)cells[i].text;
        out->length += run.length;
    } else {
        for (int i = 0; i < run.length; i++)
            buf_add(out, &(uint32_t){cells[i].text}, sizeof(uint32_t));
    }
    return run.length;
}

static void save_bytes(const void *bytes, size_t length, struct buf *out)
{
    buf_add(out, &length, sizeof length);
    buf_add(out, bytes, length);
}

static void restore_bytes(struct buf *bytes, const char **saved)
{
    size_t length;
    mem_take(saved, &length, sizeof length);
    bytes->length = 0;
    buf_add(bytes, *saved, length);
    *saved += length;
}

static void restore_extras(struct row_extras *extras, const char **saved)
{
    struct buf slices = {0};
    restore_bytes(&extras->links, saved);
    restore_bytes(&slices, saved);
    extras->slices = (struct image_slice *)slices.data;
    extras->slice_count = extras->slice_capacity = slices.length / sizeof(struct image_slice);
}

static void save_row(const struct row *row, struct origin *origin, struct buf *out)
{
    const struct saved_row saved = {(int64_t)(row->id - origin->id),
                                    row->time - origin->time,
                                    row->log_line - origin->log_line,
                                    row->fill,
                                    row->code_count,
                                    row->length,
                                    row->style_count,
                                    row->departed,
                                    row->wrapped,
                                    row->is_typed,
                                    row->extras != NULL};
    origin->id = row->id;
    origin->time = row->time;
    origin->log_line = row->log_line;
    buf_add(out, &saved, sizeof saved);
    buf_add(out, row->styles, row->style_count * sizeof *row->styles);
    buf_add(out, row->codes, row->code_count * sizeof *row->codes);
    if (row->extras) {
        save_bytes(row->extras->links.data, row->extras->links.length, out);
        save_bytes(row->extras->slices, row->extras->slice_count * sizeof(struct image_slice), out);
    }
    for (int x = 0; x < row->length;)
        x += save_run(row->cells + x, row->length - x, origin, out);
}

void term_save(const struct term *term, struct buf *out)
{
    buf_add(out, term, PLAIN_BYTES);
    buf_add(out, &term->stamps, sizeof term->stamps);
    image_store_save(&term->image_store, out);
    save_bytes(term->image_string.data, term->image_string.length, out);
    save_bytes(term->image_chunks.data, term->image_chunks.length, out);
    for (const struct grid *grid = term->grids; grid < term->grids + 2; grid++) {
        const struct saved_grid saved = {{grid->cols, grid->rows}, grid->history_count};
        struct origin origin = {0};
        buf_add(out, &saved, sizeof saved);
        for (int y = -grid->history_count; y < grid->rows; y++)
            save_row(grid_row(grid, y), &origin, out);
    }
}

static int restore_run(struct cell *cells, struct origin *origin, const char **saved)
{
    struct saved_run run;
    mem_take(saved, &run, sizeof run);
    origin->char_id += run.char_id;
    for (int i = 0; i < run.length; i++) {
        uint32_t text;
        if (run.is_ascii)
            text = (unsigned char)*(*saved)++;
        else
            mem_take(saved, &text, sizeof text);
        cells[i] = (struct cell){text, run.style, run.is_erased ? 0 : origin->char_id++};
    }
    return run.length;
}

static void restore_row(struct row *row, struct origin *origin, const char **saved)
{
    struct saved_row head;
    mem_take(saved, &head, sizeof head);
    row_reserve(row, head.length, head.style_count, (int)head.code_count);
    row->id = origin->id += head.id;
    row->time = origin->time += head.time;
    row->log_line = origin->log_line += head.log_line;
    row->fill = head.fill;
    row->code_count = (int)head.code_count;
    row->length = head.length;
    row->style_count = head.style_count;
    row->departed = head.departed;
    row->wrapped = head.wrapped;
    row->is_typed = head.is_typed;
    mem_take(saved, row->styles, row->style_count * sizeof *row->styles);
    mem_take(saved, row->codes, row->code_count * sizeof *row->codes);
    if (head.has_extras)
        restore_extras(row_extras_of(row), saved);
    for (int x = 0; x < row->length;)
        x += restore_run(row->cells + x, origin, saved);
}

static void restore_grid(struct grid *grid, const char **saved)
{
    struct saved_grid head;
    struct origin origin = {0};
    bool keeps_history = grid->history_limit > 0;
    mem_take(saved, &head, sizeof head);
    grid_free(grid);
    grid_init(grid, head.size, keeps_history, grid->stamps);
    for (int i = 0; i < head.history_count; i++)
        grid_push_history(grid, grid_new_row(grid));
    for (int y = -grid->history_count; y < grid->rows; y++)
        restore_row(grid_row(grid, y), &origin, saved);
}

void term_restore(struct term *term, const char *saved)
{
    struct stamps stamps;
    mem_take(&saved, term, PLAIN_BYTES);
    mem_take(&saved, &stamps, sizeof stamps);
    image_store_restore(&term->image_store, &saved);
    restore_bytes(&term->image_string, &saved);
    restore_bytes(&term->image_chunks, &saved);
    restore_grid(&term->grids[0], &saved);
    restore_grid(&term->grids[1], &saved);
    /* Revisions go on counting, so that whoever drew the old rows sees new ones. */
    term->stamps.now = stamps.now;
    term->stamps.log_line = stamps.log_line;
    term->stamps.last_id = stamps.last_id;
    term->screen.grid = &term->grids[term->screen.alternate];
    term->screen.image_store = &term->image_store;
    term->mask = (struct masking){0};
    screens_start_vt(term);
}

struct term *term_copy(const struct term *term)
{
    struct buf saved = {0};
    struct term *copy = term_new((struct size){1, 1});
    term_save(term, &saved);
    term_restore(copy, saved.data);
    buf_free(&saved);
    return copy;
}
