#include "snap/raster/surround.h"

#include <math.h>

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

struct tile *tile_of_surround(struct tiles *tiles, const struct scene *scene, struct point at)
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
