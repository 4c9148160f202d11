#include "record/script/script.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "record/clock/steady_clock.h"
#include "record/ops/replies.h"
#include "record/script/quoting.h"
#include "replay/query/screen_view.h"

static void stop_failed(struct script *script, const struct session *session)
{
    struct buf screen = {0};
    bool masks = script->redact && redact_is_wanted(script->redact);
    struct term *masked = masks ? live_redaction_copy(session->redaction, script->redact,
                                                      &(size_t){0}, &(struct error){0})
                                : NULL;
    if (masked || !masks)
        screen_view_write(&(struct screen_view){.format = VIEW_TEXT},
                          term_screen(masked ? masked : session->term), &screen);
    term_free(masked);
    script->failure_screen = buf_string(&screen);
    script->state = SCRIPT_FAILED;
    error_prefix(&script->failure, "%s", script->steps[script->started - 1].where);
}

static void fail_step(struct script *script, const struct session *session, const cJSON *reply)
{
    const char *why = json_text(reply, "error");
    const char *reason = json_text(reply, "reason");
    if (!why && reason && strcmp(reason, "fail") == 0)
        why = "a line matched --fail-on";
    if (!why && json_get(reply, "waiting"))
        why = "the command waits for input";
    if (!why)
        why = reason && strcmp(reason, "exit") == 0 ? "the command exited first" : "timed out";
    error_set(&script->failure, STATUS_NO_MATCH, "%s; the screen was:", why);
    stop_failed(script, session);
}

static bool has_wrong_status(const struct verb *verb, const cJSON *reply)
{
    int status = json_integer(reply, "status", -1);
    return verb->has_status && verb->status != ANY_STATUS && status >= 0 && status != verb->status;
}

static void fail_status(struct script *script, const struct session *session, int expected,
                        int status)
{
    error_set(&script->failure, STATUS_NO_MATCH,
              "the command's status is %d, not %d; if that is meant, give `--status %d`", status,
              expected, status);
    script->has_wrong_status = !session->files.paused_at;
    stop_failed(script, session);
}

static void take_reply(struct script *script, const struct session *session)
{
    const struct verb *verb = &script->steps[script->started - 1].verb;
    cJSON *reply = script->reply;
    if (session->clock && verb->op->traits & OP_WAITS)
        steady_clock_end_wait(session->clock);
    bool is_dropped =
        script->outlives_command && !session->child.alive && verb->op->traits & OP_NEEDS_COMMAND;
    if (!reply_has_succeeded(reply) && !is_dropped)
        fail_step(script, session, reply);
    else if (has_wrong_status(verb, reply))
        fail_status(script, session, verb->status, json_integer(reply, "status", -1));
    else if (verb->json)
        json_write_line(&script->results, reply);
    else if ((verb->op->traits & (OP_SHOWS_SCREEN | OP_TAKES_PATTERNS)) == OP_SHOWS_SCREEN)
        buf_add_string(&script->results, json_text(reply, "text"));
    else if ((verb->op->traits & OP_RUNS || json_flag(verb->request, "command")) &&
             json_text(reply, "output") && !script->hides_run_output)
        buf_add_string(&script->results, json_text(reply, "output"));
    else if (verb->op->traits & OP_DESCRIBES)
        verb_write_info(reply, &script->results);
    if (verb->op == op_named("sleep") || verb->op->traits & (OP_SETTLES | OP_WAITS))
        script->ends_in_sleep = verb->op == op_named("sleep");
    script->awaited_exit |= json_flag(verb->request, "exit") && !session->child.alive;
    script->reply = NULL;
    script->task = 0;
    cJSON_Delete(reply);
}

static void keep_reply(void *user, uint64_t id, cJSON *reply)
{
    (void)id;
    ((struct script *)user)->reply = reply;
}

/*
 * Input before a mark, or at the end of a demo, waits for the screen to settle. A steady clock does
 * that anyway.
 */
static void settle_before_mark(const struct script *script, const struct verb *verb, bool is_demo)
{
    bool is_marked = script->started < script->count
                         ? script->steps[script->started].verb.op->traits & OP_MARKS_RESULT
                         : is_demo;
    if (is_marked && verb->op->traits & OP_SETTLES && !json_get(verb->request, "settle") &&
        !verb->json)
        cJSON_AddTrueToObject(verb->request, "settle");
}

/*
 * A wait for new text must start at once, or it could miss it. So must a first pause, which hides
 * the start.
 */
static bool awaits_clock(const struct script *script, const struct steady_clock *clock)
{
    if (script->started == script->count)
        return true;
    const struct verb *verb = &script->steps[script->started].verb;
    if (verb->op == op_named("wait"))
        return clock->due > clock->now && !json_flag(verb->request, "new");
    if (verb->op == op_named("pause"))
        return clock->has_acted || clock->due >= MILLISECOND;
    return !(verb->op->traits & OP_TAKES_NO_TIME);
}

/* The end counts as one. */
static bool is_action_next(const struct script *script)
{
    const struct op *op =
        script->started < script->count ? script->steps[script->started].verb.op : NULL;
    return script->started > 0 &&
           (!op || !(op->traits & OP_TAKES_NO_TIME || op == op_named("wait")));
}

static void start_step(struct script *script, struct tasks *tasks)
{
    const struct verb *verb = &script->steps[script->started++].verb;
    const struct op *op = verb->op;
    struct steady_clock *clock = tasks->session->clock;
    if (!clock || clock->is_real)
        settle_before_mark(script, verb, clock != NULL);
    script->task = op == op_named(op->name)
                       ? ops_run(tasks, &script->caller, verb->request)
                       : tasks_start(tasks, &script->caller, verb->request, op->begin);
    if (op->traits & OP_ENDS_SESSION)
        script->state = SCRIPT_DONE;
    if (!clock || op->traits & OP_TAKES_NO_TIME)
        return;
    bool feeds_itself = op == op_named("type") || op == op_named("keys");
    if (op != op_named("wait"))
        steady_clock_note_action(clock, op->traits & (OP_SETTLES | OP_RUNS) && !feeds_itself);
    if (op == op_named("mark"))
        steady_clock_take_moment(clock);
}

static bool is_waiting(const struct script *script)
{
    return script->state == SCRIPT_RUNNING &&
           script->steps[script->started - 1].verb.op->traits & OP_WAITS;
}

micros script_advance(struct script *script, struct tasks *tasks)
{
    struct steady_clock *clock = tasks->session->clock;
    script->caller = (struct caller){"script", keep_reply, script, .is_on_clock = true};
    while (script->state == SCRIPT_RUNNING && (!script->task || script->reply)) {
        if (script->reply) {
            take_reply(script, tasks->session);
            continue;
        }
        micros due = clock && awaits_clock(script, clock) ? steady_clock_await(clock) : 0;
        if (due)
            return due;
        if (script->before_action && is_action_next(script))
            script->before_action(script, tasks->session);
        if (script->started == script->count)
            script->state = SCRIPT_DONE;
        else
            start_step(script, tasks);
    }
    return clock && is_waiting(script) ? steady_clock_follow_wait(clock) : NEVER;
}

void script_stop(struct script *script, struct tasks *tasks)
{
    tasks_cancel(tasks, script->task);
}

void script_free(struct script *script)
{
    for (size_t i = 0; i < script->count; i++) {
        cJSON_Delete(script->steps[i].verb.request);
        free(script->steps[i].where);
    }
    cJSON_Delete(script->reply);
    free(script->steps);
    free(script->failure_screen);
    buf_free(&script->results);
}

static struct step *add_step(struct script *script, char *where)
{
    script->steps =
        mem_grow(script->steps, &script->capacity, script->count + 1, sizeof(struct step));
    struct step *step = &script->steps[script->count++];
    *step = (struct step){0};
    step->where = where;
    return step;
}

cJSON *script_add_op(struct script *script, const char *where, const struct op *op)
{
    struct verb *verb = &add_step(script, mem_string(where))->verb;
    *verb = (struct verb){op, .request = request_new(op->name)};
    return verb->request;
}

bool script_add_step(struct script *script, const char *where, const char *text, struct error *err)
{
    struct words words = {0};
    char *line = mem_string(text);
    bool ok = quoting_split(line, &words, err);
    if (ok && words.count > 0 &&
        text_choice("attach|list|mcp|serve|cred|config", words.items[0]) >= 0)
        ok = fail(err, "a script cannot use %s", words.items[0]);
    if (ok && words.count > 0) {
        struct step *step = add_step(script, format_string("%s (%s)", where, words.items[0]));
        ok = verb_parse(&step->verb, (int)words.count, (char **)words.items, NULL, err);
    }
    words_free(&words);
    free(line);
    return ok || error_prefix(err, "%s", where);
}

bool script_each_line(const char *name, int number, const char *text,
                      bool (*take)(void *user, const char *where, const char *line,
                                   struct error *err),
                      void *user, struct error *err)
{
    bool ok = true;
    for (; ok && *text; number++) {
        const char *end = text + strcspn(text, "\r\n");
        char *line = mem_string_part(text, end - text);
        char *where = format_string("%s, line %d", name, number);
        ok = take(user, where, line, err);
        free(where);
        free(line);
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    }
    return ok;
}

static bool take_line(void *script, const char *where, const char *line, struct error *err)
{
    return script_add_step(script, where, line, err);
}

bool script_add_text(struct script *script, const char *name, const char *text, size_t length,
                     struct error *err)
{
    struct buf copy = {0};
    buf_add(&copy, text, length);
    bool ok = text_take_file(&copy) ? script_each_line(name, 1, copy.data, take_line, script, err)
                                    : fail(err, "%s is not a script: expected text in UTF-8", name);
    buf_free(&copy);
    return ok;
}

bool script_add_file(struct script *script, const char *path, struct error *err)
{
    struct buf text = {0};
    bool ok = buf_read_file(&text, path, MAX_REQUEST, err) &&
              script_add_text(script, path, buf_string(&text), text.length, err);
    buf_free(&text);
    return ok;
}
