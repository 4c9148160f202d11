#include "record/cli/ctl_commands.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/tty.h"
#include "formats/cli/signals.h"
#include "record/protocol/client.h"
#include "replay/term/dump.h"

enum { DETACH_KEY = 0x1d };

/* `mirror` follows what this terminal is sent, to know what must be undone. */
static bool show(struct term *mirror, const char *bytes, size_t length)
{
    term_write(mirror, 0, bytes, length);
    return write_fully(STDOUT_FILENO, bytes, length);
}

/* Returns true if the session ended, false if the user left. */
static bool relay(int session, struct term *mirror)
{
    int signals = signals_catch((const int[]){SIGINT, SIGTERM, SIGHUP, SIGQUIT, 0});
    for (;;) {
        char bytes[READ_SIZE];
        struct pollfd fds[] = {
            {session, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}, {signals, POLLIN, 0}};
        poll(fds, COUNT_OF(fds), -1);
        if (signals_next())
            return false;
        if (fds[0].revents) {
            ssize_t length = read(session, bytes, sizeof bytes);
            if (length <= 0 || !show(mirror, bytes, length))
                return length <= 0;
        }
        if (fds[1].revents) {
            ssize_t length = read(STDIN_FILENO, bytes, sizeof bytes);
            const char *detach = length > 0 ? memchr(bytes, DETACH_KEY, length) : bytes;
            write_fully(session, bytes, detach ? detach - bytes : length);
            if (detach)
                return false;
        }
    }
}

static void visit(int fd, const char *name, struct size size, struct buf *screen)
{
    struct term *mirror = term_new(size);
    tty_make_raw(STDIN_FILENO);
    bool ended = show(mirror, TERM_BORROW, strlen(TERM_BORROW)) &&
                 show(mirror, screen->data, screen->length) && relay(fd, mirror);
    screen->length = 0;
    term_write_release(mirror, (struct audience){0}, screen);
    buf_add_string(screen, "\r\n");
    write_fully(STDOUT_FILENO, screen->data, screen->length);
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
    bool is_gone;
    int fd = client_connect(name, &is_gone, err);
    if (fd < 0)
        return false;
    struct buf screen = {0};
    cJSON *reply = client_exchange(fd, request, &screen);
    bool ok = reply_check(reply, name, err);
    if (ok)
        visit(fd, name,
              (struct size){json_integer(reply, "cols", 1), json_integer(reply, "rows", 1)},
              &screen);
    cJSON_Delete(reply);
    buf_free(&screen);
    close(fd);
    return ok;
}
