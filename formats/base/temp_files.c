#include "formats/base/temp_files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/base/buf.h"

/* A signal handler reads these, so they are arrays that never move. 0 marks a free place. */
enum { MAX_LISTED = 64 };
static _Atomic uintptr_t unfinished[MAX_LISTED], writers[MAX_LISTED];

static char *volatile folder;
static char *volatile in_folder[SCRATCH_NAMES];

static void replace_first(_Atomic uintptr_t *list, uintptr_t old, uintptr_t new)
{
    for (size_t i = 0; i < MAX_LISTED; i++)
        if (atomic_compare_exchange_strong(&list[i], &(uintptr_t){old}, new))
            return;
}

void temp_files_list(const char *path, bool is_unfinished)
{
    replace_first(unfinished, is_unfinished ? 0 : (uintptr_t)path,
                  is_unfinished ? (uintptr_t)path : 0);
}

void temp_files_list_writer(pid_t writer, bool is_running)
{
    if (writer > 0)
        replace_first(writers, is_running ? 0 : writer, is_running ? writer : 0);
}

void temp_files_remove_all(void)
{
    for (size_t i = 0; i < MAX_LISTED; i++) {
        pid_t writer = (pid_t)atomic_exchange(&writers[i], 0);
        if (writer && kill(writer, SIGKILL) == 0)
            waitpid(writer, NULL, 0);
    }
    for (size_t i = 0; i < MAX_LISTED; i++) {
        uintptr_t path = atomic_exchange(&unfinished[i], 0);
        if (path)
            unlink((const char *)path); // NOLINT(performance-no-int-to-ptr)
    }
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
