#include "snap/still.h"

#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/outfile.h"
#include "replay/query/tall_screen.h"
#include "snap/html/fragment.h"
#include "snap/raster/png_file.h"
#include "snap/scene/contact_sheet.h"
#include "snap/stamp.h"
#include "snap/svg/svg_file.h"

#define STILL_OPTIONS COMMON_OPTIONS "at|command|why|full|widget|check-content|alt|"

const struct output_format still_formats[] = {
    [STILL_PNG] = {"a PNG", STILL_OPTIONS DRAWN_LOOK_OPTIONS "sheet|antialias"},
    [STILL_SVG] = {"an SVG", STILL_OPTIONS DRAWN_LOOK_OPTIONS "sheet"},
    [STILL_HTML] = {"an HTML fragment", STILL_OPTIONS TEXT_LOOK_OPTIONS "font-size|trim|crop"},
};

static bool compose_screen(struct picture *picture, enum still_format format, struct look *look,
                           const struct screen *screen, struct error *err)
{
    if (!picture_add(picture, look, screen, NULL, err) || !picture_arrange(picture, false, err))
        return false;
    if (format != STILL_HTML)
        return true;
    struct buf html = {0};
    buf_printf(&picture->fragment, "<style>\n%s", screen_css);
    fragment_write(look, screen, picture->scenes->scene.view, &picture->fragment, &html);
    buf_printf(&picture->fragment, "</style>\n%s<!-- %s -->\n", buf_string(&html),
               stamp_of(picture).text);
    buf_free(&html);
    return true;
}

static bool compose_tall(struct picture *picture, enum still_format format, struct look *look,
                         struct excerpt *excerpt, struct error *err)
{
    struct tall_screen tall;
    size_t max_rows = MAX_PICTURE_SIDE / look->glyphs.cell.height;
    /* A crop may want only the first of very many. */
    size_t wanted =
        look->options.crop ? MIN((size_t)look->crop.bottom, max_rows + 1) : max_rows + 1;
    if (excerpt->command.number)
        look->command = NULL; /* its own line is there */
    bool ok =
        tall_screen_read(&tall, excerpt, wanted, err) &&
        ((size_t)tall.grid.rows <= max_rows ||
         fail(err,
              "the output takes more than %zu rows, over the limit of %d pixels a side; try "
              "--crop or a smaller --font-size, or reel-replay --%s",
              max_rows, MAX_PICTURE_SIDE, excerpt->command.number ? "command" : "transcript")) &&
        compose_screen(picture, format, look, &tall.screen, err);
    tall_screen_free(&tall);
    return ok;
}

static bool compose(struct picture *picture, const struct still_options *options, struct look *look,
                    struct excerpt *excerpt, struct moment at, struct error *err)
{
    if (excerpt->command.number || options->is_full)
        return compose_tall(picture, options->format, look, excerpt, err);
    if (options->sheet)
        return sheet_fill(picture, look, &excerpt->recording, options->sheet, at, err);
    struct player player;
    player_open(&player, &excerpt->recording, PLAYER_MASKED);
    bool ok = player_seek(&player, at, err) &&
              compose_screen(picture, options->format, look, term_screen(player.term), err);
    if (ok && !look->options.crop)
        picture->has_lost_top = term_screen(player.term)->grid->history_count > 0;
    player_close(&player);
    return ok;
}

static bool fragment_compare(const struct picture *picture, const char *path, struct error *err)
{
    FILE *ours = mem_checked(fmemopen(picture->fragment.data, picture->fragment.length, "r"));
    bool is_same = stream_compare(ours, path, err);
    fclose(ours);
    return is_same;
}

static bool check(const struct picture *picture, const struct still_options *options,
                  struct error *err)
{
    const char *path = options->output;
    if (access(path, F_OK) != 0)
        return fail_with(err, STATUS_NO_MATCH, "%s is out of date: it does not exist", path);
    if (options->checks_content)
        return stamp_compare(picture, path, err);
    static bool (*const compare[])(const struct picture *, const char *, struct error *) = {
        png_file_compare, svg_file_compare, fragment_compare};
    if (compare[options->format](picture, path, err))
        return true;
    stamp_explain(picture, path, err);
    return false;
}

static bool write_file(const struct picture *picture, const struct still_options *options,
                       struct error *err)
{
    struct outfile out;
    if (!outfile_open(&out, options->output, err))
        return false;
    out.keeps_existing = options->keeps_existing;
    if (options->format == STILL_SVG)
        svg_file_write(picture, out.file);
    if (options->format == STILL_HTML)
        fwrite(picture->fragment.data, 1, picture->fragment.length, out.file);
    bool ok = (options->format != STILL_PNG || png_file_write(picture, out.file, err)) &&
              outfile_commit(&out, err);
    outfile_discard(&out);
    return ok;
}

bool still_make(struct excerpt *excerpt, struct moment at, const struct still_options *options,
                struct error *err)
{
    struct look_options chosen = options->look;
    if (!chosen.antialias)
        chosen.antialias = FULL_ANTIALIAS;
    struct look look = {0};
    struct picture picture = {0};
    bool ok =
        source_check_output(&excerpt->recording.source, options->output, err) &&
        look_open(&look, &chosen, &excerpt->recording.header, options->format != STILL_PNG, err) &&
        compose(&picture, options, &look, excerpt, at, err) &&
        (options->check ? check : write_file)(&picture, options, err);
    if (ok)
        look_warn(&look, excerpt->redactor && !options->check);
    if (ok && options->hints && picture.has_lost_top && !options->check)
        inform("hint: earlier lines have scrolled off this screen; --full pictures them all");
    picture_free(&picture);
    look_close(&look);
    return ok;
}
