#include "record/protocol/server.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/framing.h"
#include "formats/base/loop.h"
#include "formats/base/socket.h"
#include "formats/base/text.h"
#include "formats/os/os.h"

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
    struct frame_reader in;
    bool needs_input; /* what has been read holds no further request */
    bool hung_up;
};

static bool is_busy(const struct connection *connection)
{
    return connection->task > connection->answered;
}

static struct pollfd poll_connection(void *user)
{
    struct connection *connection = user;
    const struct session *session = connection->server->tasks->session;
    bool has_room =
        connection->streams ? session_queued_input(session) < MAX_UNSENT : connection->needs_input;
    int events = (has_room && !connection->in.at_end ? POLLIN : 0) |
                 (write_queue_pending(&connection->out) ? POLLOUT : 0);
    return (struct pollfd){connection->out.fd, (short)events, 0};
}

static void serve_connection(void *user, struct pollfd result)
{
    struct connection *connection = user;
    connection->hung_up |= !!(result.revents & (POLLHUP | POLLERR));
    if (result.events & POLLIN && result.revents & ~POLLOUT) {
        frame_reader_read(&connection->in, result.fd);
        connection->needs_input = false;
    }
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
        connection->needs_input = true;
        connection->caller =
            (struct caller){"socket", queue_reply, connection, .stream = &connection->out};
        connection->socket = (struct descriptor){poll_connection, serve_connection, connection};
        write_queue_open(&connection->out, fd);
        loop_add_descriptor(server->loop, &connection->socket);
        server->connections[server->count++] = connection;
    }
}

static bool is_ready(const struct connection *connection)
{
    return !connection->needs_input &&
           (connection->streams ||
            (!is_busy(connection) && write_queue_pending(&connection->out) <= MAX_UNSENT));
}

static void run_line(struct connection *connection, const char *line, size_t length)
{
    static const char *const sources[] = {"socket", "cli", "mcp", "rpc", "web", "library"};
    struct tasks *tasks = connection->server->tasks;
    struct error err;
    cJSON *request = request_parse(line, length, &err);
    const char *source = json_text(request, "source");
    const struct op *op = op_named(json_text(request, "op"));
    connection->caller.source =
        sources[source ? MAX(text_choice("socket|cli|mcp|rpc|web|library", source), 0) : 0];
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
    struct frame_reader *in = &connection->in;
    const char *bytes;
    size_t length;
    enum frame_result result = FRAME_NONE;
    if (connection->streams) {
        bytes = frame_reader_take_rest(in, &length);
        if (length > 0)
            session_type_unlogged(tasks->session, bytes, length, connection->caller.source);
    } else if ((result = frame_reader_next(in, MAX_REQUEST, &bytes, &length)) == FRAME_WHOLE) {
        run_line(connection, bytes, length);
    } else if (result == FRAME_OVERSIZED) {
        tasks_refuse(tasks, &connection->caller, "the request is over the limit of 16 MB");
    }
    connection->needs_input = result == FRAME_NONE || in->taken == in->received.length;
    if (in->taken == in->received.length) {
        buf_free(&in->received);
        in->taken = 0;
    }
}

/* Runs one request of each connection that is not busy. */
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
    buf_free(&connection->in.received);
    free(connection);
    server->connections[index] = server->connections[--server->count];
}

/* A client that has only shut its writing side still gets its replies. */
static bool is_done(const struct connection *connection)
{
    bool is_sent = !write_queue_pending(&connection->out);
    if (connection->streams)
        return connection->in.at_end || connection->hung_up ||
               (!connection->server->tasks->session->child.alive && is_sent);
    if (is_busy(connection) ||
        (connection->subscription && connection->server->tasks->session->child.alive))
        return connection->hung_up;
    return connection->in.at_end && connection->needs_input && is_sent;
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
            os_poll(fds, server->count, poll_timeout(deadline));
    }
}
