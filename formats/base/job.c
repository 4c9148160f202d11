#include "formats/base/job.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/base/process.h"
#include "formats/cli/signals.h"

enum { MOST_BYTES = 1 << 20 };
#define LOOK_AGAIN (10 * MILLISECOND)

static void close_pipes(struct helper *helper)
{
    outlet_close(&helper->input);
    close(helper->pipes[0]);
    close(helper->pipes[1]);
    helper->pid = 0;
}

bool helper_start(struct helper *helper, const char *const *argv, const char *input,
                  const struct words *withheld, micros patience)
{
    struct error ignored;
    int theirs[3] = {-1, -1, -1};
    int ours[3] = {-1, -1, -1};
    bool ok = true;
    for (int fd = 0, ends[2]; fd < 3 && (ok = private_pipe(ends, &ignored)); fd++) {
        bool they_read = fd == STDIN_FILENO;
        theirs[fd] = they_read ? ends[0] : ends[1];
        ours[fd] = they_read ? ends[1] : ends[0];
        fd_make_pollable(ours[fd]);
    }
    *helper = (struct helper){.pipes = {ours[1], ours[2]}, .deadline = monotonic_now() + patience};
    helper->pid = ok ? process_start_apart(argv, theirs, withheld ? withheld->items : NULL) : -1;
    int failure = errno;
    for (int fd = 0; fd < 3 && theirs[fd] >= 0; fd++)
        close(theirs[fd]);
    outlet_open(&helper->input, ours[0]);
    buf_add_string(&helper->input.queue, input);
    if (helper->pid < 0)
        close_pipes(helper);
    errno = failure;
    return helper->pid > 0;
}

static void read_pipe(int fd, struct buf *into)
{
    while (into->length < MOST_BYTES && buf_read(into, fd) > 0)
        continue;
    buf_string(into);
}

micros helper_advance(struct helper *helper)
{
    if (!helper->pid)
        return 0;
    outlet_flush(&helper->input);
    if (!outlet_pending(&helper->input))
        outlet_close(&helper->input);
    int status;
    bool has_exited = waitpid(helper->pid, &status, WNOHANG) == helper->pid;
    read_pipe(helper->pipes[0], &helper->output);
    read_pipe(helper->pipes[1], &helper->errors);
    if (!has_exited)
        return monotonic_now() < helper->deadline ? monotonic_now() + LOOK_AGAIN : 0;
    helper->status = process_status(status);
    close_pipes(helper);
    return 0;
}

bool helper_run(struct helper *helper, const char *const *argv, const char *input, micros patience)
{
    if (!helper_start(helper, argv, input, NULL, patience))
        return false;
    for (micros due; (due = helper_advance(helper));)
        poll(NULL, 0, poll_timeout(due));
    return true;
}

void helper_free(struct helper *helper)
{
    if (helper->pid) {
        kill(-helper->pid, SIGKILL);
        process_wait(helper->pid);
        close_pipes(helper);
    }
    buf_free(&helper->output);
    buf_free(&helper->errors);
}
