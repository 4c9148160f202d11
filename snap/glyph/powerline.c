#include "snap/glyph/powerline.h"

#include <math.h>
#include <stdlib.h>

#include "formats/base/mem.h"

enum { FIRST_PLAIN = 0xe0b0, LAST_PLAIN = 0xe0bf, LAST_ORNATE = 0xe0d7 };
enum { CURVE_SEGMENTS = 16, MAX_POINTS = 32 };

/* They come in fours: solid and thin pointing right, then both pointing left. */
static void draw_plain(uint32_t code, const struct metrics *cell, struct path *path)
{
    enum { ARROW, ROUND, LOWER_WEDGE, UPPER_WEDGE } kind = (code - FIRST_PLAIN) / 4;
    bool thin = code & 1;
    double width = cell->width - (thin && kind <= ROUND ? cell->stroke / 2.0 : 0);
    double height = cell->height;
    struct vec points[CURVE_SEGMENTS + 1] = {{0, 0}, {width, height / 2}, {0, height}};
    size_t count = kind == ROUND ? COUNT_OF(points) : thin && kind != ARROW ? 2 : 3;
    for (size_t i = 0; kind == ROUND && i < count; i++) {
        double angle = M_PI * (double)i / CURVE_SEGMENTS;
        points[i] = (struct vec){width * sin(angle), height / 2 * (1 - cos(angle))};
    }
    if (kind >= LOWER_WEDGE)
        points[1].y = height;
    for (size_t i = 0; i < count; i++)
        points[i] = (struct vec){code & 2 ? cell->width - points[i].x : points[i].x,
                                 kind == UPPER_WEDGE ? height - points[i].y : points[i].y};
    if (thin)
        path_add_stroke(path, points, count, cell->stroke);
    else
        path_add_polygon(path, points, count);
}

enum drawing_method {
    SOLID,  /* contours of x,y in hundredths of the cell, each ending in a semicolon */
    THIN,   /* the same, as lines */
    MOSAIC, /* rows of squares, each ending in a semicolon */
};

#define FLAME                                                                                      \
    "0,0 25,7 55,4 38,17 52,24 82,20 58,35 72,43 100,44 68,56 52,60 76,70 46,72 34,80 50,91 "      \
    "22,91 "                                                                                       \
    "0,100;"
#define HONEYCOMB                                                                                  \
    "0,2 30,2 48,24 30,46 0,46;0,54 30,54 48,76 30,98 0,98;"                                       \
    "58,30 84,30 100,50 84,70 58,70 42,50 58,30;"

static const struct ornament {
    uint32_t code, mirrored;
    enum drawing_method drawing_method;
    const char *drawing;
} ornaments[] = {
    {0xe0c0, 0xe0c2, SOLID, FLAME},
    {0xe0c1, 0xe0c3, THIN, FLAME},
    {0xe0c4, 0xe0c5, MOSAIC, "###.#;##.#.;###..;#.#.#;##.#.;###..;##..#;#.##.;###..;##.#.;"},
    {0xe0c6, 0xe0c7, MOSAIC, "##.;#.#;##.;#..;##.;#.#;"},
    {0xe0c8, 0xe0ca, SOLID,
     "0,0 35,5 16,10 75,17 18,25 48,33 18,42 100,54 18,65 55,76 16,84 42,92 0,100;"},
    {0xe0cc, 0, SOLID, HONEYCOMB},
    {0xe0cd, 0, THIN, HONEYCOMB},
    {0xe0ce, 0, SOLID,
     "0,48 25,22 68,22 44,48;0,52 44,52 68,78 25,78;52,50 74,26 88,40 100,40 100,60 88,60 74,74;"},
    {0xe0cf, 0, SOLID,
     "0,42 46,54 46,80 0,68;54,54 100,42 100,68 54,80;4,38 32,30 32,22 68,22 68,30 96,38 50,50;"},
    {0xe0d0, 0, MOSAIC, ".....;.....;##.##;##.##;.....;##.##;##.##;.....;.....;"},
    {0xe0d1, 0, SOLID,
     "0,0 70,0 70,14 100,14 100,40 70,40 70,60 100,60 100,86 70,86 70,100 0,100;"},
    {0xe0d2, 0xe0d4, SOLID, "0,0 100,0 35,46 0,46;0,54 35,54 100,100 0,100;"},
    {0xe0d6, 0xe0d7, SOLID, "0,0 100,0 0,50;0,50 100,100 0,100;"},
};

static const struct ornament *find_ornament(uint32_t code)
{
    for (size_t i = 0; code > LAST_PLAIN && code <= LAST_ORNATE && i < COUNT_OF(ornaments); i++)
        if (ornaments[i].code == code || ornaments[i].mirrored == code)
            return &ornaments[i];
    return NULL;
}

static void draw_contours(const struct ornament *ornament, const struct metrics *cell,
                          struct path *path)
{
    struct vec points[MAX_POINTS];
    size_t count = 0;
    for (const char *next = ornament->drawing; *next;) {
        char *end;
        points[count].x = strtod(next, &end) * cell->width / 100;
        points[count++].y = strtod(end + 1, &end) * cell->height / 100;
        next = end + 1;
        if (*end != ';')
            continue;
        if (ornament->drawing_method == THIN)
            path_add_stroke(path, points, count, cell->stroke * 0.8);
        else
            path_add_polygon(path, points, count);
        count = 0;
    }
}

static void draw_mosaic(const char *drawing, const struct metrics *cell, struct path *path)
{
    int across = (int)strcspn(drawing, ";");
    int down = (int)strlen(drawing) / (across + 1);
    for (int y = 0; y < down; y++)
        for (int x = 0; x < across; x++)
            if (drawing[y * (across + 1) + x] == '#')
                path_add_rect(path, round((double)x * cell->width / across),
                              round((double)y * cell->height / down),
                              round((x + 1.0) * cell->width / across),
                              round((y + 1.0) * cell->height / down));
}

bool powerline_draw(uint32_t code, const struct metrics *cell, struct path *path)
{
    if (code >= FIRST_PLAIN && code <= LAST_PLAIN) {
        draw_plain(code, cell, path);
        return true;
    }
    const struct ornament *ornament = find_ornament(code);
    if (!ornament)
        return false;
    if (ornament->drawing_method == MOSAIC)
        draw_mosaic(ornament->drawing, cell, path);
    else
        draw_contours(ornament, cell, path);
    if (code == ornament->mirrored)
        path_transform(path, (struct vec){-1, 1}, 0, (struct vec){cell->width, 0});
    return true;
}

bool powerline_is_solid(uint32_t code)
{
    const struct ornament *ornament = find_ornament(code);
    return ornament ? ornament->drawing_method != THIN
                    : code >= FIRST_PLAIN && code <= LAST_PLAIN && code % 2 == 0;
}
