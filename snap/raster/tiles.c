#include "snap/raster/tiles.h"

#include <stdlib.h>

enum { MAX_STROKES = LAYERS + REACH_RIGHT + REACH_LEFT };

void tiles_init(struct tiles *tiles, const struct look *look)
{
    int steps = look->options.antialias - 1;
    *tiles = (struct tiles){.look = look,
                            .width = look->glyphs.cell.width,
                            .height = look->glyphs.cell.height,
                            .has_soft_edges = look->options.antialias == FULL_ANTIALIAS};
    for (int coverage = 0; coverage < 256; coverage++)
        tiles->levels[coverage] = (coverage * (steps + 1) / 256 * 255 + steps / 2) / steps;
}

static void free_tile(void *tile)
{
    free(((struct tile *)tile)->derived);
    free(tile);
}

void tiles_free(struct tiles *tiles)
{
    map_free(&tiles->made, free_tile);
}

static size_t pixel_bytes(const struct tiles *tiles)
{
    return (size_t)tiles->width * tiles->height * sizeof(uint32_t);
}

size_t tiles_bytes(const struct tiles *tiles)
{
    return tiles->made.count * (sizeof(struct tile) + pixel_bytes(tiles));
}

void tiles_sweep(struct tiles *tiles)
{
    struct map survivors = {0};
    for (size_t i = 0; i < tiles->made.capacity; i++) {
        struct tile *tile = tiles->made.slots[i].value;
        if (tile && tile->kept) {
            tile->kept = false;
            map_put(&survivors, tile->key, tile);
        } else if (tile) {
            free_tile(tile);
        }
    }
    map_free(&tiles->made, NULL);
    tiles->made = survivors;
}

void tile_draw_glyph(const struct tiles *tiles, struct tile *tile, const struct glyph *glyph,
                     struct point at, rgb ink)
{
    const struct mask *mask = &glyph->mask;
    int left = at.x + mask->left;
    int top = at.y + mask->top;
    for (int y = MAX(top, 0); y < MIN(top + mask->height, tiles->height); y++) {
        for (int x = MAX(left, 0); x < MIN(left + mask->width, tiles->width); x++) {
            int from = (y - top) * mask->width + x - left;
            uint32_t *pixel = &tile->pixels[y * tiles->width + x];
            if (glyph->emoji)
                pixel_blend(pixel, glyph->emoji->bitmap.pixels[from],
                            glyph->emoji->bitmap.pixels[from] >> 24);
            else
                pixel_blend(pixel, ink, tiles->levels[mask->coverage[from]] * glyph->opacity / 255);
        }
    }
}

struct tile *tile_new(const struct tiles *tiles)
{
    return mem_alloc(1, sizeof(struct tile) + pixel_bytes(tiles));
}

struct tile *tiles_share(struct tiles *tiles, struct tile *tile)
{
    tile->key = mem_hash(tile->pixels, pixel_bytes(tiles));
    struct tile *twin = map_get(&tiles->made, tile->key);
    if (twin) {
        free(tile);
        return twin;
    }
    map_put(&tiles->made, tile->key, tile);
    return tile;
}

/* All that decides a cell's pixels. */
struct tile_key {
    uint64_t ground;
    struct patch patches[PATCHES];
    struct stroke {
        const struct glyph *glyph;
        int x;
        rgb ink;
    } strokes[MAX_STROKES];
    int count;
    int below_cursor; /* of the strokes */
};

static void add_stroke(struct tile_key *tile_key, const struct layer *layer, int x, int width)
{
    const struct glyph *glyph = layer->glyph;
    if (glyph && x + glyph->mask.left < width && x + glyph->mask.left + glyph->mask.width > 0)
        tile_key->strokes[tile_key->count++] = (struct stroke){glyph, x, layer->ink.in[0]};
}

static void draw_patch(const struct tiles *tiles, struct tile *tile, struct patch patch)
{
    const struct shown_image *shown = images_find(&tiles->look->images, patch.image);
    struct bounds source = shown_image_source(shown);
    struct rect box = shown_image_box(shown, &tiles->look->glyphs.cell);
    struct point size = {box.right - box.left, box.bottom - box.top};
    struct point corner = {(int)patch.column * tiles->width - box.left,
                           (int)patch.line * tiles->height - box.top};
    for (int y = MAX(-corner.y, 0); y < MIN(size.y - corner.y, tiles->height); y++) {
        for (int x = MAX(-corner.x, 0); x < MIN(size.x - corner.x, tiles->width); x++) {
            uint32_t pixel =
                bitmap_sample(&shown->decoded->bitmap, source, (struct vec){size.x, size.y},
                              corner.x + x, corner.y + y);
            pixel_blend(&tile->pixels[y * tiles->width + x], pixel, pixel >> 24);
        }
    }
}

static void draw_patches(const struct tiles *tiles, struct tile *tile,
                         const struct tile_key *tile_key, bool under_text)
{
    for (int i = 0; i < PATCHES; i++)
        if (tile_key->patches[i].image && tile_key->patches[i].is_under_text == under_text)
            draw_patch(tiles, tile, tile_key->patches[i]);
}

static void draw_strokes(const struct tiles *tiles, struct tile *tile, const struct stroke *first,
                         const struct stroke *end)
{
    for (const struct stroke *stroke = first; stroke < end; stroke++)
        tile_draw_glyph(tiles, tile, stroke->glyph, (struct point){stroke->x, 0}, stroke->ink);
}

struct tile *tile_of_cell(struct tiles *tiles, const struct paint *row, int cols, int x,
                          struct tile *under)
{
    struct tile_key tile_key;
    tile_key.ground = under ? under->key : row[x].background.in[0];
    tile_key.count = 0;
    for (int i = 0; i < PATCHES; i++)
        tile_key.patches[i] = under ? (struct patch){0} : row[x].patches[i];
    if (!under)
        add_stroke(&tile_key, &row[x].layers[LAYER_UNDERLINE], 0, tiles->width);
    for (int from = MAX(x - REACH_RIGHT, 0); from <= x + REACH_LEFT && from < cols; from++)
        add_stroke(&tile_key, &row[from].layers[LAYER_TEXT], (from - x) * tiles->width,
                   tiles->width);
    if (!under)
        add_stroke(&tile_key, &row[x].layers[LAYER_LINES], 0, tiles->width);
    tile_key.below_cursor = tile_key.count;
    if (!under)
        add_stroke(&tile_key, &row[x].layers[LAYER_CURSOR], 0, tiles->width);
    if (under && tile_key.count == 0)
        return under;

    uint64_t key = mem_hash(&tile_key, offsetof(struct tile_key, strokes) +
                                           tile_key.count * sizeof(struct stroke));
    struct tile *tile = map_get(&tiles->made, key);
    if (tile)
        return tile;
    tile = tile_new(tiles);
    tile->key = key;
    for (int i = 0; i < tiles->width * tiles->height; i++)
        tile->pixels[i] = under ? under->pixels[i] : OPAQUE | (rgb)tile_key.ground;
    draw_patches(tiles, tile, &tile_key, true);
    draw_strokes(tiles, tile, tile_key.strokes, tile_key.strokes + tile_key.below_cursor);
    draw_patches(tiles, tile, &tile_key, false);
    draw_strokes(tiles, tile, tile_key.strokes + tile_key.below_cursor,
                 tile_key.strokes + tile_key.count);
    map_put(&tiles->made, key, tile);
    return tile;
}
