/*
 * Animated SVG, with CSS alone. Each distinct row is defined once. Each row of
 * the screen, and the chrome, is a film strip of those behind a window, which a
 * CSS animation moves on in steps. So a frame costs only the rows that changed.
 */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "export/encoder.h"
#include "snap/svg/svg.h"

/* Past this many, what has been seen is forgotten and written again, so that memory stays bounded.
 */
enum { MAX_REMEMBERED = 1 << 14, BLANK = 0, CHROME_STRIP = 0 };

/* These wait in a temporary file, as keyframes need the clip's length and come strip by strip. */
struct change {
    micros time;
    uint32_t strip, picture;
};

struct strip {
    uint64_t revision;
    uint32_t picture, change_count;
};

struct svg_clip {
    struct encoder_settings settings;
    struct svg svg;
    struct buf markup, out;
    struct map pictures; /* from the hash of the markup to its number */
    uint32_t picture_count;
    struct strip *strips; /* the chrome, then the rows */
    FILE *changes;
    size_t frames;
};

static void *svg_open(const struct encoder_settings *settings, struct error *err)
{
    FILE *changes = scratch_file(err);
    if (!changes)
        return NULL;
    const struct scene *scene = settings->scene;
    struct svg_clip *clip = mem_alloc(1, sizeof *clip);
    clip->settings = *settings;
    clip->svg = (struct svg){.look = scene->look, .shares_words = true};
    clip->strips = mem_alloc(scene->rows + 1, sizeof *clip->strips);
    clip->changes = changes;
    svg_write_opening(&clip->svg, scene->layout.width, scene->layout.height, &clip->out);
    buf_add_string(&clip->out, "<defs>\n");
    return clip;
}

/* The number that key was given, or else the next one. */
static uint32_t number_of(struct map *numbers, uint64_t key, uint32_t *count)
{
    uint32_t *number = map_get(numbers, key);
    if (number)
        return *number;
    if (numbers->count == MAX_REMEMBERED)
        map_free(numbers, free);
    number = mem_alloc(1, sizeof *number);
    *number = (*count)++;
    map_put(numbers, key, number);
    return *number;
}

/* Makes the strip show the markup just written. Returns whether that is a change. */
static bool show_markup(struct svg_clip *clip, uint32_t index, micros time)
{
    struct strip *strip = &clip->strips[index];
    struct buf *markup = &clip->markup;
    uint32_t known = clip->picture_count;
    uint32_t picture = markup->length == 0
                           ? BLANK
                           : 1 + number_of(&clip->pictures, mem_hash(markup->data, markup->length),
                                           &clip->picture_count);
    if (picture > known)
        buf_printf(&clip->svg.defs, "<g id=\"r%x\">%s</g>\n", picture, buf_string(markup));
    markup->length = 0;
    if (strip->change_count > 0 && picture == strip->picture)
        return false;
    strip->picture = picture;
    strip->change_count++;
    fwrite(&(struct change){time, index, picture}, sizeof(struct change), 1, clip->changes);
    return true;
}

static bool svg_add_frame(void *state, micros start, struct error *err)
{
    (void)err;
    struct svg_clip *clip = state;
    const struct scene *scene = clip->settings.scene;
    bool new_chrome = clip->strips[CHROME_STRIP].revision != scene->chrome.window.revision;
    bool changed = false;
    if (new_chrome) {
        clip->strips[CHROME_STRIP].revision = scene->chrome.window.revision;
        svg_write_decor(&clip->svg, &scene->chrome.window, &clip->markup);
        changed = show_markup(clip, CHROME_STRIP, start);
    }
    for (int y = 0; y < scene->rows; y++) {
        if (!new_chrome && clip->strips[y + 1].revision == scene->lines[y].revision)
            continue;
        clip->strips[y + 1].revision = scene->lines[y].revision;
        svg_write_row(&clip->svg, scene, y, &clip->markup);
        changed |= show_markup(clip, y + 1, start);
    }
    clip->frames += changed;
    buf_flush(&clip->out, clip->settings.out->file);
    buf_flush(&clip->svg.defs, clip->settings.out->file);
    return true;
}

/* A walk through one strip's changes. A picture that comes back keeps its place on the strip. */
struct walk {
    struct change change;
    long offset;
    bool is_new;
    struct map places;
    uint32_t place_count;
};

static bool walk_on(struct svg_clip *clip, uint32_t strip, int height, struct walk *walk)
{
    if (walk->place_count == 0)
        rewind(clip->changes);
    while (fread(&walk->change, sizeof walk->change, 1, clip->changes) == 1) {
        if (walk->change.strip != strip)
            continue;
        uint32_t known = walk->place_count;
        /* Twice the height apart, so that nothing overhangs into its neighbour. */
        walk->offset =
            2L * height * number_of(&walk->places, walk->change.picture, &walk->place_count);
        walk->is_new = walk->place_count > known;
        return true;
    }
    map_free(&walk->places, free);
    return false;
}

static void write_animation(struct svg_clip *clip, uint32_t strip, int height, micros end)
{
    FILE *file = clip->settings.out->file;
    int decimals = GREATER((int)ceil(log10((double)end / MILLISECOND)) - 2, 0);
    struct walk walk = {0};
    fprintf(file, "<style>@keyframes s%u{", strip);
    while (walk_on(clip, strip, height, &walk))
        fprintf(file, "%.*f%%{transform:translateY(%ldpx)}", decimals,
                100 * (double)walk.change.time / (double)end, -walk.offset);
    /* A viewer that does not animate shows the last frame. */
    fprintf(file, "to{transform:translateY(%ldpx)}}#s%u{animation:s%u %ss step-end%s}</style>",
            -walk.offset, strip, strip, format_seconds(end).text,
            clip->settings.loops ? " infinite" : "");
    fprintf(file, "<g id=\"s%u\" transform=\"translate(0 %ld)\">", strip, -walk.offset);
}

static void write_strip(struct svg_clip *clip, uint32_t strip, micros end)
{
    FILE *file = clip->settings.out->file;
    const struct scene *scene = clip->settings.scene;
    const struct layout *layout = &scene->layout;
    bool is_chrome = strip == CHROME_STRIP;
    int height = is_chrome ? layout->height : scene->look->glyphs.cell.height;
    struct point at = {layout->grid.x, layout->grid.y + ((int)strip - 1) * height};
    /* The window is taller than the row: its smoothed edge would be a seam in a scaled picture. */
    int spare = height / 2;
    if (is_chrome)
        at = (struct point){0, 0};
    fprintf(file, "<svg y=\"%d\" height=\"%d\" viewBox=\"%d %d %d %d\">", at.y - spare,
            height + 2 * spare, -at.x, -spare, layout->width, height + 2 * spare);
    if (clip->strips[strip].change_count > 1)
        write_animation(clip, strip, height, end);
    else
        fputs("<g>", file);
    for (struct walk walk = {0}; walk_on(clip, strip, height, &walk);)
        if (walk.is_new && walk.change.picture != BLANK)
            fprintf(file, "<use href=\"#r%x\" y=\"%ld\"/>", walk.change.picture, walk.offset);
    fputs("</g></svg>\n", file);
}

static bool svg_finish(void *state, micros end, size_t *frames, struct error *err)
{
    struct svg_clip *clip = state;
    FILE *file = clip->settings.out->file;
    if (fflush(clip->changes) != 0 || ferror(clip->changes))
        return fail(err, "cannot write a temporary file: %s", strerror(errno));
    fputs("</defs>\n", file);
    for (int strip = 0; strip <= clip->settings.scene->rows; strip++)
        write_strip(clip, strip, end);
    svg_write_rules(&clip->svg, &clip->out);
    fprintf(file, "<style>%s</style>\n</svg>\n", buf_string(&clip->out));
    *frames = clip->frames;
    return true;
}

static void svg_close(void *state)
{
    struct svg_clip *clip = state;
    fclose(clip->changes);
    svg_free(&clip->svg);
    buf_free(&clip->markup);
    buf_free(&clip->out);
    map_free(&clip->pictures, free);
    free(clip->strips);
    free(clip);
}

const struct encoder svg_encoder = {svg_open, svg_add_frame, svg_finish, svg_close};
