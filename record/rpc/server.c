#include "record/rpc/server.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/signals.h"
#include "record/loop/socket.h"

enum { READ_SIZE = 1 << 16, MAX_UNSENT = 1 << 20 };
#define PARTING_TIME SECOND

struct connection {
    struct caller caller;
    struct buf received;
    size_t taken;    /* bytes of `received` that have been run */
    size_t searched; /* bytes after those that are known to hold no newline */
    bool skipping;   /* the rest of an oversized request */
    bool at_end, hung_up;
};

/* The length of the next whole request with its newline, or 0. */
static size_t measure_request(struct connection *connection)
{
    size_t length = connection->received.length - connection->taken;
    if (length == 0)
        return 0;
    const char *start = connection->received.data + connection->taken;
    const char *newline = memchr(start + connection->searched, '\n', length - connection->searched);
    connection->searched = newline ? (size_t)(newline - start) : length;
    return newline ? connection->searched + 1 : connection->at_end ? length : 0;
}

static bool wants_input(const struct server *server, struct connection *connection)
{
    if (connection->at_end)
        return false;
    if (connection->caller.task == TASK_ATTACHED)
        return outlet_pending(&server->session->feeder.outlet) < MAX_UNSENT;
    return measure_request(connection) == 0 && connection->searched <= MAX_REQUEST;
}

size_t server_list_fds(const struct server *server, struct pollfd *fds)
{
    fds[0] = (struct pollfd){server->count < MAX_CONNECTIONS ? server->listener : -1, POLLIN, 0};
    for (size_t i = 0; i < server->count; i++) {
        const struct outlet *out = &server->connections[i]->caller.replies;
        int events = (wants_input(server, server->connections[i]) ? POLLIN : 0) |
                     (outlet_pending(out) ? POLLOUT : 0);
        fds[i + 1] = (struct pollfd){out->fd, (short)events, 0};
    }
    return server->count + 1;
}

static void receive(struct connection *connection)
{
    struct buf *received = &connection->received;
    buf_drop(received, connection->taken);
    connection->taken = 0;
    ssize_t length =
        read(connection->caller.replies.fd, buf_reserve(received, READ_SIZE), READ_SIZE);
    received->length += GREATER(length, 0);
    connection->at_end = length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR);
}

void server_receive(struct server *server, const struct pollfd *fds)
{
    for (size_t i = 0; i < server->count; i++) {
        server->connections[i]->hung_up |= !!(fds[i + 1].revents & (POLLHUP | POLLERR));
        if (fds[i + 1].events & POLLIN && fds[i + 1].revents & ~POLLOUT)
            receive(server->connections[i]);
    }
    for (int fd; fds[0].revents && server->count < MAX_CONNECTIONS &&
                 (fd = socket_accept(server->listener)) >= 0;) {
        struct connection *connection = mem_alloc(1, sizeof *connection);
        session_add_caller(server->session, &connection->caller, fd, "socket");
        server->connections[server->count++] = connection;
    }
}

static void take(struct connection *connection, size_t length)
{
    connection->taken += length;
    connection->searched = 0;
    if (connection->taken == connection->received.length) {
        buf_free(&connection->received);
        connection->taken = 0;
    }
}

static bool is_ready(struct connection *connection)
{
    const struct caller *caller = &connection->caller;
    if (connection->received.length == 0 || caller->task == TASK_ATTACHED)
        return connection->received.length > 0;
    return caller->task == TASK_NONE && outlet_pending(&caller->replies) <= MAX_UNSENT &&
           (measure_request(connection) > 0 || connection->searched > MAX_REQUEST ||
            connection->skipping);
}

static void run_request(struct session *session, struct connection *connection)
{
    struct caller *caller = &connection->caller;
    size_t available = connection->received.length - connection->taken;
    const char *next = buf_string(&connection->received) + connection->taken;
    if (caller->task == TASK_ATTACHED) {
        session_type_unlogged(session, next, available, caller->source);
        take(connection, available);
        return;
    }
    size_t length = measure_request(connection);
    if (!connection->skipping && connection->searched > MAX_REQUEST)
        ops_refuse(caller, "the request is over the limit of 16 MB");
    else if (!connection->skipping && *next != '\n' && !text_starts_with(next, "\r\n"))
        ops_run_line(session, caller, next, length);
    connection->skipping = length == 0;
    take(connection, length ? length : available);
}

void server_run_requests(struct server *server)
{
    for (size_t i = 0; i < server->count; i++)
        if (is_ready(server->connections[i]))
            run_request(server->session, server->connections[i]);
}

static void drop(struct server *server, size_t index)
{
    struct connection *connection = server->connections[index];
    session_remove_caller(server->session, &connection->caller);
    buf_free(&connection->received);
    free(connection);
    server->connections[index] = server->connections[--server->count];
}

/* A client that has only shut its writing side still gets its replies. */
static bool is_done(const struct server *server, const struct connection *connection)
{
    const struct caller *caller = &connection->caller;
    if (caller->task == TASK_ATTACHED)
        return connection->at_end || connection->hung_up ||
               (!server->session->child.alive && !outlet_pending(&caller->replies));
    if (caller->task != TASK_NONE)
        return connection->hung_up;
    return connection->at_end && connection->received.length == 0 &&
           !outlet_pending(&caller->replies);
}

bool server_send(struct server *server)
{
    bool any_ready = false;
    for (size_t i = server->count; i-- > 0;) {
        outlet_flush(&server->connections[i]->caller.replies);
        if (is_done(server, server->connections[i]))
            drop(server, i);
        else
            any_ready |= is_ready(server->connections[i]);
    }
    return any_ready;
}

void server_close(struct server *server)
{
    if (server->listener >= 0)
        close(server->listener);
    server->listener = -1;
    for (micros deadline = monotonic_now() + PARTING_TIME; server->count > 0;) {
        struct pollfd fds[MAX_CONNECTIONS];
        for (size_t i = server->count; i-- > 0;) {
            struct outlet *out = &server->connections[i]->caller.replies;
            outlet_flush(out);
            if (!outlet_pending(out) || monotonic_now() >= deadline)
                drop(server, i);
        }
        for (size_t i = 0; i < server->count; i++)
            fds[i] = (struct pollfd){server->connections[i]->caller.replies.fd, POLLOUT, 0};
        if (server->count > 0)
            poll(fds, server->count, poll_timeout(deadline));
    }
}
