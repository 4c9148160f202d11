#include "export/cli/demo_run.h"

#include "export/cast/splice.h"
#include "export/demo/demo_shell.h"
#include "export/demo/outputs.h"
#include "export/demo/screenshots.h"
#include "export/demo/steps.h"
#include "export/demo/tape_look.h"
#include "formats/cli/cli.h"
#include "record/cli/private_run.h"
#include "snap/cli/command_still.h"
#include "snap/scene/footer.h"

#define DEMO_SIZE ((struct size){80, 24})

static struct footer_plan plan_footer(const struct demo *demo, struct look *look, int cols)
{
    struct footer_plan plan = {.has_keys = demo->clip.timeline.shows_keys,
                               .has_progress = demo->clip.shows_progress};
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
    demo->clip.look.has_font_size |= !size->cols || demo->is_tape;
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
    return ok || error_prefix(err, "%s", demo->name);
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

static micros steady_time(const void *map, micros real)
{
    return time_map_at(map, real);
}

/* What a step causes has the time of the step before it too, so only the bytes tell them apart. */
static bool place_step_ends(struct demo *demo, const struct steady_clock *clock,
                            const struct recording_options *options, struct error *err)
{
    struct recording take;
    struct player player = {0};
    bool ok = recording_open(&take, demo->launch.output, options, false, err);
    if (ok)
        player_open(&player, &take, PLAYER_SKIMMING);
    for (size_t i = 0; ok && i < demo->step_end_count; i++) {
        struct step_end *end = &demo->step_ends[i];
        ok = player_run_to(&player, (struct moment){end->real_time, ANY_STEP}, err);
        end->moment = (struct moment){time_map_at(&clock->map, end->real_time),
                                      player.at.bytes + player.at.resizes};
    }
    player_close(&player);
    recording_close(&take);
    return ok;
}

/* Returns the path of the temporary recording, on the steady clock, or NULL. */
static const char *record(struct demo *demo, const struct theme *theme, struct error *err)
{
    struct launch_options *launch = &demo->launch;
    struct steady_clock clock = {.is_real = demo->has_real_clock,
                                 .drives_shell = launch->command.count == 0};
    const struct recording_options reading = {.alias = "the demo"};
    demo_shell_choose(demo);
    launch->no_shell_marks |= !demo->needs_marks;
    demo->script.redact = &demo->redact;
    demo->script.before_action = step_note_end;
    const char *path = NULL;
    if (private_run(&(struct private_run){launch, &demo->script, theme, &clock, demo->is_tape},
                    err) &&
        place_step_ends(demo, &clock, &reading, err)) {
        const struct words takes = {&launch->output, .count = 1};
        const struct splice_plan plan = {&takes, &reading, .retime = steady_time,
                                         .user = &clock.map,
                                         .theme = demo->has_theme ? &demo->theme : NULL};
        path = splice_write(&plan, err);
    }
    steady_clock_free(&clock);
    return path;
}

static bool run_steps(struct demo *demo, FILE *out, size_t *stale, struct buf *details,
                      struct error *err)
{
    struct theme theme;
    if (demo->is_tape && !tape_look_finish(demo, err))
        return error_prefix(err, "%s", demo->name);
    if (!try_look(demo, &theme, err) || !demo_shell_check_required(demo, err))
        return false;
    const char *recording = record(demo, &theme, err);
    buf_flush(&demo->script.results, out);
    if (demo->script.has_wrong_status)
        private_run_explain(demo->launch.output, NULL, &demo->redact, details);
    if (details->length == 0 && demo->script.failure_screen)
        buf_add_string(details, demo->script.failure_screen);
    settle_ending(demo);
    return recording && outputs_make(demo, recording, stale, err);
}

static bool run_command(struct demo *demo, size_t *stale, struct buf *details, struct error *err)
{
    struct still_request request = screenshot_request(demo, demo->plans);
    const struct command_still still = {
        demo->shell,   demo->line, demo->status, demo->hides_command,
        &demo->launch, &request,   "set "};
    bool ok =
        demo_shell_check_required(demo, err) && command_still_make(&still, stale, details, err);
    redact_options_free(&request.input.redact);
    return ok;
}

int demo_run(struct demo *demo, FILE *out)
{
    struct buf details = {0};
    struct error err;
    size_t stale = 0;
    demo->launch.policy.config.skips_files = demo->clip.look.no_config;
    bool ok = demo->line ? run_command(demo, &stale, &details, &err)
                         : run_steps(demo, out, &stale, &details, &err);
    int status = !ok ? cli_fail(&err) : stale ? STATUS_NO_MATCH : STATUS_DONE;
    report_details(buf_string(&details));
    buf_free(&details);
    return status;
}

int demo_try(struct demo *demo)
{
    struct theme theme;
    struct error err;
    /* vhs too finds this only when it runs the tape. */
    if (demo->is_tape && !tape_look_finish(demo, &err)) {
        warn("%s cannot be run: %s", demo->name, err.message);
        return STATUS_DONE;
    }
    return try_look(demo, &theme, &err) ? STATUS_DONE : cli_fail(&err);
}
