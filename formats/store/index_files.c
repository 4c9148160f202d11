#include "formats/store/index_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/paths.h"

/* An unfinished file that is older was left by a tool that was killed. */
#define LONGEST_WRITING (600 * SECOND)

static bool describe(struct index_file *file)
{
    char recording[PATH_MAX + 1] = {0};
    struct stat status;
    int fd = open(file->path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_file =
        fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && read(fd, recording, PATH_MAX) >= 0;
    close(fd);
    if (!is_file)
        return false;
    file->bytes = status.st_size;
    file->used = status.st_mtime * SECOND;
    bool is_unfinished = strstr(path_file_name(file->path), INDEX_UNFINISHED);
    bool is_useless = is_unfinished ? file->used < date_now() - LONGEST_WRITING
                                    : access(recording, F_OK) != 0 && errno != EACCES;
    if (is_useless)
        unlink(file->path);
    if (is_useless || is_unfinished)
        return false;
    file->recording = mem_string(recording);
    return true;
}

static int compare_use(const void *first, const void *second)
{
    const struct index_file *a = first;
    const struct index_file *b = second;
    return (a->used > b->used) - (a->used < b->used);
}

void index_files_list(struct index_files *files, const char *folder)
{
    *files = (struct index_files){0};
    size_t capacity = 0;
    DIR *listing = folder ? opendir(folder) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        struct index_file file = {.path = format_string("%s/%s", folder, entry->d_name)};
        if (!describe(&file)) {
            free(file.path);
            continue;
        }
        files->items = mem_grow(files->items, &capacity, files->count + 1, sizeof file);
        files->items[files->count++] = file;
    }
    if (files->count > 0)
        qsort(files->items, files->count, sizeof *files->items, compare_use);
    if (listing)
        closedir(listing);
}

void index_files_free(struct index_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].recording);
    }
    free(files->items);
}
