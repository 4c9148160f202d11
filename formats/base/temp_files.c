#include "formats/base/temp_files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/base/buf.h"

static const char *volatile unfinished;
static volatile pid_t unfinished_writer;
static char *volatile folder;
static char *volatile in_folder[SCRATCH_NAMES];

void temp_files_set_unfinished(const char *path)
{
    unfinished = path;
}

void temp_files_set_writer(pid_t writer)
{
    unfinished_writer = writer;
}

void temp_files_remove_unfinished(void)
{
    if (unfinished_writer > 0 && kill(unfinished_writer, SIGKILL) == 0)
        waitpid(unfinished_writer, NULL, 0);
    if (unfinished)
        unlink(unfinished);
    unfinished = NULL;
}

void temp_files_remove_all(void)
{
    temp_files_remove_unfinished();
    for (size_t i = 0; i < SCRATCH_NAMES; i++)
        if (in_folder[i])
            unlink(in_folder[i]);
    if (folder)
        rmdir(folder);
}

char *scratch_template(void)
{
    const char *parent = getenv("TMPDIR");
    return format_string("%s/ttyreel-XXXXXX", parent && *parent ? parent : "/tmp");
}

FILE *scratch_file(struct error *err)
{
    char *path = scratch_template();
    int fd = mkstemp(path);
    if (fd < 0)
        error_set(err, STATUS_ERROR, "cannot create %s: %s", path, strerror(errno));
    else if (unlink(path) == 0)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    free(path);
    return fd < 0 ? NULL : mem_checked(fdopen(fd, "w+b"));
}

const char *scratch_path(enum scratch_name name, struct error *err)
{
    if (folder)
        return in_folder[name];
    char *path = scratch_template();
    if (!mkdtemp(path)) {
        error_set(err, STATUS_ERROR, "cannot create %s: %s", path, strerror(errno));
        free(path);
        return NULL;
    }
    folder = path;
    for (size_t i = 0; i < SCRATCH_NAMES; i++)
        in_folder[i] = format_string("%s/%zu.%s", path, i / 2, i % 2 ? "jsonl" : "cast");
    return in_folder[name];
}
