#include "formats/store/run_list.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/paths.h"
#include "formats/base/text.h"
#include "formats/eventlog.h"
#include "formats/source/log_reader.h"
#include "formats/source/source.h"

/* What follows the name in a run's file name; 0 stands for a digit. */
static const char run_suffix[] = "-0000-00-00T00-00-00-000Z.cast";

/* A link cannot have an empty target. */
#define NO_FILE "-"

static char *file_name_of(const char *name, micros date)
{
    struct label stamp = format_date(date);
    for (char *c = stamp.text; (c = strpbrk(c, ":."));)
        *c = '-';
    return format_string("%s-%s.cast", name, stamp.text);
}

char *store_new_run_path(const char *name, micros date, struct error *err)
{
    char *folder = store_make_folder("logs", err);
    char *file = file_name_of(name, date);
    char *path = folder ? format_string("%s/%s", folder, file) : NULL;
    free(file);
    free(folder);
    return path;
}

static void write_link(const char *in_folder, const char *file, const char *target)
{
    struct error ignored;
    char *folder = store_make_folder(in_folder, &ignored);
    char *link = folder ? format_string("%s/%s", folder, file) : NULL;
    if (link) {
        unlink(link);
        (void)!symlink(target, link);
    }
    free(link);
    free(folder);
}

void store_link_run(const char *name, micros date, const char *path)
{
    char *file = file_name_of(name, date);
    write_link("names", file, *path ? path : NO_FILE);
    free(file);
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

void runs_add(struct runs *runs, struct run run)
{
    runs->items = mem_grow(runs->items, &runs->capacity, runs->count + 1, sizeof run);
    runs->items[runs->count++] = run;
}

static void run_free(struct run *run)
{
    free(run->path);
    free(run->label);
    free(run->link);
}

void runs_free(struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        run_free(&runs->items[i]);
    free(runs->items);
}

/* A link may also be named after the run alone. Its own time is then the run's date. */
static char *dated_file_name(const char *link, const char *file)
{
    struct stat status;
    if (!store_name_is_valid(file) || lstat(link, &status) != 0)
        return mem_string(file);
    return file_name_of(file, status.st_mtime * SECOND + SECOND - MILLISECOND);
}

static char *read_link(const char *link)
{
    char target[PATH_MAX] = {0};
    if (readlink(link, target, sizeof target - 1) <= 0)
        return NULL;
    return mem_string(strcmp(target, NO_FILE) == 0 ? "" : target);
}

static void add_folder(struct runs *runs, const char *name, bool has_links)
{
    char *folder = store_folder(has_links ? "names" : "logs");
    DIR *listing = folder ? opendir(folder) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (name && !text_starts_with(entry->d_name, name))
            continue;
        char *path = format_string("%s/%s", folder, entry->d_name);
        struct run run = {
            .path = has_links ? read_link(path) : path,
            .label = has_links ? dated_file_name(path, entry->d_name) : mem_string(entry->d_name),
            .link = has_links ? path : NULL,
        };
        if (!run.path || !parse_run_file(run.label, &run) ||
            (name && strcmp(run.name, name) != 0)) {
            run_free(&run);
            continue;
        }
        *strrchr(run.label, '.') = '\0';
        run.order = run.started;
        runs_add(runs, run);
    }
    if (listing)
        closedir(listing);
    free(folder);
}

/* Dates in one format order as text does. */
static int compare_runs(const void *first, const void *second)
{
    const struct run *a = first;
    const struct run *b = second;
    int by_date = strcmp(a->order.text, b->order.text);
    return by_date ? by_date : strcmp(a->label, b->label);
}

/* The target of order/STEM is the date that a run sorts by, where that is not its start. */
static void sort(struct runs *runs)
{
    char *path = store_folder("order");
    int folder = path ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    for (size_t i = 0; folder >= 0 && i < runs->count; i++) {
        struct label order = {0};
        if (readlinkat(folder, runs->items[i].label, order.text, sizeof order.text - 1) > 0)
            runs->items[i].order = order;
    }
    if (folder >= 0)
        close(folder);
    free(path);
    if (runs->count > 0)
        qsort(runs->items, runs->count, sizeof *runs->items, compare_runs);
}

void store_list(struct runs *runs)
{
    *runs = (struct runs){0};
    add_folder(runs, NULL, false);
    sort(runs);
}

void store_list_all(struct runs *runs, const char *name)
{
    *runs = (struct runs){0};
    add_folder(runs, name, false);
    add_folder(runs, name, true);
    sort(runs);
}

void store_list_readable(struct runs *runs, const char *name)
{
    struct error ignored;
    size_t kept = 0;
    store_list_all(runs, name);
    for (size_t i = 0; i < runs->count; i++)
        if (run_check(&runs->items[i], &ignored))
            runs->items[kept++] = runs->items[i];
        else
            run_free(&runs->items[i]);
    runs->count = kept;
}

micros store_begin_run(void)
{
    struct runs runs;
    store_list_all(&runs, NULL);
    micros now = date_now();
    micros next = now;
    for (size_t i = runs.count;
         i-- > 0 && strcmp(runs.items[i].order.text, format_date(next).text) >= 0;) {
        next -= MILLISECOND;
        write_link("order", runs.items[i].label, format_date(next).text);
    }
    runs_free(&runs);
    return now;
}

bool store_remove_run(const struct run *run)
{
    if (unlink(run->link ? run->link : run->path) != 0)
        return false;
    char *log = run->link ? NULL : eventlog_path(run->path);
    char *folder = store_folder("order");
    char *order = format_string("%s/%s", folder, run->label);
    if (log)
        unlink(log);
    unlink(order);
    free(order);
    free(folder);
    free(log);
    return true;
}

/* When the recording at this path started; 0 if reel-record did not write it. */
static micros read_start(const char *path)
{
    struct source source;
    struct log_reader log = {0};
    struct error ignored;
    micros date = 0;
    if (source_open(&source, &(struct source_plan){.path = path}, &ignored) &&
        !source.header.is_export) {
        date = source.header.date;
        /* The header has only whole seconds. */
        if (log_reader_open(&log, path, &source.header) && eventlog_is(log.first, "start"))
            scan_date(json_text(log.first, "ts"), &date);
    }
    log_reader_close(&log);
    source_close(&source);
    return date;
}

bool run_check(const struct run *run, struct error *err)
{
    struct stat status;
    micros started = 0;
    if (!run->link)
        return true;
    if (!*run->path)
        return fail(err, "the recording of the run %s was not a file", run->label);
    if (stat(run->path, &status) != 0 || !S_ISREG(status.st_mode))
        return fail(err, "the run %s was recorded to %s, which is gone", run->label, run->path);
    scan_date(run->started.text, &started);
    micros found = read_start(run->path);
    /* A link with no date in its name is only known to be younger than its run. */
    bool is_dated = strchr(path_file_name(run->link), '.');
    return (found <= started && (!is_dated || found > started - SECOND)) ||
           fail(err, "the run %s was recorded to %s, which has since been overwritten", run->label,
                run->path);
}

/* Of NAME, NAME~N or a stem: the name. Fills in the N, or -1 for a stem. */
static char *name_in(const char *word, int64_t *back)
{
    const char *tilde = strrchr(word, '~');
    *back = 0;
    if (tilde && parse_integer(tilde + 1, 0, INT64_MAX, back))
        return mem_string_part(word, tilde - word);
    struct run run;
    char *file = format_string("%s.cast", word);
    *back = parse_run_file(file, &run) ? -1 : 0;
    free(file);
    return mem_string(*back < 0 ? run.name : word);
}

bool store_find(const char *word, char **path, struct error *err)
{
    int64_t back;
    char *name = name_in(word, &back);
    struct runs runs = {0};
    bool is_name = store_name_is_valid(name);
    if (is_name)
        store_list_all(&runs, name);
    const struct run *found =
        back >= 0 && (uint64_t)back < runs.count ? &runs.items[runs.count - 1 - back] : NULL;
    for (size_t i = 0; back < 0 && i < runs.count; i++)
        if (strcmp(runs.items[i].label, word) == 0)
            found = &runs.items[i];
    bool ok = found ? run_check(found, err)
                    : !is_name || !strchr(word, '~') ||
                          fail(err, "there is no %s: the store has %zu run%s named %s", word,
                               runs.count, runs.count == 1 ? "" : "s", name);
    *path = ok && found ? mem_string(found->path) : NULL;
    runs_free(&runs);
    free(name);
    return ok;
}

void store_list_own(struct runs *runs)
{
    struct runs all;
    store_list(&all);
    *runs = (struct runs){0};
    for (size_t i = all.count; i-- > 0;) {
        struct stat status;
        if (lstat(all.items[i].path, &status) == 0 && S_ISREG(status.st_mode)) {
            runs_add(runs, all.items[i]);
            all.items[i] = (struct run){0};
        }
    }
    runs_free(&all);
}
