#include "record/rpc/worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/process.h"
#include "formats/cli/signals.h"
#include "record/protocol/client.h"

enum { KEPT_AT_EACH_END = 4000000 };

static size_t line_end_after(const struct buf *text, size_t at)
{
    const char *newline = memchr(text->data + at, '\n', READ_SIZE);
    return newline ? (size_t)(newline + 1 - text->data) : at;
}

static void cut_middle(struct intake *intake)
{
    struct buf *text = &intake->text;
    size_t from = line_end_after(text, KEPT_AT_EACH_END);
    size_t to = line_end_after(text, text->length - KEPT_AT_EACH_END);
    memmove(text->data + from, text->data + to, text->length - to);
    text->length -= to - from;
    intake->left_out += (int64_t)(to - from);
}

static struct pollfd poll_intake(void *user)
{
    return (struct pollfd){((const struct intake *)user)->fd, POLLIN, 0};
}

static void take_in(void *user, struct pollfd result)
{
    struct intake *intake = user;
    size_t wanted = intake->to_skip > 0 ? MIN(intake->to_skip, READ_SIZE) : READ_SIZE;
    ssize_t length = read(result.fd, buf_reserve(&intake->text, READ_SIZE), wanted);
    if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR)) {
        close(intake->fd);
        intake->fd = -1;
    } else if (intake->to_skip > 0) {
        intake->to_skip -= MAX(length, 0);
    } else {
        intake->text.length += MAX(length, 0);
    }
    if (intake->text.length > 4 * (size_t)KEPT_AT_EACH_END && !intake->keeps_all)
        cut_middle(intake);
}

/* Returns the end for the child, or -1. */
static int open_intake(struct worker *worker, struct intake *intake, struct error *err)
{
    int ends[2];
    if (!private_pipe(ends, err))
        return -1;
    fd_make_pollable(ends[0]);
    *intake = (struct intake){ends[0], .pipe = {poll_intake, take_in, intake}};
    loop_add_descriptor(worker->loop, &intake->pipe);
    return ends[1];
}

static struct worker *worker_new(struct loop *loop)
{
    struct worker *worker = mem_alloc(1, sizeof *worker);
    *worker = (struct worker){loop, .output.fd = -1, .messages.fd = -1};
    return worker;
}

static struct worker *check_started(struct worker *worker, pid_t pid, const int *ends, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ends[i] >= 0)
            close(ends[i]);
    worker->pid = MAX(pid, 0);
    if (worker->pid)
        return worker;
    worker_free(worker);
    return NULL;
}

struct worker *worker_run(struct loop *loop, const char *const *argv, struct error *err)
{
    struct worker *worker = worker_new(loop);
    int stdio[] = {-1, open_intake(worker, &worker->output, err), -1};
    stdio[2] = open_intake(worker, &worker->messages, err);
    pid_t pid = stdio[1] >= 0 && stdio[2] >= 0 ? process_start_apart(argv, stdio, NULL) : 0;
    if (pid < 0)
        error_set(err, STATUS_ERROR, "cannot run %s: %s", argv[0], strerror(errno));
    return check_started(worker, pid, stdio, COUNT_OF(stdio));
}

struct worker *worker_fork(struct loop *loop, cJSON *(*work)(const cJSON *request),
                           const cJSON *request, struct error *err)
{
    struct worker *worker = worker_new(loop);
    int end = open_intake(worker, &worker->output, err);
    worker->output.keeps_all = true;
    pid_t pid = end >= 0 ? process_fork_apart(end) : -1;
    if (pid == 0) {
        struct buf line = {0};
        json_write_line(&line, work(request));
        _exit(!write_fully(end, line.data, line.length));
    }
    if (pid < 0 && end >= 0)
        error_set(err, STATUS_ERROR, "cannot start a process: %s", strerror(errno));
    return check_started(worker, pid, &end, 1);
}

/* Our programs close their output only as they exit. */
bool worker_has_ended(struct worker *worker)
{
    if (worker->pid && worker->output.fd < 0 && worker->messages.fd < 0) {
        worker->status = process_wait(worker->pid);
        worker->pid = 0;
    }
    return !worker->pid;
}

static void close_intake(struct loop *loop, struct intake *intake)
{
    if (intake->fd >= 0)
        close(intake->fd);
    loop_remove(loop, &intake->pipe);
    buf_free(&intake->text);
}

void worker_free(struct worker *worker)
{
    if (!worker)
        return;
    close_intake(worker->loop, &worker->output);
    close_intake(worker->loop, &worker->messages);
    if (worker->pid) {
        kill(worker->pid, SIGTERM);
        process_wait(worker->pid);
    }
    free(worker);
}
