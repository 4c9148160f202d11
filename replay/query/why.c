/* Why a run failed; and for many runs, which of them share a cause. */
#include <stdlib.h>

#include "formats/base/markdown.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/cause/output_lines.h"
#include "replay/query/cause_views.h"
#include "replay/query/handlers.h"

static void tell_of_no_cause(const struct excerpt *excerpt, const struct commands *commands)
{
    const char *name = excerpt->recording.source.name;
    enum outcome outcome =
        excerpt->command.number ? excerpt->command.outcome : commands->run.outcome;
    if (commands->has_prompts && !excerpt->command.number)
        inform("no command failed in %s", name);
    else if (outcome == OUTCOME_UNKNOWN || outcome_is_failure(outcome))
        inform("nothing in %s looks like a failure, and it does not say how it ended", name);
    else if (outcome == OUTCOME_PASSED)
        inform("%s%s passed, so there is no cause",
               excerpt->command.number ? "that command of " : "", name);
    else
        inform("%s%s did not fail: its outcome is %s",
               excerpt->command.number ? "that command of " : "", name,
               text_nth_choice(OUTCOMES, outcome).text);
}

static size_t budget_of(const struct query_request *request)
{
    return request->lines ? (size_t)request->lines : DEFAULT_CAUSE_LINES;
}

/* Deletes the list. */
static void write_json_lines(struct buf *out, cJSON *list)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, list)
        json_write_line(out, item);
    cJSON_Delete(list);
}

bool query_why(const struct query_request *request, struct error *err)
{
    struct analysis analysis;
    struct causes causes = {0};
    struct buf out = {0};
    struct buf note = {0};
    bool ok = analysis_read(&analysis, &request->excerpt->recording, err) &&
              causes_of_excerpt(&causes, request->excerpt, &analysis, request->good, err);
    if (ok && request->format == VIEW_JSON) {
        causes_fit(&causes, budget_of(request));
        cJSON *list = causes_to_json(&causes);
        size_t left_out = causes.left_out + causes.count - cJSON_GetArraySize(list);
        if (left_out > 0)
            buf_printf(&note, "%zu more cause%s not shown", left_out,
                       left_out == 1 ? " is" : "s are");
        write_json_lines(&out, list);
    } else if (ok) {
        causes_write(&out, &note, &causes, request, budget_of(request), false);
    }
    buf_flush(&out, request->out);
    fflush(request->out);
    if (ok && causes.count == 0)
        tell_of_no_cause(request->excerpt, &analysis.commands);
    if (note.length > 0)
        inform("%s", buf_string(&note));
    buf_free(&out);
    buf_free(&note);
    causes_free(&causes);
    analysis_free(&analysis);
    return ok;
}

/* ---- Many runs */

struct judged_run {
    const struct run *run;
    bool has_passed;
    cJSON *cause; /* its first; NULL if it has none */
    uint64_t key; /* the same for causes that are alike */
    struct label started;
};

static bool judge_run(struct judged_run *judged, const struct query_request *request,
                      struct error *err)
{
    struct excerpt_plan plan = request->plan;
    struct excerpt excerpt;
    struct analysis analysis = {0};
    struct causes causes = {0};
    plan.which = judged->run->path;
    bool ok = excerpt_open(&excerpt, &plan, &request->input, err) &&
              analysis_read(&analysis, &excerpt.recording, err) &&
              causes_of_excerpt(&causes, &excerpt, &analysis, request->good, err);
    if (ok && excerpt.recording.header.date)
        judged->started = format_date(excerpt.recording.header.date);
    judged->has_passed = ok && causes.count == 0 && analysis.commands.run.outcome == OUTCOME_PASSED;
    if (ok && causes.count > 0) {
        causes_fit(&causes, 1);
        cJSON *list = causes_to_json(&causes);
        const char *test = causes.items->test;
        judged->cause = cJSON_DetachItemFromArray(list, 0);
        judged->key =
            test ? mem_hash(test, strlen(test)) : shape_of(json_text(judged->cause, "headline"));
        cJSON_Delete(list);
    }
    causes_free(&causes);
    analysis_free(&analysis);
    excerpt_close(&excerpt);
    return ok;
}

/* Takes the causes of all runs from `first` on that share its own. */
static cJSON *make_group(struct judged_run *first, const struct judged_run *end)
{
    static const char *const keys[] = {"headline", "kind", "file", "line", "test"};
    cJSON *group = cJSON_CreateObject();
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        json_add_copy(group, keys[i], json_get(first->cause, keys[i]));
    cJSON *labels = cJSON_AddArrayToObject(group, "runs");
    bool has_passed_since = false;
    bool is_flaky = false;
    for (struct judged_run *judged = first; judged < end; judged++) {
        has_passed_since |= judged->has_passed && strcmp(judged->run->name, first->run->name) == 0;
        if (!judged->cause || judged->key != first->key)
            continue;
        is_flaky |= has_passed_since;
        cJSON_AddItemToArray(labels, cJSON_CreateString(judged->run->label));
        cJSON_Delete(judged->cause);
        judged->cause = NULL;
    }
    json_add_text(group, "since", *first->started.text ? first->started.text : NULL);
    cJSON_AddBoolToObject(group, "flaky", is_flaky);
    return group;
}

static int size_of(const cJSON *group)
{
    return cJSON_GetArraySize(json_get(group, "runs"));
}

/* The largest first. */
static cJSON *make_groups(struct judged_run *judged, size_t count)
{
    cJSON *groups = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++) {
        if (!judged[i].cause)
            continue;
        cJSON *group = make_group(&judged[i], judged + count);
        int place = 0;
        for (const cJSON *other = groups->child; other && size_of(other) >= size_of(group);
             other = other->next)
            place++;
        cJSON_InsertItemInArray(groups, place, group);
    }
    return groups;
}

static void write_group(struct buf *out, const cJSON *group, bool is_markdown)
{
    const cJSON *labels = json_get(group, "runs");
    void (*write_text)(struct buf *, const char *) =
        is_markdown ? markdown_add_code : text_add_printable;
    buf_printf(out, is_markdown ? "\n- %d" : "\n%4d", size_of(group));
    if (json_text(group, "test")) {
        buf_add_string(out, " in ");
        write_text(out, json_text(group, "test"));
    }
    buf_add_string(out, json_flag(group, "flaky") ? ", flaky: " : ": ");
    write_text(out, json_text(group, "headline"));
    buf_add_string(out, "\n      ");
    if (size_of(group) > 1 && json_text(group, "since"))
        buf_printf(out, "since %.10s, ", json_text(group, "since"));
    buf_add_string(out, json_flag(group, "flaky") ? "with passes between; " : "");
    buf_add_string(out, size_of(group) > 1 ? "last in " : "in ");
    write_text(out, labels->child->prev->valuestring);
    buf_add_char(out, '\n');
}

static void write_groups(struct buf *out, const cJSON *groups, size_t read,
                         const struct query_request *request)
{
    int failed = 0;
    size_t count = 0;
    const cJSON *group;
    cJSON_ArrayForEach (group, groups)
        failed += size_of(group);
    if (failed == 0) {
        inform("none of %zu run%s failed", read, read == 1 ? "" : "s");
        return;
    }
    buf_printf(out, "%d of %zu run%s failed.\n", failed, read, read == 1 ? "" : "s");
    cJSON_ArrayForEach (group, groups)
        if (1 + 2 * ++count <= budget_of(request))
            write_group(out, group, request->format == VIEW_MARKDOWN);
    if (1 + 2 * count > budget_of(request))
        inform("--lines %zu shows all %zu causes", 1 + 2 * count, count);
}

bool query_why_runs(const struct query_request *request, const struct runs *runs, struct error *err)
{
    if (!excerpt_check(&request->plan, &request->input, err))
        return false;
    struct judged_run *judged = mem_alloc(runs->count + 1, sizeof *judged);
    size_t read = 0;
    for (size_t i = 0; i < runs->count; i++) {
        judged[read] = (struct judged_run){
            .run = &runs->items[request->only_stored ? runs->count - 1 - i : i]};
        if (judge_run(&judged[read], request, err))
            read++;
        else
            warn("%s", err->message);
    }
    struct buf out = {0};
    cJSON *groups = make_groups(judged, read);
    if (request->format == VIEW_JSON) {
        write_json_lines(&out, groups);
    } else {
        write_groups(&out, groups, read, request);
        cJSON_Delete(groups);
    }
    buf_flush(&out, request->out);
    buf_free(&out);
    free(judged);
    return read > 0 || fail(err, "no run could be read");
}
