#include "record/ops/op_screen.h"

#include <stdlib.h>

#include "replay/redact/redact.h"
#include "replay/view/screen_view.h"

static void add_liveness(const struct call *call)
{
    cJSON_AddBoolToObject(call->reply, "alive", call->session->child.alive);
    json_add_count(call->reply, "exitCode", call->session->child.exit_code);
}

bool op_info(const struct call *call)
{
    const struct session *session = call->session;
    cJSON *reply = call->reply;
    char *path = session->tape.cast.path ? realpath(session->tape.cast.path, NULL) : NULL;
    json_add_text(reply, "name", session->claim.name);
    json_add_text(reply, "command", session->command);
    json_add_count(reply, "pid", session->child.pid ? session->child.pid : -1);
    add_liveness(call);
    json_add_text(reply, "signal", signal_name(session->child.signal));
    json_add_count(reply, "cols", term_size(session->term).cols);
    json_add_count(reply, "rows", term_size(session->term).rows);
    json_add_text(reply, "startedAt",
                  session->tape.date ? format_date(session->tape.date).text : NULL);
    json_add_seconds(reply, "duration", session_time(session));
    cJSON_AddBoolToObject(reply, "paused", session->tape.paused_at != 0);
    json_add_text(reply, "path", path);
    json_add_text(reply, "socket", session->claim.socket_path);
    if (session->tape.cast.outlet.failure)
        json_add_text(reply, "castError", strerror(session->tape.cast.outlet.failure));
    free(path);
    return true;
}

/* Leaves *redactor NULL if the request asks for no masking. */
static bool make_redactor(const cJSON *request, struct redactor **redactor, struct error *err)
{
    struct redact_options options = {.secrets = json_flag(request, "redactSecrets")};
    const cJSON *pattern;
    cJSON_ArrayForEach (pattern, json_get(request, "redact"))
        words_add(&options.patterns, pattern->valuestring);
    bool wanted = redact_is_wanted(&options);
    *redactor = wanted ? redactor_new(&options, err) : NULL;
    words_free(&options.patterns);
    return *redactor || !wanted;
}

bool check_screen_request(const cJSON *request, struct error *err)
{
    const char *format = json_text(request, "format");
    if (format && text_choice(VIEW_FORMATS, format) < 0)
        return fail(err, "invalid format '%s': expected " VIEW_FORMATS, format);
    struct redactor *redactor;
    bool ok = make_redactor(request, &redactor, err);
    redactor_free(redactor);
    return ok;
}

static void add_screen(void *user, const struct screen *screen)
{
    const struct call *call = user;
    const char *format = json_text(call->request, "format");
    struct screen_view view = {.time = session_time(call->session),
                               .scrollback = json_flag(call->request, "scrollback")};
    screen_view_add_json(&view, screen, call->reply);
    if (!format)
        return;
    struct buf text = {0};
    view.format = text_choice(VIEW_FORMATS, format);
    screen_view_write(&view, screen, &text);
    json_add_text(call->reply, "text", buf_string(&text));
    buf_free(&text);
}

bool op_read(const struct call *call)
{
    struct call shown = *call;
    struct redactor *redactor;
    add_liveness(call);
    if (!make_redactor(call->request, &redactor, call->err))
        return false;
    if (!redactor) {
        add_screen(&shown, term_screen(call->session->term));
        return true;
    }
    bool ok = redactor_show_live(redactor, call->session->term, add_screen, &shown, call->err);
    json_add_count(call->reply, "masked", (int64_t)redactor_count(redactor));
    redactor_free(redactor);
    return ok;
}

bool check_wait(const cJSON *request, struct error *err)
{
    struct wait wait;
    bool ok = wait_begin(&wait, request, NULL, err);
    wait_free(&wait);
    return ok;
}

bool op_wait(const struct call *call)
{
    call_start_task(call, TASK_WAIT);
    return wait_begin(&call->caller->wait, call->request, call->session->term, call->err);
}

micros waiting_advance(struct session *session, struct caller *caller)
{
    const struct child *child = &session->child;
    struct activity activity = {.last_output = session->last_output,
                                .last_input = session->feeder.last_fed,
                                .alive = child->alive};
    if (caller->wait.wanted & 1U << REASON_PROMPT) {
        activity.input_unread =
            outlet_pending(&session->feeder.outlet) || child_has_unread_input(child);
        activity.password_prompt = child_at_password_prompt(child);
        activity.reads_lines = child_reads_lines(child);
    }
    return wait_advance(&caller->wait, session->term, &activity);
}

static void add_outcome(cJSON *object, const struct wait *wait, micros waited)
{
    json_add_text(object, "reason", wait_reason_name(wait->reason));
    json_add_count(object, "waitedMs", waited / MILLISECOND);
}

bool waiting_conclude(const struct call *call)
{
    const struct wait *wait = &call->caller->wait;
    struct tape *tape = &call->session->tape;
    micros waited = monotonic_now() - wait->began;
    cJSON *entry = tape_entry(tape, "wait", call->caller->source);
    add_outcome(entry, wait, waited);
    tape_log(tape, entry);
    add_outcome(call->reply, wait, waited);
    cJSON_AddBoolToObject(call->reply, "met", wait->satisfied);
    cJSON_AddBoolToObject(call->reply, "password", child_at_password_prompt(&call->session->child));
    return pattern_check(wait->pattern, call->err) && pattern_check(wait->gone, call->err) &&
           op_read(call);
}

bool op_attach(const struct call *call)
{
    struct session *session = call->session;
    if (call->caller->replies.fd < 0)
        return fail(call->err, "only a connection can attach");
    tape_log(&session->tape, tape_entry(&session->tape, "attach", call->caller->source));
    op_info(call);
    call_start_task(call, TASK_ATTACHED);
    json_write_line(&call->caller->replies.queue, call->reply);
    term_write_state(session->term, &call->caller->replies.queue);
    return true;
}
