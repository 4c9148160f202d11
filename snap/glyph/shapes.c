#include "snap/glyph/shapes.h"

#include <math.h>

#include "formats/base/mem.h"
#include "snap/glyph/blocks.h"
#include "snap/glyph/box.h"
#include "snap/glyph/powerline.h"

enum {
    FIRST_BRAILLE = 0x2800,
    LAST_BRAILLE = 0x28ff,
    CURVE_SEGMENTS = 16,
};

static void draw_braille(uint32_t code, const struct metrics *cell, struct path *path)
{
    static const uint8_t column[] = {0, 0, 0, 1, 1, 1, 0, 1};
    static const uint8_t row[] = {0, 1, 2, 0, 1, 2, 3, 3};
    int size = MAX((int)lround(fmin(cell->width / 2.0, cell->height / 4.0) * 0.55), 1);
    for (int dot = 0; dot < 8; dot++) {
        if (!(code >> dot & 1))
            continue;
        double left = floor(cell->width * (2 * column[dot] + 1) / 4.0 - size / 2.0 + 0.5);
        double top = floor(cell->height * (2 * row[dot] + 1) / 8.0 - size / 2.0 + 0.5);
        if (size < 5) /* too small to be round without a blur */
            path_add_rect(path, left, top, left + size, top + size);
        else
            path_add_disc(path, (struct vec){left + size / 2.0, top + size / 2.0}, size / 2.0);
    }
}

static void draw_media_symbol(uint32_t code, const struct metrics *cell, struct path *path)
{
    static const struct vec pointing[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    struct vec centre = {cell->width / 2.0, round(2 * (cell->baseline - 0.34 * cell->em)) / 2};
    double radius = cell->width * 0.42;
    struct bounds box = {round(centre.x - radius), round(centre.y - radius),
                         round(centre.x + radius), round(centre.y + radius)};
    double bar = fmax(round((box.right - box.left) / 3), 1);
    if (code == u'⏺') {
        path_add_disc(path, centre, cell->width * 0.45);
    } else if (code == u'⏹') {
        path_add_rect(path, box.left, box.top, box.right, box.bottom);
    } else if (code == u'⏸') {
        path_add_rect(path, box.left, box.top, box.left + bar, box.bottom);
        path_add_rect(path, box.right - bar, box.top, box.right, box.bottom);
    } else {
        struct vec tip = {pointing[code - u'⏴'].x * radius, pointing[code - u'⏴'].y * radius};
        path_add_polygon(path,
                         (struct vec[]){{centre.x + tip.x, centre.y + tip.y},
                                        {centre.x - tip.x + tip.y, centre.y - tip.y + tip.x},
                                        {centre.x - tip.x - tip.y, centre.y - tip.y - tip.x}},
                         3);
    }
}

static void add_rule(struct path *path, const struct metrics *cell, int top, int thickness)
{
    top = clamp(top, 0, cell->height - thickness);
    path_add_rect(path, 0, top, cell->width, top + thickness);
}

static void draw_elbow(const struct metrics *cell, struct path *path)
{
    int left = (cell->width - cell->stroke) / 2;
    path_add_rect(path, left, 0, left + cell->stroke, cell->baseline);
    path_add_rect(path, left + cell->stroke, cell->baseline - cell->stroke, cell->width,
                  cell->baseline);
}

bool shape_draw(uint32_t code, const struct metrics *cell, struct path *path)
{
    static const int scan_lines[] = {0, 1, 3, 4};
    if (code >= u'─' && code <= u'╿')
        box_draw(code, cell, path);
    else if (is_block(code))
        block_draw(code, cell, path);
    else if (code >= FIRST_BRAILLE && code <= LAST_BRAILLE)
        draw_braille(code, cell, path);
    else if (code >= u'⏴' && code <= u'⏺')
        draw_media_symbol(code, cell, path);
    else if (code >= u'⎺' && code <= u'⎽')
        add_rule(path, cell, (cell->height - cell->stroke) * scan_lines[code - u'⎺'] / 4,
                 cell->stroke);
    else if (code == u'⎿')
        draw_elbow(cell, path);
    else
        return powerline_draw(code, cell, path);
    return true;
}

bool shape_is_ours(uint32_t code)
{
    return (code >= u'─' && code <= u'▟') || (code >= FIRST_BRAILLE && code <= LAST_BRAILLE) ||
           is_block(code) || (code >= u'⏴' && code <= u'⏺') || (code >= u'⎺' && code <= u'⎽') ||
           code == u'⎿';
}

int shape_opacity(uint32_t code)
{
    return code >= u'░' && code <= u'▓' ? 64 * (int)(code - u'░' + 1) : 255;
}

bool shape_is_fill(uint32_t code)
{
    return is_block(code) || powerline_is_solid(code);
}

/* One whole wave a cell, level at both ends, so that it continues into the next. */
static void draw_wave(const struct metrics *cell, int top, struct path *path)
{
    struct vec points[CURVE_SEGMENTS + 1];
    double height = 2.0 * cell->stroke;
    double crest = fmin(top - cell->stroke / 2.0, cell->height - height - cell->stroke * 0.6);
    for (int i = 0; i <= CURVE_SEGMENTS; i++) {
        double along = (double)i / CURVE_SEGMENTS;
        points[i] =
            (struct vec){along * cell->width, crest + height * (1 + cos(2 * M_PI * along)) / 2};
    }
    path_add_stroke(path, points, COUNT_OF(points), cell->stroke * 1.1);
}

static void draw_underline(enum decoration shape, const struct metrics *cell, struct path *path)
{
    int stroke = cell->stroke;
    int top = MIN(cell->baseline + (int)lround(cell->em * 0.12), cell->height - stroke);
    int dots = MAX(cell->width / (2 * stroke), 1);
    switch (shape) {
    case DECOR_DOUBLE_UNDERLINE:
        top = MIN(top + stroke, cell->height - stroke);
        add_rule(path, cell, top - 2 * stroke, stroke);
        add_rule(path, cell, top, stroke);
        break;
    case DECOR_CURLY_UNDERLINE:
        draw_wave(cell, top, path);
        break;
    case DECOR_DOTTED_UNDERLINE:
        for (int i = 0; i < dots; i++) {
            int left = i * cell->width / dots;
            path_add_rect(path, left, top, left + stroke, top + stroke);
        }
        break;
    case DECOR_DASHED_UNDERLINE:
        path_add_rect(path, block_split(cell->width, 1, 5), top, block_split(cell->width, 4, 5),
                      top + stroke);
        break;
    default:
        add_rule(path, cell, top, stroke);
    }
}

static void draw_pointer(const struct metrics *cell, struct path *path)
{
    static const struct vec outline[] = {{0.1, 0.1},  {0.95, 0.58}, {0.6, 0.6}, {0.8, 0.86},
                                         {0.58, 0.9}, {0.4, 0.64},  {0.1, 0.76}};
    struct vec points[COUNT_OF(outline)];
    for (size_t i = 0; i < COUNT_OF(outline); i++)
        points[i] = (struct vec){outline[i].x * cell->width, outline[i].y * cell->height};
    path_add_polygon(path, points, COUNT_OF(points));
}

void shape_draw_decoration(enum decoration decoration, const struct metrics *cell,
                           struct path *path)
{
    if (decoration <= DECOR_DASHED_UNDERLINE)
        draw_underline(decoration, cell, path);
    if (decoration == DECOR_STRIKE || decoration == DECOR_STRIKE_AND_OVERLINE)
        add_rule(path, cell, cell->baseline - (int)lround(cell->em * 0.28 + cell->stroke / 2.0),
                 cell->stroke);
    if (decoration == DECOR_OVERLINE || decoration == DECOR_STRIKE_AND_OVERLINE)
        add_rule(path, cell, 0, cell->stroke);
    if (decoration == DECOR_UNDERLINE_CURSOR)
        add_rule(path, cell, cell->height, 2 * cell->stroke);
    if (decoration == DECOR_POINTER)
        draw_pointer(cell, path);
    if (decoration == DECOR_BAR_CURSOR)
        path_add_rect(path, 0, 0, 2 * cell->stroke, cell->height);
}

void shape_draw_missing(const struct metrics *cell, int cells, struct path *path)
{
    int stroke = cell->stroke;
    int right = cells * cell->width - stroke;
    int top = MAX(cell->baseline - (int)lround(cell->em * 0.75), 0);
    path_add_rect(path, stroke, top, right, top + stroke);
    path_add_rect(path, stroke, cell->baseline - stroke, right, cell->baseline);
    path_add_rect(path, stroke, top, 2 * stroke, cell->baseline);
    path_add_rect(path, right - stroke, top, right, cell->baseline);
}
