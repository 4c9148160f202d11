#include "export/svg/scroll.h"

#include <stdlib.h>

#include "snap/svg/svg_row.h"

void scroll_init(struct scroll *scroll, const struct scene *scene, struct svg *svg,
                 struct animation *animation)
{
    *scroll = (struct scroll){scene,
                              svg,
                              animation,
                              scene->chrome.background,
                              .lines = mem_alloc(scene->rows, sizeof *scroll->lines),
                              .rows = mem_alloc(scene->rows, sizeof *scroll->rows)};
    for (int y = 0; y < scene->rows; y++)
        scroll->lines[y].paints = mem_alloc(scene->cols, sizeof(struct paint));
}

void scroll_free(struct scroll *scroll)
{
    for (int y = 0; scroll->lines && y < scroll->scene->rows; y++)
        free(scroll->lines[y].paints);
    free(scroll->lines);
    free(scroll->rows);
    buf_free(&scroll->markup);
}

static struct open_line *line_at(const struct scroll *scroll, int y)
{
    int rows = scroll->scene->rows;
    return &scroll->lines[((scroll->top + y) % rows + rows) % rows];
}

static int find_end(const struct scroll *scroll, const struct paint *paints, int cells)
{
    const struct paint blank = {.background = scroll->ground, .text = ' '};
    while (cells > 0 && memcmp(&paints[cells - 1], &blank, sizeof blank) == 0)
        cells--;
    return cells;
}

static uint32_t draw_line(struct scroll *scroll, const struct open_line *line)
{
    int end = find_end(scroll, line->paints, line->seen);
    uint64_t key = mem_hash_bulk(line->paints, end * sizeof *line->paints);
    uint32_t known = animation_find_picture(scroll->animation, key);
    if (known)
        return known;
    svg_write_row(scroll->svg, line->paints, end, scroll->ground, &scroll->markup);
    return animation_add_picture_as(scroll->animation, key, &scroll->markup);
}

static void close_line(struct scroll *scroll, int y, micros time)
{
    struct open_line *line = line_at(scroll, y);
    if (line->seen > 0)
        animation_show(scroll->animation, (struct change){line->since, PLANE_LINES, scroll->top + y,
                                                          .picture = draw_line(scroll, line)});
    *line = (struct open_line){line->paints, .since = time};
}

void scroll_finish(struct scroll *scroll)
{
    for (int y = 0; y < scroll->scene->rows; y++)
        close_line(scroll, y, 0);
}

static void read_rows(struct scroll *scroll)
{
    const struct scene *scene = scroll->scene;
    for (int y = 0; y < scene->rows; y++) {
        struct screen_row *row = &scroll->rows[y];
        const struct paint *paints = scene_bare_row(scene, y);
        row->previous_hash = row->hash;
        if (row->revision == scene->lines[y].revision)
            continue;
        row->revision = scene->lines[y].revision;
        row->end = find_end(scroll, paints, scene->cols);
        row->hash = row->end ? mem_hash_bulk(paints, row->end * sizeof *paints) : 0;
    }
}

/* The cells that need not be drawn again, if the screen has moved up by this many rows. */
static int count_kept(const struct scroll *scroll, int shift)
{
    int rows = scroll->scene->rows;
    int kept = 0;
    for (int y = MAX(-shift, 0); y < MIN(rows - shift, rows); y++)
        if (scroll->rows[y].hash == scroll->rows[y + shift].previous_hash &&
            !scroll->rows[y + shift].is_pinned)
            kept += scroll->rows[y].end;
    return kept;
}

static int find_shift(const struct scroll *scroll)
{
    int rows = scroll->scene->rows;
    int changed = 0;
    for (int y = 0; y < rows; y++)
        changed += scroll->rows[y].hash != scroll->rows[y].previous_hash;
    int best = 0;
    int max = count_kept(scroll, 0);
    for (int distance = 1; changed > 1 && distance < rows; distance++) {
        for (int shift = distance; shift >= -distance; shift -= 2 * distance) {
            int kept = count_kept(scroll, shift);
            best = kept > max ? shift : best;
            max = MAX(kept, max);
        }
    }
    return best;
}

static void show_pinned(struct scroll *scroll, int y, bool is_pinned, micros time)
{
    struct screen_row *row = &scroll->rows[y];
    const struct scene *scene = scroll->scene;
    const struct metrics *cell = &scene->look->glyphs.cell;
    if (is_pinned) {
        svg_write_mask(
            scroll->svg,
            (struct rect){-cell->width, 0, (scene->cols + 1) * cell->width, cell->height},
            scroll->ground, &scroll->markup);
        svg_write_row(scroll->svg, scene_bare_row(scene, y), row->end, scroll->ground,
                      &scroll->markup);
    }
    if (!row->was_ever_pinned)
        animation_show(scroll->animation,
                       (struct change){0, PLANE_PINNED, y, .picture = BLANK_PICTURE});
    animation_show(scroll->animation, (struct change){time, PLANE_PINNED, y,
                                                      .picture = animation_add_picture(
                                                          scroll->animation, &scroll->markup)});
    row->is_pinned = is_pinned;
    row->was_ever_pinned = true;
}

static void pin_rows(struct scroll *scroll, int shift, micros time)
{
    int rows = scroll->scene->rows;
    for (int y = 0; y < rows; y++) {
        const struct screen_row *row = &scroll->rows[y];
        bool stays = row->hash && row->hash == row->previous_hash;
        bool has_moved_too = y + shift >= 0 && y + shift < rows &&
                             row->hash == scroll->rows[y + shift].previous_hash;
        bool is_pinned = stays && (row->is_pinned || !has_moved_too);
        if (is_pinned != row->is_pinned)
            show_pinned(scroll, y, is_pinned, time);
    }
}

static void move(struct scroll *scroll, int shift, micros time)
{
    int rows = scroll->scene->rows;
    for (int y = 0; y < rows; y++) {
        if (y < shift || y >= rows + shift)
            close_line(scroll, y, time);
        line_at(scroll, y)->checked = 0;
    }
    scroll->top += shift;
}

static struct point find_edge(const struct scroll *scroll, const struct point *cursor)
{
    struct point edge = cursor ? *cursor : (struct point){0, 0};
    for (int y = edge.y; y < scroll->scene->rows; y++)
        if (!scroll->rows[y].is_pinned && scroll->rows[y].end > (y == edge.y ? edge.x : 0))
            edge = (struct point){scroll->rows[y].end, y};
    return edge;
}

static void uncover(struct scroll *scroll, int y, int cells, micros time)
{
    struct open_line *line = line_at(scroll, y);
    const struct paint *paints = scene_bare_row(scroll->scene, y);
    bool is_whole = cells == scroll->scene->cols;
    if (is_whole && line->checked == scroll->rows[y].revision)
        return;
    if (memcmp(line->paints, paints, MIN(cells, line->seen) * sizeof *paints) != 0)
        close_line(scroll, y, time);
    if (cells > line->seen)
        memcpy(line->paints + line->seen, paints + line->seen,
               (cells - line->seen) * sizeof *paints);
    line->seen = MAX(line->seen, cells);
    line->checked = is_whole ? scroll->rows[y].revision : 0;
}

struct point scroll_update(struct scroll *scroll, const struct point *cursor, micros time)
{
    const struct scene *scene = scroll->scene;
    read_rows(scroll);
    int shift = find_shift(scroll);
    pin_rows(scroll, shift, time);
    if (shift)
        move(scroll, shift, time);
    animation_show(scroll->animation,
                   (struct change){time, PLANE_SCROLL,
                                   .at = {0, -scroll->top * scene->look->glyphs.cell.height}});
    struct point edge = find_edge(scroll, cursor);
    for (int y = 0; y <= edge.y; y++)
        if (!scroll->rows[y].is_pinned)
            uncover(scroll, y, y < edge.y ? scene->cols : edge.x, time);
    return edge;
}
