#include "snap/glyph/box.h"

#include <math.h>

#include "formats/base/mem.h"

enum weight { NONE, LIGHT, HEAVY, DOUBLE };
enum arm { LEFT, UP, RIGHT, DOWN };
enum { FIRST_BOX = 0x2500, ARC_SEGMENTS = 8 };

/* A weight for each arm, in the order of enum arm; sixteen characters to a line. */
/* clang-format off */
static const char arms_by_code[] =
    "1010 2020 0101 0202 1010 2020 0101 0202 1010 2020 0101 0202 0011 0021 0012 0022 "
    "1001 2001 1002 2002 0110 0120 0210 0220 1100 2100 1200 2200 0111 0121 0211 0112 "
    "0212 0221 0122 0222 1101 2101 1201 1102 1202 2201 2102 2202 1011 2011 1021 2021 "
    "1012 2012 1022 2022 1110 2110 1120 2120 1210 2210 1220 2220 1111 2111 1121 2121 "
    "1211 1112 1212 2211 1221 2112 1122 2221 2122 2212 1222 2222 1010 2020 0101 0202 "
    "3030 0303 0031 0013 0033 3001 1003 3003 0130 0310 0330 3100 1300 3300 0131 0313 "
    "0333 3101 1303 3303 3031 1013 3033 3130 1310 3330 3131 1313 3333 0011 1001 1100 "
    "0110 0000 0000 0000 1000 0100 0010 0001 2000 0200 0020 0002 1020 0102 2010 0201 ";
/* clang-format on */

/* One axis of the cell. A light line across it covers centre to centre + stroke. */
struct axis {
    int length, centre;
    bool vertical;
};

static struct axis axis_of(const struct metrics *cell, bool vertical)
{
    int length = vertical ? cell->height : cell->width;
    return (struct axis){length, (length - cell->stroke) / 2, vertical};
}

/* How much further than a light line this weight reaches to each side. */
static int spread(const struct metrics *cell, int weight)
{
    return weight == DOUBLE ? cell->stroke : weight == HEAVY ? (cell->stroke + 1) / 2 : 0;
}

static void add_bar(struct path *path, struct axis along, int from, int to, int side,
                    int other_side)
{
    if (along.vertical)
        path_add_rect(path, MAX(side, 0), from, other_side, to);
    else
        path_add_rect(path, from, MAX(side, 0), to, other_side);
}

/* From the arm's edge to the central square, and `reach` pixels past that. */
static void add_arm_line(struct path *path, const struct metrics *cell, int arm, int reach,
                         int offset, int thickness)
{
    struct axis along = axis_of(cell, arm % 2);
    int side = axis_of(cell, !along.vertical).centre + offset;
    if (arm < RIGHT)
        add_bar(path, along, 0, along.centre + cell->stroke + reach, side, side + thickness);
    else
        add_bar(path, along, along.centre - reach, along.length, side, side + thickness);
}

/* A plain line is drawn as one piece, which SVG can then stretch over a whole run. */
static bool runs_through(const int weights[4], int arm)
{
    return weights[arm] == weights[arm ^ 2] && weights[arm ^ 1] == NONE && weights[arm ^ 3] == NONE;
}

static void draw_arm(struct path *path, const struct metrics *cell, const int weights[4], int arm)
{
    int stroke = cell->stroke;
    struct axis along = axis_of(cell, arm % 2);
    int through = runs_through(weights, arm) ? along.length - along.centre - stroke : 0;
    int sides[2] = {weights[arm % 2 ? LEFT : UP], weights[arm % 2 ? RIGHT : DOWN]};
    if (weights[arm] == DOUBLE) {
        /* A line stops at a double arm on its own side, and goes round one on the other. */
        for (int i = 0; i < 2; i++) {
            int reach = sides[i] == DOUBLE ? -stroke : sides[!i] == DOUBLE ? stroke : through;
            add_arm_line(path, cell, arm, reach, i ? stroke : -stroke, stroke);
        }
        return;
    }
    int reach = through + spread(cell, MAX(sides[0], sides[1]));
    if (sides[0] == DOUBLE && sides[1] == DOUBLE && weights[(arm + 2) % 4] == NONE)
        reach = -stroke;
    int extra = spread(cell, weights[arm]);
    add_arm_line(path, cell, arm, reach, -extra, stroke + 2 * extra);
}

static void draw_dashes(struct path *path, const struct metrics *cell, uint32_t code, int count)
{
    struct axis along = axis_of(cell, code & 2);
    int extra = spread(cell, code & 1 ? HEAVY : LIGHT);
    int side = axis_of(cell, !along.vertical).centre - extra;
    int gap = MAX(along.length / count / 3, 1);
    for (int i = 0; i < count; i++) {
        int from = i * along.length / count + gap / 2;
        int to = (i + 1) * along.length / count - (gap + 1) / 2;
        add_bar(path, along, from, MAX(to, from + 1), side, side + cell->stroke + 2 * extra);
    }
}

static void draw_arc(struct path *path, const struct metrics *cell, const int weights[4])
{
    struct vec corner = {axis_of(cell, false).centre + cell->stroke / 2.0,
                         axis_of(cell, true).centre + cell->stroke / 2.0};
    struct vec toward = {weights[RIGHT] ? 1 : -1, weights[DOWN] ? 1 : -1};
    /* A straight pixel at each end meets the neighbour squarely. */
    double radius = fmax(fmin(corner.x, corner.y) - 1, 0.1);
    struct vec points[ARC_SEGMENTS + 3] = {{weights[RIGHT] ? cell->width : 0, corner.y}};
    for (int i = 0; i <= ARC_SEGMENTS; i++) {
        double angle = M_PI_2 * i / ARC_SEGMENTS;
        points[i + 1] = (struct vec){corner.x + toward.x * radius * (1 - sin(angle)),
                                     corner.y + toward.y * radius * (1 - cos(angle))};
    }
    points[ARC_SEGMENTS + 2] = (struct vec){corner.x, weights[DOWN] ? cell->height : 0};
    path_add_stroke(path, points, COUNT_OF(points), cell->stroke);
}

static void draw_diagonal(struct path *path, const struct metrics *cell, double top_x,
                          double bottom_x)
{
    double half = cell->stroke * hypot(cell->width, cell->height) / cell->height / 2;
    path_add_polygon(path,
                     (struct vec[]){{top_x - half, 0},
                                    {top_x + half, 0},
                                    {bottom_x + half, cell->height},
                                    {bottom_x - half, cell->height}},
                     4);
}

void box_draw(uint32_t code, const struct metrics *cell, struct path *path)
{
    int weights[4];
    for (int arm = LEFT; arm <= DOWN; arm++)
        weights[arm] = arms_by_code[(code - FIRST_BOX) * 5 + arm] - '0';
    if (code >= u'┄' && code <= u'┋') {
        draw_dashes(path, cell, code, code < u'┈' ? 3 : 4);
    } else if (code >= u'╌' && code <= u'╏') {
        draw_dashes(path, cell, code, 2);
    } else if (code >= u'╭' && code <= u'╰') {
        draw_arc(path, cell, weights);
    } else if (code >= u'╱' && code <= u'╳') {
        if (code != u'╲')
            draw_diagonal(path, cell, cell->width, 0);
        if (code != u'╱')
            draw_diagonal(path, cell, 0, cell->width);
    } else {
        for (int arm = LEFT; arm <= DOWN; arm++)
            if (weights[arm] != NONE && !(arm >= RIGHT && runs_through(weights, arm)))
                draw_arm(path, cell, weights, arm);
    }
}
