#include "formats/base/job.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/base/process.h"
#include "formats/cli/signals.h"

enum { MAX_BYTES = 1 << 20 };
#define POLL_INTERVAL (10 * MILLISECOND)

static void close_pipes(struct job *job)
{
    write_queue_close(&job->input);
    close(job->pipes[0]);
    close(job->pipes[1]);
    job->pid = 0;
}

bool job_start(struct job *job, const char *const *argv, const char *input,
               const struct words *withheld, micros timeout)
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
    *job = (struct job){.pipes = {ours[1], ours[2]}, .deadline = monotonic_now() + timeout};
    job->pid = ok ? process_start_apart(argv, theirs, withheld ? withheld->items : NULL) : -1;
    int failure = errno;
    for (int fd = 0; fd < 3 && theirs[fd] >= 0; fd++)
        close(theirs[fd]);
    write_queue_open(&job->input, ours[0]);
    buf_add_string(&job->input.queue, input);
    if (job->pid < 0)
        close_pipes(job);
    errno = failure;
    return job->pid > 0;
}

static void read_pipe(int fd, struct buf *into)
{
    while (into->length < MAX_BYTES && buf_read(into, fd) > 0)
        continue;
    buf_string(into);
}

micros job_advance(struct job *job)
{
    if (!job->pid)
        return 0;
    write_queue_flush(&job->input);
    if (!write_queue_pending(&job->input))
        write_queue_close(&job->input);
    int status;
    bool has_exited = waitpid(job->pid, &status, WNOHANG) == job->pid;
    read_pipe(job->pipes[0], &job->output);
    read_pipe(job->pipes[1], &job->errors);
    if (!has_exited)
        return monotonic_now() < job->deadline ? monotonic_now() + POLL_INTERVAL : 0;
    job->status = process_status(status);
    close_pipes(job);
    return 0;
}

bool job_run(struct job *job, const char *const *argv, const char *input, micros timeout)
{
    if (!job_start(job, argv, input, NULL, timeout))
        return false;
    for (micros due; (due = job_advance(job));)
        poll(NULL, 0, poll_timeout(due));
    return true;
}

void job_free(struct job *job)
{
    if (job->pid) {
        kill(-job->pid, SIGKILL);
        process_wait(job->pid);
        close_pipes(job);
    }
    buf_free(&job->output);
    buf_free(&job->errors);
}
