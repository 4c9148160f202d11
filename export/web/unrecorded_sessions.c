#include "export/web/unrecorded_sessions.h"

static void forget(struct unrecorded_session *session, struct dispatcher *dispatcher)
{
    cJSON_Delete(session->info);
    session->info = NULL;
    rpc_call_free(&session->wait, dispatcher);
}

void unrecorded_sessions_note(struct unrecorded_sessions *sessions, struct dispatcher *dispatcher,
                              const cJSON *info)
{
    enum { A_MONTH_MS = 2000000000 };
    if (!json_flag(info, "alive"))
        return;
    for (size_t i = 0; i < COUNT_OF(sessions->items); i++) {
        struct unrecorded_session *known = &sessions->items[i];
        if (!json_is(known->info, "name", json_text(info, "name")))
            continue;
        if (json_number(known->info, "pid", 0) == json_number(info, "pid", 0))
            return;
        forget(known, dispatcher);
    }
    if (json_text(info, "path"))
        return;
    struct unrecorded_session *session =
        &sessions->items[sessions->added++ % COUNT_OF(sessions->items)];
    forget(session, dispatcher);
    session->info = cJSON_Duplicate(info, true);
    cJSON *params = cJSON_CreateObject();
    json_add_text(params, "name", json_text(info, "name"));
    json_add_text(params, "format", "ansi");
    cJSON_AddTrueToObject(params, "exit");
    json_add_count(params, "timeoutMs", A_MONTH_MS);
    rpc_call_plan(&session->wait, op_named("wait"), params, "web", &(struct error){0});
    cJSON_Delete(params);
}

const struct unrecorded_session *
unrecorded_sessions_find(const struct unrecorded_sessions *sessions, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(sessions->items); i++)
        if (json_is(sessions->items[i].info, "name", name) &&
            json_flag(sessions->items[i].wait.reply, "met"))
            return &sessions->items[i];
    return NULL;
}

micros unrecorded_sessions_advance(struct unrecorded_sessions *sessions,
                                   struct dispatcher *dispatcher)
{
    micros next = NEVER;
    for (size_t i = 0; i < COUNT_OF(sessions->items); i++) {
        struct rpc_call *wait = &sessions->items[i].wait;
        micros due = wait->op && !wait->reply ? rpc_call_advance(wait, dispatcher) : NEVER;
        next = MIN(next, due);
        if (wait->reply && !json_flag(wait->reply, "met"))
            forget(&sessions->items[i], dispatcher);
    }
    return next;
}

void unrecorded_sessions_free(struct unrecorded_sessions *sessions, struct dispatcher *dispatcher)
{
    for (size_t i = 0; i < COUNT_OF(sessions->items); i++)
        forget(&sessions->items[i], dispatcher);
}
