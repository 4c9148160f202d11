#include "record/session/rescue.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/outfile.h"
#include "formats/eventlog.h"
#include "formats/store/run_list.h"

static bool was_removed(const struct run_file *file)
{
    struct stat status;
    return file->real_path && fstat(file->write_queue.fd, &status) == 0 && status.st_nlink == 0;
}

/* Never replaces a file: what is there now is the command's. */
static bool copy_to(const struct run_file *file, const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return false;
    FILE *from = mem_checked(fdopen(dup(file->write_queue.fd), "rb"));
    FILE *to = mem_checked(fdopen(fd, "wb"));
    bool ok = fseek(from, 0, SEEK_SET) == 0 && copy_stream(from, to);
    fclose(from);
    return fclose(to) == 0 && ok;
}

static void save_in_store(const struct run_files *files, const char *name)
{
    struct error err;
    char *path = store_new_run_path(*name ? name : "run", store_begin_run(), &err);
    char *log = path ? eventlog_path(path) : NULL;
    if (path && copy_to(&files->cast, path) && copy_to(&files->log, log))
        warn("%s was removed while the command ran; the recording is saved as %s", files->cast.path,
             path);
    else
        warn("%s was removed while the command ran, and the recording is gone: %s",
             files->cast.path, path ? strerror(errno) : err.message);
    free(log);
    free(path);
}

void rescue_removed_files(const struct run_files *files, const char *name)
{
    const struct run_file *const both[] = {&files->cast, &files->log};
    const char *restored = NULL;
    for (size_t i = 0; !files->is_in_store && i < COUNT_OF(both); i++) {
        if (!was_removed(both[i]))
            continue;
        if (!copy_to(both[i], both[i]->real_path)) {
            save_in_store(files, name);
            return;
        }
        restored = restored ? restored : both[i]->path;
    }
    if (restored)
        inform("%s was removed while the command ran, and has been written again", restored);
}
