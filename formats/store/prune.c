#include "formats/store/prune.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/paths.h"
#include "formats/eventlog.h"
#include "formats/store/index_files.h"

bool store_read_limits(struct store_limits *limits, struct error *err)
{
    const char *days_text = store_setting("TTYREEL_KEEP_DAYS");
    const char *size_text = store_setting("TTYREEL_KEEP_SIZE");
    int64_t days = 30;
    limits->bytes = 1000000000;
    if (days_text && !parse_integer(days_text, 0, 1000000, &days))
        return fail(err, "invalid TTYREEL_KEEP_DAYS '%s': expected a whole number", days_text);
    if (size_text && !parse_bytes(size_text, &limits->bytes))
        return fail(err, "invalid TTYREEL_KEEP_SIZE '%s': expected a size such as 1GB", size_text);
    limits->age = days * DAY;
    return true;
}

static int64_t run_bytes(const struct run *run)
{
    struct stat status;
    char *log = eventlog_path(run->path);
    int64_t bytes = stat(log, &status) == 0 ? status.st_size : 0;
    free(log);
    return bytes + (stat(run->path, &status) == 0 ? status.st_size : 0);
}

/* Dates in one format order as text does. */
static bool started_before(const struct run *run, micros date)
{
    return strcmp(run->started.text, format_date(GREATER(date, 0)).text) < 0;
}

static bool is_protected(const struct run *run)
{
    return !started_before(run, date_now() - DAY) || file_is_live(run->path);
}

static bool indexes_protected_run(const struct index_file *index, const struct runs *runs)
{
    const char *file = path_file_name(index->recording);
    for (size_t i = 0; i < runs->count; i++)
        if (strcmp(path_file_name(runs->items[i].path), file) == 0)
            return is_protected(&runs->items[i]);
    return false;
}

static void list_indexes(struct index_files *indexes)
{
    char *folder = store_folder("index");
    index_files_list(indexes, folder);
    free(folder);
}

/* Returns the bytes that the store then takes. */
static int64_t prune_indexes(const struct store_limits *limits, const struct runs *runs,
                             const char *spared)
{
    struct index_files indexes;
    list_indexes(&indexes);
    int64_t total = 0;
    for (size_t i = 0; i < runs->count; i++)
        total += run_bytes(&runs->items[i]);
    for (size_t i = 0; i < indexes.count; i++)
        total += indexes.items[i].bytes;
    for (size_t i = 0; i < indexes.count; i++) {
        const struct index_file *index = &indexes.items[i];
        bool too_old = limits->age > 0 && index->used < date_now() - limits->age;
        bool too_much = limits->bytes > 0 && total > limits->bytes;
        if ((too_old || too_much) && strcmp(index->recording, spared) != 0 &&
            !indexes_protected_run(index, runs) && unlink(index->path) == 0)
            total -= index->bytes;
    }
    index_files_free(&indexes);
    return total;
}

void store_prune_indexes(const struct store_limits *limits, const char *spared)
{
    struct runs runs;
    store_list(&runs);
    prune_indexes(limits, &runs, spared);
    runs_free(&runs);
}

static void prune_names(micros age)
{
    char *folder = store_folder("names");
    DIR *listing = folder && age > 0 ? opendir(folder) : NULL;
    struct stat status;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISLNK(status.st_mode) && status.st_mtime * SECOND < date_now() - age)
            unlinkat(dirfd(listing), entry->d_name, 0);
    if (listing)
        closedir(listing);
    free(folder);
}

void store_prune(const struct store_limits *limits)
{
    prune_names(limits->age);
    struct runs runs;
    store_list(&runs);
    int64_t total = prune_indexes(limits, &runs, "");
    micros now = date_now();
    for (size_t i = 0; i < runs.count; i++) {
        const struct run *run = &runs.items[i];
        bool too_old = limits->age > 0 && started_before(run, now - limits->age);
        bool too_much = limits->bytes > 0 && total > limits->bytes;
        if (!(too_old || too_much) || is_protected(run))
            continue;
        total -= run_bytes(run);
        char *log = eventlog_path(run->path);
        if (unlink(run->path) == 0)
            unlink(log);
        free(log);
    }
    runs_free(&runs);
    struct index_files survivors; /* listing them removes the others */
    list_indexes(&survivors);
    index_files_free(&survivors);
}
