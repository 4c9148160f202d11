/* reel-demo: runs a .reel script or a vhs tape, and writes all of its outputs. */
#include <stdlib.h>

#include "export/cli/demo_run.h"
#include "export/demo/outputs.h"
#include "export/demo/reel_file.h"
#include "export/demo/tape.h"
#include "export/demo/tape_look.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/cli/cli.h"
#include "snap/scene/footer.h"

#define DEMO_SIZE ((struct size){80, 24})

struct arguments {
    struct words outputs;
    bool check, dry_run;
};

#define FIELD(name) .offset = offsetof(struct arguments, name)

static const struct field fields[] = {
    {"output", "FILE", "instead of the demo's own outputs (repeatable)", FIELD_LIST, FIELD(outputs),
     'o'},
    {"check", NULL, "write nothing; exit 1 if an output is out of date", FIELD_FLAG, FIELD(check)},
    {"dry-run", NULL, "only check the file", FIELD_FLAG, FIELD(dry_run)},
    {0}};

static const char usage[] = "reel-demo [OPTIONS] FILE.reel|FILE.tape\n"
                            "Runs a demo, and writes its clips and stills: the same every time.\n"
                            "Example: reel-demo demo.reel --check";

static struct footer_plan plan_footer(const struct demo *demo, struct look *look, int cols)
{
    struct footer_plan plan = {.has_keys = demo->clip.timeline.shows_keys};
    for (size_t i = 0; i < demo->script.count; i++) {
        const struct verb *verb = &demo->script.steps[i].verb;
        bool is_caption = strcmp(verb->op->name, "caption") == 0;
        int lines =
            is_caption ? footer_count_lines(look, json_text(verb->request, "text"), cols) : 0;
        plan.caption_lines = MAX(plan.caption_lines, lines);
    }
    return plan;
}

/*
 * Checks the look before the run. If the demo gives no size, chooses the grid that fits the
 * picture.
 */
static bool try_look(struct demo *demo, struct theme *theme, struct error *err)
{
    const struct cast_header header = {.has_theme = demo->has_theme, .theme = demo->theme};
    struct size *size = &demo->launch.size;
    struct look look;
    struct layout layout;
    bool ok = look_open(&look, &demo->clip.look, &header, true, err);
    if (ok && !size->cols) {
        int cols = layout_cells_that_fit(&look, DEMO_SIZE, (struct footer_plan){0}).cols;
        cols = clamp(cols, 1, MAX_SCREEN_SIDE);
        int rows = layout_cells_that_fit(&look, DEMO_SIZE, plan_footer(demo, &look, cols)).rows;
        *size = (struct size){cols, clamp(rows, 1, MAX_SCREEN_SIDE)};
    }
    bool shows_all = !demo->clip.look.crop && !demo->clip.look.trim;
    ok = ok && (!shows_all ||
                layout_plan(&layout, &look, *size, plan_footer(demo, &look, size->cols), err));
    *theme = look.themes[0];
    look_close(&look);
    return ok;
}

static bool prepare(struct demo *demo, const char *path, const struct arguments *args,
                    struct config *config, struct error *err)
{
    if (!(text_ends_with(path, ".tape") ? tape_read : reel_file_read)(demo, path, err))
        return false;
    struct export_options *clip = &demo->clip;
    if (args->outputs.count > 0)
        clip->outputs.count = 0;
    for (size_t i = 0; i < args->outputs.count; i++)
        demo_add_output(demo, args->outputs.items[i]);
    clip->check = args->check;
    clip->look.has_svg_beside = true;
    if (!outputs_exist(demo))
        warn("%s names no output; add one, or give -o FILE", path);

    const struct export_options without_outputs = {.timeline = clip->timeline};
    return (outputs_check(demo, path, err) && export_options_check(&without_outputs, err) &&
            launch_options_check(&demo->launch, err) &&
            excerpt_check(&(struct excerpt_plan){0},
                          &(struct input_options){.redact = demo->redact}, err) &&
            look_options_configure(&clip->look, config, &demo->given, err) &&
            outputs_check_settings(demo, path, args->outputs.count == 0, err)) ||
           error_prefix(err, "%s", path);
}

/* A sleep at the end of the script keeps its length, even if `hold` is shorter. */
static void settle_ending(struct demo *demo)
{
    struct export_options *clip = &demo->clip;
    if (clip->hold >= 0)
        clip->default_hold = clip->hold;
    else if (demo->script.ends_in_sleep)
        clip->default_hold = 0;
    clip->hold = -1;
}

static bool make(struct demo *demo, const char *path, const struct arguments *args, size_t *stale,
                 struct error *err)
{
    struct theme theme;
    if (demo->is_tape && !tape_look_finish(demo, err)) {
        /* vhs too finds this only when it runs the tape. */
        if (args->dry_run)
            warn("%s cannot be run: %s", path, err->message);
        return args->dry_run || error_prefix(err, "%s", path);
    }
    if (!try_look(demo, &theme, err))
        return error_prefix(err, "%s", path);
    if (args->dry_run)
        return true;
    const char *recording = demo_run(demo, &theme, err);
    buf_flush(&demo->script.results, stdout);
    settle_ending(demo);
    return recording && outputs_make(demo, recording, stale, err);
}

int main(int argc, char **argv)
{
    cli_start("reel-demo");
    struct arguments args = {0};
    const struct option_group groups[] = {{"Options", fields, .values = &args}, {0}};
    struct words operands = {0};
    struct config config = {0};
    struct demo demo;
    struct error err;
    size_t stale = 0;
    demo_init(&demo);
    bool ok = cli_parse(&(struct command_line){usage, groups, false, NULL}, argc, argv, &operands,
                        &err) &&
              (operands.count == 1 || fail(&err, "name one demo: FILE.reel or FILE.tape")) &&
              prepare(&demo, operands.items[0], &args, &config, &err) &&
              make(&demo, operands.items[0], &args, &stale, &err);
    int status = ok ? STATUS_DONE : cli_fail(&err);
    if (demo.script.failure_screen)
        fputs(demo.script.failure_screen, stderr);

    demo_free(&demo);
    config_free(&config);
    words_free(&operands);
    words_free(&args.outputs);
    return cli_finish(ok && stale ? STATUS_NO_MATCH : status);
}
