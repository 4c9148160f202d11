#include "snap/raster/tiles.h"

#include <stdlib.h>

/* A wide glyph that overhangs reaches two cells on; any glyph may reach one back. */
enum { REACH_RIGHT = 2, REACH_LEFT = 1, MAX_STROKES = LAYERS + REACH_RIGHT + REACH_LEFT };

void tiles_init(struct tiles *tiles, const struct look *look)
{
    int steps = look->options.antialias - 1;
    *tiles = (struct tiles){.width = look->glyphs.cell.width,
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
    for (int y = GREATER(top, 0); y < LESSER(top + mask->height, tiles->height); y++) {
        for (int x = GREATER(left, 0); x < LESSER(left + mask->width, tiles->width); x++) {
            int from = (y - top) * mask->width + x - left;
            uint32_t *pixel = &tile->pixels[y * tiles->width + x];
            if (glyph->emoji)
                pixel_blend(pixel, glyph->emoji->pixels[from], glyph->emoji->pixels[from] >> 24);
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
struct recipe {
    uint64_t ground;
    struct stroke {
        const struct glyph *glyph;
        int x;
        rgb ink;
    } strokes[MAX_STROKES];
    int count;
};

static void add_stroke(struct recipe *recipe, const struct layer *layer, int x, int width)
{
    const struct glyph *glyph = layer->glyph;
    if (glyph && x + glyph->mask.left < width && x + glyph->mask.left + glyph->mask.width > 0)
        recipe->strokes[recipe->count++] = (struct stroke){glyph, x, layer->ink.in[0]};
}

struct tile *tile_of_cell(struct tiles *tiles, const struct paint *row, int cols, int x,
                          struct tile *under)
{
    struct recipe recipe;
    recipe.ground = under ? under->key : row[x].background.in[0];
    recipe.count = 0;
    if (!under)
        add_stroke(&recipe, &row[x].layers[LAYER_UNDERLINE], 0, tiles->width);
    for (int from = GREATER(x - REACH_RIGHT, 0); from <= x + REACH_LEFT && from < cols; from++)
        add_stroke(&recipe, &row[from].layers[LAYER_TEXT], (from - x) * tiles->width, tiles->width);
    for (int layer = LAYER_LINES; !under && layer < LAYERS; layer++)
        add_stroke(&recipe, &row[x].layers[layer], 0, tiles->width);
    if (under && recipe.count == 0)
        return under;

    uint64_t key =
        mem_hash(&recipe, offsetof(struct recipe, strokes) + recipe.count * sizeof(struct stroke));
    struct tile *tile = map_get(&tiles->made, key);
    if (tile)
        return tile;
    tile = tile_new(tiles);
    tile->key = key;
    for (int i = 0; i < tiles->width * tiles->height; i++)
        tile->pixels[i] = under ? under->pixels[i] : OPAQUE | (rgb)recipe.ground;
    for (const struct stroke *stroke = recipe.strokes; stroke < recipe.strokes + recipe.count;
         stroke++)
        tile_draw_glyph(tiles, tile, stroke->glyph, (struct point){stroke->x, 0}, stroke->ink);
    map_put(&tiles->made, key, tile);
    return tile;
}
