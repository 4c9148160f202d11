#include "record/session/state_watch.h"

#include <stdlib.h>

/* For a program that has shown nothing since it was given input, or since it started. */
#define TIME_TO_REACT (500 * MILLISECOND)

enum { MAX_LOGGED_ERRORS = 100 };

bool state_watch_open(struct state_watch *watch, struct session *session, const char *adapter,
                      struct error *err)
{
    *watch = (struct state_watch){.session = session};
    return adapter_open(&watch->adapter, adapter, err);
}

static void note_fault(struct state_watch *watch, const struct error *err)
{
    struct run_files *files = &watch->session->files;
    if (strcmp(err->message, watch->fault.message) != 0 &&
        watch->logged_errors++ < MAX_LOGGED_ERRORS) {
        cJSON *entry = run_files_entry(files, "adapterError", NULL);
        json_add_text(entry, "reason", err->message);
        run_files_log(files, entry);
    }
    watch->fault = *err;
    watch->has_fault = true;
    cJSON_Delete(watch->state);
    watch->state = NULL;
}

/* One that began while the recording was paused is logged when it resumes. Tells if it did. */
static bool log_state(struct state_watch *watch)
{
    struct run_files *files = &watch->session->files;
    if (!watch->state || files->paused_at || files->frozen ||
        (watch->logged && json_is(watch->state, "state", watch->logged)))
        return false;
    cJSON *entry = run_files_entry(files, "state", NULL);
    state_add_to(entry, watch->state);
    json_add_seconds(entry, "start", watch->asked.since);
    run_files_log(files, entry);
    free(watch->logged);
    watch->logged = mem_string(json_text(watch->state, "state"));
    return true;
}

static void take_state(struct state_watch *watch, cJSON *state)
{
    if (!json_is(watch->state, "state", json_text(state, "state")))
        watch->changes++;
    cJSON_Delete(watch->state);
    watch->state = state;
    watch->has_fault = false;
    log_state(watch);
}

static struct pollfd poll_adapter(void *user)
{
    const struct state_watch *watch = user;
    return (struct pollfd){watch->awaits == AWAITS_NOTHING ? -1 : watch->adapter.fd, POLLIN, 0};
}

static void take_answer(void *user, struct pollfd result)
{
    (void)result;
    struct state_watch *watch = user;
    struct error err = {0};
    cJSON *value = adapter_receive(&watch->adapter, &err);
    if (!value && (watch->awaits == AWAITS_STATE || !watch->adapter.pid))
        note_fault(watch, &err);
    if (watch->intent)
        *watch->intent = (struct intent){watch->intent->request, true, value, err};
    else if (value && watch->awaits == AWAITS_STATE)
        take_state(watch, value);
    else
        cJSON_Delete(value);
    watch->intent = NULL;
    watch->awaits = AWAITS_NOTHING;
}

static micros settles_at(const struct session *session)
{
    micros input = MAX(session->input.last_typed, session->started_at);
    bool has_reacted = session->last_output > input;
    return MAX(session->revision.changed_at, input) + (has_reacted ? SETTLING_TIME : TIME_TO_REACT);
}

static bool is_asked_about(const struct state_watch *watch)
{
    const struct session *session = watch->session;
    return watch->asked.last_output && watch->asked.revision == session->revision.count &&
           watch->asked.inputs == session->inputs;
}

/* Output that changes no cell may still change the title, so it is looked at too. */
static micros check(void *user)
{
    struct state_watch *watch = user;
    struct session *session = watch->session;
    if (log_state(watch))
        return 0;
    bool has_news = !is_asked_about(watch) || session->last_output > watch->asked.last_output;
    if (!has_news || !watch->adapter.pid || watch->awaits != AWAITS_NOTHING ||
        (session->child.alive && session_queued_input(session) > 0) ||
        term_is_updating(session->term))
        return NEVER;
    micros now = monotonic_now();
    micros due = MAX(settles_at(session), watch->asked.last_output + SETTLING_TIME);
    if (now < due)
        return due;
    uint64_t revision = session_revision(session);
    if (now < settles_at(session))
        return settles_at(session);
    micros time = session_time(session);
    micros began = MAX(time - (now - session->revision.changed_at), watch->asked.since);
    watch->asked = (struct asked_about){revision, session->inputs, now, began};
    watch->awaits = AWAITS_STATE;
    adapter_ask_state(&watch->adapter, term_screen(session->term), time);
    return NEVER;
}

void state_watch_start(struct state_watch *watch)
{
    if (!watch->session)
        return;
    watch->answers = (struct descriptor){poll_adapter, take_answer, watch};
    watch->hook = (struct loop_hook){STAGE_STORE, check, watch};
    loop_add_descriptor(watch->session->loop, &watch->answers);
    loop_add_hook(watch->session->loop, &watch->hook);
}

void state_watch_close(struct state_watch *watch)
{
    adapter_close(&watch->adapter);
    cJSON_Delete(watch->state);
    free(watch->logged);
    *watch = (struct state_watch){.fault = watch->fault};
}

bool state_watch_is_current(const struct state_watch *watch)
{
    return !watch->adapter.pid || (is_asked_about(watch) && watch->awaits != AWAITS_STATE &&
                                   session_revision(watch->session) == watch->asked.revision);
}

bool state_watch_ask(struct state_watch *watch, struct intent *intent)
{
    if (watch->awaits != AWAITS_NOTHING)
        return false;
    if (!watch->adapter.pid) {
        *intent = (struct intent){intent->request, true, NULL, watch->fault};
        return true;
    }
    watch->awaits = AWAITS_INTENT;
    watch->intent = intent;
    adapter_ask_intent(&watch->adapter, json_text(intent->request, "intent"),
                       json_get(intent->request, "args"));
    return true;
}

void state_watch_withdraw(struct state_watch *watch, const struct intent *intent)
{
    if (watch->intent == intent)
        watch->intent = NULL;
}
