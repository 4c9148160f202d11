#include "export/cli/demo_run.h"

#include <stdlib.h>

#include "export/cast/splice.h"
#include "export/demo/demo_shell.h"
#include "formats/base/temp_files.h"
#include "formats/cli/signals.h"
#include "record/cli/recorder_signals.h"
#include "record/clock/steady_clock.h"
#include "record/launch.h"

static bool judge(const struct recorder *recorder, int status, struct error *err)
{
    const struct script *script = &recorder->script;
    const struct run_file *cast = &recorder->session.files.cast;
    if (recorder->interrupted)
        return fail_with(err, STATUS_INTERRUPTED, "interrupted");
    if (recorder->autopilot.gave_up)
        return fail_with(err, STATUS_NO_MATCH, "gave up (%s) at the question: %s",
                         recorder->autopilot.gave_up, recorder->autopilot.line);
    if (script->state == SCRIPT_FAILED) {
        *err = script->failure;
        return false;
    }
    if (recorder->status == STATUS_TIMED_OUT && status == STATUS_TIMED_OUT)
        return fail_with(err, STATUS_NO_MATCH, "%s: the demo's timeout has passed",
                         script->started ? script->steps[script->started - 1].where
                                         : "at the start");
    return !cast->write_queue.failure ||
           fail(err, "cannot write %s: %s", cast->path, strerror(cast->write_queue.failure));
}

static bool run(struct demo *demo, struct steady_clock *clock, const struct theme *theme,
                struct error *err)
{
    static struct recorder recorder;
    recorder_init(&recorder);
    recorder_catch_signals(&recorder);
    recorder.script = demo->script;
    recorder.scripted = true;
    demo_shell_enter();
    micros launched = monotonic_now();
    bool ok = launch(&recorder, &demo->launch, err);
    if (ok) {
        term_answer_colors_from(recorder.session.term, theme);
        recorder.session.pacer.adds_no_gaps = demo->is_tape;
        steady_clock_start(clock, &recorder.session, launched);
        ok = judge(&recorder, recorder_run(&recorder), err);
    } else {
        err->status = STATUS_ERROR;
    }
    recorder_close(&recorder);
    free(recorder.autopilot.line);
    demo_shell_leave();
    signals_release();
    demo->script = recorder.script;
    return ok;
}

static micros steady_time(const void *map, micros real)
{
    return time_map_at(map, real);
}

const char *demo_run(struct demo *demo, const struct theme *theme, struct error *err)
{
    struct launch_options *launch = &demo->launch;
    struct steady_clock clock = {.is_real = demo->has_real_clock,
                                 .drives_shell = launch->command.count == 0};
    demo_shell_choose(demo);
    launch->no_shell_marks |= !demo->needs_marks;
    launch->policy.config.skips_files = demo->clip.look.no_config;
    const char *path = NULL;
    if (demo_shell_check_required(demo, err) &&
        (launch->output = scratch_path(SCRATCH_TAKE, err)) && run(demo, &clock, theme, err)) {
        const struct words takes = {&launch->output, .count = 1};
        const struct splice_plan plan = {&takes, &(struct recording_options){.alias = "the demo"},
                                         .retime = steady_time, .user = &clock.map,
                                         .theme = demo->has_theme ? &demo->theme : NULL};
        path = splice_write(&plan, err);
    }
    steady_clock_free(&clock);
    return path;
}
