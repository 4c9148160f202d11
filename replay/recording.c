#include "replay/recording.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/text.h"
#include "formats/source/detect.h"
#include "formats/store/registry.h"

#define FIELD(name) .offset = offsetof(struct recording_options, name)

const struct option_spec recording_option_specs[] = {
    {"input-format", "NAME", INPUT_FORMATS, OPTION_TEXT, FIELD(format)},
    {"raw", NULL, "the input is plain terminal output", OPTION_FLAG, FIELD(raw)},
    {"timing", "FILE", "the timing file that script wrote", OPTION_TEXT, FIELD(timing)},
    {"size", "COLSxROWS", "the screen (the recording's, else 120x30)", OPTION_SIZE, FIELD(size)},
    {"narrow-emoji", NULL, "U+FE0F widens nothing, as in xterm and tmux", OPTION_FLAG,
     FIELD(narrow_emoji)},
    {0}};

static char *find_elsewhere(const char *name)
{
    char *path = store_find_elsewhere(name);
    if (path && access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

/* Leaves *path NULL if the text is not NAME~N. */
static bool find_earlier(const char *which, char **path, struct error *err)
{
    const char *tilde = strrchr(which, '~');
    int64_t back;
    if (!tilde || !parse_integer(tilde + 1, 0, INT64_MAX, &back))
        return true;
    char *name = mem_string_part(which, tilde - which);
    struct runs runs = {0};
    bool is_name = store_name_is_valid(name);
    if (is_name)
        store_list_named(&runs, name);
    if ((uint64_t)back < runs.count)
        *path = mem_string(runs.items[runs.count - 1 - back].path);
    bool ok = *path || !is_name ||
              fail(err, "there is no %s: the store has %zu run%s named %s", which, runs.count,
                   runs.count == 1 ? "" : "s", name);
    runs_free(&runs);
    free(name);
    return ok;
}

/* Leaves *path NULL for stdin. */
static bool find_path(const char *which, char **path, struct error *err)
{
    bool is_name = which && store_name_is_valid(which);
    *path = is_name ? registry_cast(which) : NULL;
    if (!*path && is_name)
        *path = find_elsewhere(which);
    if (!*path && (!which || is_name))
        *path = store_find(which);
    if (*path || (which && strcmp(which, "-") == 0))
        return true;
    if (!which)
        return fail(err, "the store has no recordings: name a file, or run reel-record first");
    bool is_missing = !strchr(which, '/') && access(which, F_OK) != 0 && errno == ENOENT;
    *path = is_missing ? store_find_stem(which) : NULL;
    if (is_missing && !*path && !find_earlier(which, path, err))
        return false;
    if (!*path && is_name && is_missing)
        return fail(err, "no recording or file named %s (see reel-replay --list)", which);
    if (!*path)
        *path = mem_string(which);
    return true;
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
        store_list_named(&runs, which);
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

bool recording_open(struct recording *recording, const char *which,
                    const struct recording_options *options, bool several_passes, struct error *err)
{
    *recording = (struct recording){0};
    char *path;
    if (!recording_options_check(options, err) || !find_path(which, &path, err))
        return false;
    const struct source_plan plan = {
        path,          options->timing,        options->raw ? raw_format.name : options->format,
        options->size, options->resizes_casts, several_passes};
    bool ok = source_open(&recording->source, &plan, err);
    free(path);
    if (!ok)
        return false;
    cast_header_copy(&recording->header, &recording->source.header);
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
