#include "export/svg/animation_writer.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "snap/svg/svg_ids.h"

#define KEYFRAME_PRECISION (5 * MILLISECOND)

struct strip {
    const struct change *first, *end;
    long pitch;         /* from one picture to the next */
    unsigned animation; /* from 1, once its keyframes are written */
};

/* Gives each picture one position on the strip, even if it is shown several times. */
static struct strip take_strip(struct animation *animation, const struct change *first)
{
    struct strip strip = {first, .end = first};
    uint32_t places = 0;
    for (; strip.end < animation->changes + animation->change_count &&
           is_same_strip(first, strip.end);
         strip.end++)
        animation->pictures[strip.end->picture].place = 0;
    for (const struct change *change = first; change < strip.end; change++) {
        struct stored_picture *picture = &animation->pictures[change->picture];
        if (!picture->place) {
            picture->place = ++places;
            picture->uses++;
        }
    }
    return strip;
}

struct writer {
    struct animation *animation;
    const struct animation_writer *plan;
    FILE *file;
    struct buf block;
    const struct change *next;
    unsigned animations;
    bool has_failed;
};

static void copy_picture(struct writer *writer, const struct stored_picture *picture)
{
    char *bytes = buf_reserve(&writer->block, picture->length);
    writer->has_failed |= pread(fileno(writer->animation->markup), bytes, picture->length,
                                picture->offset) != (ssize_t)picture->length;
    fwrite(bytes, 1, writer->has_failed ? 0 : picture->length, writer->file);
}

static void write_definitions(struct writer *writer)
{
    struct animation *animation = writer->animation;
    for (const struct change *next = animation->changes;
         next < animation->changes + animation->change_count;)
        next = take_strip(animation, next).end;
    for (size_t i = 1; i < animation->picture_count; i++) {
        struct stored_picture *picture = &animation->pictures[i];
        picture->is_defined = picture->uses > 1;
        if (!picture->is_defined)
            continue;
        fprintf(writer->file, "<g id=\"" SVG_ID "r%zx\">", i);
        copy_picture(writer, picture);
        fputs("</g>\n", writer->file);
    }
}

static long offset_of(const struct writer *writer, const struct strip *strip,
                      const struct change *change)
{
    return strip->pitch * (writer->animation->pictures[change->picture].place - 1);
}

static void write_keyframe(const struct writer *writer, const struct strip *strip,
                           const struct change *change)
{
    fprintf(writer->file, change->at.x ? "{translate:%dpx %ldpx}" : "{translate:%d %ldpx}",
            change->at.x, change->at.y - offset_of(writer, strip, change));
}

static bool moves(const struct strip *strip)
{
    return strip->end - strip->first > 1;
}

static void write_keyframes(struct writer *writer, struct strip *strip)
{
    double end = (double)writer->plan->end;
    int decimals = MAX((int)ceil(log10(end / KEYFRAME_PRECISION)) - 2, 0);
    strip->animation = ++writer->animations;
    fprintf(writer->file, "<style>@keyframes " SVG_ID "s%x{", strip->animation);
    for (const struct change *change = strip->first; change < strip->end; change++) {
        double percent = change == strip->first ? 0 : 100 * (double)change->time / end;
        fprintf(writer->file, "%.*f%%%s", decimals, percent, change + 1 == strip->end ? ",to" : "");
        write_keyframe(writer, strip, change);
    }
    fputs("}</style>", writer->file);
}

/* Opens a group that moves as the strip does. A viewer that does not animate sees it at rest. */
static void open_moving_group(struct writer *writer, struct strip *strip)
{
    bool rests_on_first = writer->plan->rests_on_first_frame;
    const struct change *rest = rests_on_first ? strip->first : strip->end - 1;
    if (moves(strip) && !strip->animation)
        write_keyframes(writer, strip);
    fputs("<g", writer->file);
    if (moves(strip))
        fprintf(writer->file, " class=\"a\" style=\"animation-name:" SVG_ID "s%x\"",
                strip->animation);
    fprintf(writer->file, " transform=\"translate(%d %ld)\">", rest->at.x,
            rest->at.y - offset_of(writer, strip, rest));
}

static void place_picture(struct writer *writer, uint32_t number, long y)
{
    const struct stored_picture *picture = &writer->animation->pictures[number];
    if (picture->is_defined) {
        fprintf(writer->file, "<use href=\"#" SVG_ID "r%x\" y=\"%ld\"/>", number, y);
    } else if (number != BLANK_PICTURE) {
        fprintf(writer->file, "<g transform=\"translate(0 %ld)\">", y);
        copy_picture(writer, picture);
        fputs("</g>", writer->file);
    }
}

static void write_moving_pictures(struct writer *writer, struct strip *strip)
{
    open_moving_group(writer, strip);
    uint32_t written = 0;
    for (const struct change *change = strip->first; change < strip->end; change++) {
        if (writer->animation->pictures[change->picture].place <= written)
            continue;
        written++;
        place_picture(writer, change->picture, offset_of(writer, strip, change));
    }
    fputs("</g>", writer->file);
}

/* Opens a clipping viewport that does not change the coordinates. */
static void open_window(FILE *file, struct rect area)
{
    int width = area.right - area.left;
    int height = area.bottom - area.top;
    fprintf(file, "<svg x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" viewBox=\"%d %d %d %d\">",
            area.left, area.top, width, height, area.left, area.top, width, height);
}

static bool take_strip_of(struct writer *writer, enum plane plane, struct strip *strip)
{
    struct animation *animation = writer->animation;
    if (writer->next == animation->changes + animation->change_count ||
        writer->next->plane != plane)
        return false;
    *strip = take_strip(animation, writer->next);
    writer->next = strip->end;
    return true;
}

/* A window is taller than its pictures: its smoothed edge would be a seam in a scaled clip. */
static void write_plane(struct writer *writer, enum plane plane, int height)
{
    int width = writer->plan->scene->layout.width;
    for (struct strip strip; take_strip_of(writer, plane, &strip);) {
        long top = (long)strip.first->strip * height;
        strip.pitch = 2L * height;
        if (!moves(&strip)) {
            place_picture(writer, strip.first->picture, top);
            continue;
        }
        fprintf(writer->file,
                "<svg x=\"%d\" y=\"%ld\" width=\"%d\" height=\"%ld\" viewBox=\"%d %d %d %ld\">",
                -width, top - height / 2, 2 * width, strip.pitch, -width, -(height / 2), 2 * width,
                strip.pitch);
        write_moving_pictures(writer, &strip);
        fputs("</svg>\n", writer->file);
    }
}

static void write_grid(struct writer *writer)
{
    FILE *file = writer->file;
    const struct scene *scene = writer->plan->scene;
    const struct metrics *cell = &scene->look->glyphs.cell;
    int overhang = MIN(scene->layout.padding / 4, cell->width / 2);
    struct rect area = {-overhang, 0, scene->cols * cell->width + overhang,
                        scene->rows * cell->height};
    struct strip strip;
    fprintf(file, "\n<g transform=\"translate(%d %d)\">", scene->layout.grid.x,
            scene->layout.grid.y);
    open_window(file, area);
    if (take_strip_of(writer, PLANE_SCROLL, &strip)) {
        open_moving_group(writer, &strip);
        write_plane(writer, PLANE_LINES, cell->height);
        fputs("</g>\n", file);
    }
    struct strip cover;
    bool has_cover = take_strip_of(writer, PLANE_COVER, &cover);
    if (has_cover) {
        open_moving_group(writer, &cover);
        fprintf(file, "%s</g>\n", writer->plan->cover);
    }
    write_plane(writer, PLANE_PINNED, cell->height);
    if (has_cover && take_strip_of(writer, PLANE_CURSOR, &strip)) {
        strip.pitch = area.bottom + cell->height;
        open_moving_group(writer, &cover);
        write_moving_pictures(writer, &strip);
        fputs("</g>", file);
    }
    fputs("</svg></g>\n", file);
}

bool animation_write(struct animation *animation, const struct animation_writer *plan, FILE *file,
                     struct error *err)
{
    struct writer writer = {animation, plan, file, .next = animation->changes};
    writer.has_failed = fflush(animation->markup) != 0 || ferror(animation->markup);
    animation_sort_into_strips(animation);
    fputs("<defs>\n", file);
    write_definitions(&writer);
    fputs("</defs>\n", file);
    write_plane(&writer, PLANE_CHROME, plan->scene->layout.height);
    write_grid(&writer);
    write_plane(&writer, PLANE_FOOTER, plan->scene->layout.height);
    /*
     * Only a viewer that will animate leaves the resting places. For an animated `transform`,
     * Chromium would give each strip a layer, and leave holes once memory for those ran out. In
     * WebKit, `transform:none` does not cancel the attribute.
     */
    fprintf(file,
            "<style>@supports (translate:0){@media not all and (prefers-reduced-motion:reduce){"
            "#" SVG_ID " .a{transform:translate(0);animation-duration:%ss;animation-timing-"
            "function:step-end;%s}}}</"
            "style>\n",
            format_seconds(plan->end).text,
            plan->loops ? "animation-iteration-count:infinite" : "animation-fill-mode:forwards");
    buf_free(&writer.block);
    return !writer.has_failed || fail(err, "cannot write a temporary file: %s", strerror(errno));
}
