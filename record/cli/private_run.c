#include "record/cli/private_run.h"

#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/temp_files.h"
#include "formats/cli/signals.h"
#include "record/cli/recorder_signals.h"
#include "record/environment.h"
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

bool private_run(const struct private_run *run, struct error *err)
{
    static struct recorder recorder;
    run->launch->headless = run->launch->is_private = true;
    run->launch->output = scratch_path(SCRATCH_TAKE, err);
    if (!run->launch->output)
        return false;
    recorder_init(&recorder);
    recorder_catch_signals(&recorder);
    recorder.script = *run->script;
    recorder.scripted = true;
    environment_enter_neutral();
    micros launched = monotonic_now();
    bool ok = launch(&recorder, run->launch, err);
    if (ok) {
        term_answer_colors_from(recorder.session.term, run->theme);
        recorder.session.pacer.adds_no_gaps = run->sends_keys_at_once;
        if (run->clock)
            steady_clock_start(run->clock, &recorder.session, launched);
        ok = judge(&recorder, recorder_run(&recorder), err);
    } else {
        err->status = STATUS_ERROR;
    }
    recorder_close(&recorder);
    free(recorder.autopilot.line);
    environment_leave_neutral();
    signals_release();
    *run->script = recorder.script;
    return ok;
}

void private_run_explain(const char *recording, const char *from,
                         const struct redact_options *redact, struct buf *lines)
{
    enum { LINES = 12 };
    char *text = NULL;
    size_t length = 0;
    struct query_request request = DEFAULT_QUERY_REQUEST;
    request.out = mem_checked(open_memstream(&text, &length));
    request.recordings = (struct words){&recording, .count = 1};
    request.input = (struct input_options){.recording.alias = "the run", .redact = *redact};
    request.from = from;
    request.command = from ? NULL : "last";
    request.lines = LINES;
    const struct message_sink outer = message_sink;
    message_sink = (struct message_sink){0};
    query_run(op_named("why")->query, request, &(struct error){0});
    message_sink = outer;
    fclose(request.out);
    buf_add(lines, text, length);
    free(text);
}
