/* The report on a run, as text, Markdown or JSON. */
#include "formats/base/markdown.h"
#include "formats/base/text.h"
#include "replay/analysis/ending_words.h"
#include "replay/query/cause_views.h"
#include "replay/query/commands.h"
#include "replay/query/handlers.h"
#include "replay/query/report.h"
#include "replay/query/states.h"

static void write_field(struct buf *out, const char *name, const char *value)
{
    if (!value)
        return;
    buf_printf(out, "%-10s", name);
    text_add_printable(out, value);
    buf_add_char(out, '\n');
}

static void write_ending(struct buf *out, const cJSON *info, bool has_commands)
{
    struct buf words = {0};
    ending_write(&words, info);
    int commands = json_integer(info, "commandCount", 0);
    if (has_commands && json_integer(info, "failedCount", 0) > 0)
        buf_printf(&words, "; %d of %d command%s failed", json_integer(info, "failedCount", 0),
                   commands, commands == 1 ? "" : "s");
    write_field(out, "Outcome:", buf_string(&words));
    buf_free(&words);
}

static struct label duration_of(const cJSON *object)
{
    return format_duration(json_seconds(object, "duration"));
}

static void write_commands(struct buf *out, const char *heading, const cJSON *commands,
                           const struct query_request *request)
{
    if (cJSON_GetArraySize(commands) > 0)
        buf_printf(out, "\n%s:\n", heading);
    const cJSON *command;
    cJSON_ArrayForEach (command, commands)
        command_write_line(out, command, 0, request);
}

static void write_failures(struct buf *out, const cJSON *info, const struct query_request *request)
{
    const cJSON *failed = json_get(info, "failedCommands");
    bool has_all = cJSON_GetArraySize(failed) == json_integer(info, "failedCount", 0);
    write_commands(out, has_all ? "Failed" : "Failed last (--commands has all)", failed, request);
}

static void write_list(struct buf *out, const char *heading, const cJSON *items,
                       const struct query_request *request)
{
    if (cJSON_GetArraySize(items) > 0)
        buf_printf(out, "\n%s:\n", heading);
    const cJSON *item;
    cJSON_ArrayForEach (item, items) {
        const char *text = cJSON_GetStringValue(item);
        if (!text) {
            buf_printf(out, "%*s", TIME_COLUMN, format_when_of(request->when, item, "time").text);
            text = json_text(item, json_get(item, "label") ? "label" : "line");
        }
        if (json_get(item, "duration"))
            buf_printf(out, "  for %-7s", duration_of(item).text);
        buf_add_string(out, "  ");
        text_add_printable(out, text);
        buf_add_char(out, '\n');
    }
}

static void write_answer(struct buf *out, const cJSON *question)
{
    const char *text = json_text(question, "text");
    const char *reason = json_text(question, "reason");
    if (!json_text(question, "by"))
        buf_printf(out, "not answered%s%s", reason ? ": " : "", reason ? reason : "");
    else if (json_text(question, "ref"))
        buf_printf(out, "%s gave the credential %s", json_text(question, "by"),
                   json_text(question, "ref"));
    else if (text)
        buf_printf(out, "%s answered: %s", json_text(question, "by"), *text ? text : "Enter");
    else
        buf_printf(out, "%s answered", json_text(question, "by"));
}

static void write_questions(struct buf *out, const cJSON *info, struct time_style when)
{
    const cJSON *questions = json_get(info, "questions");
    bool has_all = cJSON_GetArraySize(questions) == json_integer(info, "questionCount", 0);
    if (cJSON_GetArraySize(questions) > 0)
        buf_printf(out, "\n%s:\n", has_all ? "Questions" : "Last questions (--events has all)");
    const cJSON *question;
    cJSON_ArrayForEach (question, questions) {
        struct buf answer = {0};
        write_answer(&answer, question);
        buf_printf(out, "%*s  ", TIME_COLUMN, format_when_of(when, question, "time").text);
        text_add_printable(out, json_text(question, "line"));
        buf_printf(out, "\n%*s    ", TIME_COLUMN, "");
        text_add_printable(out, buf_string(&answer));
        buf_add_char(out, '\n');
        buf_free(&answer);
    }
}

static void write_logs(struct buf *out, const cJSON *info, struct time_style when)
{
    const cJSON *logs = json_get(info, "logs");
    bool has_all = cJSON_GetArraySize(logs) == json_integer(info, "logCount", 0);
    if (logs->child)
        buf_printf(out, "\n%s:\n", has_all ? "Log" : "From the log (--events has all)");
    const cJSON *record;
    cJSON_ArrayForEach (record, logs) {
        buf_printf(out, "%*s  ", TIME_COLUMN, format_when_of(when, record, "time").text);
        text_add_printable(out, json_text(record, "level"));
        buf_add_string(out, ": ");
        text_add_on_one_line(out, json_text(record, "message"));
        buf_add_char(out, '\n');
    }
}

static void write_states(struct buf *out, const cJSON *states)
{
    if (states->child)
        buf_add_string(out, "\nStates:\n");
    const cJSON *state;
    cJSON_ArrayForEach (state, states) {
        buf_printf(out, "%*s  ", TIME_COLUMN, duration_of(state).text);
        text_add_printable(out, json_text(state, "state"));
        buf_printf(out, " (%dx)\n", json_integer(state, "count", 0));
    }
}

static void write_jobs(struct buf *out, const cJSON *names)
{
    struct buf list = {0};
    const cJSON *name;
    cJSON_ArrayForEach (name, names)
        buf_printf(&list, "%s%s", list.length ? ", " : "", name->valuestring);
    write_field(out, "Jobs:", cJSON_GetArraySize(names) > 1 ? list.data : NULL);
    buf_free(&list);
}

static void write_facts(struct buf *out, const cJSON *info, const struct source *source)
{
    buf_add_char(out, '\n');
    write_field(out, "File:", source->name);
    write_field(out, "Title:", json_text(info, "title"));
    write_field(out, "Command:", json_text(info, "command"));
    write_field(out, "Job:", json_text(info, "job"));
    write_field(out, "Folder:", json_text(info, "cwd"));
    write_field(out, "Commit:", json_text(info, "commit"));
    write_jobs(out, json_get(info, "jobs"));
    write_field(out, "Started:", json_text(info, "startedAt"));
    if (!source_is_log(source) || source->header.date)
        write_field(out, "Duration:", duration_of(info).text);
    if (cJSON_IsNumber(json_get(info, "cpuMs")))
        buf_printf(out, "Cost:     %s of processor time, %s of memory at most\n",
                   format_duration(micros_from_seconds(json_number(info, "cpuMs", 0) / 1000)).text,
                   format_bytes(1024 * (int64_t)json_integer(info, "maxRssKb", 0)).text);
    if (!source_is_log(source))
        buf_printf(out, "Screen:   %dx%d\n", json_integer(info, "cols", 0),
                   json_integer(info, "rows", 0));
}

static void write_report(struct buf *out, const cJSON *info, const struct commands *commands,
                         const struct query_request *request)
{
    const struct source *source = &request->excerpt->recording.source;
    bool has_commands = commands->count > 0 && !commands->items->is_whole_run;
    /* A job's markers are its steps again, and its last lines are clean-up. */
    bool is_job = source_is_log(source) && has_commands;
    write_ending(out, info, has_commands);
    if (json_text(info, "castError")) {
        buf_printf(out, "Cast:     ends early, at %s, so what follows is not the end: ",
                   format_time(json_seconds(info, "castEndsAt")).text);
        text_add_printable(out, json_text(info, "castError"));
        buf_add_char(out, '\n');
    }
    if (has_commands)
        write_failures(out, info, request);
    write_questions(out, info, request->when);
    write_logs(out, info, request->when);
    write_states(out, json_get(info, "states"));
    write_commands(out, "Slowest", json_get(info, "slowestCommands"), request);
    if (!is_job) {
        write_list(out, "Longest silences", json_get(info, "stalls"), request);
        write_list(out, "Markers", json_get(info, "markers"), request);
    }
    if (!is_job || !json_outcome(info))
        write_list(out, "Last lines", json_get(info, "lastLines"), request);
    write_facts(out, info, source);
}

/* The causes come first. In Markdown, all else is one block. */
static void write_for_people(struct buf *out, const cJSON *info, const struct analysis *analysis,
                             struct causes *causes, const struct query_request *request)
{
    enum { LINES_FOR_ONE = 12, LINES_FOR_EACH = 4 };
    struct buf note = {0};
    struct buf rest = {0};
    size_t budget = MAX(LINES_FOR_ONE, LINES_FOR_EACH * causes_count_commands(causes));
    causes_write(out, &note, causes, request, request->lines ? (size_t)request->lines : budget,
                 true);
    buf_printf(out, "%s%s%s", buf_string(&note), note.length ? "\n" : "",
               causes->count ? "\n" : "");
    write_report(&rest, info, &analysis->commands, request);
    if (request->format == VIEW_MARKDOWN)
        markdown_add_block(out, buf_string(&rest));
    else
        buf_add(out, rest.data, rest.length);
    buf_free(&note);
    buf_free(&rest);
}

bool query_report(const struct query_request *request, struct error *err)
{
    struct analysis analysis;
    struct causes causes = {0};
    struct buf out = {0};
    cJSON *info = report_make(request->excerpt, REPORT_OF_PART, &analysis, err);
    bool ok = info && causes_of_excerpt(&causes, request->excerpt, &analysis, request->good, err) &&
              states_add_totals(info, request->excerpt, request->adapter, err);
    if (ok && request->format == VIEW_JSON) {
        report_add_causes(info, &causes,
                          request->lines ? (size_t)request->lines
                                         : MAX(DEFAULT_CAUSE_LINES, 4 * causes.count));
        json_write_line(&out, info);
    } else if (ok) {
        write_for_people(&out, info, &analysis, &causes, request);
    }
    buf_flush(&out, request->out);
    buf_free(&out);
    causes_free(&causes);
    analysis_free(&analysis);
    cJSON_Delete(info);
    return ok;
}
