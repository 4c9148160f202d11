#include "record/protocol/client.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "formats/base/loop.h"
#include "formats/base/message.h"
#include "formats/base/socket.h"
#include "formats/os/os.h"
#include "record/ops/input_task.h"
#include "record/ops/op_handlers.h"
#include "record/ops/wait.h"
#include "record/protocol/ended_session.h"

enum { MAX_PARALLEL_REQUESTS = 128 };

/* A recorder that is stopped still takes connections, but never answers. */
#define TIMEOUT (10 * SECOND)
#define TIMEOUT_AFTER_WAIT (1500 * MILLISECOND)
#define TIMEOUT_IN_LIST SECOND
#define NO_ANSWER "%s does not answer; its recorder may be stopped"

static struct pollfd poll_socket(void *user)
{
    const struct client *client = user;
    return (struct pollfd){client->in.at_end ? -1 : client->out.fd,
                           (short)(POLLIN | (write_queue_pending(&client->out) ? POLLOUT : 0)), 0};
}

static void serve_socket(void *user, struct pollfd result)
{
    struct client *client = user;
    write_queue_flush(&client->out);
    if (result.revents & ~POLLOUT)
        frame_reader_read(&client->in, result.fd);
}

struct client *client_connect(const char *name, bool *is_gone, struct error *err)
{
    *is_gone = false;
    if (!store_name_is_valid(name)) {
        error_set(err, STATUS_ERROR, "'%s' is not a session's name (see reel-ctl list)", name);
        return NULL;
    }
    char *path = registry_socket(name, err);
    int fd = path ? socket_connect(path) : -1;
    if (path && fd < 0) {
        *is_gone = errno == ENOENT || errno == ECONNREFUSED;
        if (*is_gone)
            error_set(err, STATUS_ERROR, "no live session named %s (see reel-ctl list)", name);
        else
            error_set(err, STATUS_ERROR, "cannot connect to %s: %s", path, strerror(errno));
    }
    free(path);
    if (fd < 0)
        return NULL;
    struct client *client = mem_alloc(1, sizeof *client);
    snprintf(client->name, sizeof client->name, "%s", name);
    fd_make_pollable(fd);
    write_queue_open(&client->out, fd);
    client->out.is_socket = true;
    client->socket = (struct descriptor){poll_socket, serve_socket, client};
    return client;
}

void client_close(struct client *client)
{
    if (!client)
        return;
    write_queue_close(&client->out);
    buf_free(&client->in.received);
    free(client);
}

void client_send(struct client *client, const cJSON *request)
{
    json_write_line(&client->out.queue, request);
    write_queue_flush(&client->out);
}

cJSON *client_await(struct client *client, micros deadline)
{
    cJSON *reply;
    while (!(reply = frame_reader_next_json(&client->in)) && !client->in.at_end) {
        struct pollfd polled = poll_socket(client);
        if (os_poll(&polled, 1, poll_timeout(deadline)) == 0)
            break;
        serve_socket(client, polled);
        if (polled.revents & POLLIN)
            deadline = monotonic_now() + TIMEOUT;
    }
    return reply;
}

static bool is_wait(const cJSON *request)
{
    return op_named(json_text(request, "op"))->traits & OP_WAITS;
}

static micros longest_input(const cJSON *request)
{
    if (!(op_named(json_text(request, "op"))->traits & OP_SETTLES))
        return 0;
    return longest_typing(request) + longest_pressing(request) + input_task_timeout(request);
}

micros client_timeout(const cJSON *request)
{
    return is_wait(request) ? wait_timeout(request) + TIMEOUT_AFTER_WAIT
                            : longest_input(request) + request_millis(request, "ms", 0) + TIMEOUT;
}

cJSON *client_ask(const char *name, const cJSON *request, struct error *err)
{
    bool is_gone;
    struct client *client = client_connect(name, &is_gone, err);
    if (!client)
        return is_gone ? ended_session_ask(name, request, err) : NULL;
    client_send(client, request);
    cJSON *reply = client_await(client, monotonic_now() + client_timeout(request));
    is_gone = client->in.at_end;
    client_close(client);
    if (!reply && !is_gone)
        error_set(err, is_wait(request) ? STATUS_NO_MATCH : STATUS_ERROR, NO_ANSWER, name);
    return !reply && is_gone ? ended_session_ask(name, request, err) : reply;
}

bool reply_check(const cJSON *reply, const char *name, struct error *err)
{
    const char *why = json_text(reply, "error");
    return json_flag(reply, "ok") || fail(err, "%s: %s", name, why ? why : "no answer");
}

/* All are asked before any is waited for, so stopped ones cost one wait together. */
struct list_request {
    cJSON *request, *replies;
    struct client *clients[MAX_PARALLEL_REQUESTS];
    size_t count;
};

static void collect_replies(struct list_request *list)
{
    micros deadline = monotonic_now() + TIMEOUT_IN_LIST;
    for (size_t i = 0; i < list->count; i++) {
        cJSON *reply = client_await(list->clients[i], deadline);
        if (reply)
            cJSON_AddItemToArray(list->replies, reply);
        else if (!list->clients[i]->in.at_end)
            warn(NO_ANSWER, list->clients[i]->name);
        client_close(list->clients[i]);
    }
    list->count = 0;
}

static void ask_for_info(const char *name, void *user)
{
    struct list_request *list = user;
    struct client *client = client_connect(name, &(bool){false}, &(struct error){0});
    if (!client)
        return;
    client_send(client, list->request);
    list->clients[list->count++] = client;
    if (list->count == MAX_PARALLEL_REQUESTS)
        collect_replies(list);
}

cJSON *client_list(void)
{
    struct list_request list = {.request = request_new("info"), .replies = cJSON_CreateArray()};
    registry_sweep(ask_for_info, &list);
    collect_replies(&list);
    cJSON_Delete(list.request);
    return list.replies;
}
