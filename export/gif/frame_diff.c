#include "export/gif/frame_diff.h"

#include <stdlib.h>

enum {
    CHANGED = 1,     /* since the last frame */
    PAINTED = 2,     /* in this frame, and not left transparent */
    APPROXIMATE = 4, /* the viewer has it in the colours of a crowded palette */
};

/* A tile's own colours, and its pixels as numbers among them. */
struct indexed_tile {
    uint64_t stamp; /* of the last frame that used it, and where that has it */
    uint32_t place;
    uint32_t inked; /* as in a piece */
    uint32_t color_count;
    struct census_entry *colors;
    uint32_t *numbers;
};

static size_t tile_area(const struct differ *differ)
{
    return (size_t)differ->tiles.width * differ->tiles.height;
}

static struct indexed_tile *index_tile(struct differ *differ, struct tile *tile)
{
    if (tile->derived)
        return tile->derived;
    size_t area = tile_area(differ);
    struct census *colors = &differ->tile_census;
    census_clear(colors);
    for (size_t i = 0; i < area; i++)
        census_add(colors, tile->pixels[i], 1);
    size_t color_bytes = colors->count * sizeof *colors->entries;
    struct indexed_tile *indexed =
        mem_alloc(1, sizeof *indexed + color_bytes + area * sizeof(uint32_t));
    indexed->color_count = colors->count;
    indexed->colors = memcpy(indexed + 1, colors->entries, color_bytes);
    indexed->numbers = (uint32_t *)(indexed->colors + colors->count);
    for (int y = 0, i = 0; y < differ->tiles.height; y++) {
        for (int x = 0; x < differ->tiles.width; x++, i++) {
            indexed->numbers[i] = census_add(colors, tile->pixels[i], 0) - colors->entries;
            if (x > 0 && tile->pixels[i] != tile->pixels[i - 1])
                indexed->inked |= band_of_line(y, differ->tiles.height);
        }
    }
    tile->derived = indexed;
    return indexed;
}

static void choose_global_palette(struct differ *differ, const struct scene *scene)
{
    const struct theme *theme = &scene->look->themes[0];
    int levels = scene->look->options.antialias;
    census_add(&differ->census, TRANSPARENT, 0);
    for (int coverage = 0; coverage < 256; coverage += levels < 8 ? 1 : 255)
        census_add(&differ->census,
                   OPAQUE | rgb_mix(theme->bg, theme->fg, differ->tiles.levels[coverage]), 0);
    palette_choose(&differ->global, &differ->census);
}

void differ_init(struct differ *differ, const struct scene *scene)
{
    *differ = (struct differ){0};
    tiles_init(&differ->tiles, scene->look);
    raster_init(&differ->raster, scene, &differ->tiles);
    size_t places = (size_t)differ->raster.cols * differ->raster.rows;
    differ->shown = mem_alloc(places, sizeof(struct tile *));
    differ->states = mem_alloc(places, 1);
    choose_global_palette(differ, scene);
}

void differ_free(struct differ *differ)
{
    raster_free(&differ->raster);
    tiles_free(&differ->tiles);
    census_free(&differ->census);
    census_free(&differ->tile_census);
    free(differ->shown);
    free(differ->states);
}

static size_t place_at(const struct differ *differ, int x, int y)
{
    return (size_t)y * differ->raster.cols + x;
}

/* Counts the colours of the area's painted tiles, or of all. Returns whether 256 hold them. */
static bool take_census(struct differ *differ, struct rect area, bool all)
{
    census_clear(&differ->census);
    differ->stamp++;
    bool any_left_out = false;
    for (int y = area.top; y < area.bottom; y++) {
        for (size_t at = place_at(differ, area.left, y); at < place_at(differ, area.right, y);
             at++) {
            bool counts = all || differ->states[at] & PAINTED;
            struct indexed_tile *indexed =
                counts ? index_tile(differ, differ->raster.lattice[at]) : NULL;
            any_left_out |= !counts;
            /* A plain tile counts each time, so that backgrounds weigh what they should. */
            if (!indexed || (indexed->stamp == differ->stamp && indexed->color_count > 1))
                continue;
            indexed->stamp = differ->stamp;
            for (uint32_t i = 0; i < indexed->color_count; i++)
                census_add(&differ->census, indexed->colors[i].pixel, indexed->colors[i].count);
        }
    }
    /* The compressor can use transparency for unchanged lines, if there is an entry to spare. */
    if (any_left_out || (!all && differ->census.count < GIF_COLORS))
        census_add(&differ->census, TRANSPARENT, 0);
    return differ->census.count <= GIF_COLORS;
}

/* Marks the changed tiles, and returns the area that holds them. */
static struct rect find_changes(struct differ *differ, struct rect redone)
{
    const struct raster *raster = &differ->raster;
    struct rect whole = {0, 0, raster->cols, raster->rows};
    /* Approximations stay as they are, so nothing flickers, until all can be exact again. */
    bool repairs = differ->approximate_count > 0 && take_census(differ, whole, true);
    redone = repairs ? whole : redone;
    struct rect area = {raster->cols, raster->rows, 0, 0};
    for (int y = redone.top; y < redone.bottom; y++) {
        for (int x = 0; x < raster->cols; x++) {
            size_t at = place_at(differ, x, y);
            const struct tile *now = raster->lattice[at];
            if (repairs && differ->states[at] & APPROXIMATE)
                differ->shown[at] = NULL;
            const struct tile *before = differ->shown[at];
            if (now == before)
                continue;
            if (before &&
                memcmp(now->pixels, before->pixels, tile_area(differ) * sizeof(uint32_t)) == 0) {
                differ->shown[at] = raster->lattice[at];
                continue;
            }
            differ->states[at] |= CHANGED | PAINTED;
            area = rect_union(area, (struct rect){x, y, x + 1, y + 1});
        }
    }
    return area;
}

static struct rect changed_pixels_of(const struct differ *differ, int x, int y)
{
    size_t at = place_at(differ, x, y);
    int width = differ->tiles.width;
    int height = differ->tiles.height;
    struct point corner = {x * width - differ->raster.offset.x,
                           y * height - differ->raster.offset.y};
    if (!differ->shown[at] || differ->states[at] & APPROXIMATE)
        return (struct rect){corner.x, corner.y, corner.x + width, corner.y + height};
    const uint32_t *now = differ->raster.lattice[at]->pixels;
    const uint32_t *before = differ->shown[at]->pixels;
    struct rect area = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (int row = corner.y; row < corner.y + height; row++)
        for (int col = corner.x; col < corner.x + width; col++)
            if (*now++ != *before++)
                area = rect_union(area, (struct rect){col, row, col + 1, row + 1});
    return area;
}

static struct rect find_changed_pixels(const struct differ *differ, struct rect tiles)
{
    struct rect area = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (int y = tiles.top; y < tiles.bottom; y++) {
        bool on_edge = y == tiles.top || y == tiles.bottom - 1;
        for (int x = tiles.left; x < tiles.right;
             x += on_edge ? 1 : GREATER(tiles.right - tiles.left - 1, 1))
            if (differ->states[place_at(differ, x, y)] & CHANGED)
                area = rect_union(area, changed_pixels_of(differ, x, y));
    }
    const struct layout *layout = &differ->raster.scene->layout;
    return (struct rect){GREATER(area.left, 0), GREATER(area.top, 0),
                         LESSER(area.right, layout->width), LESSER(area.bottom, layout->height)};
}

/* In a row with changes, the compressor may prefer to paint some unchanged tiles as well. */
static void offer_neighbours(struct differ *differ, struct rect area)
{
    for (int y = area.top; y < area.bottom; y++) {
        uint8_t *states = differ->states + place_at(differ, 0, y);
        uint8_t any = 0;
        for (int x = area.left; x < area.right; x++)
            any |= states[x] & PAINTED;
        for (int x = area.left; x < area.right; x++)
            states[x] |= any;
    }
}

static void set_painted(struct differ *differ, struct rect area, bool all)
{
    for (int y = area.top; y < area.bottom; y++)
        for (size_t at = place_at(differ, area.left, y); at < place_at(differ, area.right, y); at++)
            differ->states[at] = (differ->states[at] & ~PAINTED) |
                                 (all || differ->states[at] & CHANGED ? PAINTED : 0);
}

/* Settles which tiles are painted, and counts their colours. Returns whether 256 hold them. */
static bool plan_painting(struct differ *differ, struct rect area)
{
    if (differ->approximate_count == 0) {
        offer_neighbours(differ, area);
        if (take_census(differ, area, false))
            return true;
        set_painted(differ, area, false);
    }
    if (take_census(differ, area, false))
        return true;
    /* With exactly 256 colours, there is no entry left for transparency. */
    if (differ->census.count == GIF_COLORS + 1 && take_census(differ, area, true)) {
        set_painted(differ, area, true);
        return true;
    }
    return take_census(differ, area, false);
}

static uint32_t add_tile(struct differ *differ, struct frame *frame, struct indexed_tile *indexed)
{
    if (indexed->stamp == differ->stamp)
        return indexed->place;
    indexed->stamp = differ->stamp;
    indexed->place = frame->indices.length;
    for (uint32_t i = 0; i < indexed->color_count; i++)
        indexed->colors[i].index = census_add(&differ->census, indexed->colors[i].pixel, 0)->index;
    size_t area = tile_area(differ);
    char *indices = buf_reserve(&frame->indices, area + COPY_STEP);
    for (size_t i = 0; i < area; i++)
        indices[i] = (char)indexed->colors[indexed->numbers[i]].index;
    frame->indices.length += area;
    return indexed->place;
}

static uint32_t changed_bands(const struct differ *differ, size_t at, bool exact)
{
    if (!(differ->states[at] & CHANGED))
        return 0;
    /* An approximate tile is painted whole, so that its lines match each other. */
    if (!exact || !differ->shown[at] || differ->states[at] & APPROXIMATE)
        return UINT32_MAX;
    const uint32_t *now = differ->raster.lattice[at]->pixels;
    const uint32_t *before = differ->shown[at]->pixels;
    int width = differ->tiles.width;
    uint32_t bands = 0;
    for (int y = 0; y < differ->tiles.height; y++, now += width, before += width)
        if (memcmp(now, before, width * sizeof *now) != 0)
            bands |= band_of_line(y, differ->tiles.height);
    return bands;
}

static void fill_frame(struct differ *differ, struct frame *frame, struct rect area, bool exact)
{
    struct size count = {area.right - area.left, area.bottom - area.top};
    frame->tile_pixels = (struct size){differ->tiles.width, differ->tiles.height};
    frame->tile_count = count;
    frame->skipped =
        (struct point){frame->area.left + differ->raster.offset.x - area.left * differ->tiles.width,
                       frame->area.top + differ->raster.offset.y - area.top * differ->tiles.height};
    frame->pieces = mem_grow(frame->pieces, &frame->piece_capacity, (size_t)count.cols * count.rows,
                             sizeof(struct piece));
    frame->indices.length = 0;
    buf_add_repeated(&frame->indices, (char)frame->palette.transparent,
                     tile_area(differ) + COPY_STEP);
    differ->stamp++;
    struct piece *piece = frame->pieces;
    for (int y = area.top; y < area.bottom; y++) {
        for (size_t at = place_at(differ, area.left, y); at < place_at(differ, area.right, y);
             at++) {
            uint8_t *state = &differ->states[at];
            struct indexed_tile *indexed =
                *state & PAINTED ? index_tile(differ, differ->raster.lattice[at]) : NULL;
            *piece++ = indexed ? (struct piece){add_tile(differ, frame, indexed),
                                                changed_bands(differ, at, exact), indexed->inked}
                               : (struct piece){0};
            if (*state & CHANGED) {
                if (*state & APPROXIMATE)
                    differ->approximate_count--;
                if (!exact)
                    differ->approximate_count++;
                differ->shown[at] = differ->raster.lattice[at];
                *state = exact ? 0 : APPROXIMATE;
            }
            *state &= APPROXIMATE;
        }
    }
}

bool differ_next(struct differ *differ, struct frame *frame)
{
    /* Between frames, what is shown is the lattice. */
    if (raster_is_crowded(&differ->raster))
        raster_sweep(&differ->raster);
    struct rect area = find_changes(differ, raster_update(&differ->raster));
    if (area.right == 0)
        return false;
    frame->area = find_changed_pixels(differ, area);
    bool exact = plan_painting(differ, area);
    frame->uses_global_palette = palette_reuse(&differ->global, &differ->census);
    if (frame->uses_global_palette)
        frame->palette = differ->global;
    else
        palette_choose(&frame->palette, &differ->census);
    fill_frame(differ, frame, area, exact);
    return frame->area.left < frame->area.right && frame->area.top < frame->area.bottom;
}
