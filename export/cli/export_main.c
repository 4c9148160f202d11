/* reel-export: recordings as a GIF, an animated SVG, a video, a page, a cast or a script. */
#include <stdlib.h>

#include "export/cast/splice.h"
#include "export/edit/edit.h"
#include "export/export.h"
#include "formats/base/message.h"
#include "formats/base/outfile.h"
#include "formats/base/text.h"
#include "formats/cli/cli.h"
#include "snap/scene/look.h"

static const char usage[] =
    "reel-export [OPTIONS] [RECORDING...] [-o FILE]\n"
    "Makes a GIF, SVG, video, cast or page of a recording, with credentials masked.\n"
    "\n"
    "Examples:\n"
    "  reel-export bug --tidy -o bug.gif\n"
    "  reel-export build -o build.html";

#define COMMON "output|tidy|drop-command|from|to|speed|max-size|theme|window"

static bool protect_takes(const struct words *takes, const struct words *outputs,
                          const struct recording_options *reading, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < takes->count; i++) {
        struct recording take;
        if (!recording_can_be_read_twice(takes->items[i]))
            continue;
        ok = recording_open(&take, takes->items[i], reading, false, err);
        for (size_t k = 0; ok && k < outputs->count; k++)
            ok = source_check_output(&take.source, outputs->items[k], err);
        recording_close(&take);
    }
    return ok;
}

static bool export(struct export_options *options, struct input_options input,
                   const struct words *takes, struct words *owned, size_t *stale, struct error *err)
{
    if (!export_options_check(options, err))
        return false;
    const char *which = takes->count ? takes->items[0] : NULL;
    if (takes->count > 1) {
        const struct splice_plan plan = {takes, &input.recording,
                                         .gap = options->hold < 0 ? DEFAULT_HOLD : options->hold};
        if (!protect_takes(takes, &options->outputs, &input.recording, err) ||
            !(which = splice_write(&plan, err)))
            return false;
        input.recording = (struct recording_options){.alias = "the joined recording"};
    }
    bool is_edited = edits_commands(&options->edits) || options->edits.replacements.count > 0;
    if (is_edited) {
        if (!(which = edit_recording(which, &input, options, owned, err)))
            return false;
        input.recording = (struct recording_options){.alias = "the edited recording"};
    }
    const struct look_options *look = &options->look;
    options->hints = !look->trim && !look->crop && !look->frame.width && !look->frame.height;
    struct excerpt excerpt;
    bool ok = timeline_open_excerpt(&excerpt, which, &options->timeline, &input, err) &&
              export_clips(&excerpt, options, stale, err);
    excerpt_warn(&excerpt);
    if (ok && !is_edited)
        redactor_report(excerpt.redactor);
    excerpt_close(&excerpt);
    return ok;
}

static bool name_output(struct export_options *options, const struct words *takes, char **name,
                        struct error *err)
{
    struct label ending = text_nth_choice(CLIP_FORMATS, MAX(options->format, 0));
    *name = recording_name_output(takes->count ? takes->items[0] : NULL, ending.text, err);
    if (!*name)
        return false;
    words_add(&options->outputs, *name);
    options->keeps_existing = true;
    return options->check || outfile_check_absent(*name, err);
}

int main(int argc, char **argv)
{
    cli_start("reel-export");
    struct input_options input = {.recording.resizes_casts = true, .redact.secrets = true};
    struct export_options options = export_options_default();
    const struct option_group groups[] = {{"Clip", export_fields, .values = &options},
                                          {"Editing", edit_fields, .values = &options.edits},
                                          {NULL, editing_fields, .values = &options},
                                          {"Look", look_fields, .values = &options.look},
                                          INPUT_OPTION_GROUPS(input),
                                          {0}};
    struct words operands = {0};
    struct words given = {0};
    struct words owned = {0};
    struct config config = {0};
    struct error err;
    size_t stale = 0;
    char *default_output = NULL;
    bool ok = cli_parse(&(struct command_line){usage, groups, .given = &given, .common = COMMON},
                        argc, argv, &operands, &err);
    if (ok && options.look.list_themes)
        cli_print_themes();
    else if (ok)
        ok = look_options_configure(&options.look, &config, &given, &err) &&
             recordings_choose(&operands, &err) &&
             (options.outputs.count || name_output(&options, &operands, &default_output, &err)) &&
             export_options_check_given(&options, &given, &err) &&
             export(&options, input, &operands, &owned, &stale, &err);

    free(default_output);
    words_free(&operands);
    words_free(&given);
    words_free_with_strings(&owned);
    config_free(&config);
    export_options_free(&options);
    redact_options_free(&input.redact);
    if (!ok)
        return cli_finish(cli_fail(&err));
    return cli_finish(stale ? STATUS_NO_MATCH : STATUS_DONE);
}
