#include "snap/glyph/blocks.h"

#include "formats/base/mem.h"

enum {
    FIRST_OCTANT = 0x1cd00,
    LAST_OCTANT = 0x1cde5,
    FIRST_SEXTANT = 0x1fb00,
    FIRST_WEDGE = 0x1fb3c,
    FIRST_TRIANGLE = 0x1fb68,
    FIRST_EIGHTH = 0x1fb70,
    LAST_EIGHTH = 0x1fb8b,
};

int block_split(int length, int parts, int of)
{
    int at = (2 * length * parts + of) / (2 * of);
    return parts > 0 && parts < of ? clamp(at, 1, MAX(length - 1, 1)) : at;
}

static void add_eighths(struct path *path, const struct metrics *cell, int left, int top, int right,
                        int bottom)
{
    path_add_rect(path, block_split(cell->width, left, 8), block_split(cell->height, top, 8),
                  block_split(cell->width, right, 8), block_split(cell->height, bottom, 8));
}

/* Two columns of blocks, a bit each in reading order. */
static void add_mosaic(struct path *path, const struct metrics *cell, unsigned bits, int rows)
{
    for (int i = 0; i < 2 * rows; i++)
        if (bits >> i & 1)
            path_add_rect(
                path, block_split(cell->width, i % 2, 2), block_split(cell->height, i / 2, rows),
                block_split(cell->width, i % 2 + 1, 2), block_split(cell->height, i / 2 + 1, rows));
}

static void draw_block(uint32_t code, const struct metrics *cell, struct path *path)
{
    static const uint8_t quadrants[] = {4, 8, 1, 13, 9, 7, 11, 2, 6, 14};
    if (code == u'▀' || code == u'▔')
        add_eighths(path, cell, 0, 0, 8, code == u'▀' ? 4 : 1);
    else if (code <= u'█')
        add_eighths(path, cell, 0, (int)(u'█' - code), 8, 8);
    else if (code <= u'▏')
        add_eighths(path, cell, 0, 0, (int)(u'▐' - code), 8);
    else if (code == u'▐' || code == u'▕')
        add_eighths(path, cell, code == u'▐' ? 4 : 7, 0, 8, 8);
    else if (code <= u'▓')
        add_eighths(path, cell, 0, 0, 8, 8);
    else
        add_mosaic(path, cell, quadrants[code - u'▖'], 2);
}

static void draw_sextant(uint32_t code, const struct metrics *cell, struct path *path)
{
    /* The block skips the two patterns that are half blocks. */
    unsigned bits = code - FIRST_SEXTANT + 1;
    bits += bits >= 0x15;
    bits += bits >= 0x2a;
    add_mosaic(path, cell, bits, 3);
}

static void draw_octant(uint32_t code, const struct metrics *cell, struct path *path)
{
    /* The block skips the patterns that other characters have. */
    static const uint8_t skipped[] = {0x00, 0x01, 0x02, 0x03, 0x05, 0x0a, 0x0f, 0x14, 0x28,
                                      0x3f, 0x40, 0x50, 0x55, 0x5a, 0x5f, 0x80, 0xa0, 0xa5,
                                      0xaa, 0xaf, 0xc0, 0xf0, 0xf5, 0xfa, 0xfc};
    unsigned bits = code - FIRST_OCTANT;
    for (size_t i = 0; i < COUNT_OF(skipped); i++)
        bits += bits >= skipped[i];
    add_mosaic(path, cell, bits, 4);
}

/* Two digits: halves from the left, and thirds from the top. */
static struct vec point_of(const char *digits, const struct metrics *cell)
{
    return (struct vec){block_split(cell->width, digits[0] - '0', 2),
                        block_split(cell->height, digits[1] - '0', 3)};
}

static int side_of(const char *point, const char *from, const char *to)
{
    return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

/* Each is a corner that it holds, and the ends of the line that cuts the cell. */
static void draw_wedge(uint32_t code, const struct metrics *cell, struct path *path)
{
    static const char wedges[][7] = {
        "030213", "030223", "030113", "030123", "030013", "230110", "230120", "230210", "230220",
        "230310", "230221", "231322", "230322", "231321", "230321", "231320", "031021", "030021",
        "031022", "030022", "031023", "030122", "200213", "200223", "200113", "200123", "200013",
        "000110", "000120", "000210", "000220", "000310", "000221", "001322", "000322", "001321",
        "000321", "001320", "201021", "200021", "201022", "200022", "201023", "200122"};
    static const char edge[][3] = {"00", "10", "20", "21", "22", "23", "13", "03", "02", "01"};
    const char *wedge = wedges[code - FIRST_WEDGE];
    int side = side_of(wedge, wedge + 2, wedge + 4);
    struct vec points[COUNT_OF(edge)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(edge); i++)
        if (side * side_of(edge[i], wedge + 2, wedge + 4) >= 0)
            points[count++] = point_of(edge[i], cell);
    path_add_polygon(path, points, count);
}

/* First all but the left, upper, right or lower quarter; then only that one. */
static void draw_triangles(uint32_t code, const struct metrics *cell, struct path *path)
{
    static const char corners[][3] = {"03", "00", "20", "23"};
    unsigned quarter = (code - FIRST_TRIANGLE) % 4;
    bool is_rest = code < FIRST_TRIANGLE + 4;
    struct vec points[5] = {{cell->width / 2.0, cell->height / 2.0}};
    size_t count = is_rest ? 5 : 3;
    for (size_t i = 1; i < count; i++)
        points[i] = point_of(corners[(quarter + i - !is_rest) % 4], cell);
    path_add_polygon(path, points, count);
}

/* Each is one or more rectangles: left, top, right and bottom, in eighths. */
static void draw_eighths(uint32_t code, const struct metrics *cell, struct path *path)
{
    static const char *const shapes[] = {
        "1028",     "2038",     "3048",     "4058",     "5068",     "6078",
        "0182",     "0283",     "0384",     "0485",     "0586",     "0687",
        "00181788", "00181081", "70880071", "70880778", "00810788", "0081028304850788",
        "0082",     "0083",     "0085",     "0086",     "0087",     "6088",
        "5088",     "3088",     "2088",     "1088"};
    for (const char *at = shapes[code - FIRST_EIGHTH]; *at; at += 4)
        add_eighths(path, cell, at[0] - '0', at[1] - '0', at[2] - '0', at[3] - '0');
}

bool is_block(uint32_t code)
{
    return (code >= u'▀' && code <= u'▟') || (code >= FIRST_OCTANT && code <= LAST_OCTANT) ||
           (code >= FIRST_SEXTANT && code <= LAST_EIGHTH);
}

void block_draw(uint32_t code, const struct metrics *cell, struct path *path)
{
    if (code < FIRST_OCTANT)
        draw_block(code, cell, path);
    else if (code < FIRST_SEXTANT)
        draw_octant(code, cell, path);
    else if (code < FIRST_WEDGE)
        draw_sextant(code, cell, path);
    else if (code < FIRST_TRIANGLE)
        draw_wedge(code, cell, path);
    else if (code < FIRST_EIGHTH)
        draw_triangles(code, cell, path);
    else
        draw_eighths(code, cell, path);
}
