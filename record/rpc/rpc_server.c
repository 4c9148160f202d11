#include "record/rpc/rpc_server.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "formats/base/socket.h"

enum { MAX_PEERS = 256 };

struct rpc_server {
    const struct serve_plan *plan;
    struct loop loop;
    struct dispatcher dispatcher;
    struct peer *peers[MAX_PEERS];
    size_t count;
    int listener;
    struct stat socket;
};

/* Only a socket of ours that nobody listens on may be replaced. */
static bool remove_stale_socket(const char *path, struct error *err)
{
    struct stat status;
    if (strlen(path) >= sizeof(((struct sockaddr_un *)NULL)->sun_path))
        return fail(err, "the path %s is too long for a socket", path);
    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISSOCK(status.st_mode) || status.st_uid != geteuid())
        return fail(err, "%s exists, and is not a socket of yours", path);
    int fd = socket_connect(path);
    if (fd < 0 && errno == ECONNREFUSED)
        return unlink(path) == 0 || fail(err, "cannot replace %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    return fail(err, "%s is in use", path);
}

static bool listen_at(struct rpc_server *server, const char *path, struct error *err)
{
    return remove_stale_socket(path, err) &&
           (((server->listener = socket_listen(path)) >= 0 && lstat(path, &server->socket) == 0) ||
            fail(err, "cannot listen on %s: %s", path, strerror(errno)));
}

static void stop_listening(struct rpc_server *server)
{
    struct stat status;
    if (server->listener < 0)
        return;
    if (lstat(server->plan->socket, &status) == 0 && status.st_ino == server->socket.st_ino)
        unlink(server->plan->socket);
    close(server->listener);
}

static void add_peer(struct rpc_server *server, int input, struct write_queue out)
{
    struct peer *peer = server->peers[server->count++] = mem_alloc(1, sizeof *peer);
    peer_open(peer, server->plan->dialect, &server->dispatcher, server->plan->framing, input, out);
}

static void drop_peer(struct rpc_server *server, size_t place)
{
    peer_close(server->peers[place]);
    free(server->peers[place]);
    server->peers[place] = server->peers[--server->count];
}

static struct pollfd poll_listener(void *user)
{
    const struct rpc_server *server = user;
    return (struct pollfd){server->count < MAX_PEERS ? server->listener : -1, POLLIN, 0};
}

static void admit(void *user, struct pollfd result)
{
    struct rpc_server *server = user;
    for (int fd; server->count < MAX_PEERS && (fd = socket_accept(result.fd)) >= 0;) {
        struct write_queue out;
        write_queue_open(&out, fd);
        add_peer(server, fd, out);
    }
}

static micros advance(void *user)
{
    struct rpc_server *server = user;
    micros next = NEVER;
    for (size_t i = server->count; i-- > 0;) {
        micros due = peer_advance(server->peers[i]);
        next = MIN(next, due);
        if (peer_is_done(server->peers[i])) {
            drop_peer(server, i);
            next = 0;
        }
    }
    if (server->count == 0 && server->listener < 0)
        loop_stop(&server->loop);
    return next;
}

bool serve(const struct serve_plan *plan, struct error *err)
{
    struct rpc_server server = {plan, .listener = -1};
    struct descriptor listening = {poll_listener, admit, &server};
    struct loop_hook hook = {STAGE_ACT, advance, &server};
    if (plan->socket && !listen_at(&server, plan->socket, err))
        return false;
    dispatcher_open(&server.dispatcher, &server.loop, plan->self);
    if (!plan->socket) {
        struct write_queue out;
        write_queue_open_shared(&out, STDOUT_FILENO);
        add_peer(&server, STDIN_FILENO, out);
    }
    loop_add_descriptor(&server.loop, &listening);
    loop_add_hook(&server.loop, &hook);
    loop_run_until_readable(&server.loop, plan->stop_fd);
    while (server.count > 0)
        drop_peer(&server, server.count - 1);
    stop_listening(&server);
    dispatcher_close(&server.dispatcher);
    loop_free(&server.loop);
    return true;
}
