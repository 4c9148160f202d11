#include "record/protocol/client.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/socket.h"
#include "formats/cli/signals.h"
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

bool write_fully(int fd, const char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t written = write(fd, bytes, length);
        if (written < 0 && errno != EINTR)
            return false;
        bytes += MAX(written, 0);
        length -= MAX(written, 0);
    }
    return true;
}

int client_connect(const char *name, bool *is_gone, struct error *err)
{
    *is_gone = false;
    if (!store_name_is_valid(name)) {
        error_set(err, STATUS_ERROR, "'%s' is not a session's name (see reel-ctl list)", name);
        return -1;
    }
    signal(SIGPIPE, SIG_IGN);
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
    return fd;
}

static bool wait_for(int fd, short events, micros deadline)
{
    int ready;
    do
        ready = poll(&(struct pollfd){fd, events, 0}, 1, poll_timeout(deadline));
    while (ready < 0 && errno == EINTR);
    errno = ready == 0 ? ETIMEDOUT : 0;
    return ready > 0;
}

static bool send_request(int fd, const cJSON *request, micros deadline)
{
    struct buf line = {0};
    json_write_line(&line, request);
    size_t sent = 0;
    for (ssize_t length = 0;
         sent < line.length && length >= 0 && wait_for(fd, POLLOUT, deadline);) {
        length = send(fd, line.data + sent, line.length - sent, MSG_DONTWAIT);
        sent += MAX(length, 0);
    }
    bool is_whole = sent == line.length;
    buf_free(&line);
    return is_whole;
}

static cJSON *receive_reply(int fd, micros deadline, struct buf *after_reply)
{
    struct buf bytes = {0};
    const char *newline = NULL;
    for (ssize_t length = 1; length > 0 && !newline && wait_for(fd, POLLIN, deadline);) {
        length = buf_read(&bytes, fd);
        newline = length > 0 ? memchr(bytes.data + bytes.length - length, '\n', length) : NULL;
        deadline = monotonic_now() + TIMEOUT;
    }
    cJSON *reply = newline ? json_parse(bytes.data, newline - bytes.data) : NULL;
    if (reply && after_reply)
        buf_add(after_reply, newline + 1, bytes.data + bytes.length - newline - 1);
    buf_free(&bytes);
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

cJSON *client_exchange(int fd, const cJSON *request, struct buf *after_reply)
{
    micros deadline = monotonic_now() + client_timeout(request);
    return send_request(fd, request, deadline) ? receive_reply(fd, deadline, after_reply) : NULL;
}

cJSON *client_ask(const char *name, const cJSON *request, struct error *err)
{
    bool is_gone;
    int fd = client_connect(name, &is_gone, err);
    if (fd < 0 && !is_gone)
        return NULL;
    cJSON *reply = NULL;
    if (fd >= 0) {
        reply = client_exchange(fd, request, NULL);
        bool is_silent = !reply && errno == ETIMEDOUT;
        close(fd);
        if (is_silent) {
            error_set(err, is_wait(request) ? STATUS_NO_MATCH : STATUS_ERROR, NO_ANSWER, name);
            return NULL;
        }
    } else {
        registry_sweep(NULL, NULL);
    }
    return reply ? reply : ended_session_ask(name, request, err);
}

bool reply_check(const cJSON *reply, const char *name, struct error *err)
{
    const char *why = json_text(reply, "error");
    return json_flag(reply, "ok") || fail(err, "%s: %s", name, why ? why : "no answer");
}

struct pending {
    char name[MAX_NAME + 1];
    int fd;
};

/* All are asked before any is waited for, so stopped ones cost one wait together. */
struct list_request {
    cJSON *request, *replies;
    struct pending pending[MAX_PARALLEL_REQUESTS];
    size_t count;
};

static void collect_replies(struct list_request *call)
{
    micros deadline = monotonic_now() + TIMEOUT_IN_LIST;
    for (size_t i = 0; i < call->count; i++) {
        cJSON *reply = receive_reply(call->pending[i].fd, deadline, NULL);
        if (reply)
            cJSON_AddItemToArray(call->replies, reply);
        else if (errno == ETIMEDOUT)
            warn(NO_ANSWER, call->pending[i].name);
        close(call->pending[i].fd);
    }
    call->count = 0;
}

static void ask_for_info(const char *name, void *user)
{
    struct list_request *call = user;
    bool is_gone;
    struct error ignored;
    int fd = client_connect(name, &is_gone, &ignored);
    if (fd < 0)
        return;
    send_request(fd, call->request, monotonic_now() + TIMEOUT_IN_LIST);
    snprintf(call->pending[call->count].name, sizeof call->pending->name, "%s", name);
    call->pending[call->count++].fd = fd;
    if (call->count == MAX_PARALLEL_REQUESTS)
        collect_replies(call);
}

cJSON *client_list(void)
{
    struct list_request call = {.request = request_new("info"), .replies = cJSON_CreateArray()};
    registry_sweep(ask_for_info, &call);
    collect_replies(&call);
    cJSON_Delete(call.request);
    return call.replies;
}
