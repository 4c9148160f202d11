#include "export/web/live.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "export/web/event_stream.h"
#include "record/protocol/client.h"
#include "replay/redact/redactor.h"

enum { MAX_TYPING_SESSIONS = 64 };

#define NOT_LIVE "That session is not live any more.\n"

/* The registry's locks belong to a process, so they keep no two of its threads apart. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The pids of the commands for which typing is on. */
static int typed_into[MAX_TYPING_SESSIONS];
static size_t switchings;

enum MHD_Result live_list(const struct http_request *http_request)
{
    pthread_mutex_lock(&lock);
    cJSON *list = client_list();
    pthread_mutex_unlock(&lock);
    struct redactor *redactor = redactor_new_built_in();
    cJSON *session;
    cJSON_ArrayForEach (session, list)
        redactor_mask_item(redactor, "", json_get(session, "command"));
    redactor_free(redactor);
    return http_request_answer_json(http_request, list);
}

enum MHD_Result live_follow(const struct http_request *http_request)
{
    struct MHD_Response *response = event_stream_respond(http_request);
    return response ? http_request_answer(http_request, MHD_HTTP_OK, "text/event-stream", response)
                    : http_request_refuse(http_request, MHD_HTTP_NOT_FOUND, NOT_LIVE);
}

static cJSON *web_request(const char *op)
{
    cJSON *request = request_new(op);
    json_add_text(request, "source", "web");
    return request;
}

/* Takes over the request. NULL if the session is not live. */
static cJSON *ask(const struct http_request *http_request, cJSON *request)
{
    int fd = client_connect(http_request->subject, &(bool){false}, &(struct error){0});
    cJSON *reply = fd >= 0 ? client_exchange(fd, request, NULL) : NULL;
    if (fd >= 0)
        close(fd);
    cJSON_Delete(request);
    return reply;
}

static enum MHD_Result pass_on(const struct http_request *http_request, cJSON *request)
{
    cJSON *reply = ask(http_request, request);
    if (json_flag(reply, "ok"))
        return http_request_answer_json(http_request, reply);
    enum MHD_Result result =
        http_request_refuse(http_request, MHD_HTTP_CONFLICT,
                            json_text(reply, "error") ? json_text(reply, "error") : NOT_LIVE);
    cJSON_Delete(reply);
    return result;
}

enum MHD_Result live_answer(const struct http_request *http_request)
{
    if (!cJSON_IsNumber(json_get(http_request->body, "question")) ||
        !json_text(http_request->body, "text"))
        return http_request_refuse(http_request, MHD_HTTP_BAD_REQUEST,
                                   "An answer needs a question and a text.\n");
    if (!*json_text(http_request->body, "text") && !json_flag(http_request->body, "onlyEnter"))
        return http_request_refuse(http_request, MHD_HTTP_BAD_REQUEST, "The answer is empty.\n");
    cJSON *request = web_request("send");
    json_add_copy(request, "question", json_get(http_request->body, "question"));
    json_add_copy(request, "data", json_get(http_request->body, "text"));
    return pass_on(http_request, request);
}

/* 0 if the session is not live. */
static int command_pid(const struct http_request *http_request)
{
    cJSON *info = ask(http_request, web_request("info"));
    int pid = json_flag(info, "alive") ? json_integer(info, "pid", 0) : 0;
    cJSON_Delete(info);
    return pid;
}

enum MHD_Result live_switch_typing(const struct http_request *http_request)
{
    int pid = command_pid(http_request);
    if (!pid)
        return http_request_refuse(http_request, MHD_HTTP_CONFLICT, NOT_LIVE);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < MAX_TYPING_SESSIONS; i++)
        typed_into[i] = typed_into[i] == pid ? 0 : typed_into[i];
    if (json_flag(http_request->body, "on"))
        typed_into[switchings++ % MAX_TYPING_SESSIONS] = pid;
    pthread_mutex_unlock(&lock);
    return http_request_answer_json(http_request, reply_new(NULL));
}

static bool is_typing_on(int pid)
{
    bool is_on = false;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; pid && i < MAX_TYPING_SESSIONS; i++)
        is_on |= typed_into[i] == pid;
    pthread_mutex_unlock(&lock);
    return is_on;
}

enum MHD_Result live_input(const struct http_request *http_request)
{
    const char *key = json_text(http_request->body, "key");
    const char *pasted = json_text(http_request->body, "paste");
    if (!is_typing_on(command_pid(http_request)))
        return http_request_refuse(http_request, MHD_HTTP_FORBIDDEN,
                                   "Typing into that session is switched off.\n");
    cJSON *request = web_request(key ? "keys" : pasted ? "paste" : "send");
    if (key)
        cJSON_AddItemToObject(request, "keys", cJSON_CreateStringArray(&key, 1));
    else
        json_add_text(request, "data", pasted ? pasted : json_text(http_request->body, "text"));
    cJSON_AddFalseToObject(request, "enter");
    cJSON_AddTrueToObject(request, "unlogged");
    return pass_on(http_request, request);
}
