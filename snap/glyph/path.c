#include "snap/glyph/path.h"

#include <math.h>
#include <stb_truetype.h>
#include <stdlib.h>

#include "formats/base/mem.h"

void path_add(struct path *path, struct path_step step)
{
    path->steps = mem_grow(path->steps, &path->capacity, path->count + 1, sizeof step);
    path->steps[path->count++] = step;
}

void path_add_polygon(struct path *path, const struct vec *points, size_t count)
{
    double area = 0;
    for (size_t i = 0; i < count; i++)
        area += points[i].x * points[(i + 1) % count].y - points[(i + 1) % count].x * points[i].y;
    for (size_t i = 0; i < count; i++)
        path_add(path, (struct path_step){i ? 'L' : 'M', {points[area < 0 ? count - 1 - i : i]}});
}

void path_add_rect(struct path *path, double left, double top, double right, double bottom)
{
    if (left < right && top < bottom)
        path_add_polygon(
            path, (struct vec[]){{left, top}, {right, top}, {right, bottom}, {left, bottom}}, 4);
}

void path_add_disc(struct path *path, struct vec centre, double radius)
{
    const double handle = 0.5523; /* the cubic closest to a quarter circle */
    struct vec from = {radius, 0};
    path_add(path, (struct path_step){'M', {{centre.x + radius, centre.y}}});
    for (int quarter = 0; quarter < 4; quarter++) {
        struct vec to = {-from.y, from.x};
        path_add(path, (struct path_step){
                           'C',
                           {{centre.x + from.x + to.x * handle, centre.y + from.y + to.y * handle},
                            {centre.x + to.x + from.x * handle, centre.y + to.y + from.y * handle},
                            {centre.x + to.x, centre.y + to.y}}});
        from = to;
    }
}

static struct vec normal(struct vec from, struct vec to)
{
    double length = fmax(hypot(to.x - from.x, to.y - from.y), 1e-9);
    return (struct vec){(from.y - to.y) / length, (to.x - from.x) / length};
}

void path_add_stroke(struct path *path, const struct vec *points, size_t count, double width)
{
    struct vec *outline = mem_alloc(2 * count, sizeof *outline);
    for (size_t i = 0; i < count; i++) {
        struct vec before = i > 0 ? normal(points[i - 1], points[i]) : normal(points[0], points[1]);
        struct vec after = i + 1 < count ? normal(points[i], points[i + 1]) : before;
        double mitre = width / 2 / fmax(1 + before.x * after.x + before.y * after.y, 0.25);
        struct vec side = {(before.x + after.x) * mitre, (before.y + after.y) * mitre};
        outline[i] = (struct vec){points[i].x + side.x, points[i].y + side.y};
        outline[2 * count - 1 - i] = (struct vec){points[i].x - side.x, points[i].y - side.y};
    }
    path_add_polygon(path, outline, 2 * count);
    free(outline);
}

static void transform_step(struct path_step *step, struct vec scale, double slant, struct vec shift)
{
    for (struct vec *point = step->points; point < step->points + step_points(step); point++)
        *point = (struct vec){point->x * scale.x - point->y * slant + shift.x,
                              point->y * scale.y + shift.y};
}

void path_transform(struct path *path, struct vec scale, double slant, struct vec shift)
{
    for (size_t i = 0; i < path->count; i++)
        transform_step(&path->steps[i], scale, slant, shift);
}

void path_append(struct path *path, const struct path *other, struct vec shift)
{
    for (size_t i = 0, count = other->count; i < count; i++) {
        path_add(path, other->steps[i]);
        transform_step(&path->steps[path->count - 1], (struct vec){1, 1}, 0, shift);
    }
}

struct bounds path_bounds(const struct path *path)
{
    struct bounds bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < path->count; i++) {
        for (int j = 0; j < step_points(&path->steps[i]); j++) {
            struct vec point = path->steps[i].points[j];
            bounds = (struct bounds){fmin(bounds.left, point.x), fmin(bounds.top, point.y),
                                     fmax(bounds.right, point.x), fmax(bounds.bottom, point.y)};
        }
    }
    return path->count ? bounds : (struct bounds){0};
}

static stbtt_vertex to_vertex(const struct path_step *step, double units)
{
    short xy[3][2] = {{0}};
    int count = step_points(step);
    for (int i = 0; i < count; i++) {
        xy[i][0] = (short)lround(step->points[i].x * units);
        xy[i][1] = (short)lround(step->points[i].y * units);
    }
    unsigned char type = count == 3          ? STBTT_vcubic
                         : count == 2        ? STBTT_vcurve
                         : step->verb == 'M' ? STBTT_vmove
                                             : STBTT_vline;
    return (stbtt_vertex){xy[count - 1][0], xy[count - 1][1], xy[0][0], xy[0][1],
                          xy[1][0],         xy[1][1],         type,     0};
}

struct mask path_rasterize(const struct path *path, struct bounds clip)
{
    struct bounds ink = path_bounds(path);
    double reach = fmax(fmax(-ink.left, ink.right), fmax(-ink.top, ink.bottom));
    struct mask mask = {.left = (int)floor(fmax(ink.left, clip.left)),
                        .top = (int)floor(fmax(ink.top, clip.top))};
    mask.width = (int)ceil(fmin(ink.right, clip.right)) - mask.left;
    mask.height = (int)ceil(fmin(ink.bottom, clip.bottom)) - mask.top;
    if (mask.width <= 0 || mask.height <= 0 || reach > INT16_MAX)
        return (struct mask){0};

    /* stb takes 16-bit coordinates; a power of two keeps whole pixels exact. */
    double units = 256;
    while (reach * units > INT16_MAX)
        units /= 2;
    stbtt_vertex *vertices = mem_alloc(path->count, sizeof *vertices);
    for (size_t i = 0; i < path->count; i++)
        vertices[i] = to_vertex(&path->steps[i], units);
    /* It aborts unless the bitmap holds the whole outline, so clipping comes after. */
    int left = (int)floor(ink.left) - 1;
    int top = (int)floor(ink.top) - 1;
    int width = (int)ceil(ink.right) + 1 - left;
    int height = (int)ceil(ink.bottom) + 1 - top;
    mask.coverage = mem_alloc((size_t)width * height, 1);
    stbtt__bitmap bitmap = {width, height, width, mask.coverage};
    float scale = (float)(1 / units);
    stbtt_Rasterize(&bitmap, 0.1F, vertices, (int)path->count, scale, scale, 0, 0, left, top, 0,
                    NULL);
    free(vertices);
    for (int y = 0; y < mask.height; y++)
        for (int x = 0; x < mask.width; x++)
            mask.coverage[y * mask.width + x] =
                mask.coverage[(mask.top - top + y) * width + mask.left - left + x];
    return mask;
}

void path_free(struct path *path)
{
    free(path->steps);
    *path = (struct path){0};
}
