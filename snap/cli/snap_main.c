/* reel-snap: one screen, or a contact sheet, as PNG or SVG. */
#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/outfile.h"
#include "formats/base/text.h"
#include "formats/cli/cli.h"
#include "replay/position.h"
#include "replay/widgets/selector.h"
#include "snap/scene/contact_sheet.h"
#include "snap/still.h"

struct arguments {
    const char *which, *at, *command, *widget;
    bool why;
    char *default_output;
    struct still_options still;
    struct input_options input;
};

#define FIELD(name) .offset = offsetof(struct arguments, name)

static const struct field fields[] = {
    {"output", "FILE", "FILE.png, .svg or .html (NAME.png); - is stdout", FIELD_TEXT,
     FIELD(still.output), 'o'},
    {"at", "POS", "the moment (end); see reel-replay --help", FIELD_TEXT, FIELD(at)},
    {"command", "N|last|failed", "a command's line, and all of its output", FIELD_TEXT,
     FIELD(command)},
    {"why", NULL, "the cause of its failure, marked", FIELD_FLAG, FIELD(why)},
    {"full", NULL, "all the output up to that moment, not just its screen", FIELD_FLAG,
     FIELD(still.is_full)},
    {"widget", "WIDGET", "crop to this one: ROLE, ROLE:NAME or #TESTID", FIELD_TEXT, FIELD(widget)},
    {"format", STILL_FORMATS, "where the name does not tell", FIELD_CHOICE, FIELD(still.format)},
    {"check", NULL, "write nothing; exit 1 if FILE is out of date", FIELD_FLAG, FIELD(still.check)},
    {"check-content", NULL, "the same by what it shows, however it was drawn", FIELD_FLAG,
     FIELD(still.checks_content)},
    {"sheet", "N", "a contact sheet of N moments", FIELD_INTEGER, FIELD(still.sheet), 0, 1,
     MAX_SHEET},
    {0}};

static const char usage[] = "reel-snap [OPTIONS] [RECORDING] [-o FILE.png|FILE.svg|FILE.html]\n"
                            "Pictures a recording's screen. Well-known credentials are masked.\n"
                            "Example: reel-snap build --at match:error --window -o error.png";

static bool name_output(struct arguments *args, struct error *err)
{
    struct still_options *still = &args->still;
    args->default_output = recording_name_output(
        args->which, text_nth_choice(STILL_FORMATS, MAX(still->format, 0)).text, err);
    still->output = args->default_output;
    still->keeps_existing = true;
    return still->output && (still->check || outfile_check_absent(still->output, err));
}

static bool check_arguments(struct arguments *args, const struct words *given,
                            struct words *operands, struct error *err)
{
    struct still_options *still = &args->still;
    if (operands->count > 1)
        return fail(err, "unexpected argument '%s'", operands->items[1]);
    if (args->command && (args->at || still->sheet))
        return fail(err, "--command goes with neither --at nor --sheet");
    if (args->why && (args->command || args->at || args->widget || still->is_full || still->sheet))
        return fail(err, "--why goes with none of --at, --command, --full, --sheet and --widget");
    if (args->widget && (args->command || still->is_full || still->sheet || still->look.crop))
        return fail(err, "--widget goes with none of --command, --full, --sheet and --crop");
    if (args->widget && !selector_check(args->widget, err))
        return false;
    if (still->is_full && still->sheet)
        return fail(err, "--full does not go with --sheet");
    still->check |= still->checks_content;
    if (!recordings_choose(operands, err))
        return false;
    args->which = operands->count ? operands->items[0] : NULL;
    if (!still->output && !name_output(args, err))
        return false;
    if (still->sheet && (still->look.frame.width || still->look.frame.height))
        return fail(err, "--sheet goes with neither --width nor --height");
    if (!outfile_choose_format(still->output, STILL_FORMATS, &still->format, err))
        return false;
    const struct output output = {still->output, &still_formats[still->format]};
    if (!outputs_check_options(&output, 1, given, &still->look, err))
        return false;
    bool to_stdout = strcmp(still->output, "-") == 0;
    if (to_stdout && still->check)
        return fail(err, "--check needs a file to compare with");
    if (to_stdout && still->format == STILL_PNG && isatty(STDOUT_FILENO))
        return fail(err, "will not write a PNG to a terminal");
    return true;
}

static bool crop_to_widget(const char *selector, const struct excerpt *excerpt, struct label *crop,
                           struct error *err)
{
    struct tree tree;
    const cJSON *widget = tree_read(&tree, &excerpt->recording.source, excerpt->range.to.time, err)
                              ? selector_find_one(&tree, selector, err)
                              : NULL;
    struct rect area = tree_area_to_picture(&tree, widget);
    snprintf(crop->text, sizeof crop->text, "%hd,%hd,%hdx%hd", (short)area.left, (short)area.top,
             (short)(area.right - area.left), (short)(area.bottom - area.top));
    tree_free(&tree);
    return widget != NULL;
}

/* The headline as the picture has it, masked, as a pattern. The caller frees it. */
static char *pattern_of_headline(struct excerpt *excerpt, struct error *err)
{
    struct command block;
    struct moment shown;
    char *line = NULL;
    struct buf pattern = {0};
    if (!cause_find(&excerpt->recording, &block, &shown, &line, err) || !line)
        return NULL;
    for (const char *at = line + strspn(line, " "); *at && !text_starts_with(at, "…"); at++)
        buf_printf(&pattern, "%s%c", ispunct((unsigned char)*at) ? "\\" : "", *at);
    free(line);
    return buf_string(&pattern);
}

static bool snap(const struct arguments *args, struct error *err)
{
    bool is_sheet = args->still.sheet > 0;
    enum shown_screens shown =
        args->command || args->why || args->still.is_full ? SHOWS_WRITTEN : SHOWS_LAST;
    const struct excerpt_plan plan = {args->which,
                                      NULL,
                                      args->at,
                                      is_sheet ? SHOWS_RANGE : shown,
                                      args->command,
                                      .several_passes = is_sheet,
                                      .is_cause = args->why};
    struct excerpt excerpt;
    struct label crop;
    struct still_options still = args->still;
    if (args->widget)
        still.look.crop = crop.text;
    bool ok = excerpt_open(&excerpt, &plan, &args->input, err) &&
              (!args->widget || crop_to_widget(args->widget, &excerpt, &crop, err));
    char *mark =
        ok && args->why && !still.look.highlight ? pattern_of_headline(&excerpt, err) : NULL;
    still.look.highlight = mark ? mark : still.look.highlight;
    ok = ok && still_make(&excerpt, excerpt.range.to, &still, err);
    free(mark);
    excerpt_warn(&excerpt);
    if (ok)
        redactor_report(excerpt.redactor);
    if (ok && excerpt.recording.newest && !still.check)
        inform("wrote %s from the newest run, %s", still.output, excerpt.recording.newest);
    else if (ok && args->default_output && !still.check)
        inform("wrote %s", args->default_output);
    excerpt_close(&excerpt);
    return ok;
}

int main(int argc, char **argv)
{
    cli_start("reel-snap");
    struct arguments args = {.still = {.format = -1, .hints = true, .look = DEFAULT_LOOK},
                             .input.redact.secrets = true};
    const struct option_group groups[] = {{"Picture", fields, .values = &args},
                                          {"Look", look_fields, .values = &args.still.look},
                                          INPUT_OPTION_GROUPS(args.input),
                                          {0}};
    struct words operands = {0};
    struct words given = {0};
    struct config config = {0};
    struct error err;
    bool ok = cli_parse(&(struct command_line){usage, groups, false, &given}, argc, argv, &operands,
                        &err);
    if (ok && args.still.look.list_themes)
        cli_print_themes();
    else if (ok)
        ok = look_options_configure(&args.still.look, &config, &given, &err) &&
             check_arguments(&args, &given, &operands, &err) && snap(&args, &err);
    free(args.default_output);
    words_free(&operands);
    words_free(&given);
    config_free(&config);
    redact_options_free(&args.input.redact);
    return cli_finish(ok ? STATUS_DONE : cli_fail(&err));
}
