#include "export/web/tool.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/process.h"
#include "formats/base/temp_files.h"
#include "formats/cli/signals.h"

static bool start(struct tool *tool, const char **argv, struct error *err)
{
    int ends[2];
    if (!(tool->messages = scratch_file(err)) || !private_pipe(ends, err))
        return false;
    pid_t pid = process_start_apart(argv, (int[]){-1, ends[1], fileno(tool->messages)}, NULL);
    if (pid < 0) {
        error_set(err, STATUS_ERROR, "cannot run %s: %s", argv[0], strerror(errno));
        close(ends[0]);
    } else {
        fd_make_pollable(ends[0]);
        tool->output = ends[0];
        tool->pid = pid;
    }
    close(ends[1]);
    return pid > 0;
}

bool tool_start(struct tool *tool, const char *self, const struct words *argv, struct error *err)
{
    /* Or one thread's program could inherit another's pipe, and keep it open. */
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    char *path = process_path_beside(self, argv->items[0]);
    struct words words = {0};
    for (size_t i = 0; i < argv->count; i++)
        words_add(&words, i == 0 ? path : argv->items[i]);
    *tool = (struct tool){0};
    pthread_mutex_lock(&starting);
    bool ok = words.items && start(tool, words.items, err);
    pthread_mutex_unlock(&starting);
    words_free(&words);
    free(path);
    return ok;
}

bool tool_read(struct tool *tool, micros timeout, struct buf *out)
{
    poll(&(struct pollfd){tool->output, POLLIN, 0}, 1, poll_timeout(monotonic_now() + timeout));
    ssize_t length = buf_read(out, tool->output);
    return length > 0 || (length < 0 && (errno == EAGAIN || errno == EINTR));
}

static int reap(struct tool *tool)
{
    close(tool->output);
    int status = process_wait(tool->pid);
    tool->pid = 0;
    return status;
}

bool tool_finish(struct tool *tool, int worst, struct error *err)
{
    if (reap(tool) <= worst)
        return true;
    char said[sizeof err->message] = {0};
    return fail(err, "%s",
                pread(fileno(tool->messages), said, sizeof said - 1, 0) > 0 ? said
                                                                            : "It was stopped.");
}

void tool_free(struct tool *tool)
{
    if (tool->pid) {
        kill(tool->pid, SIGTERM);
        reap(tool);
    }
    if (tool->messages)
        fclose(tool->messages);
    *tool = (struct tool){0};
}
