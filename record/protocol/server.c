#include "record/protocol/server.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/socket.h"
#include "formats/base/text.h"
#include "formats/cli/signals.h"

enum { MAX_UNSENT = 1 << 20 };
#define CLOSE_TIMEOUT SECOND

struct connection {
    struct server *server;
    struct caller caller;
    struct write_queue out;
    struct descriptor socket;
    uint64_t task; /* in hand, as requests are answered in order */
    uint64_t answered;
    uint64_t subscription; /* a task that goes on after its reply, or 0 */
    bool streams;          /* the task in hand does, and what is received is keys */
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

static bool is_busy(const struct connection *connection)
{
    return connection->task > connection->answered;
}

static struct pollfd poll_connection(void *user)
{
    struct connection *connection = user;
    const struct session *session = connection->server->tasks->session;
    bool has_room = connection->streams
                        ? session_queued_input(session) < MAX_UNSENT
                        : measure_request(connection) == 0 && connection->searched <= MAX_REQUEST;
    int events = (has_room && !connection->at_end ? POLLIN : 0) |
                 (write_queue_pending(&connection->out) ? POLLOUT : 0);
    return (struct pollfd){connection->out.fd, (short)events, 0};
}

static void receive(struct connection *connection)
{
    struct buf *received = &connection->received;
    buf_drop(received, connection->taken);
    connection->taken = 0;
    ssize_t length = buf_read(received, connection->out.fd);
    connection->at_end = length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR);
}

static void serve_connection(void *user, struct pollfd result)
{
    struct connection *connection = user;
    connection->hung_up |= !!(result.revents & (POLLHUP | POLLERR));
    if (result.events & POLLIN && result.revents & ~POLLOUT)
        receive(connection);
}

static void queue_reply(void *user, uint64_t id, cJSON *reply)
{
    struct connection *connection = user;
    connection->answered = id;
    connection->streams &= json_flag(reply, "ok");
    json_write_line(&connection->out.queue, reply);
    cJSON_Delete(reply);
}

static struct pollfd poll_listener(void *user)
{
    const struct server *server = user;
    return (struct pollfd){server->count < MAX_CONNECTIONS ? server->listener : -1, POLLIN, 0};
}

static void accept_connections(void *user, struct pollfd result)
{
    struct server *server = user;
    for (int fd; server->count < MAX_CONNECTIONS && (fd = socket_accept(result.fd)) >= 0;) {
        struct connection *connection = mem_alloc(1, sizeof *connection);
        connection->server = server;
        connection->caller =
            (struct caller){"socket", queue_reply, connection, .stream = &connection->out};
        connection->socket = (struct descriptor){poll_connection, serve_connection, connection};
        write_queue_open(&connection->out, fd);
        loop_add_descriptor(server->loop, &connection->socket);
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
    if (connection->received.length == 0 || connection->streams)
        return connection->received.length > 0;
    return !is_busy(connection) && write_queue_pending(&connection->out) <= MAX_UNSENT &&
           (measure_request(connection) > 0 || connection->searched > MAX_REQUEST ||
            connection->skipping);
}

static void run_line(struct connection *connection, const char *line, size_t length)
{
    static const char *const sources[] = {"socket", "cli", "mcp", "rpc", "web"};
    struct tasks *tasks = connection->server->tasks;
    struct error err;
    cJSON *request = request_parse(line, length, &err);
    const char *source = json_text(request, "source");
    const struct op *op = op_named(json_text(request, "op"));
    connection->caller.source =
        sources[source ? MAX(text_choice("socket|cli|mcp|rpc|web", source), 0) : 0];
    connection->streams = op && op->traits & OP_STREAMS;
    connection->task = request ? ops_run(tasks, &connection->caller, request)
                               : tasks_refuse(tasks, &connection->caller, err.message);
    if (op && op->traits & OP_NOTIFIES) {
        tasks_cancel(tasks, connection->subscription);
        connection->subscription = connection->task;
    }
    cJSON_Delete(request);
}

static void run_request(struct connection *connection)
{
    struct tasks *tasks = connection->server->tasks;
    size_t available = connection->received.length - connection->taken;
    const char *next = buf_string(&connection->received) + connection->taken;
    if (connection->streams) {
        session_type_unlogged(tasks->session, next, available, connection->caller.source);
        take(connection, available);
        return;
    }
    size_t length = measure_request(connection);
    if (!connection->skipping && connection->searched > MAX_REQUEST)
        tasks_refuse(tasks, &connection->caller, "the request is over the limit of 16 MB");
    else if (!connection->skipping && *next != '\n' && !text_starts_with(next, "\r\n"))
        run_line(connection, next, length);
    connection->skipping = length == 0;
    take(connection, length ? length : available);
}

/* One of each connection that is free. */
static micros run_requests(void *user)
{
    struct server *server = user;
    for (size_t i = 0; i < server->count; i++)
        if (is_ready(server->connections[i]))
            run_request(server->connections[i]);
    return NEVER;
}

static void drop(struct server *server, size_t index)
{
    struct connection *connection = server->connections[index];
    tasks_cancel(server->tasks, connection->task);
    tasks_cancel(server->tasks, connection->subscription);
    loop_remove(server->loop, &connection->socket);
    write_queue_close(&connection->out);
    buf_free(&connection->received);
    free(connection);
    server->connections[index] = server->connections[--server->count];
}

/* A client that has only shut its writing side still gets its replies. */
static bool is_done(const struct connection *connection)
{
    bool is_sent = !write_queue_pending(&connection->out);
    if (connection->streams)
        return connection->at_end || connection->hung_up ||
               (!connection->server->tasks->session->child.alive && is_sent);
    if (is_busy(connection) ||
        (connection->subscription && connection->server->tasks->session->child.alive))
        return connection->hung_up;
    return connection->at_end && connection->received.length == 0 && is_sent;
}

/* A client may write its input and leave. */
static void skip_needless_reply(struct connection *connection)
{
    if (!connection->hung_up || !is_busy(connection))
        return;
    const struct task *task = tasks_find(connection->server->tasks, connection->task);
    if (!task || !task->has_queued_input)
        return;
    tasks_cancel(connection->server->tasks, connection->task);
    connection->answered = connection->task;
}

/* A connection that is dropped may leave an entry for the log, so that takes another turn too. */
static micros send_replies(void *user)
{
    struct server *server = user;
    bool has_work = false;
    for (size_t i = server->count; i-- > 0;) {
        struct connection *connection = server->connections[i];
        write_queue_flush(&connection->out);
        skip_needless_reply(connection);
        bool is_over = is_done(connection);
        has_work |= is_over ? connection->streams : is_ready(connection);
        if (is_over)
            drop(server, i);
    }
    return has_work ? 0 : NEVER;
}

void server_start(struct server *server, struct loop *loop, struct tasks *tasks)
{
    server->loop = loop;
    server->tasks = tasks;
    server->listening = (struct descriptor){poll_listener, accept_connections, server};
    server->running = (struct loop_hook){STAGE_ACT, run_requests, server};
    server->sending = (struct loop_hook){STAGE_REPLY, send_replies, server};
    loop_add_descriptor(loop, &server->listening);
    loop_add_hook(loop, &server->running);
    loop_add_hook(loop, &server->sending);
}

void server_close(struct server *server)
{
    if (server->listener >= 0)
        close(server->listener);
    server->listener = -1;
    for (micros deadline = monotonic_now() + CLOSE_TIMEOUT; server->count > 0;) {
        struct pollfd fds[MAX_CONNECTIONS];
        for (size_t i = server->count; i-- > 0;) {
            struct write_queue *out = &server->connections[i]->out;
            write_queue_flush(out);
            if (!write_queue_pending(out) || monotonic_now() >= deadline)
                drop(server, i);
        }
        for (size_t i = 0; i < server->count; i++)
            fds[i] = (struct pollfd){server->connections[i]->out.fd, POLLOUT, 0};
        if (server->count > 0)
            poll(fds, server->count, poll_timeout(deadline));
    }
}
