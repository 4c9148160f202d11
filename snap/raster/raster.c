#include "snap/raster/raster.h"

#include <math.h>
#include <stdlib.h>

#include "snap/raster/tiles.h"

/* The pixels outside a scene's grid. */

static int panel_coverage(const struct panel *panel, int x, int y)
{
    struct rect area = panel->area;
    if (x < area.left || x >= area.right || y < area.top || y >= area.bottom)
        return 0;
    bool upper = y < area.top + panel->top_radius;
    int radius = upper ? panel->top_radius : panel->bottom_radius;
    if (radius == 0)
        return 255;
    double across = radius - 0.5 - MIN(x - area.left, area.right - 1 - x);
    double down = radius - 0.5 - (upper ? y - area.top : area.bottom - 1 - y);
    if (across <= 0 || down <= 0)
        return 255;
    return clamp((int)lround(255 * (radius + 0.5 - hypot(across, down))), 0, 255);
}

static uint32_t backdrop_pixel(const struct scene *scene, int x, int y)
{
    const struct chrome *chrome = &scene->chrome;
    double light = 1;
    for (int i = 0; i < chrome->shadow_count; i++)
        light *= 1 - panel_coverage(&chrome->shadow[i], x, y) * SHADOW_OPACITY / (255.0 * 255);
    unsigned shade = (unsigned)lround(255 * (1 - light));
    if (!scene->look->options.frame.background)
        return shade << 24;
    const rgb *ends = scene->look->backdrop;
    rgb lit = rgb_mix(ends[0], ends[1], 255 * y / MAX(scene->layout.height - 1, 1));
    return OPAQUE | rgb_mix(lit, 0, shade);
}

static uint32_t lay_over(uint32_t under, rgb over, unsigned coverage)
{
    unsigned alpha = coverage + (under >> 24) * (255 - coverage) / 255;
    return alpha ? alpha << 24 | rgb_mix(under, over, 255 * coverage / alpha) : 0;
}

static void blend_panels(const struct tiles *tiles, const struct decor *decor, size_t first,
                         struct point at, uint32_t *pixel)
{
    for (size_t i = first; i < decor->panel_count; i++)
        pixel_blend(pixel, decor->panels[i].ink.in[0],
                    tiles->levels[panel_coverage(&decor->panels[i], at.x, at.y)]);
}

static uint32_t surround_pixel(const struct tiles *tiles, const struct scene *scene,
                               struct point at)
{
    const struct panel *outline = &scene->chrome.window.panels[0];
    unsigned coverage = panel_coverage(outline, at.x, at.y);
    uint32_t pixel = OPAQUE | outline->ink.in[0];
    if (coverage > 0) {
        blend_panels(tiles, &scene->chrome.window, 1, at, &pixel);
        blend_panels(tiles, &scene->footer, 0, at, &pixel);
    }
    if (coverage == 255)
        return pixel;
    uint32_t under = backdrop_pixel(scene, at.x, at.y);
    if (under < OPAQUE && !tiles->has_soft_edges)
        return coverage < 128 ? 0 : pixel;
    return lay_over(under, pixel, tiles->levels[coverage]);
}

static void draw_text_items(const struct tiles *tiles, struct tile *tile, const struct decor *decor,
                            struct point at)
{
    for (size_t i = 0; i < decor->text_item_count; i++) {
        const struct text_item *words = &decor->text_items[i];
        for (size_t k = 0; k < words->count; k++)
            tile_draw_glyph(tiles, tile, words->glyphs[k].glyph,
                            (struct point){words->glyphs[k].x - at.x, words->area.top - at.y},
                            words->ink.in[0]);
    }
}

/* From this point of the picture on. */
static struct tile *tile_of_surround(struct tiles *tiles, const struct scene *scene,
                                     struct point at)
{
    struct tile *tile = tile_new(tiles);
    /* Past the picture's edge, its last pixels repeat: they add no colour to a clip. */
    for (int y = 0; y < tiles->height; y++)
        for (int x = 0; x < tiles->width; x++)
            tile->pixels[y * tiles->width + x] =
                surround_pixel(tiles, scene,
                               (struct point){clamp(at.x + x, 0, scene->layout.width - 1),
                                              clamp(at.y + y, 0, scene->layout.height - 1)});
    draw_text_items(tiles, tile, &scene->chrome.window, at);
    draw_text_items(tiles, tile, &scene->footer, at);
    return tiles_share(tiles, tile);
}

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
