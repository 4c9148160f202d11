#include "replay/query/tall_screen.h"

#include "replay/query/transcript.h"

/* NULL past the limit. */
static struct row *add_row(struct tall_screen *tall)
{
    struct grid *grid = &tall->grid;
    if (tall->is_full)
        return NULL;
    tall->is_full = (size_t)grid->rows + 1 == tall->limit;
    grid->screen = mem_grow(grid->screen, &tall->capacity, grid->rows + 1, sizeof(struct row *));
    return grid->screen[grid->rows++] = grid_new_row(grid);
}

static void take_images(struct tall_screen *tall, struct row *row,
                        const struct transcript_row *piece)
{
    for (size_t i = 0; piece->image_store && i < row_slice_count(piece->row); i++) {
        struct image_slice slice = piece->row->extras->slices[i];
        image_store_adopt(&tall->image_store, piece->image_store, slice.placement);
        row_add_slice(row, slice);
        tall->grid.cols = MAX(tall->grid.cols, slice.to);
    }
}

static void take_piece(void *user, const struct transcript_row *piece)
{
    struct tall_screen *tall = user;
    for (size_t i = 0; i < piece->blank_lines; i++)
        add_row(tall);
    struct row *row = piece->row ? add_row(tall) : NULL;
    if (!row)
        return;
    for (int x = piece->from; x < piece->to; x++)
        row_copy_cell(row, x - piece->from, piece->row, x);
    /* A background may go on past the text, as in a coloured diff. */
    if (piece->ends && piece->to >= row_text_end(piece->row))
        row->fill = piece->row->fill;
    take_images(tall, row, piece);
    row->wrapped = !piece->ends;
    tall->grid.cols = MAX(tall->grid.cols, row->length);
}

static void take_colors(void *user, const struct term *term)
{
    struct tall_screen *tall = user;
    tall->screen = *term_screen(term);
    tall->image_store.faults |= tall->screen.image_store->faults;
    tall->grid.cols = MAX(tall->grid.cols, tall->has_own_width ? 1 : term_size(term).cols);
}

bool tall_screen_read(struct tall_screen *tall, struct excerpt *excerpt, size_t max_rows,
                      struct error *err)
{
    *tall = (struct tall_screen){.grid.stamps = &tall->stamps,
                                 .limit = max_rows,
                                 .has_own_width = source_is_text(&excerpt->recording.source)};
    const struct transcript_plan plan = {take_piece,
                                         take_colors,
                                         tall,
                                         .with_prompt = true,
                                         .with_images = true,
                                         .with_alternate = tall->has_own_width,
                                         .has_enough = &tall->is_full};
    bool ok = transcript_read(excerpt, &plan, err);
    if (tall->grid.rows == 0)
        add_row(tall);
    tall->screen.grid = &tall->grid;
    tall->screen.image_store = &tall->image_store;
    tall->screen.cursor = (struct point){0, 0};
    tall->screen.cursor_visible = tall->screen.alternate = false;
    return ok;
}

void tall_screen_free(struct tall_screen *tall)
{
    grid_free(&tall->grid);
    image_store_free(&tall->image_store);
}
