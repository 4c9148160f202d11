#include "record/rpc/rpc_server.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "formats/base/socket.h"
#include "formats/cli/signals.h"

enum { MOST_PEERS = 256 };

struct hub {
    const struct serve_plan *plan;
    struct loop loop;
    struct errands errands;
    struct peer *peers[MOST_PEERS];
    size_t count;
    int listener, signals;
    struct stat socket;
};

/* Only a socket of ours that nobody listens on may be replaced. */
static bool make_way(const char *path, struct error *err)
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

static bool listen_at(struct hub *hub, const char *path, struct error *err)
{
    return make_way(path, err) &&
           (((hub->listener = socket_listen(path)) >= 0 && lstat(path, &hub->socket) == 0) ||
            fail(err, "cannot listen on %s: %s", path, strerror(errno)));
}

static void stop_listening(struct hub *hub)
{
    struct stat status;
    if (hub->listener < 0)
        return;
    if (lstat(hub->plan->socket, &status) == 0 && status.st_ino == hub->socket.st_ino)
        unlink(hub->plan->socket);
    close(hub->listener);
}

static void add_peer(struct hub *hub, int input, struct outlet out)
{
    struct peer *peer = hub->peers[hub->count++] = mem_alloc(1, sizeof *peer);
    peer_open(peer, hub->plan->dialect, &hub->errands, hub->plan->framing, input, out);
}

static void drop_peer(struct hub *hub, size_t place)
{
    peer_close(hub->peers[place]);
    free(hub->peers[place]);
    hub->peers[place] = hub->peers[--hub->count];
}

static struct pollfd wanted_of_door(void *user)
{
    const struct hub *hub = user;
    return (struct pollfd){hub->count < MOST_PEERS ? hub->listener : -1, POLLIN, 0};
}

static void admit(void *user, struct pollfd result)
{
    struct hub *hub = user;
    for (int fd; hub->count < MOST_PEERS && (fd = socket_accept(result.fd)) >= 0;) {
        struct outlet out;
        outlet_open(&out, fd);
        add_peer(hub, fd, out);
    }
}

static struct pollfd wanted_of_signals(void *user)
{
    return (struct pollfd){((const struct hub *)user)->signals, POLLIN, 0};
}

static void leave(void *user, struct pollfd result)
{
    (void)result;
    loop_stop(&((struct hub *)user)->loop);
}

static micros advance(void *user)
{
    struct hub *hub = user;
    micros next = NEVER;
    for (size_t i = hub->count; i-- > 0;) {
        micros due = peer_advance(hub->peers[i]);
        next = LESSER(next, due);
        if (peer_is_done(hub->peers[i])) {
            drop_peer(hub, i);
            next = 0;
        }
    }
    if (hub->count == 0 && hub->listener < 0)
        loop_stop(&hub->loop);
    return next;
}

bool serve(const struct serve_plan *plan, struct error *err)
{
    struct hub hub = {plan, .listener = -1,
                      .signals = signals_catch((int[]){SIGINT, SIGTERM, SIGHUP, 0})};
    struct descriptor door = {wanted_of_door, admit, &hub};
    struct descriptor signals = {wanted_of_signals, leave, &hub};
    struct chore chore = {STAGE_ACT, advance, &hub};
    signal(SIGPIPE, SIG_IGN);
    if (plan->socket && !listen_at(&hub, plan->socket, err))
        return false;
    hub.errands =
        (struct errands){plan->self, .links.loop = &hub.loop, .redactor = redactor_new_built_in()};
    if (!plan->socket) {
        struct outlet out;
        outlet_open_shared(&out, STDOUT_FILENO);
        add_peer(&hub, STDIN_FILENO, out);
    }
    loop_add_descriptor(&hub.loop, &door);
    loop_add_descriptor(&hub.loop, &signals);
    loop_add_chore(&hub.loop, &chore);
    loop_run(&hub.loop);
    while (hub.count > 0)
        drop_peer(&hub, hub.count - 1);
    stop_listening(&hub);
    links_free(&hub.errands.links);
    redactor_free(hub.errands.redactor);
    loop_free(&hub.loop);
    return true;
}
