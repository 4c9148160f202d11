#include "record/autopilot/answer.h"

#include <stdlib.h>

#include "record/prompt/tty_readers.h"

void answer_nothing(struct session *session, const char *why)
{
    cJSON *entry = run_files_entry(&session->files, "noAnswer", AUTOPILOT);
    json_add_text(entry, "reason", why);
    run_files_log(&session->files, entry);
}

static cJSON *request_to_send(const char *text)
{
    cJSON *request = request_new("send");
    json_add_text(request, "data", text);
    return request;
}

static void start(struct answerer *answerer, cJSON *request)
{
    answerer->is_typing = true;
    answerer->began = monotonic_now();
    answerer->inputs = answerer->tasks->session->inputs + 1;
    answerer->task = ops_run(answerer->tasks, &answerer->caller, request);
    cJSON_Delete(request);
}

static void take_reply(void *user, uint64_t id, cJSON *reply)
{
    (void)id;
    struct answerer *answerer = user;
    struct session *session = answerer->tasks->session;
    answerer->is_typing = false;
    if (!json_flag(reply, "ok")) {
        answer_nothing(session, json_text(reply, "error"));
    } else if (answerer->entry) {
        cJSON *entry = run_files_entry(&session->files, "answer", AUTOPILOT);
        json_add_text(entry, "by", json_text(answerer->entry, "by"));
        json_add_text(entry, "ref", json_text(answerer->entry, "ref"));
        run_files_log(&session->files, entry);
    }
    /* The autopilot's own answer leaves no half-typed line, even without Enter. */
    if (session->inputs == answerer->inputs)
        session->typing_state.has_open_line = false;
    answerer_stop(answerer);
    cJSON_Delete(reply);
}

void answerer_open(struct answerer *answerer, struct tasks *tasks)
{
    *answerer = (struct answerer){
        .tasks = tasks, .caller = {AUTOPILOT, take_reply, answerer, .answers_questions = true}};
}

static cJSON *new_entry(const struct answerer *answerer, const char *by)
{
    cJSON *entry = run_files_entry(&answerer->tasks->session->files, "answer", AUTOPILOT);
    json_add_text(entry, "by", by);
    return entry;
}

/* As with any input, the text is logged only if the screen shows it. */
static void send_text(struct answerer *answerer, cJSON *entry, const char *text, bool enters,
                      bool is_secret)
{
    cJSON *request = request_to_send(text);
    cJSON_AddBoolToObject(request, "enter", enters);
    cJSON_AddBoolToObject(request, "secret", is_secret);
    if (is_secret)
        cJSON_AddTrueToObject(entry, "secret");
    else
        json_add_text(entry, "text", text);
    run_files_log_if_shown(&answerer->tasks->session->files, entry, "text",
                           is_secret ? NULL : text);
    start(answerer, request);
}

static void send_yes(struct answerer *answerer, cJSON *entry, const struct prompt_text *prompt_text)
{
    struct session *session = answerer->tasks->session;
    const char *word = strcasestr(prompt_text->line.data, "yes/") ||
                               strcasestr(prompt_text->line.data, "/yes") ||
                               strcasestr(prompt_text->line.data, "(yes")
                           ? "yes"
                           : "y";
    cJSON *request = request_to_send(word);
    json_add_text(entry, "text", word);
    run_files_log(&session->files, entry);
    start(answerer, request);
}

static void press_keys(struct answerer *answerer, cJSON *entry, const cJSON *keys, bool is_secret)
{
    cJSON *request = request_new("keys");
    json_add_copy(request, "keys", keys);
    cJSON_AddBoolToObject(request, "secret", is_secret);
    if (is_secret)
        cJSON_AddTrueToObject(entry, "secret");
    else
        json_add_copy(entry, "keys", keys);
    run_files_log(&answerer->tasks->session->files, entry);
    start(answerer, request);
}

static void send_credential(struct answerer *answerer, cJSON *entry, const char *ref)
{
    cJSON *request = request_new("send");
    json_add_text(request, "cred", ref);
    json_add_text(entry, "ref", ref);
    answerer->entry = entry;
    start(answerer, request);
}

void answer_by_rule(struct answerer *answerer, struct rule *rule,
                    const struct prompt_text *prompt_text)
{
    char *by = format_string("rule:%s", rule->name);
    cJSON *entry = new_entry(answerer, by);
    free(by);
    bool is_secret = prompt_text->class == CLASS_PASSWORD;
    rule->uses_left--;
    if (rule->action == ACTION_CREDENTIAL)
        send_credential(answerer, entry, json_text(rule->json, "ref"));
    else if (rule->action == ACTION_KEYS)
        press_keys(answerer, entry, json_get(rule->json, "keys"), is_secret);
    else if (rule->action == ACTION_YES)
        send_yes(answerer, entry, prompt_text);
    else if (rule->action == ACTION_ENTER)
        send_text(answerer, entry, "", true, false);
    else
        send_text(answerer, entry, json_text(rule->json, "text"),
                  !cJSON_IsFalse(json_get(rule->json, "enter")), is_secret);
}

void answer_by_decider(struct answerer *answerer, const char *text)
{
    send_text(answerer, new_entry(answerer, "decider"), text, true, false);
}

void answerer_stop(struct answerer *answerer)
{
    if (answerer->is_typing)
        tasks_cancel(answerer->tasks, answerer->task);
    cJSON_Delete(answerer->entry);
    answerer->entry = NULL;
    answerer->is_typing = false;
}
