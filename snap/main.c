/* reel-snap: one screen, or a contact sheet, as PNG or SVG. */
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/cli/outfile.h"
#include "replay/excerpt.h"
#include "replay/query/tall_screen.h"
#include "snap/raster/png_file.h"
#include "snap/scene/sheet.h"
#include "snap/svg/svg_file.h"

#define FORMATS "png|svg"
enum format { FORMAT_PNG, FORMAT_SVG };

struct arguments {
    const char *output, *at, *command;
    int format, sheet;
    bool check;
    struct look_options look;
    struct input_options input;
};

#define FIELD(name) .offset = offsetof(struct arguments, name)

static const struct option_spec specs[] = {
    {"output", "FILE", "FILE.png or FILE.svg; - is stdout", OPTION_TEXT, FIELD(output), 'o'},
    {"at", "POS", "the moment (end); see reel-replay --help", OPTION_TEXT, FIELD(at)},
    {"command", "N|last|failed", "a command's line, and all of its output", OPTION_TEXT,
     FIELD(command)},
    {"format", FORMATS, "where the name does not tell", OPTION_CHOICE, FIELD(format)},
    {"check", NULL, "write nothing; exit 1 if FILE is out of date", OPTION_FLAG, FIELD(check)},
    {"sheet", "N", "a contact sheet of N moments", OPTION_INTEGER, FIELD(sheet), 0, 1, MAX_SHEET},
    {0}};

static const char usage[] = "reel-snap [OPTIONS] [RECORDING] -o FILE.png|FILE.svg\n"
                            "Pictures a recording's screen. Well-known credentials are masked.";

static bool check_arguments(struct arguments *args, const struct words *operands, struct error *err)
{
    if (operands->count > 1)
        return fail(err, "unexpected argument '%s'", operands->items[1]);
    if (args->command && (args->at || args->sheet))
        return fail(err, "--command goes with neither --at nor --sheet");
    if (!outfile_choose_format(args->output, FORMATS, &args->format, err))
        return false;
    bool to_stdout = strcmp(args->output, "-") == 0;
    if (to_stdout && args->check)
        return fail(err, "--check needs a file to compare with");
    if (to_stdout && args->format == FORMAT_PNG && isatty(STDOUT_FILENO))
        return fail(err, "will not write a PNG to a terminal");
    if (!args->look.antialias)
        args->look.antialias = FULL_ANTIALIAS;
    return true;
}

static bool compose_command(struct picture *picture, struct look *look, struct excerpt *excerpt,
                            struct error *err)
{
    struct tall_screen tall;
    size_t most_rows = MAX_PICTURE_SIDE / look->glyphs.cell.height;
    /* A crop may want only the first of very many. */
    bool ok = query_tall_screen(&tall, excerpt, most_rows, err) &&
              (LESSER(tall.rows, (size_t)look->crop.bottom) <= most_rows ||
               fail(err,
                    "the command takes %zu rows, over the limit of %d pixels a side; try --crop or "
                    "a smaller --font-size, or reel-replay --command",
                    tall.rows, MAX_PICTURE_SIDE)) &&
              picture_add(picture, look, &tall.screen, NULL, err) &&
              picture_arrange(picture, false, err);
    tall_screen_free(&tall);
    return ok;
}

static bool compose(struct picture *picture, const struct arguments *args, struct look *look,
                    struct excerpt *excerpt, struct error *err)
{
    if (args->command)
        return compose_command(picture, look, excerpt, err);
    if (args->sheet)
        return sheet_fill(picture, look, &excerpt->recording, args->sheet, excerpt->range.to, err);
    struct player player;
    player_open(&player, &excerpt->recording, PLAYER_MASKED);
    bool ok = player_seek(&player, excerpt->range.to, err) &&
              picture_add(picture, look, term_screen(player.term), NULL, err) &&
              picture_arrange(picture, false, err);
    player_close(&player);
    return ok;
}

static bool deliver(const struct picture *picture, const struct arguments *args, struct error *err)
{
    bool is_svg = args->format == FORMAT_SVG;
    if (args->check && access(args->output, F_OK) != 0)
        return fail_with(err, STATUS_NO_MATCH, "%s is out of date: it does not exist",
                         args->output);
    if (args->check)
        return (is_svg ? svg_file_compare : png_file_compare)(picture, args->output, err);
    struct outfile out;
    if (!outfile_open(&out, args->output, err))
        return false;
    if (is_svg)
        svg_file_write(picture, out.file);
    bool ok = (is_svg || png_file_write(picture, out.file, err)) && outfile_commit(&out, err);
    outfile_discard(&out);
    return ok;
}

static bool snap(const struct arguments *args, const char *which, struct error *err)
{
    enum shown_screens shown = args->command ? SHOWS_WRITTEN : SHOWS_LAST;
    const struct excerpt_plan plan = {which,         NULL,
                                      args->at,      args->sheet ? SHOWS_RANGE : shown,
                                      args->command, .several_passes = args->sheet > 0};
    struct excerpt excerpt;
    struct look look = {0};
    struct picture picture = {0};
    bool ok =
        excerpt_open(&excerpt, &plan, &args->input, err) &&
        source_check_output(&excerpt.recording.source, args->output, err) &&
        look_open(&look, &args->look, &excerpt.recording.header, args->format == FORMAT_SVG, err) &&
        compose(&picture, args, &look, &excerpt, err) && deliver(&picture, args, err);
    if (ok) {
        glyphs_warn_of_missing(&look.glyphs);
        redactor_report(excerpt.redactor);
    }
    picture_free(&picture);
    look_close(&look);
    excerpt_close(&excerpt);
    return ok;
}

int main(int argc, char **argv)
{
    program_name = "reel-snap";
    struct arguments args = {.format = -1, .look = DEFAULT_LOOK, .input.redact.secrets = true};
    const struct option_group groups[] = {{"Picture", specs, &args},
                                          {"Look", look_option_specs, &args.look},
                                          INPUT_OPTION_GROUPS(args.input),
                                          {0}};
    struct words operands = {0};
    struct words given = {0};
    struct config config = {0};
    struct error err;
    bool ok = options_parse(&(struct command_line){usage, groups, false, &given}, argc, argv,
                            &operands, &err);
    if (ok && args.look.list_themes)
        look_list_themes();
    else if (ok)
        ok = look_options_configure(&args.look, &config, &given, &err) &&
             check_arguments(&args, &operands, &err) &&
             snap(&args, operands.count ? operands.items[0] : NULL, &err);
    words_free(&operands);
    words_free(&given);
    config_free(&config);
    redact_options_free(&args.input.redact);
    return flush_results(ok ? STATUS_DONE : error_report(&err));
}
