#include "export/web/live.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "export/web/event_stream.h"
#include "record/protocol/client.h"
#include "replay/redact/redactor.h"

enum { MOST_TYPED_INTO = 64 };

#define NOT_LIVE "That session is not live any more.\n"

/* The registry's locks belong to a process, so they keep no two of its threads apart. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The pids of the commands for which typing is on. */
static int typed_into[MOST_TYPED_INTO];
static size_t switchings;

enum MHD_Result live_list(const struct visit *visit)
{
    pthread_mutex_lock(&lock);
    cJSON *list = client_list();
    pthread_mutex_unlock(&lock);
    struct redactor *redactor = redactor_new_built_in();
    cJSON *session;
    cJSON_ArrayForEach (session, list)
        redactor_mask_item(redactor, "", json_get(session, "command"));
    redactor_free(redactor);
    return visit_answer_json(visit, list);
}

enum MHD_Result live_follow(const struct visit *visit)
{
    struct MHD_Response *response = onlooker_respond(visit);
    return response ? visit_answer(visit, MHD_HTTP_OK, "text/event-stream", response)
                    : visit_refuse(visit, MHD_HTTP_NOT_FOUND, NOT_LIVE);
}

static cJSON *web_request(const char *op)
{
    cJSON *request = request_new(op);
    json_add_text(request, "source", "web");
    return request;
}

/* Takes over the request. NULL if the session is not live. */
static cJSON *ask(const struct visit *visit, cJSON *request)
{
    int fd = client_connect(visit->subject, &(bool){false}, &(struct error){0});
    cJSON *reply = fd >= 0 ? client_exchange(fd, request, NULL) : NULL;
    if (fd >= 0)
        close(fd);
    cJSON_Delete(request);
    return reply;
}

static enum MHD_Result pass_on(const struct visit *visit, cJSON *request)
{
    cJSON *reply = ask(visit, request);
    if (json_flag(reply, "ok"))
        return visit_answer_json(visit, reply);
    enum MHD_Result result = visit_refuse(
        visit, MHD_HTTP_CONFLICT, json_text(reply, "error") ? json_text(reply, "error") : NOT_LIVE);
    cJSON_Delete(reply);
    return result;
}

enum MHD_Result live_answer(const struct visit *visit)
{
    if (!cJSON_IsNumber(json_get(visit->body, "question")) || !json_text(visit->body, "text"))
        return visit_refuse(visit, MHD_HTTP_BAD_REQUEST,
                            "An answer needs a question and a text.\n");
    if (!*json_text(visit->body, "text") && !json_flag(visit->body, "onlyEnter"))
        return visit_refuse(visit, MHD_HTTP_BAD_REQUEST, "The answer is empty.\n");
    cJSON *request = web_request("send");
    json_add_copy(request, "question", json_get(visit->body, "question"));
    json_add_copy(request, "data", json_get(visit->body, "text"));
    return pass_on(visit, request);
}

/* 0 if the session is not live. */
static int command_pid(const struct visit *visit)
{
    cJSON *info = ask(visit, web_request("info"));
    int pid = json_flag(info, "alive") ? json_integer(info, "pid", 0) : 0;
    cJSON_Delete(info);
    return pid;
}

enum MHD_Result live_switch_typing(const struct visit *visit)
{
    int pid = command_pid(visit);
    if (!pid)
        return visit_refuse(visit, MHD_HTTP_CONFLICT, NOT_LIVE);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < MOST_TYPED_INTO; i++)
        typed_into[i] = typed_into[i] == pid ? 0 : typed_into[i];
    if (json_flag(visit->body, "on"))
        typed_into[switchings++ % MOST_TYPED_INTO] = pid;
    pthread_mutex_unlock(&lock);
    return visit_answer_json(visit, reply_new(NULL));
}

static bool is_typing_on(int pid)
{
    bool is_on = false;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; pid && i < MOST_TYPED_INTO; i++)
        is_on |= typed_into[i] == pid;
    pthread_mutex_unlock(&lock);
    return is_on;
}

enum MHD_Result live_input(const struct visit *visit)
{
    const char *key = json_text(visit->body, "key");
    const char *pasted = json_text(visit->body, "paste");
    if (!is_typing_on(command_pid(visit)))
        return visit_refuse(visit, MHD_HTTP_FORBIDDEN,
                            "Typing into that session is switched off.\n");
    cJSON *request = web_request(key ? "keys" : pasted ? "paste" : "send");
    if (key)
        cJSON_AddItemToObject(request, "keys", cJSON_CreateStringArray(&key, 1));
    else
        json_add_text(request, "data", pasted ? pasted : json_text(visit->body, "text"));
    cJSON_AddFalseToObject(request, "enter");
    cJSON_AddTrueToObject(request, "unlogged");
    return pass_on(visit, request);
}
