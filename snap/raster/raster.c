#include "snap/raster/raster.h"

#include <stdlib.h>

#include "snap/raster/surround.h"

enum { SPARE_TILE_BYTES = 4000000 };

static int tiles_to_cover(int pixels, int tile)
{
    return (pixels + tile - 1) / tile;
}

void raster_init(struct raster *raster, const struct scene *scene, struct tiles *tiles)
{
    const struct layout *layout = &scene->layout;
    struct point first = {tiles_to_cover(layout->grid.x, tiles->width),
                          tiles_to_cover(layout->grid.y, tiles->height)};
    struct point offset = {first.x * tiles->width - layout->grid.x,
                           first.y * tiles->height - layout->grid.y};
    *raster = (struct raster){
        .scene = scene,
        .tiles = tiles,
        .cols = tiles_to_cover(offset.x + layout->width, tiles->width),
        .rows = tiles_to_cover(offset.y + layout->height, tiles->height),
        .first_cell = first,
        .offset = offset,
        .margins = mem_alloc(2 * (size_t)scene->rows, sizeof(struct tile *)),
        .row_revisions = mem_alloc(scene->rows, sizeof(uint64_t)),
    };
    raster->lattice = mem_alloc((size_t)raster->cols * raster->rows, sizeof(struct tile *));
}

void raster_free(struct raster *raster)
{
    free(raster->lattice);
    free(raster->margins);
    free(raster->row_revisions);
}

static struct tile **grid_tiles(const struct raster *raster, int y)
{
    return raster->lattice + (size_t)(raster->first_cell.y + y) * raster->cols +
           raster->first_cell.x;
}

static void update_surround(struct raster *raster, int first_row)
{
    const struct scene *scene = raster->scene;
    struct tiles *tiles = raster->tiles;
    for (int y = first_row; y < raster->rows; y++) {
        bool beside_grid = y >= raster->first_cell.y && y < raster->first_cell.y + scene->rows;
        for (int x = 0; x < raster->cols; x++)
            if (!beside_grid || x < raster->first_cell.x || x >= raster->first_cell.x + scene->cols)
                raster->lattice[(size_t)y * raster->cols + x] =
                    tile_of_surround(tiles, scene,
                                     (struct point){x * tiles->width - raster->offset.x,
                                                    y * tiles->height - raster->offset.y});
    }
}

static void note_margins(struct raster *raster)
{
    const struct scene *scene = raster->scene;
    for (size_t y = 0; y < (size_t)scene->rows && scene->layout.padding > 0; y++) {
        raster->margins[2 * y] = grid_tiles(raster, (int)y)[-1];
        raster->margins[2 * y + 1] = grid_tiles(raster, (int)y)[scene->cols];
    }
}

static void update_row(struct raster *raster, int y)
{
    int cols = raster->scene->cols;
    const struct paint *paints = raster->scene->lines[y].paints;
    struct tile **row = grid_tiles(raster, y);
    struct tile **margins = raster->margins + 2 * (size_t)y;
    for (int x = 0; x < cols; x++)
        row[x] = tile_of_cell(raster->tiles, paints, cols, x, NULL);
    if (margins[0]) {
        row[-1] = tile_of_cell(raster->tiles, paints, cols, -1, margins[0]);
        row[cols] = tile_of_cell(raster->tiles, paints, cols, cols, margins[1]);
    }
}

struct rect raster_update(struct raster *raster)
{
    const struct scene *scene = raster->scene;
    struct rect redone = {0, raster->rows, raster->cols, 0};
    bool new_chrome = raster->chrome_revision != scene->chrome.window.revision;
    if (new_chrome || raster->footer_revision != scene->footer.revision) {
        redone.top =
            new_chrome ? 0 : (scene->layout.footer.top + raster->offset.y) / raster->tiles->height;
        redone.bottom = raster->rows;
        update_surround(raster, redone.top);
    }
    if (new_chrome)
        note_margins(raster);
    raster->chrome_revision = scene->chrome.window.revision;
    raster->footer_revision = scene->footer.revision;
    for (int y = 0; y < scene->rows; y++) {
        if (!new_chrome && raster->row_revisions[y] == scene->lines[y].revision)
            continue;
        raster->row_revisions[y] = scene->lines[y].revision;
        update_row(raster, y);
        redone.top = MIN(redone.top, raster->first_cell.y + y);
        redone.bottom = MAX(redone.bottom, raster->first_cell.y + y + 1);
    }
    return redone;
}

void raster_read_row(const struct raster *raster, int y, uint32_t *pixels)
{
    int width = raster->tiles->width;
    y += raster->offset.y;
    struct tile *const *tile = raster->lattice + (size_t)(y / raster->tiles->height) * raster->cols;
    int start = y % raster->tiles->height * width;
    for (int left = raster->scene->layout.width, skip = raster->offset.x; left > 0; skip = 0) {
        int count = MIN(width - skip, left);
        memcpy(pixels, (*tile++)->pixels + start + skip, count * sizeof *pixels);
        pixels += count;
        left -= count;
    }
}

bool raster_needs_sweep(const struct raster *raster)
{
    return tiles_bytes(raster->tiles) > raster->bytes_after_sweep + SPARE_TILE_BYTES;
}

void raster_sweep(struct raster *raster)
{
    for (size_t i = 0; i < (size_t)raster->cols * raster->rows; i++)
        raster->lattice[i]->kept = true;
    for (size_t i = 0; i < 2 * (size_t)raster->scene->rows && raster->margins[i]; i++)
        raster->margins[i]->kept = true;
    tiles_sweep(raster->tiles);
    raster->bytes_after_sweep = tiles_bytes(raster->tiles);
}
