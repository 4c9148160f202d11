#include "record/session/revision.h"

#define FRAME (10 * MILLISECOND)
enum { REST_PER_WORK = 200 };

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

void revision_update(struct revision *revision, const struct screen *screen)
{
    if (!revision->may_be_stale)
        return;
    micros began = monotonic_now();
    struct point cursor = screen->cursor_visible ? screen->cursor : (struct point){-1, -1};
    const int64_t shown[] = {(int64_t)grid_hash(screen->grid),
                             screen->grid->cols,
                             screen->grid->rows,
                             cursor.x,
                             cursor.y,
                             screen->reverse_video};
    uint64_t hash = mem_hash(shown, sizeof shown);
    micros now = monotonic_now();
    if (hash != revision->hash) {
        revision->count += revision->changed_at != 0;
        revision->changed_at = now;
    }
    revision->hash = hash;
    revision->may_be_stale = false;
    revision->next_look = now + LESSER(GREATER(FRAME, (now - began) * REST_PER_WORK), SECOND / 5);
}

micros revision_follow(struct revision *revision, const struct screen *screen)
{
    if (revision->may_be_stale && monotonic_now() >= revision->next_look)
        revision_update(revision, screen);
    return revision->may_be_stale ? revision->next_look : NEVER;
}
