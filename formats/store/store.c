#include "formats/store/store.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/text.h"

/* What follows the name in a run's file name; 0 stands for a digit. */
static const char run_suffix[] = "-0000-00-00T00-00-00-000Z.cast";

bool store_name_is_valid(const char *name)
{
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    return length >= 1 && length <= MAX_NAME && !name[length] && name[0] != '-';
}

const char *store_setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

char *store_folder(const char *folder)
{
    if (store_setting("TTYREEL_HOME"))
        return format_string("%s/%s", store_setting("TTYREEL_HOME"), folder);
    if (store_setting("XDG_STATE_HOME"))
        return format_string("%s/ttyreel/%s", store_setting("XDG_STATE_HOME"), folder);
    if (store_setting("HOME"))
        return format_string("%s/.local/state/ttyreel/%s", store_setting("HOME"), folder);
    return NULL;
}

char *store_make_folder(const char *folder, struct error *err)
{
    char *path = store_folder(folder);
    if (!path) {
        error_set(err, STATUS_ERROR, "there is no store: set HOME or TTYREEL_HOME");
        return NULL;
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    char *absolute = mkdir(path, 0700) == 0 || errno == EEXIST ? realpath(path, NULL) : NULL;
    if (!absolute)
        error_set(err, STATUS_ERROR, "cannot create %s: %s", path, strerror(errno));
    free(path);
    return absolute;
}

char *store_new_run_path(const char *name, micros date, struct error *err)
{
    char *folder = store_make_folder("logs", err);
    if (!folder)
        return NULL;
    struct label stamp = format_date(date);
    for (char *c = stamp.text; (c = strpbrk(c, ":."));)
        *c = '-';
    char *path = format_string("%s/%s-%s.cast", folder, name, stamp.text);
    free(folder);
    return path;
}

static bool parse_run_file(const char *file, struct run *run)
{
    size_t length = strlen(file);
    size_t suffix = strlen(run_suffix);
    if (length <= suffix || length - suffix > MAX_NAME)
        return false;
    const char *tail = file + length - suffix;
    for (size_t i = 0; i < suffix; i++)
        if (run_suffix[i] == '0' ? !isdigit((unsigned char)tail[i]) : tail[i] != run_suffix[i])
            return false;
    snprintf(run->name, sizeof run->name, "%.*s", (int)(tail - file), file);
    snprintf(run->started.text, sizeof run->started.text, "%.13s:%.2s:%.2s.%.4s", tail + 1,
             tail + 15, tail + 18, tail + 21);
    return store_name_is_valid(run->name);
}

char *store_name_of_file(const char *path)
{
    char *copy = mem_string(path);
    char *file = basename(copy);
    struct run run;
    bool is_run = parse_run_file(file, &run);
    char *ending = strrchr(file, '.');
    if (ending && text_choice(".gz|.zst", ending) >= 0)
        *ending = '\0';
    if ((ending = strrchr(file, '.')) && ending > file)
        *ending = '\0';
    char *name = mem_string(is_run ? run.name : file);
    free(copy);
    return name;
}

static int compare_runs(const void *first, const void *second)
{
    const struct run *a = first;
    const struct run *b = second;
    int by_date = strcmp(a->started.text, b->started.text);
    return by_date ? by_date : strcmp(a->name, b->name);
}

void runs_add(struct runs *runs, struct run run)
{
    runs->items = mem_grow(runs->items, &runs->capacity, runs->count + 1, sizeof run);
    runs->items[runs->count++] = run;
}

static void list_logs(struct runs *runs, const char *name)
{
    *runs = (struct runs){0};
    char *folder = store_folder("logs");
    DIR *listing = folder ? opendir(folder) : NULL;
    for (const struct dirent *file; listing && (file = readdir(listing));) {
        struct run run;
        if (!parse_run_file(file->d_name, &run) || (name && strcmp(run.name, name) != 0))
            continue;
        run.path = format_string("%s/%s", folder, file->d_name);
        run.label = mem_string(file->d_name);
        *strrchr(run.label, '.') = '\0';
        runs_add(runs, run);
    }
    if (runs->count > 0)
        qsort(runs->items, runs->count, sizeof *runs->items, compare_runs);
    if (listing)
        closedir(listing);
    free(folder);
}

void store_list(struct runs *runs)
{
    list_logs(runs, NULL);
}

void store_list_named(struct runs *runs, const char *name)
{
    list_logs(runs, name);
    char *path = name && store_name_is_valid(name) ? store_find_elsewhere(name) : NULL;
    struct stat status;
    if (!path || stat(path, &status) != 0) {
        free(path);
        return;
    }
    struct run run = {.started = format_date(status.st_mtime * SECOND), path, mem_string(name)};
    snprintf(run.name, sizeof run.name, "%s", name);
    runs_add(runs, run);
}

void runs_free(struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++) {
        free(runs->items[i].path);
        free(runs->items[i].label);
    }
    free(runs->items);
}

char *store_find(const char *name)
{
    struct runs runs;
    list_logs(&runs, name);
    char *path = runs.count ? mem_string(runs.items[runs.count - 1].path) : NULL;
    runs_free(&runs);
    return path;
}

char *store_find_stem(const char *stem)
{
    struct run run;
    char *folder = store_folder("logs");
    char *file = format_string("%s.cast", stem);
    char *path = folder && parse_run_file(file, &run) ? format_string("%s/%s", folder, file) : NULL;
    free(file);
    free(folder);
    if (path && access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

/* The note is a symbolic link, names/NAME, whose target is the path or this. */
#define NO_FILE "-"

void store_note_elsewhere(const char *name, const char *path)
{
    struct error ignored;
    char *folder = path ? store_make_folder("names", &ignored) : store_folder("names");
    char *link = folder ? format_string("%s/%s", folder, name) : NULL;
    if (link)
        unlink(link);
    if (link && path)
        (void)!symlink(*path ? path : NO_FILE, link);
    free(link);
    free(folder);
}

char *store_find_elsewhere(const char *name)
{
    char target[PATH_MAX] = {0};
    char *folder = store_folder("names");
    char *link = folder ? format_string("%s/%s", folder, name) : NULL;
    bool is_noted = link && readlink(link, target, sizeof target - 1) > 0;
    free(link);
    free(folder);
    return is_noted ? mem_string(strcmp(target, NO_FILE) == 0 ? "" : target) : NULL;
}

bool file_mark_live(int fd)
{
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(fd, F_SETLK, &lock) == 0;
}

void file_unmark_live(int fd)
{
    fcntl(fd, F_SETLK, &(struct flock){.l_type = F_UNLCK, .l_whence = SEEK_SET});
}

bool file_is_live(const char *path)
{
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool live = fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(fd);
    return live;
}
