#include "formats/base/job.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/process.h"
#include "formats/os/os.h"

enum { DEFAULT_MAX_OUTPUT = 1 << 20, MAX_PIPE_CONTENT = 1 << 20 };

#define POLL_INTERVAL (10 * MILLISECOND)

static struct pollfd poll_pipe(void *user)
{
    const struct job_pipe *pipe = user;
    return (struct pollfd){pipe->text->length < pipe->max ? pipe->fd : -1, POLLIN, 0};
}

static void close_pipes(struct job *job)
{
    write_queue_close(&job->input);
    for (struct job_pipe *pipe = job->pipes; pipe < job->pipes + 2; pipe++) {
        if (pipe->fd >= 0)
            close(pipe->fd);
        if (job->plan.loop)
            loop_remove(job->plan.loop, &pipe->descriptor);
    }
    job->pid = 0;
}

static void send_message(void *user, enum message_kind kind, const char *text)
{
    (void)user;
    struct buf line = {0};
    message_write_line(&line, kind, text);
    write_fully(STDERR_FILENO, line.data, line.length);
    buf_free(&line);
}

static pid_t fork_and_work(const struct job_plan *plan, const int stdio[3])
{
    pid_t pid = process_fork_apart(stdio);
    if (pid != 0)
        return pid;
    struct error err;
    message_sink = (struct message_sink){.take = send_message};
    FILE *out = mem_checked(fdopen(STDOUT_FILENO, "w"));
    bool ok = plan->work(plan->user, out, &err);
    fflush(out);
    if (!ok)
        report_error(&err);
    _exit(ok ? STATUS_DONE : err.status);
}

bool job_start(struct job *job, struct job_plan plan)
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
    *job = (struct job){
        .plan = plan,
        .deadline = plan.timeout ? monotonic_now() + plan.timeout : NEVER,
        .pipes = {{ours[1], &job->output,
                   .max = plan.max_output ? plan.max_output : DEFAULT_MAX_OUTPUT},
                  {ours[2], &job->errors, .max = DEFAULT_MAX_OUTPUT}},
    };
    if (ok && plan.argv)
        job->pid =
            process_start_apart(plan.argv, theirs, plan.withheld ? plan.withheld->items : NULL);
    else if (ok)
        job->pid = fork_and_work(&plan, theirs);
    int failure = errno;
    for (int fd = 0; fd < 3 && theirs[fd] >= 0; fd++)
        close(theirs[fd]);
    write_queue_open(&job->input, ours[0]);
    buf_add_string(&job->input.queue, plan.input ? plan.input : "");
    for (struct job_pipe *pipe = job->pipes; plan.loop && pipe < job->pipes + 2; pipe++) {
        pipe->descriptor = (struct descriptor){poll_pipe, NULL, pipe};
        loop_add_descriptor(plan.loop, &pipe->descriptor);
    }
    if (job->pid <= 0)
        close_pipes(job);
    errno = failure;
    return job->pid > 0;
}

static void read_pipe(struct job_pipe *pipe, size_t max)
{
    ssize_t length = 1;
    while (pipe->fd >= 0 && pipe->text->length < max && length > 0)
        length = buf_read(pipe->text, pipe->fd);
    if (length == 0) {
        close(pipe->fd);
        pipe->fd = -1;
    }
    buf_string(pipe->text);
}

micros job_advance(struct job *job)
{
    if (!job->pid)
        return 0;
    write_queue_flush(&job->input);
    if (!write_queue_pending(&job->input))
        write_queue_close(&job->input);

    /* The exit ends it, and not the pipes' end: a process that it started may keep those open. */
    int status;
    pid_t waited = waitpid(job->pid, &status, WNOHANG);
    bool has_exited = waited == job->pid || (waited < 0 && errno == ECHILD);
    for (struct job_pipe *pipe = job->pipes; pipe < job->pipes + 2; pipe++)
        read_pipe(pipe, pipe->max + (has_exited ? MAX_PIPE_CONTENT : 0));
    if (has_exited) {
        /* A program that links our library may ignore SIGCHLD, and then no status is kept. */
        bool seems_failed = job->output.length == 0 && job->errors.length > 0;
        job->status = waited > 0 ? process_status(status) : seems_failed ? STATUS_ERROR : 0;
        close_pipes(job);
        return 0;
    }
    micros now = monotonic_now();
    bool is_exiting = job->pipes[0].fd < 0 && job->pipes[1].fd < 0;
    if (now >= job->deadline)
        return 0;
    return now + (is_exiting ? MILLISECOND : job->plan.loop ? SECOND / 4 : POLL_INTERVAL);
}

void job_do_here(struct job *job, struct job_plan plan)
{
    *job = (struct job){.plan = plan};
    struct error err;
    struct message_sink sink = message_sink;
    message_sink = message_sink_into(&job->errors);
    FILE *out = mem_checked(open_memstream(&job->output.data, &job->output.length));
    if (!plan.work(plan.user, out, &err)) {
        report_error(&err);
        job->status = err.status;
    }
    fclose(out);
    job->output.capacity = job->output.length + 1;
    message_sink = sink;
}

bool job_run(struct job *job, struct job_plan plan)
{
    if (!job_start(job, plan))
        return false;
    for (micros due; (due = job_advance(job));)
        os_poll(NULL, 0, poll_timeout(due));
    return true;
}

void job_free(struct job *job)
{
    pid_t pid = job->pid;
    if (pid) {
        /* A child that has only just been forked has no group of its own yet. */
        int number = job->plan.cleans_up ? SIGTERM : SIGKILL;
        if (kill(-pid, number) != 0)
            kill(pid, number);
        close_pipes(job);
        process_wait(pid);
    }
    buf_free(&job->output);
    buf_free(&job->errors);
    *job = (struct job){0};
}
