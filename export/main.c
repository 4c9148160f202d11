/* reel-export: a recording as a GIF, an animated SVG, a video or a cleaned cast. */
#include <unistd.h>

#include "export/export.h"
#include "formats/base/message.h"
#include "formats/base/thread.h"
#include "formats/cli/outfile.h"

enum { MAX_JOBS = 256, MAX_DEFAULT_JOBS = 8 };

#define FIELD(name) .offset = offsetof(struct export_options, name)

static const struct option_spec specs[] = {
    {"output", "FILE", "its ending picks the format; - is stdout", OPTION_TEXT, FIELD(output), 'o'},
    {"format", CLIP_FORMATS, "where the name does not tell", OPTION_CHOICE, FIELD(format)},
    {"cast-version", "2|3", "of a .cast (2)", OPTION_INTEGER, FIELD(cast_version), 0, 2, 3},
    {"from", "POS", "start here; see reel-replay --help", OPTION_TEXT, FIELD(timeline.from)},
    {"to", "POS", "end here", OPTION_TEXT, FIELD(timeline.to)},
    {"command", "N|last|failed", "just this command", OPTION_TEXT, FIELD(command)},
    {"cut", "POS POS", "leave this part out (repeatable)", OPTION_PAIRS, FIELD(timeline.cuts)},
    {"speed", "X", "(1)", OPTION_NUMBER, FIELD(timeline.speed), 0, 0.001, 100000},
    {"fps", "N", "the most frames a second (30)", OPTION_NUMBER, FIELD(fps), 0, 0.1, 1000},
    {"idle-limit", "TIME", "the longest pause (the header's, else 5); 0 for none", OPTION_TIME,
     FIELD(timeline.idle_limit)},
    {"hold", "TIME", "how long the last frame stays (2)", OPTION_TIME, FIELD(hold)},
    {"no-loop", NULL, "play once", OPTION_UNSET, FIELD(loops)},
    {"max-size", "SIZE", "lower the quality until it fits, such as 5MB", OPTION_BYTES,
     FIELD(max_size)},
    {"jobs", "N", "threads for a GIF (one a core, up to 8)", OPTION_INTEGER, FIELD(jobs), 'j', 1,
     MAX_JOBS},
    {0}};

static const char usage[] = "reel-export [OPTIONS] [RECORDING] -o FILE\n"
                            "Makes a clip of a recording. Well-known credentials are masked.";

static bool export(struct export_options *options, const struct input_options *input,
                   const struct words *operands, struct error *err)
{
    if (operands->count > 1)
        return fail(err, "unexpected argument '%s'", operands->items[1]);
    if (options->command && (options->timeline.from || options->timeline.to))
        return fail(err, "--command goes with neither --from nor --to");
    if (!outfile_choose_format(options->output, CLIP_FORMATS, &options->format, err))
        return false;
    bool is_text = options->format == CLIP_CAST || options->format == CLIP_SVG;
    if (!is_text && strcmp(options->output, "-") == 0 && isatty(STDOUT_FILENO))
        return fail(err, "will not write a binary clip to a terminal");
    const struct excerpt_plan plan = {operands->count ? operands->items[0] : NULL,
                                      options->timeline.from,
                                      options->timeline.to,
                                      SHOWS_RANGE,
                                      options->command,
                                      .several_passes = true};
    struct excerpt excerpt;
    bool ok = excerpt_open(&excerpt, &plan, input, err) &&
              source_check_output(&excerpt.recording.source, options->output, err) &&
              export_clip(&excerpt, options, err);
    excerpt_close(&excerpt);
    return ok;
}

int main(int argc, char **argv)
{
    program_name = "reel-export";
    struct input_options input = {.redact.secrets = true};
    struct export_options options = {
        .format = -1,
        .cast_version = 2,
        .jobs = clamp(core_count(), 1, MAX_DEFAULT_JOBS),
        .timeline = {.speed = 1, .idle_limit = -1},
        .fps = 30,
        .hold = -1,
        .max_size = -1,
        .loops = true,
        .look = DEFAULT_LOOK,
    };
    const struct option_group groups[] = {{"Clip", specs, &options},
                                          {"Look", look_option_specs, &options.look},
                                          INPUT_OPTION_GROUPS(input),
                                          {0}};
    struct words operands = {0};
    struct words given = {0};
    struct config config = {0};
    struct error err;
    bool ok = options_parse(&(struct command_line){usage, groups, false, &given}, argc, argv,
                            &operands, &err);
    if (ok && options.look.list_themes)
        look_list_themes();
    else if (ok)
        ok = look_options_configure(&options.look, &config, &given, &err) &&
             export(&options, &input, &operands, &err);
    words_free(&operands);
    words_free(&given);
    config_free(&config);
    words_free(&options.timeline.cuts);
    redact_options_free(&input.redact);
    return flush_results(ok ? STATUS_DONE : error_report(&err));
}
