#include "record/rpc/client.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "record/loop/socket.h"
#include "record/rpc/ended.h"

enum { READ_SIZE = 1 << 16, LIST_PATIENCE_SECONDS = 2 };

bool write_fully(int fd, const char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t written = write(fd, bytes, length);
        if (written < 0 && errno != EINTR)
            return false;
        bytes += GREATER(written, 0);
        length -= GREATER(written, 0);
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

cJSON *client_exchange(int fd, const cJSON *request, struct buf *after_reply)
{
    struct buf bytes = {0};
    json_write_line(&bytes, request);
    const char *newline = NULL;
    bool open = write_fully(fd, bytes.data, bytes.length);
    for (bytes.length = 0; open && !newline;) {
        char *fresh = buf_reserve(&bytes, READ_SIZE);
        ssize_t length = read(fd, fresh, READ_SIZE);
        open = length > 0 || (length < 0 && errno == EINTR);
        newline = length > 0 ? memchr(fresh, '\n', length) : NULL;
        bytes.length += GREATER(length, 0);
    }
    cJSON *reply = newline ? json_parse(bytes.data, newline - bytes.data) : NULL;
    if (reply && after_reply)
        buf_add(after_reply, newline + 1, bytes.data + bytes.length - newline - 1);
    buf_free(&bytes);
    return reply;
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
        close(fd);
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

static void add_to_list(const char *name, void *list)
{
    bool is_gone;
    struct error ignored;
    int fd = client_connect(name, &is_gone, &ignored);
    if (fd < 0)
        return;
    /* A stopped recorder must not hold up the list. */
    const struct timeval patience = {.tv_sec = LIST_PATIENCE_SECONDS};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    cJSON *request = cJSON_CreateObject();
    json_add_text(request, "op", "info");
    cJSON *reply = client_exchange(fd, request, NULL);
    if (reply)
        cJSON_AddItemToArray(list, reply);
    else if (errno == EAGAIN)
        warn("%s does not answer; its recorder may be stopped", name);
    cJSON_Delete(request);
    close(fd);
}

cJSON *client_list(void)
{
    cJSON *list = cJSON_CreateArray();
    registry_sweep(add_to_list, list);
    return list;
}
