#include "replay/term/screen.h"

uint64_t grid_hash(const struct grid *grid)
{
    uint64_t hash = 0;
    for (int y = 0; y < grid->rows; y++) {
        const struct row *row = grid->screen[y];
        for (int x = row_styled_end(row, grid->cols) - 1; x >= 0; x--) {
            uint64_t cell[] = {row_hash_cell(row, x), (uint64_t)y * grid->cols + x};
            hash += mem_hash(cell, sizeof cell);
        }
    }
    return hash;
}

uint64_t screen_hash(const struct screen *screen)
{
    struct point cursor = screen->cursor_visible ? screen->cursor : (struct point){-1, -1};
    const int64_t shown[] = {(int64_t)grid_hash(screen->grid),
                             screen->grid->cols,
                             screen->grid->rows,
                             cursor.x,
                             cursor.y,
                             screen->reverse_video};
    return mem_hash(shown, sizeof shown);
}
