#include "formats/store/prune.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/paths.h"
#include "formats/eventlog.h"
#include "formats/store/index_files.h"
#include "formats/store/run_list.h"

enum { USUALLY_KEPT = 20 };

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
    /* So that one start with a wrong clock, or after a long break, cannot empty the store. */
    limits->kept_at_any_age = days_text ? 0 : USUALLY_KEPT;
    return true;
}

struct usage {
    int64_t bytes;
    micros ended; /* since 1970: when its files were last written */
};

static void add_file(struct usage *usage, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    usage->bytes += status.st_size;
    usage->ended = MAX(usage->ended, status.st_mtime * SECOND);
}

static struct usage measure(const struct run *run)
{
    struct usage usage = {0};
    char *log = eventlog_path(run->path);
    scan_date(run->started.text, &usage.ended);
    add_file(&usage, run->path);
    add_file(&usage, log);
    free(log);
    return usage;
}

static bool is_protected(const struct run *run, struct usage usage)
{
    return usage.ended >= date_now() - DAY || file_is_live(run->path);
}

static bool indexes_protected_run(const struct index_file *index, const struct runs *runs)
{
    const char *file = path_file_name(index->recording);
    for (size_t i = 0; i < runs->count; i++)
        if (strcmp(path_file_name(runs->items[i].path), file) == 0)
            return is_protected(&runs->items[i], measure(&runs->items[i]));
    return false;
}

static void list_indexes(struct index_files *indexes)
{
    char *folder = store_folder("index");
    index_files_list(indexes, folder);
    free(folder);
}

static void prune_indexes(const struct store_limits *limits, const struct runs *runs,
                          const char *spared)
{
    struct index_files indexes;
    list_indexes(&indexes);
    int64_t total = 0;
    for (size_t i = 0; indexes.count > 0 && i < runs->count; i++)
        total += measure(&runs->items[i]).bytes;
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
}

void store_prune_indexes(const struct store_limits *limits, const char *spared)
{
    struct runs runs;
    store_list(&runs);
    prune_indexes(limits, &runs, spared);
    runs_free(&runs);
}

enum prune_reason { KEPT, PROTECTED, TOO_OLD, OVER_SIZE };

struct candidate {
    const struct run *run;
    struct usage usage;
    enum prune_reason prune_reason;
};

static int64_t total_bytes(const struct candidate *candidates, size_t count,
                           enum prune_reason prune_reason)
{
    int64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += candidates[i].prune_reason == prune_reason ? candidates[i].usage.bytes : 0;
    return total;
}

/* Chooses the oldest runs until the rest fit, then keeps any chosen run that still fits. */
static void choose_by_size(struct candidate *candidates, size_t count, int64_t bound)
{
    /* If the protected runs alone are over the limit, the other runs are measured without them. */
    int64_t protected = total_bytes(candidates, count, PROTECTED);
    int64_t room =
        bound - (protected > bound ? 0 : protected) - total_bytes(candidates, count, KEPT);
    for (size_t i = 0; i < count && room < 0; i++) {
        if (candidates[i].prune_reason == KEPT) {
            candidates[i].prune_reason = OVER_SIZE;
            room += candidates[i].usage.bytes;
        }
    }
    for (size_t i = count; i-- > 0;) {
        if (candidates[i].prune_reason == OVER_SIZE && candidates[i].usage.bytes <= room) {
            candidates[i].prune_reason = KEPT;
            room -= candidates[i].usage.bytes;
        }
    }
}

static void remove_and_tell(const struct candidate *candidate, const struct store_limits *limits)
{
    const char *label = candidate->run->label;
    struct label size = format_bytes(candidate->usage.bytes);
    if (!store_remove_run(candidate->run))
        return;
    if (candidate->prune_reason == TOO_OLD)
        inform("removed %s (%s): it ended over %d days ago (TTYREEL_KEEP_DAYS)", label, size.text,
               (int)(limits->age / DAY));
    else
        inform("removed %s (%s): the store is over %s (TTYREEL_KEEP_SIZE)", label, size.text,
               format_bytes(limits->bytes).text);
}

static void tell_if_still_over(const struct candidate *candidates, size_t count, int64_t bound)
{
    const struct candidate *largest = NULL;
    for (const struct candidate *next = candidates; next < candidates + count; next++)
        if (next->prune_reason == PROTECTED &&
            (!largest || next->usage.bytes > largest->usage.bytes))
            largest = next;
    if (largest && total_bytes(candidates, count, PROTECTED) > bound)
        inform("the store is over %s (TTYREEL_KEEP_SIZE); its largest recent run, %s (%s), is kept "
               "until a day after its end",
               format_bytes(bound).text, largest->run->label,
               format_bytes(largest->usage.bytes).text);
}

static bool is_too_old(struct usage usage, const struct store_limits *limits)
{
    return limits->age > 0 && usage.ended < date_now() - limits->age;
}

static void prune_runs(const struct store_limits *limits, const struct runs *runs)
{
    struct candidate *candidates = mem_alloc(runs->count, sizeof *candidates);
    for (size_t i = 0; i < runs->count; i++) {
        struct candidate *candidate = &candidates[i];
        *candidate = (struct candidate){&runs->items[i], measure(&runs->items[i]), KEPT};
        if (is_protected(candidate->run, candidate->usage))
            candidate->prune_reason = PROTECTED;
        else if (runs->count - i > limits->kept_at_any_age && is_too_old(candidate->usage, limits))
            candidate->prune_reason = TOO_OLD;
    }
    if (limits->bytes > 0)
        choose_by_size(candidates, runs->count, limits->bytes);
    for (size_t i = 0; i < runs->count; i++)
        if (candidates[i].prune_reason >= TOO_OLD)
            remove_and_tell(&candidates[i], limits);
    if (limits->bytes > 0)
        tell_if_still_over(candidates, runs->count, limits->bytes);
    free(candidates);
}

static bool has_older_namesake(const struct runs *runs, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (!runs->items[i].link && strcmp(runs->items[i].name, runs->items[index].name) == 0)
            return true;
    return false;
}

/* A link stays while its name would otherwise lead to an older run. */
static void prune_links(const struct store_limits *limits)
{
    struct runs runs;
    store_list_all(&runs, NULL);
    for (size_t i = 0; i + limits->kept_at_any_age < runs.count; i++) {
        const struct run *run = &runs.items[i];
        if (run->link && is_too_old(measure(run), limits) && !has_older_namesake(&runs, i))
            store_remove_run(run);
    }
    runs_free(&runs);
}

void store_prune(const struct store_limits *limits)
{
    struct runs runs;
    store_list(&runs);
    prune_indexes(limits, &runs, "");
    prune_runs(limits, &runs);
    runs_free(&runs);
    prune_links(limits);
    struct index_files survivors; /* listing them removes the others */
    list_indexes(&survivors);
    index_files_free(&survivors);
}
