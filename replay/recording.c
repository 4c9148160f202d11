#include "replay/recording.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/paths.h"
#include "formats/base/text.h"
#include "formats/os/os.h"
#include "formats/source/detect.h"
#include "formats/source/log_reader.h"
#include "formats/store/registry.h"

#define FIELD(name) .offset = offsetof(struct recording_options, name)

const struct field recording_fields[] = {
    {"input-format", "NAME", INPUT_FORMATS, FIELD_TEXT, FIELD(format)},
    {"raw", NULL, "take it as plain output, whatever it looks like", FIELD_FLAG, FIELD(raw),
     .key = "raw"},
    {"job", "NAME", "of a log's jobs (the first that failed)", FIELD_TEXT, FIELD(job),
     .key = "job"},
    {"timing", "FILE", "the timing file that script wrote", FIELD_TEXT, FIELD(timing)},
    {"size", "COLSxROWS", "the screen (the recording's, else 120x30)", FIELD_SIZE, FIELD(size)},
    {"narrow-emoji", NULL, "U+FE0F widens nothing, as in xterm and tmux", FIELD_FLAG,
     FIELD(narrow_emoji)},
    {0}};

/* Fills in its stem too, unless that is NULL. */
static bool find_newest(char **path, char **stem, struct error *err)
{
    struct runs runs;
    store_list_all(&runs, NULL);
    size_t count = runs.count;
    while (count > 0 && !run_check(&runs.items[count - 1], err))
        count--;
    *path = count ? mem_string(runs.items[count - 1].path) : NULL;
    if (count && stem)
        *stem = mem_string(runs.items[count - 1].label);
    runs_free(&runs);
    return count > 0 ||
           fail(err, "the store has no recordings: name a file, or run reel-record first");
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Among the runs before that index. */
static char *find_good_before(const struct runs *runs, size_t index, char **path)
{
    struct error ignored;
    while (index-- > 0) {
        const struct run *run = &runs->items[index];
        struct run_facts facts;
        run_facts_read(&facts, run->path, NULL);
        bool has_passed = json_integer(facts.exit, "exitCode", -1) == 0 && !facts.kill &&
                          run_check(run, &ignored);
        run_facts_free(&facts);
        if (has_passed) {
            *path = mem_string(run->path);
            return format_string("%s~%zu", run->name, runs->count - 1 - index);
        }
    }
    return NULL;
}

char *recording_find_good(const char *path, char **good_path)
{
    struct runs all;
    struct runs named = {0};
    store_list_all(&all, NULL);
    size_t index = all.count;
    while (index > 0 &&
           !(strcmp(path_file_name(all.items[index - 1].path), path_file_name(path)) == 0 &&
             is_same_file(all.items[index - 1].path, path)))
        index--;
    size_t before = 0;
    if (index > 0)
        store_list_all(&named, all.items[index - 1].name);
    while (before < named.count &&
           strcmp(named.items[before].label, all.items[index - 1].label) != 0)
        before++;
    char *label = find_good_before(&named, before, good_path);
    runs_free(&named);
    runs_free(&all);
    return label;
}

/* For "NAME~good". */
static bool find_good_of_name(const char *which, char **path, struct error *err)
{
    struct runs runs;
    char *name = mem_string_until(which, "~");
    store_list_all(&runs, name);
    char *label = find_good_before(&runs, runs.count - (runs.count > 0), path);
    bool ok =
        label || fail(err, "there is no %s: no run named %s passed before the newest", which, name);
    runs_free(&runs);
    free(label);
    free(name);
    return ok;
}

/* Leaves *path NULL for stdin. */
static bool find_path(const char *which, char **path, struct error *err)
{
    if (!which)
        return find_newest(path, NULL, err);
    if (text_ends_with(which, "~good") && access(which, F_OK) != 0)
        return find_good_of_name(which, path, err);
    bool is_name = store_name_is_valid(which);
    *path = is_name ? registry_cast(which) : NULL;
    if (*path || strcmp(which, "-") == 0)
        return true;
    bool is_missing = !strchr(which, '/') && access(which, F_OK) != 0 && errno == ENOENT;
    if ((is_name || is_missing) && !store_find(which, path, err) && is_missing)
        return false;
    if (!*path && is_name && is_missing)
        return fail(err, "no recording or file named %s (see reel-replay --list)", which);
    if (!*path)
        *path = mem_string(which);
    return true;
}

/* Waits for the first byte of a pipe. */
static bool stdin_is_empty(const struct stat *status)
{
    int waiting = 0;
    if (S_ISREG(status->st_mode))
        return status->st_size <= lseek(STDIN_FILENO, 0, SEEK_CUR);
    return os_poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1) > 0 &&
           ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting == 0;
}

bool recordings_choose(struct words *which, struct error *err)
{
    struct stat status;
    if (which->count > 0 || fstat(STDIN_FILENO, &status) != 0 ||
        !(S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        return true;
    words_add(which, "-");
    return !stdin_is_empty(&status) ||
           fail(err, "stdin is empty: name a recording, or add </dev/null for the newest run");
}

bool recordings_find(const struct words *which, struct runs *runs, struct error *err)
{
    for (size_t i = 0; i < which->count; i++) {
        const char *word = which->items[i];
        char *path;
        if (!find_path(word, &path, err))
            return false;
        runs_add(runs, (struct run){.path = path ? path : mem_string(word), mem_string(word)});
        if (path && access(path, F_OK) != 0)
            return fail(err, "cannot open %s: %s", path, strerror(errno));
    }
    return true;
}

size_t recording_count_older(const struct recording *recording, const char *which)
{
    struct runs runs = {0};
    if (recording->source.path && (!which || store_name_is_valid(which)))
        store_list_readable(&runs, which);
    size_t older = runs.count ? runs.count - 1 : 0;
    runs_free(&runs);
    return older;
}

bool recording_options_check(const struct recording_options *options, struct error *err)
{
    if (options->format && text_choice(INPUT_FORMATS, options->format) < 0)
        return fail(err, "invalid --input-format '%s': expected " INPUT_FORMATS, options->format);
    if (options->raw && options->format && strcmp(options->format, raw_format.name) != 0)
        return fail(err, "give only one of --raw and --input-format");
    return true;
}

void recording_read_cast_error(struct recording *recording)
{
    const struct source *source = &recording->source;
    if (!recording->header.cast_error)
        recording->header.cast_error = log_read_cast_error(source->path, &source->header);
}

void recording_warn_if_cut_short(const struct recording *recording)
{
    if (recording->header.cast_error)
        warn("%s ends early, as the recorder could not write it: %s", recording->source.name,
             recording->header.cast_error);
}

bool recording_open(struct recording *recording, const char *which,
                    const struct recording_options *options, bool several_passes, struct error *err)
{
    *recording = (struct recording){.end = -1};
    char *path;
    if (!recording_options_check(options, err) ||
        !(which ? find_path(which, &path, err) : find_newest(&path, &recording->newest, err)))
        return false;
    const struct source_plan plan = {
        .path = path,
        .timing = options->timing,
        .format = options->raw ? raw_format.name : options->format,
        .size = options->size,
        .resizes_casts = options->resizes_casts,
        .job = options->job,
        .job_is_optional = options->job_is_optional,
        .is_read_again = several_passes,
        .unwraps_text = options->unwraps_text,
        .length = options->length,
    };
    bool ok = source_open(&recording->source, &plan, err);
    free(path);
    if (!ok)
        return false;
    cast_header_copy(&recording->header, &recording->source.header);
    recording_read_cast_error(recording);
    bool is_other_terminal = recording->source.ignores_resizes ||
                             (options->narrow_emoji && !recording->header.traits.has_narrow_emoji);
    recording->header.traits.has_narrow_emoji |= options->narrow_emoji;
    index_init(&recording->index, &recording->source, several_passes);
    if (options->alias) {
        free(recording->source.name);
        recording->source.name = mem_string(options->alias);
    } else if (!is_other_terminal) {
        stored_index_open(&recording->stored, &recording->index);
    }
    return true;
}

/* A cast's header has only whole seconds. */
micros recording_start_date(const struct recording *recording)
{
    struct log_reader log;
    micros date = recording->header.date;
    if (log_reader_open(&log, recording->source.path, &recording->source.header)) {
        cJSON *start = log_reader_next(&log);
        scan_date(json_text(start, "ts"), &date);
        cJSON_Delete(start);
    }
    log_reader_close(&log);
    return date;
}

bool recording_can_be_read_twice(const char *which)
{
    struct stat status;
    return strcmp(which, "-") != 0 &&
           (stat(which, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

void recording_close(struct recording *recording)
{
    stored_index_close(&recording->stored, &recording->index);
    index_free(&recording->index);
    buf_free(&recording->bookmark.snapshot);
    cast_header_free(&recording->header);
    source_close(&recording->source);
    free(recording->newest);
    recording->newest = NULL;
}

char *recording_mask_text(const struct recording *recording, const char *text)
{
    if (!text)
        return NULL;
    struct buf masked = {0};
    buf_add_string(&masked, text);
    if (recording->mask.text)
        recording->mask.text(recording->mask.user, &masked);
    return buf_string(&masked);
}

void json_add_masked(cJSON *object, const char *key, const char *text,
                     const struct recording *recording)
{
    char *masked = recording_mask_text(recording, text);
    json_add_text(object, key, masked);
    free(masked);
}

char *recording_name_output(const char *which, const char *ending, struct error *err)
{
    char *path;
    if (!find_path(which, &path, err))
        return NULL;
    char *output = NULL;
    if (path && recording_can_be_read_twice(path)) {
        char *name =
            which && store_name_is_valid(which) ? mem_string(which) : store_name_of_file(path);
        output = format_string("%s.%s", name, ending);
        free(name);
    } else {
        error_set(err, STATUS_ERROR, "a pipe has no name: name the output with -o FILE");
    }
    free(path);
    return output;
}
