#include "snap/scene/chrome.h"

#include <stdlib.h>

enum { RING_TINT = 90 };

static bool has_buttons_at_right(const struct look *look)
{
    int style = look->options.frame.bar_style;
    return style == BAR_COLORFUL_RIGHT || style == BAR_RINGS_RIGHT;
}

static void add_disc(struct decor *decor, struct point centre, int radius, struct ink ink)
{
    struct rect area = {centre.x - radius, centre.y - radius, centre.x + radius, centre.y + radius};
    decor_add_panel(decor, (struct panel){area, radius, radius, ink});
}

static void add_buttons(struct decor *decor, const struct look *look, const struct layout *layout,
                        struct inks plain)
{
    static const rgb colors[] = {0xff5f57, 0xfebc2e, 0x28c840};
    struct rect window = layout->window;
    int radius = MIN(layout_measure(look, 6), layout->bar_height / 5);
    int step = MIN(layout_measure(look, 20), 4 * radius);
    int indent = MIN(layout_measure(look, 22), layout->bar_height);
    int first =
        has_buttons_at_right(look) ? window.right - indent - 2 * step : window.left + indent;
    bool as_rings = look->options.frame.bar_style >= BAR_RINGS;
    for (int i = 0; i < 3; i++) {
        struct point centre = {first + i * step, window.top + layout->bar_height / 2};
        if (centre.x - radius <= window.left || centre.x + radius >= window.right - 1)
            continue;
        add_disc(decor, centre, radius,
                 as_rings ? ink_mix(plain.bg, plain.fg, RING_TINT)
                          : (struct ink){{colors[i], colors[i]}});
        if (as_rings)
            add_disc(decor, centre, radius * 2 / 3, ink_mix(plain.bg, plain.fg, BAR_TINT));
    }
}

static void add_panels(struct decor *decor, const struct look *look, const struct layout *layout,
                       struct inks plain)
{
    struct rect window = layout->window;
    struct ink tinted = ink_mix(plain.bg, plain.fg, BAR_TINT);
    struct ink border = ink_mix(plain.bg, plain.fg, BORDER_TINT);
    int edge = layout->bar_height ? layout_measure(look, 1) : 0;
    int upper = MAX(layout->top_radius - edge, 0);
    int lower = MAX(layout->bottom_radius - edge, 0);
    int left = window.left + edge;
    int right = window.right - edge;
    int bottom = window.bottom - edge;
    decor_add_panel(decor, (struct panel){window, layout->top_radius, layout->bottom_radius,
                                          edge ? border : plain.bg});
    if (layout->bar_height) {
        int below_bar = window.top + layout->bar_height;
        decor_add_panel(
            decor, (struct panel){{left, window.top + edge, right, below_bar}, upper, 0, tinted});
        decor_add_panel(decor,
                        (struct panel){{left, below_bar, right, bottom}, 0, lower, plain.bg});
        add_buttons(decor, look, layout, plain);
    }
    if (layout->footer.top < layout->footer.bottom) {
        int top = layout->footer.top;
        decor_add_panel(decor, (struct panel){{left, top, right, bottom}, 0, lower, tinted});
        decor_add_panel(
            decor, (struct panel){{left, top, right, top + layout_measure(look, 1)}, 0, 0, border});
    }
}

static void add_title(struct decor *decor, struct look *look, const struct layout *layout,
                      struct ink ink, const char *title)
{
    const struct metrics *cell = &look->glyphs.cell;
    int width = layout->window.right - layout->window.left;
    int for_buttons = layout_measure(look, 80);
    int room = (width - for_buttons - layout_measure(look, 10)) / cell->width;
    struct phrase phrase = phrase_set(look, title);
    int length = MIN(phrase_cells(phrase), room) * cell->width;
    int indent = MAX((width - length) / 2, for_buttons);
    struct point at = {has_buttons_at_right(look) ? layout->window.right - indent - length
                                                  : layout->window.left + indent,
                       layout->window.top + (layout->bar_height - cell->height + 1) / 2};
    if (length > 0 && layout->bar_height >= cell->em)
        decor_add_text(decor, look, phrase, at, (struct text_style){ink, FACE_REGULAR, room});
    free(phrase.letters);
}

/* Most layers end halfway out, so that the shadow fades as a blur does. */
static void cast_shadow(struct chrome *chrome, const struct layout *layout)
{
    struct rect window = layout->window;
    int reach = layout->margin * 2 / 3;
    int drop = layout->margin / 4;
    for (int i = 0; i < SHADOW_LAYERS; i++) {
        double from_middle = 2.0 * i / (SHADOW_LAYERS - 1) - 1;
        double share = 0.55 * from_middle + 0.45 * from_middle * from_middle * from_middle;
        int spread = (int)(reach * (0.25 + 0.75 * share));
        struct rect area = {window.left - spread, window.top - spread + drop, window.right + spread,
                            window.bottom + spread + drop};
        int max = MAX(MIN(area.right - area.left, area.bottom - area.top) / 2, 0);
        int radius = clamp(layout->bottom_radius + spread + reach / 2, 0, max);
        chrome->shadow[i] = (struct panel){area, radius, radius, {{0, 0}}};
    }
    chrome->shadow_count = SHADOW_LAYERS;
}

void chrome_update(struct chrome *chrome, struct look *look, const struct layout *layout,
                   struct inks plain, const char *title)
{
    uint64_t of_title = layout->bar_height ? mem_hash(title, strlen(title)) : 0;
    if (!decor_renew(&chrome->window, mem_hash(&plain, sizeof plain) + of_title))
        return;
    chrome->background = plain.bg;
    if (look->options.frame.shadow && layout->margin > 0)
        cast_shadow(chrome, layout);
    add_panels(&chrome->window, look, layout, plain);
    if (layout->bar_height)
        add_title(&chrome->window, look, layout, ink_mix(plain.bg, plain.fg, TITLE_TINT), title);
}

bool chrome_has_transparency(const struct look *look, const struct layout *layout)
{
    return !look->options.frame.background &&
           (layout->margin > 0 || layout->top_radius > 0 || layout->bottom_radius > 0);
}
