#include "replay/analysis/ending_words.h"

#include "formats/base/text.h"
#include "formats/os/os.h"

void json_add_outcome(cJSON *object, enum outcome outcome)
{
    json_add_text(object, "outcome", outcome ? text_nth_choice(OUTCOMES, outcome).text : NULL);
}

enum outcome json_outcome(const cJSON *object)
{
    const char *word = json_text(object, "outcome");
    return word ? (enum outcome)MAX(text_choice(OUTCOMES, word), 0) : OUTCOME_UNKNOWN;
}

/* The signals are those whose numbers are the same on Linux, macOS and the BSDs. */
const char *status_meaning(int status)
{
    static const char *const meanings[] = {
        [124] = "what timeout gives when the time is up",
        [126] = "a program could not be executed",
        [127] = "a program was not found",
        [128 + 1] = "SIGHUP: its terminal was closed",
        [128 + 2] = "SIGINT: interrupted",
        [128 + 3] = "SIGQUIT: made to quit",
        [128 + 4] = "SIGILL: it crashed on an illegal instruction",
        [128 + 5] = "SIGTRAP: it crashed on a trap",
        [128 + 6] = "SIGABRT: it aborted, as after a failed assertion",
        [128 + 8] = "SIGFPE: it crashed, as on a division by zero",
        [128 + 9] = "SIGKILL: killed from outside, often for lack of memory",
        [128 + 11] = "SIGSEGV: it crashed with a segmentation fault",
        [128 + 13] = "SIGPIPE: the reader of its output went away",
        [128 + 14] = "SIGALRM: its own timer ran out",
        [128 + 15] = "SIGTERM: terminated from outside",
        [128 + 24] = "SIGXCPU: over its limit of processor time",
        [128 + 25] = "SIGXFSZ: over the limit of a file's size",
    };
    return status >= 0 && (size_t)status < COUNT_OF(meanings) ? meanings[status] : NULL;
}

static const char *const outcome_words[] = {
    [OUTCOME_UNKNOWN] = "status unknown",  [OUTCOME_PASSED] = "passed",
    [OUTCOME_SKIPPED] = "skipped",         [OUTCOME_TOLERATED] = "allowed to fail",
    [OUTCOME_INTERRUPTED] = "interrupted", [OUTCOME_NO_MATCH] = "found nothing",
    [OUTCOME_FAILED] = "failed",           [OUTCOME_KILLED] = "killed",
    [OUTCOME_CANCELLED] = "cancelled",     [OUTCOME_TIMEOUT] = "timed out"};

void ending_write_short(struct buf *out, enum outcome outcome, int status)
{
    if (status <= 0 || (outcome != OUTCOME_FAILED && outcome != OUTCOME_KILLED)) {
        buf_add_string(out, outcome_words[outcome]);
        return;
    }
    buf_printf(out, "status %d", status);
    if (status_meaning(status))
        buf_printf(out, " (%s)", status_meaning(status));
}

static enum wait_object wait_of(const cJSON *process)
{
    const char *word = json_text(process, "waitsFor");
    return word ? (enum wait_object)MAX(text_choice(WAIT_OBJECTS, word), 0) : WAITS_UNKNOWN;
}

/* A parent that waits for its child tells nothing, nor does a pipe beside what feeds it. */
void ending_write_waits(struct buf *out, const cJSON *processes)
{
    enum { MAX_TOLD = 3 };
    static const char *const doings[] = {[WAITS_FOR_LOCK] = "waiting on a lock or a thread",
                                         [WAITS_FOR_EVENT] = "waiting for an event",
                                         [WAITS_FOR_TIMER] = "sleeping",
                                         [WAITS_FOR_PIPE] = "waiting on a pipe",
                                         [WAITS_FOR_FILE] = "waiting on a file",
                                         [WAITS_FOR_SOCKET] = "waiting on a socket",
                                         [WAITS_FOR_TERMINAL] = "waiting for input",
                                         [WAITS_FOR_CPU] = "computing"};
    static const enum wait_object order[] = {WAITS_FOR_CPU,   WAITS_FOR_TERMINAL, WAITS_FOR_SOCKET,
                                             WAITS_FOR_FILE,  WAITS_FOR_LOCK,     WAITS_FOR_TIMER,
                                             WAITS_FOR_EVENT, WAITS_FOR_PIPE};
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(order) && !(count > 0 && order[i] == WAITS_FOR_PIPE); i++) {
        const cJSON *process;
        cJSON_ArrayForEach (process, processes) {
            if (wait_of(process) != order[i] || !json_text(process, "name") || ++count > MAX_TOLD)
                continue;
            micros silence = micros_from_seconds(json_number(process, "silentMs", 0) / 1000);
            buf_printf(out, "%s`%s` had been %s", count > 1 ? ", " : "", json_text(process, "name"),
                       doings[order[i]]);
            if (silence >= SECOND / 2)
                buf_printf(out, " for %s", format_duration(silence).text);
        }
    }
    if (count > MAX_TOLD)
        buf_printf(out, ", and %d more", count - MAX_TOLD);
}

static void write_of_job(struct buf *out, enum outcome outcome, int status)
{
    if (outcome_is_failure(outcome) && outcome != OUTCOME_FAILED)
        buf_add_string(out, "failed: ");
    buf_add_string(out, outcome_words[outcome]);
    if (status > 0)
        buf_printf(out, " with status %d", status);
}

static void write_of_process(struct buf *out, const cJSON *report, int status)
{
    const char *signal = json_text(report, "signal");
    if (json_outcome(report) == OUTCOME_TIMEOUT)
        buf_add_string(out, "timed out");
    else if (signal)
        buf_printf(out, "killed by %s (status %d)", signal, status);
    else if (status >= 0)
        buf_printf(out, "exited with status %d", status);
    else if (json_flag(report, "live"))
        buf_add_string(out, "still running");
    else if (cJSON_IsFalse(json_get(report, "complete")))
        buf_add_string(out, "never ended: the recorder or the machine stopped first");
    else
        buf_add_string(out, "unknown: no exit was recorded");
    if (json_text(report, "gaveUp"))
        buf_printf(out, ", as the autopilot gave up (%s)", json_text(report, "gaveUp"));
    else if (json_text(report, "endedBy") && json_outcome(report) != OUTCOME_TIMEOUT)
        buf_printf(out, ", stopped by ttyreel (%s)", json_text(report, "endedBy"));
}

void ending_write(struct buf *out, const cJSON *report)
{
    int status = json_integer(report, "exitCode", -1);
    const char *meaning = json_text(report, "endedBy") ? NULL : status_meaning(status);
    bool is_log = text_choice("github|gitlab|buildkite|jenkins|travis|azure",
                              json_text(report, "format")) >= 0;
    if (is_log && json_outcome(report))
        write_of_job(out, json_outcome(report), status);
    else
        write_of_process(out, report, status);
    if (meaning && json_text(report, "signal") && strstr(meaning, ": "))
        buf_add_string(out, strstr(meaning, ": "));
    else if (meaning)
        buf_printf(out, " (%s)", meaning);
    struct buf waits = {0};
    if (outcome_is_failure(json_outcome(report)))
        ending_write_waits(&waits, json_get(report, "processes"));
    if (waits.length > 0)
        buf_printf(out, "; %s", buf_string(&waits));
    buf_free(&waits);
}
