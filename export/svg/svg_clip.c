/* Animated SVG, with CSS alone: see animation.h and scroll.h. */
#include <stdlib.h>

#include "export/encoder.h"
#include "export/svg/animation_writer.h"
#include "export/svg/scroll.h"
#include "snap/svg/svg_row.h"

struct svg_clip {
    struct encoder_settings settings;
    struct svg svg;
    struct animation animation;
    struct scroll scroll;
    struct buf markup;
    uint64_t chrome_revision, footer_revision;
    size_t frames;
};

static void svg_close(void *state)
{
    struct svg_clip *clip = state;
    scroll_free(&clip->scroll);
    animation_close(&clip->animation);
    svg_free(&clip->svg);
    buf_free(&clip->markup);
    free(clip);
}

static void *svg_open(const struct encoder_settings *settings, struct error *err)
{
    const struct scene *scene = settings->scene;
    struct svg_clip *clip = mem_alloc(1, sizeof *clip);
    if (!animation_open(&clip->animation, err)) {
        svg_close(clip);
        return NULL;
    }
    clip->settings = *settings;
    clip->svg = (struct svg){.look = scene->look, .shares_words = true};
    scroll_init(&clip->scroll, scene, &clip->svg, &clip->animation);
    svg_write_opening(&clip->svg, scene, (struct point){scene->layout.width, scene->layout.height},
                      "Terminal recording", &clip->markup);
    svg_write_backdrop(&clip->svg, scene, &clip->markup);
    buf_add_string(&clip->markup, "<defs>\n");
    buf_flush(&clip->markup, settings->out->file);
    return clip;
}

static void show_decor(struct svg_clip *clip, enum plane plane, const struct decor *decor,
                       uint64_t *revision, micros time)
{
    if (*revision == decor->revision)
        return;
    *revision = decor->revision;
    svg_write_decor(&clip->svg, decor, &clip->markup);
    animation_show(&clip->animation, (struct change){time, plane,
                                                     .picture = animation_add_picture(
                                                         &clip->animation, &clip->markup)});
}

/* It moves with the cover, so typing at the end of the text takes one keyframe a key. */
static void show_cursor(struct svg_clip *clip, struct rect cells, struct point edge, micros time)
{
    const struct scene *scene = clip->settings.scene;
    const struct metrics *cell = &scene->look->glyphs.cell;
    struct change change = {time, .plane = PLANE_CURSOR};
    if (cells.left < cells.right && !scene->is_unlit) {
        svg_write_cells(&clip->svg, scene->lines[cells.top].paints + cells.left,
                        cells.right - cells.left, NULL, &clip->markup);
        change.picture = animation_add_picture(&clip->animation, &clip->markup);
        change.at = (struct point){(cells.left - edge.x) * cell->width,
                                   (cells.top - edge.y) * cell->height};
    }
    animation_show(&clip->animation, change);
}

static bool svg_add_frame(void *state, micros start, struct error *err)
{
    (void)err;
    struct svg_clip *clip = state;
    const struct scene *scene = clip->settings.scene;
    const struct metrics *cell = &scene->look->glyphs.cell;
    show_decor(clip, PLANE_CHROME, &scene->chrome.window, &clip->chrome_revision, start);
    show_decor(clip, PLANE_FOOTER, &scene->footer, &clip->footer_revision, start);

    for (int y = 0; y < scene->rows; y++)
        svg_define_images(&clip->svg, scene->lines[y].paints, scene->cols);
    struct rect cursor = scene_cursor_cells(scene);
    struct point corner = {cursor.left, cursor.top};
    struct point edge =
        scroll_update(&clip->scroll, cursor.left < cursor.right ? &corner : NULL, start);
    if (edge.x == scene->cols)
        edge = (struct point){0, edge.y + 1};
    animation_show(
        &clip->animation,
        (struct change){start, PLANE_COVER, .at = {edge.x * cell->width, edge.y * cell->height}});
    show_cursor(clip, cursor, edge, start);
    clip->frames++;
    buf_flush(&clip->svg.defs, clip->settings.out->file);
    return true;
}

static void write_cover(struct svg_clip *clip, struct buf *out)
{
    const struct layout *layout = &clip->settings.scene->layout;
    int row = clip->svg.look->glyphs.cell.height;
    svg_write_mask(&clip->svg, (struct rect){0, 0, layout->width, 2 * row}, clip->scroll.ground,
                   out);
    svg_write_mask(&clip->svg,
                   (struct rect){-layout->width, row, layout->width, layout->height + row},
                   clip->scroll.ground, out);
}

static bool svg_finish(void *state, micros end, size_t *frames, struct error *err)
{
    struct svg_clip *clip = state;
    const struct encoder_settings *settings = &clip->settings;
    FILE *file = settings->out->file;
    scroll_finish(&clip->scroll);
    buf_flush(&clip->svg.defs, file);
    fputs("</defs>\n", file);
    write_cover(clip, &clip->markup);
    const struct animation_writer plan = {settings->scene, buf_string(&clip->markup), end,
                                          settings->loops, settings->has_poster};
    if (!animation_write(&clip->animation, &plan, file, err))
        return false;
    clip->markup.length = 0;
    svg_write_rules(&clip->svg, &clip->markup);
    fprintf(file, "<style>%s</style>\n</svg>\n", buf_string(&clip->markup));
    svg_ids_settle_file(file);
    *frames = clip->frames;
    return true;
}

static int64_t svg_bytes_to_come(const void *state)
{
    enum { KEYFRAME_BYTES = 40 };
    const struct animation *animation = &((const struct svg_clip *)state)->animation;
    return animation->markup_length + KEYFRAME_BYTES * (int64_t)animation->change_count;
}

const struct encoder svg_encoder = {svg_open, svg_add_frame, svg_finish, svg_close,
                                    svg_bytes_to_come};
