#include "record/script/script.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "record/ops/replies.h"
#include "record/script/quoting.h"
#include "replay/view/screen_view.h"

/* A marker after input is meant for the result of that input. */
static void settle_before_mark(struct script *script)
{
    const struct step *step = &script->steps[script->count - 1];
    if (script->count > 1 && step->verb.op == op_named("mark") &&
        step[-1].verb.op->traits & OP_SETTLES && !json_get(step[-1].verb.request, "settle") &&
        !step[-1].verb.json)
        cJSON_AddTrueToObject(step[-1].verb.request, "settle");
}

bool script_add_step(struct script *script, const char *where, const char *text, struct error *err)
{
    struct words words = {0};
    char *line = mem_string(text);
    bool ok = quoting_split(line, &words, err);
    if (ok && words.count > 0 && text_choice("attach|list|mcp|cred|config", words.items[0]) >= 0)
        ok = fail(err, "a script cannot use %s", words.items[0]);
    if (ok && words.count > 0) {
        script->steps =
            mem_grow(script->steps, &script->capacity, script->count + 1, sizeof(struct step));
        struct step *step = &script->steps[script->count++];
        step->where = format_string("%s (%s)", where, words.items[0]);
        ok = verb_parse(&step->verb, (int)words.count, (char **)words.items, true, err);
        if (ok)
            settle_before_mark(script);
    }
    words_free(&words);
    free(line);
    return ok || error_prefix(err, "%s", where);
}

bool script_add_text(struct script *script, const char *name, const char *text, size_t length,
                     struct error *err)
{
    if (memchr(text, '\0', length) || !text_is_valid(text, length))
        return fail(err, "%s is not a script: expected text in UTF-8", name);
    char *copy = format_string("%.*s", (int)length, text);
    char *rest = copy + (text_starts_with(copy, UTF8_BOM) ? strlen(UTF8_BOM) : 0);
    bool ok = true;
    for (int number = 1; ok && *rest; number++) {
        char *line = rest;
        char *end = line + strcspn(line, "\r\n");
        rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        char *where = format_string("%s, line %d", name, number);
        ok = script_add_step(script, where, line, err);
        free(where);
    }
    free(copy);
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

static void fail_step(struct script *script, const struct session *session, const cJSON *reply)
{
    const char *why = json_text(reply, "error");
    const char *reason = json_text(reply, "reason");
    if (!why && reason && strcmp(reason, "fail") == 0)
        why = "a line matched --fail-on";
    if (!why)
        why = reason && strcmp(reason, "exit") == 0 ? "the command exited first" : "timed out";
    error_set(&script->failure, STATUS_NO_MATCH,
              "%s: %s; the screen was:", script->steps[script->started - 1].where, why);
    struct buf screen = {0};
    screen_view_write(&(struct screen_view){.format = VIEW_TEXT}, term_screen(session->term),
                      &screen);
    script->failure_screen = buf_string(&screen);
    script->state = SCRIPT_FAILED;
}

static void take_reply(struct script *script, const struct session *session)
{
    const struct verb *verb = &script->steps[script->started - 1].verb;
    cJSON *reply = script->reply;
    if (!json_flag(reply, "ok") || cJSON_IsFalse(json_get(reply, "met")) ||
        json_flag(reply, "timedOut"))
        fail_step(script, session, reply);
    else if (verb->json)
        json_write_line(&script->results, reply);
    else if ((verb->op->traits & (OP_SHOWS_SCREEN | OP_TAKES_PATTERNS)) == OP_SHOWS_SCREEN)
        buf_add_string(&script->results, json_text(reply, "text"));
    else if (verb->op->traits & OP_RUNS)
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

void script_advance(struct script *script, struct tasks *tasks)
{
    script->caller = (struct caller){"script", keep_reply, script, NULL};
    while (script->state == SCRIPT_RUNNING && (!script->task || script->reply)) {
        if (script->reply) {
            take_reply(script, tasks->session);
        } else if (script->started == script->count) {
            script->state = SCRIPT_DONE;
        } else {
            const struct verb *verb = &script->steps[script->started++].verb;
            script->task = ops_run(tasks, &script->caller, verb->request);
            if (verb->op->traits & OP_ENDS_SESSION)
                script->state = SCRIPT_DONE;
        }
    }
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
