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
    struct histogram_entry *colors;
    uint32_t *numbers;
};

static size_t tile_area(const struct frame_diff *diff)
{
    return (size_t)diff->tiles.width * diff->tiles.height;
}

static struct indexed_tile *index_tile(struct frame_diff *diff, struct tile *tile)
{
    if (tile->derived)
        return tile->derived;
    size_t area = tile_area(diff);
    struct histogram *colors = &diff->tile_histogram;
    histogram_clear(colors);
    for (size_t i = 0; i < area; i++)
        histogram_add(colors, tile->pixels[i], 1);
    size_t color_bytes = colors->count * sizeof *colors->entries;
    struct indexed_tile *indexed =
        mem_alloc(1, sizeof *indexed + color_bytes + area * sizeof(uint32_t));
    indexed->color_count = colors->count;
    indexed->colors = memcpy(indexed + 1, colors->entries, color_bytes);
    indexed->numbers = (uint32_t *)(indexed->colors + colors->count);
    for (int y = 0, i = 0; y < diff->tiles.height; y++) {
        for (int x = 0; x < diff->tiles.width; x++, i++) {
            indexed->numbers[i] = histogram_add(colors, tile->pixels[i], 0) - colors->entries;
            if (x > 0 && tile->pixels[i] != tile->pixels[i - 1])
                indexed->inked |= band_of_line(y, diff->tiles.height);
        }
    }
    tile->derived = indexed;
    return indexed;
}

static void choose_global_palette(struct frame_diff *diff, const struct scene *scene)
{
    const struct theme *theme = &scene->look->themes[0];
    int levels = scene->look->options.antialias;
    histogram_add(&diff->histogram, TRANSPARENT, 0);
    for (int coverage = 0; coverage < 256; coverage += levels < 8 ? 1 : 255)
        histogram_add(&diff->histogram,
                      OPAQUE | rgb_mix(theme->bg, theme->fg, diff->tiles.levels[coverage]), 0);
    palette_choose(&diff->global, &diff->histogram);
}

void frame_diff_init(struct frame_diff *diff, const struct scene *scene)
{
    *diff = (struct frame_diff){0};
    tiles_init(&diff->tiles, scene->look);
    raster_init(&diff->raster, scene, &diff->tiles);
    size_t places = (size_t)diff->raster.cols * diff->raster.rows;
    diff->shown = mem_alloc(places, sizeof(struct tile *));
    diff->states = mem_alloc(places, 1);
    choose_global_palette(diff, scene);
}

void frame_diff_free(struct frame_diff *diff)
{
    raster_free(&diff->raster);
    tiles_free(&diff->tiles);
    histogram_free(&diff->histogram);
    histogram_free(&diff->tile_histogram);
    free(diff->shown);
    free(diff->states);
}

static size_t place_at(const struct frame_diff *diff, int x, int y)
{
    return (size_t)y * diff->raster.cols + x;
}

/* Counts the colours of the area's painted tiles, or of all. Returns whether 256 hold them. */
static bool take_histogram(struct frame_diff *diff, struct rect area, bool all)
{
    histogram_clear(&diff->histogram);
    diff->stamp++;
    bool any_left_out = false;
    for (int y = area.top; y < area.bottom; y++) {
        for (size_t at = place_at(diff, area.left, y); at < place_at(diff, area.right, y); at++) {
            bool counts = all || diff->states[at] & PAINTED;
            struct indexed_tile *indexed =
                counts ? index_tile(diff, diff->raster.lattice[at]) : NULL;
            any_left_out |= !counts;
            /* A plain tile counts each time, so that backgrounds weigh what they should. */
            if (!indexed || (indexed->stamp == diff->stamp && indexed->color_count > 1))
                continue;
            indexed->stamp = diff->stamp;
            for (uint32_t i = 0; i < indexed->color_count; i++)
                histogram_add(&diff->histogram, indexed->colors[i].pixel, indexed->colors[i].count);
        }
    }
    /* The compressor can use transparency for unchanged lines, if there is an entry to spare. */
    if (any_left_out || (!all && diff->histogram.count < GIF_COLORS))
        histogram_add(&diff->histogram, TRANSPARENT, 0);
    return diff->histogram.count <= GIF_COLORS;
}

/* Marks the changed tiles, and returns the area that holds them. */
static struct rect find_changes(struct frame_diff *diff, struct rect redone)
{
    const struct raster *raster = &diff->raster;
    struct rect whole = {0, 0, raster->cols, raster->rows};
    /* Quantised tiles are left as they are until all can be exact again, so nothing flickers. */
    bool repairs = diff->approximate_count > 0 && take_histogram(diff, whole, true);
    redone = repairs ? whole : redone;
    struct rect area = {raster->cols, raster->rows, 0, 0};
    for (int y = redone.top; y < redone.bottom; y++) {
        for (int x = 0; x < raster->cols; x++) {
            size_t at = place_at(diff, x, y);
            const struct tile *now = raster->lattice[at];
            if (repairs && diff->states[at] & APPROXIMATE)
                diff->shown[at] = NULL;
            const struct tile *before = diff->shown[at];
            if (now == before)
                continue;
            if (before &&
                memcmp(now->pixels, before->pixels, tile_area(diff) * sizeof(uint32_t)) == 0) {
                diff->shown[at] = raster->lattice[at];
                continue;
            }
            diff->states[at] |= CHANGED | PAINTED;
            area = rect_union(area, (struct rect){x, y, x + 1, y + 1});
        }
    }
    return area;
}

static struct rect changed_pixels_of(const struct frame_diff *diff, int x, int y)
{
    size_t at = place_at(diff, x, y);
    int width = diff->tiles.width;
    int height = diff->tiles.height;
    struct point corner = {x * width - diff->raster.offset.x, y * height - diff->raster.offset.y};
    if (!diff->shown[at] || diff->states[at] & APPROXIMATE)
        return (struct rect){corner.x, corner.y, corner.x + width, corner.y + height};
    const uint32_t *now = diff->raster.lattice[at]->pixels;
    const uint32_t *before = diff->shown[at]->pixels;
    struct rect area = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (int row = corner.y; row < corner.y + height; row++)
        for (int col = corner.x; col < corner.x + width; col++)
            if (*now++ != *before++)
                area = rect_union(area, (struct rect){col, row, col + 1, row + 1});
    return area;
}

static struct rect find_changed_pixels(const struct frame_diff *diff, struct rect tiles)
{
    struct rect area = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (int y = tiles.top; y < tiles.bottom; y++) {
        bool on_edge = y == tiles.top || y == tiles.bottom - 1;
        for (int x = tiles.left; x < tiles.right;
             x += on_edge ? 1 : MAX(tiles.right - tiles.left - 1, 1))
            if (diff->states[place_at(diff, x, y)] & CHANGED)
                area = rect_union(area, changed_pixels_of(diff, x, y));
    }
    const struct layout *layout = &diff->raster.scene->layout;
    return (struct rect){MAX(area.left, 0), MAX(area.top, 0), MIN(area.right, layout->width),
                         MIN(area.bottom, layout->height)};
}

/* In a row with changes, the compressor may prefer to paint some unchanged tiles as well. */
static void offer_neighbours(struct frame_diff *diff, struct rect area)
{
    for (int y = area.top; y < area.bottom; y++) {
        uint8_t *states = diff->states + place_at(diff, 0, y);
        uint8_t any = 0;
        for (int x = area.left; x < area.right; x++)
            any |= states[x] & PAINTED;
        for (int x = area.left; x < area.right; x++)
            states[x] |= any;
    }
}

static void set_painted(struct frame_diff *diff, struct rect area, bool all)
{
    for (int y = area.top; y < area.bottom; y++)
        for (size_t at = place_at(diff, area.left, y); at < place_at(diff, area.right, y); at++)
            diff->states[at] =
                (diff->states[at] & ~PAINTED) | (all || diff->states[at] & CHANGED ? PAINTED : 0);
}

/* Settles which tiles are painted, and counts their colours. Returns whether 256 hold them. */
static bool plan_painting(struct frame_diff *diff, struct rect area)
{
    if (diff->approximate_count == 0) {
        offer_neighbours(diff, area);
        if (take_histogram(diff, area, false))
            return true;
        set_painted(diff, area, false);
    }
    if (take_histogram(diff, area, false))
        return true;
    /* With exactly 256 colours, there is no entry left for transparency. */
    if (diff->histogram.count == GIF_COLORS + 1 && take_histogram(diff, area, true)) {
        set_painted(diff, area, true);
        return true;
    }
    return take_histogram(diff, area, false);
}

static uint32_t add_tile(struct frame_diff *diff, struct gif_frame *frame,
                         struct indexed_tile *indexed)
{
    if (indexed->stamp == diff->stamp)
        return indexed->place;
    indexed->stamp = diff->stamp;
    indexed->place = frame->indices.length;
    for (uint32_t i = 0; i < indexed->color_count; i++)
        indexed->colors[i].index =
            histogram_add(&diff->histogram, indexed->colors[i].pixel, 0)->index;
    size_t area = tile_area(diff);
    char *indices = buf_reserve(&frame->indices, area + COPY_STEP);
    for (size_t i = 0; i < area; i++)
        indices[i] = (char)indexed->colors[indexed->numbers[i]].index;
    frame->indices.length += area;
    return indexed->place;
}

static uint32_t changed_bands(const struct frame_diff *diff, size_t at, bool exact)
{
    if (!(diff->states[at] & CHANGED))
        return 0;
    /* An approximate tile is painted whole, so that its lines match each other. */
    if (!exact || !diff->shown[at] || diff->states[at] & APPROXIMATE)
        return UINT32_MAX;
    const uint32_t *now = diff->raster.lattice[at]->pixels;
    const uint32_t *before = diff->shown[at]->pixels;
    int width = diff->tiles.width;
    uint32_t bands = 0;
    for (int y = 0; y < diff->tiles.height; y++, now += width, before += width)
        if (memcmp(now, before, width * sizeof *now) != 0)
            bands |= band_of_line(y, diff->tiles.height);
    return bands;
}

static void fill_frame(struct frame_diff *diff, struct gif_frame *frame, struct rect area,
                       bool exact)
{
    struct size count = {area.right - area.left, area.bottom - area.top};
    frame->tile_pixels = (struct size){diff->tiles.width, diff->tiles.height};
    frame->tile_count = count;
    frame->skipped =
        (struct point){frame->area.left + diff->raster.offset.x - area.left * diff->tiles.width,
                       frame->area.top + diff->raster.offset.y - area.top * diff->tiles.height};
    frame->pieces = mem_grow(frame->pieces, &frame->piece_capacity, (size_t)count.cols * count.rows,
                             sizeof(struct frame_tile));
    frame->indices.length = 0;
    buf_add_repeated(&frame->indices, (char)frame->palette.transparent,
                     tile_area(diff) + COPY_STEP);
    diff->stamp++;
    struct frame_tile *piece = frame->pieces;
    for (int y = area.top; y < area.bottom; y++) {
        for (size_t at = place_at(diff, area.left, y); at < place_at(diff, area.right, y); at++) {
            uint8_t *state = &diff->states[at];
            struct indexed_tile *indexed =
                *state & PAINTED ? index_tile(diff, diff->raster.lattice[at]) : NULL;
            *piece++ = indexed ? (struct frame_tile){add_tile(diff, frame, indexed),
                                                     changed_bands(diff, at, exact), indexed->inked}
                               : (struct frame_tile){0};
            if (*state & CHANGED) {
                if (*state & APPROXIMATE)
                    diff->approximate_count--;
                if (!exact)
                    diff->approximate_count++;
                diff->shown[at] = diff->raster.lattice[at];
                *state = exact ? 0 : APPROXIMATE;
            }
            *state &= APPROXIMATE;
        }
    }
}

bool frame_diff_next(struct frame_diff *diff, struct gif_frame *frame)
{
    /* After a frame, the viewer shows exactly the raster's tiles, so all others can be freed. */
    if (raster_needs_sweep(&diff->raster))
        raster_sweep(&diff->raster);
    struct rect area = find_changes(diff, raster_update(&diff->raster));
    if (area.right == 0)
        return false;
    frame->area = find_changed_pixels(diff, area);
    bool exact = plan_painting(diff, area);
    frame->uses_global_palette = palette_reuse(&diff->global, &diff->histogram);
    if (frame->uses_global_palette)
        frame->palette = diff->global;
    else
        palette_choose(&frame->palette, &diff->histogram);
    fill_frame(diff, frame, area, exact);
    return frame->area.left < frame->area.right && frame->area.top < frame->area.bottom;
}
