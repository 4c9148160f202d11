#include "snap/still.h"

#include <stdlib.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/outfile.h"
#include "formats/base/temp_files.h"
#include "replay/query/tall_screen.h"
#include "snap/html/fragment.h"
#include "snap/raster/png_file.h"
#include "snap/scene/contact_sheet.h"
#include "snap/stamp.h"
#include "snap/svg/svg_file.h"

#define STILL_OPTIONS                                                                              \
    COMMON_OPTIONS "at|command|why|full|widget|check-content|status|timeout|no-command|"

enum { MAX_TEXT_ROWS = 1000000 };

const struct output_format still_formats[] = {
    [STILL_PNG] = {"a PNG", STILL_OPTIONS DRAWN_LOOK_OPTIONS "alt|sheet|antialias"},
    [STILL_SVG] = {"an SVG", STILL_OPTIONS DRAWN_LOOK_OPTIONS "alt|sheet"},
    [STILL_HTML] = {"an HTML fragment", STILL_OPTIONS TEXT_LOOK_OPTIONS "alt|font-size|trim|crop"},
    [STILL_TEXT] = {"a text file", STILL_OPTIONS "trim|crop|no-cursor|no-images"},
};

static bool compose_screen(struct picture *picture, enum still_format format, struct look *look,
                           const struct screen *screen, struct error *err)
{
    if (format == STILL_TEXT) {
        bool ok = picture_add_rows(picture, look, screen, err);
        shown_rows_write_text(&picture->rows, &picture->text);
        return ok;
    }
    if (!picture_add(picture, look, screen, NULL, err) || !picture_arrange(picture, false, err))
        return false;
    if (format != STILL_HTML)
        return true;
    struct buf html = {0};
    buf_printf(&picture->text, "<style>\n%s", screen_css);
    fragment_write(look, screen, picture->scenes->scene.view, &picture->text, &html);
    buf_printf(&picture->text, "</style>\n%s<!-- %s -->\n", buf_string(&html),
               stamp_of(picture).text);
    buf_free(&html);
    return true;
}

static bool refuse_height(enum still_format format, size_t max_rows, const struct excerpt *excerpt,
                          struct error *err)
{
    const char *query = excerpt->command.number ? "command" : "transcript";
    if (format == STILL_TEXT)
        return fail(err, "the output takes more than the limit of %s rows; try reel-replay --%s",
                    format_count(MAX_TEXT_ROWS).text, query);
    return fail(err,
                "the output takes more than %zu rows, over the limit of %d pixels a side; try "
                "--crop or a smaller --font-size, or %s%s",
                max_rows, MAX_PICTURE_SIDE,
                source_is_text(&excerpt->recording.source) ? "--at end, or reel-replay --"
                                                           : "reel-replay --",
                query);
}

static bool compose_tall(struct picture *picture, enum still_format format, struct look *look,
                         struct excerpt *excerpt, struct error *err)
{
    struct tall_screen tall;
    size_t max_rows =
        format == STILL_TEXT ? MAX_TEXT_ROWS : MAX_PICTURE_SIDE / look->glyphs.cell.height;
    /* A crop may want only the first of very many. */
    size_t wanted = MIN((size_t)look->crop.bottom, max_rows + 1);
    if (excerpt->command.number)
        look->command = NULL; /* its own line is there */
    bool ok =
        tall_screen_read(&tall, excerpt, wanted, err) &&
        ((size_t)tall.grid.rows <= max_rows || refuse_height(format, max_rows, excerpt, err)) &&
        compose_screen(picture, format, look, &tall.screen, err);
    tall_screen_free(&tall);
    return ok;
}

/* The newline that ends a text begins no new row, so it scrolls nothing and leaves no cursor. */
static void ignore_last_newline(struct look *look, const struct screen *screen)
{
    const struct grid *grid = screen->grid;
    if (screen->alternate || screen->cursor.x > 0 || grid->screen[screen->cursor.y]->length > 0)
        return;
    look->options.cursor = false;
    look->options.scrolled_back = screen->cursor.y == grid->rows - 1 && grid->history_count > 0;
}

static bool compose(struct picture *picture, const struct still_options *options, struct look *look,
                    struct excerpt *excerpt, struct moment at, struct error *err)
{
    const struct source *source = &excerpt->recording.source;
    if (excerpt->command.number || options->is_full)
        return compose_tall(picture, options->format, look, excerpt, err);
    if (options->sheet)
        return sheet_fill(picture, look, &excerpt->recording, options->sheet, at, err);
    struct player player;
    player_open(&player, &excerpt->recording, PLAYER_MASKED);
    bool ok = player_seek(&player, at, err);
    const struct screen *screen = term_screen(player.term);
    if (ok && source->format->traits & FORMAT_IS_PLAIN && at.time == NEVER)
        ignore_last_newline(look, screen);
    ok = ok && compose_screen(picture, options->format, look, screen, err);
    if (ok && !look->options.crop)
        picture->has_lost_top = screen->grid->history_count > look->options.scrolled_back;
    player_close(&player);
    return ok;
}

static bool text_compare(const struct picture *picture, const char *path, struct error *err)
{
    FILE *ours = scratch_file(err);
    if (!ours)
        return false;
    fwrite(picture->text.data ? picture->text.data : "", 1, picture->text.length, ours);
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
    if (options->format == STILL_TEXT)
        return text_compare(picture, path, err);
    if (options->checks_content)
        return stamp_compare(picture, path, err);
    static bool (*const compare[])(const struct picture *, const char *, struct error *) = {
        png_file_compare, svg_file_compare, text_compare};
    if (compare[options->format](picture, path, err))
        return true;
    stamp_explain(picture, path, err);
    return false;
}

static bool write_stream(const struct picture *picture, enum still_format format, FILE *stream,
                         struct error *err)
{
    if (format == STILL_SVG)
        svg_file_write(picture, stream);
    if (picture->text.length > 0)
        fwrite(picture->text.data, 1, picture->text.length, stream);
    return format != STILL_PNG || png_file_write(picture, stream, err);
}

static bool write_file(const struct picture *picture, const struct still_options *options,
                       struct error *err)
{
    struct outfile out;
    if (options->is_of_demo)
        make_folders_for(options->output);
    if (!outfile_open(&out, options->output, err))
        return false;
    out.keeps_existing = options->keeps_existing;
    out.spares_same = options->is_of_demo;
    bool ok = write_stream(picture, options->format, out.file, err) && outfile_commit(&out, err);
    if (ok && options->is_of_demo)
        inform("%s: %s", options->output, out.was_same ? "unchanged" : "a still");
    outfile_discard(&out);
    return ok;
}

bool still_count_if_stale(const char *path, bool is_plain_text, const struct shown_rows *rows,
                          const struct recording *recording, size_t *stale, const struct error *err)
{
    if (!count_if_stale(err, stale))
        return false;
    struct shown_rows stored = {0};
    struct buf lines = {0};
    stamp_read_rows(path, is_plain_text, &stored);
    /* The old file may have been made without masks. */
    for (struct shown_row *row = stored.items; row < stored.items + stored.count; row++) {
        char *masked = recording_mask_text(recording, row->text);
        free(row->text);
        row->text = masked;
    }
    if (stored.count > 0)
        shown_rows_write_difference(&stored, rows, &lines);
    report_details(buf_string(&lines));
    buf_free(&lines);
    shown_rows_free(&stored);
    return true;
}

bool still_make(struct excerpt *excerpt, struct moment at, const struct still_options *options,
                size_t *stale, struct error *err)
{
    struct look_options chosen = options->look;
    bool is_text = options->format == STILL_TEXT;
    if (!chosen.antialias)
        chosen.antialias = FULL_ANTIALIAS;
    struct look look = {0};
    struct picture picture = {0};
    bool ok =
        source_check_output(&excerpt->recording.source, options->output, err) &&
        look_open(&look, &chosen, &excerpt->recording.header, options->format != STILL_PNG, err) &&
        compose(&picture, options, &look, excerpt, at, err);
    if (ok && options->check)
        ok = check(&picture, options, err) ||
             still_count_if_stale(options->output, is_text, &picture.rows, &excerpt->recording,
                                  stale, err);
    else if (ok)
        ok = options->stream ? write_stream(&picture, options->format, options->stream, err)
                             : write_file(&picture, options, err);
    if (ok && !is_text && !(options->check && *stale))
        look_warn(&look, excerpt->recording.mask.char_ids && !options->check);
    if (ok && options->hints && picture.has_lost_top && !options->check)
        inform("hint: earlier lines have scrolled off this screen; --full pictures them all");
    picture_free(&picture);
    look_close(&look);
    return ok;
}
