/* Gives an image its cells, and takes them from those that are gone. */
#include "replay/term/state.h"

/* A tee that has no images gets the cursor moves that an image causes. */
static bool tees_moves(const struct term *term)
{
    return !term->audience.gets_images;
}

static void move_to_column(struct term *term, int x)
{
    struct point *cursor = &term->screen.cursor;
    cursor_return(term);
    int edge = cursor->x < term->margins.right ? term->margins.right : term->screen.grid->cols;
    int distance = MIN(x, edge - 1) - cursor->x;
    cursor->x += distance;
    if (tees_moves(term))
        state_tee(term, distance > 0 ? "\r\033[%dC" : "\r", distance);
}

static void move_down(struct term *term)
{
    cursor_index(term);
    if (tees_moves(term))
        state_tee(term, "\033D");
}

static void each_row_with_slices(struct term *term,
                                 void (*visit)(struct term *, struct grid *, struct row *))
{
    for (struct grid *grid = term->grids; grid < term->grids + 2; grid++)
        for (int y = -grid->history_count; y < grid->rows; y++)
            if (row_slice_count(grid_row(grid, y)) > 0)
                visit(term, grid, grid_row(grid, y));
}

static void keep_placements(struct term *term, struct grid *grid, struct row *row)
{
    (void)grid;
    for (size_t i = 0; i < row->extras->slice_count; i++) {
        struct placement *placement =
            image_store_placement(&term->image_store, row->extras->slices[i].placement);
        if (placement)
            placement->is_gone = false;
    }
}

static void drop_loose_slices(struct term *term, struct grid *grid, struct row *row)
{
    struct row_extras *extras = row->extras;
    size_t kept = 0;
    for (size_t i = 0; i < extras->slice_count; i++)
        if (image_store_placement(&term->image_store, extras->slices[i].placement))
            extras->slices[kept++] = extras->slices[i];
    if (kept < extras->slice_count)
        row->revision = ++grid->stamps->last_revision;
    extras->slice_count = kept;
}

void placing_drop_gone(struct term *term)
{
    image_store_evict(&term->image_store);
    each_row_with_slices(term, drop_loose_slices);
}

/* An animation sends a new image for each frame, and few of them still show. */
void placing_collect(struct term *term)
{
    enum { BYTES_OF_AN_ENTRY = 8192, SLACK = 1 << 20 };
    struct image_store *image_store = &term->image_store;
    int64_t weight = image_store->bytes + BYTES_OF_AN_ENTRY * (int64_t)image_store->placement_count;
    if (weight < term->next_collection && !image_store_is_overfull(image_store))
        return;
    for (size_t i = 0; i < image_store->placement_count; i++)
        image_store->placements[i].is_gone = !image_store->placements[i].is_virtual;
    each_row_with_slices(term, keep_placements);
    placing_drop_gone(term);
    weight = image_store->bytes + BYTES_OF_AN_ENTRY * (int64_t)image_store->placement_count;
    term->next_collection = 2 * weight + SLACK;
}

static void add_slice(struct term *term, int y, struct image_slice slice)
{
    struct row *row = term->screen.grid->screen[y];
    row_add_slice(row, slice);
    row->time = term->stamps.now;
    row->revision = ++term->stamps.last_revision;
}

static int cells_to_cover(int pixels, int cell)
{
    return MIN((pixels + cell - 1) / cell, MAX_SCREEN_SIDE);
}

void placing_show(struct term *term, struct placement placement, unsigned manner)
{
    const struct grid *grid = term->screen.grid;
    struct point at = manner & PLACED_AT_HOME ? (struct point){0, 0} : term->screen.cursor;
    struct rect box = placement.geometry.box;
    placement.geometry.cell = term->traits.cell;
    placement.char_id = ++term->char_count;
    struct size cells = {cells_to_cover(box.right, term->traits.cell.width),
                         cells_to_cover(box.bottom, term->traits.cell.height)};
    struct image_slice slice = {
        .placement = image_store_add_placement(&term->image_store, placement),
        .left = at.x,
        .from = at.x,
        .to = MIN(at.x + cells.cols, grid->cols),
        .is_cellular = !!(manner & PLACED_IN_CELLS),
        .is_named = image_store_image(&term->image_store, placement.image)->id != 0};
    bool moves = !(manner & (PLACED_AT_HOME | PLACED_WITHOUT_MOVING));
    print_end_cluster(term);
    if (moves)
        move_to_column(term, at.x);
    for (; slice.line < cells.rows && (moves || at.y + slice.line < grid->rows); slice.line++) {
        if (moves && slice.line > 0)
            move_down(term);
        int y = moves ? term->screen.cursor.y : at.y + slice.line;
        if (moves && manner & PLACED_INSTEAD_OF_TEXT) {
            edit_erase(term, (struct rect){slice.from, y, slice.to, y + 1});
            if (tees_moves(term))
                state_tee(term, "\033[%dX", slice.to - slice.from);
        }
        add_slice(term, y, slice);
    }
    if (moves && manner & PLACED_BEFORE_CURSOR) {
        bool wraps = slice.to == grid->cols && !(manner & PLACED_IN_CELLS);
        move_to_column(term, wraps ? 0 : slice.to);
        if (wraps)
            move_down(term);
    } else if (moves && manner & PLACED_ABOVE_CURSOR && cells.rows > 1) {
        move_down(term);
    }
    placing_collect(term);
}
