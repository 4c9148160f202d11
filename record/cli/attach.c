/* reel-ctl attach: this terminal as a window on a live session. */
#include <signal.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/tty.h"
#include "formats/cli/signals.h"
#include "formats/os/os.h"
#include "record/cli/ctl_commands.h"
#include "record/protocol/client.h"
#include "replay/term/dump.h"

enum { DETACH_KEY = 0x1d };

/* `mirror` follows what this terminal is sent, to know what must be undone. */
static bool show(struct term *mirror, const char *bytes, size_t length)
{
    term_write(mirror, 0, bytes, length);
    return write_fully(STDOUT_FILENO, bytes, length);
}

static bool relay(struct client *session, struct term *mirror)
{
    int signals = signals_catch((const int[]){SIGINT, SIGTERM, SIGHUP, SIGQUIT, 0});
    for (;;) {
        size_t received;
        const char *output = frame_reader_take_rest(&session->in, &received);
        if (!show(mirror, output, received) || session->in.at_end)
            return session->in.at_end;
        struct pollfd fds[] = {session->socket.wanted(session),
                               {write_queue_pending(&session->out) ? -1 : STDIN_FILENO, POLLIN, 0},
                               {signals, POLLIN, 0}};
        os_poll(fds, COUNT_OF(fds), -1);
        if (signals_next())
            return false;
        session->socket.ready(session, fds[0]);
        if (fds[1].revents) {
            char keys[READ_SIZE];
            ssize_t length = read(STDIN_FILENO, keys, sizeof keys);
            const char *detach = length > 0 ? memchr(keys, DETACH_KEY, length) : keys;
            buf_add(&session->out.queue, keys, detach ? detach - keys : length);
            write_queue_flush(&session->out);
            if (detach)
                return false;
        }
    }
}

static void take_over_terminal(struct client *session, const char *name, struct size size)
{
    struct term *mirror = term_new(size);
    struct buf release = {0};
    tty_make_raw(STDIN_FILENO);
    bool ended = show(mirror, TERM_BORROW, strlen(TERM_BORROW)) && relay(session, mirror);
    term_write_release(mirror, (struct audience){0}, &release);
    buf_add_string(&release, "\r\n");
    write_fully(STDOUT_FILENO, release.data, release.length);
    buf_free(&release);
    tty_restore();
    term_free(mirror);

    struct size ours;
    if (tty_size(STDOUT_FILENO, &ours) && (ours.cols < size.cols || ours.rows < size.rows))
        warn("this terminal is smaller than the session; reel-ctl resize %s %dx%d makes it fit",
             name, ours.cols, ours.rows);
    inform(ended ? "%s has ended" : "detached from %s", name);
}

bool attach(const char *name, const cJSON *request, struct error *err)
{
    struct client *session = client_connect(name, &(bool){false}, err);
    if (!session)
        return false;
    client_send(session, request);
    cJSON *reply = client_await(session, monotonic_now() + client_timeout(request));
    bool ok = reply_check(reply, name, err);
    if (ok)
        take_over_terminal(
            session, name,
            (struct size){json_integer(reply, "cols", 1), json_integer(reply, "rows", 1)});
    cJSON_Delete(reply);
    client_close(session);
    return ok;
}
