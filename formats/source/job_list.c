#include "formats/source/job_list.h"

#include <stdlib.h>
#include <strings.h>

#include "formats/base/map.h"
#include "formats/base/paths.h"
#include "formats/base/text.h"
#include "formats/source/records.h"

/* Takes over the name. */
static struct log_job *add_job(struct job_list *jobs, char *name, struct extent extent)
{
    jobs->items = mem_grow(jobs->items, &jobs->capacity, jobs->count + 1, sizeof *jobs->items);
    jobs->items[jobs->count] = (struct log_job){.extent = extent};
    jobs->items[jobs->count].name = name;
    return &jobs->items[jobs->count++];
}

/* ---- A zip has a file "N_JOB.txt" for each job, or a folder "JOB" of "N_STEP.txt", or both. */

struct zip_file {
    char *path;
    int64_t number; /* before its name; -1 if it has none */
    struct zip_member member;
};

struct zip_files {
    struct zip_file *items;
    size_t count, capacity;
};

/* What follows "N_", or NULL. */
static const char *scan_number(const char *path, int64_t *number)
{
    const char *name = path_file_name(path);
    return text_after(scan_count(name + (*name == '-'), number), "_");
}

static void add_file(void *user, const char *path, struct zip_member member)
{
    struct zip_files *files = user;
    const char *name = path_file_name(path);
    int64_t number;
    if (!*name || *name == '.' || strcmp(name, "system.txt") == 0)
        return;
    files->items = mem_grow(files->items, &files->capacity, files->count + 1, sizeof *files->items);
    files->items[files->count++] =
        (struct zip_file){mem_string(path), scan_number(path, &number) ? number : -1, member};
}

static size_t folder_length(const struct zip_file *file)
{
    return path_file_name(file->path) - file->path;
}

/* The shortest folders come first, and each one's files in the order of their numbers. */
static int compare_files(const void *first, const void *second)
{
    const struct zip_file *a = first;
    const struct zip_file *b = second;
    if (folder_length(a) != folder_length(b))
        return folder_length(a) < folder_length(b) ? -1 : 1;
    int order = strncmp(a->path, b->path, folder_length(a));
    order = order ? order : (a->number > b->number) - (a->number < b->number);
    return order ? order : strcmp(a->path, b->path);
}

static char *name_of_file(const struct zip_file *file)
{
    int64_t number;
    const char *name =
        file->number < 0 ? path_file_name(file->path) : scan_number(file->path, &number);
    bool has_ending = text_ends_with(name, ".txt") || text_ends_with(name, ".log");
    return mem_string_part(name, strlen(name) - (has_ending ? strlen(".txt") : 0));
}

static char *name_of_folder(const struct zip_file *file)
{
    char *folder = mem_string_part(file->path, folder_length(file) - 1);
    char *name = mem_string(path_file_name(folder));
    free(folder);
    return name;
}

/* Someone who packs the logs again often puts a folder around them all. */
static size_t top_folder_length(const struct zip_files *files)
{
    const struct zip_file *first = files->items;
    size_t length = folder_length(first);
    for (size_t i = 0; i < files->count; i++)
        if (strncmp(files->items[i].path, first->path, length) != 0)
            return 0;
    bool has_only_steps =
        first->number > 0 && folder_length(&files->items[files->count - 1]) == length;
    return has_only_steps ? 0 : length;
}

static void add_zip_jobs(struct job_list *jobs, const struct zip_files *files, struct extent extent)
{
    size_t top = top_folder_length(files);
    struct map whole_jobs = {0};
    jobs->members = mem_alloc(files->count, sizeof *jobs->members);
    for (size_t i = 0; i < files->count; i++)
        jobs->members[i] = files->items[i].member;
    for (size_t i = 0; i < files->count; i += extent.member_count) {
        const struct zip_file *file = &files->items[i];
        size_t length = folder_length(file);
        bool is_step = length > top && file->number >= 0;
        extent.members = &jobs->members[i];
        for (extent.member_count = 1; is_step && i + extent.member_count < files->count;
             extent.member_count++) {
            const struct zip_file *next = file + extent.member_count;
            if (folder_length(next) != length || strncmp(next->path, file->path, length) != 0)
                break;
        }
        char *name = is_step ? name_of_folder(file) : name_of_file(file);
        uint64_t key = mem_hash(name, strlen(name));
        if (is_step && map_get(&whole_jobs, key))
            free(name);
        else
            map_put(&whole_jobs, key, add_job(jobs, name, extent)->name);
    }
    map_free(&whole_jobs, NULL);
}

static bool read_zip(struct job_list *jobs, struct extent extent, struct error *err)
{
    struct zip_files files = {0};
    struct zip *zip = zip_open(extent);
    const char *fault = zip_list(zip, add_file, &files);
    zip_close(zip);
    if (!fault && files.count > 0) {
        qsort(files.items, files.count, sizeof *files.items, compare_files);
        add_zip_jobs(jobs, &files, extent);
    }
    for (size_t i = 0; i < files.count; i++)
        free(files.items[i].path);
    free(files.items);
    return jobs->count > 0 || fail(err, "%s", fault ? fault : "the zip holds no log");
}

/* ---- In a text, the format tells which job each line belongs to. */

/* Replaces `line` with the start of the next one, and returns its whole length. */
static size_t peek_line(struct input *input, struct buf *line)
{
    enum { LOOKED_AT = 4096 };
    size_t length = input_measure_line(input, MAX_RECORD_LINE);
    line->length = 0;
    buf_add(line, input_next(input), MIN(length, LOOKED_AT));
    buf_string(line);
    return length;
}

static const struct source_format *format_with_jobs(struct input *input)
{
    static const struct source_format *const formats[] = {&tlog_format, &github_format,
                                                          &typescript_format};
    const struct source_format *found = NULL;
    struct buf line = {0};
    struct slice name;
    peek_line(input, &line);
    for (size_t i = 0; !found && i < COUNT_OF(formats); i++)
        if (formats[i]->find_job(text_skip_bom(line.data), line.data, &name))
            found = formats[i];
    buf_free(&line);
    return found;
}

static void read_text(struct job_list *jobs, const struct source_format *format,
                      struct input *input)
{
    struct buf first = {0};
    struct buf line = {0};
    struct map seen = {0};
    long lines = 0;
    peek_line(input, &first);
    for (size_t length; (length = peek_line(input, &line)); input->at += length, lines++) {
        struct slice name;
        if (!format->find_job(text_skip_bom(line.data), first.data, &name))
            continue;
        uint64_t key = name.length ? mem_hash(name.at, name.length) : jobs->count;
        if (map_get(&seen, key))
            continue;
        if (jobs->count > 0 && jobs->can_fail)
            jobs->items[jobs->count - 1].extent.content_end = input_offset(input);
        struct log_job *job = add_job(jobs,
                                      name.length ? mem_string_part(name.at, name.length)
                                                  : format_string("%zu", jobs->count + 1),
                                      input->extent);
        job->offset = input_offset(input);
        job->lines_before = lines;
        map_put(&seen, key, job->name);
    }
    map_free(&seen, NULL);
    buf_free(&first);
    buf_free(&line);
}

static bool is_zip(struct input *input)
{
    input_fill(input, strlen(ZIP_MAGIC));
    return text_starts_with(input_next(input), ZIP_MAGIC);
}

bool job_list_applies(struct input *input, const char *format)
{
    if (is_zip(input))
        return true;
    const struct source_format *found = format_with_jobs(input);
    return found && (!format || strcmp(format, found->name) == 0);
}

bool job_list_read(struct job_list *jobs, struct input *input, struct error *err)
{
    const struct source_format *format = is_zip(input) ? NULL : format_with_jobs(input);
    jobs->noun = !format || format->traits & FORMAT_IS_LOG ? "job" : "session";
    /* tlog's sessions have no status, and their lines may be mixed. */
    jobs->can_fail = format != &tlog_format;
    if (!format)
        return read_zip(jobs, input->extent, err);
    read_text(jobs, format, input);
    return true;
}

const struct log_job *job_list_find(const struct job_list *jobs, const char *name)
{
    int64_t number;
    for (size_t i = 0; i < jobs->count; i++)
        if (strcasecmp(jobs->items[i].name, name) == 0)
            return &jobs->items[i];
    return parse_integer(name, 1, (int64_t)jobs->count, &number) ? &jobs->items[number - 1] : NULL;
}

void job_list_write_names(const struct job_list *jobs, struct buf *out)
{
    enum { MAX_NAMED = 10 };
    for (size_t i = 0; i < MIN(jobs->count, MAX_NAMED); i++)
        buf_printf(out, "%s%s", i ? ", " : "", jobs->items[i].name);
    if (jobs->count > MAX_NAMED)
        buf_printf(out, " and %zu more, which --info lists", jobs->count - MAX_NAMED);
}

void job_list_free(struct job_list *jobs)
{
    for (size_t i = 0; i < jobs->count; i++)
        free(jobs->items[i].name);
    free(jobs->items);
    free(jobs->members);
    *jobs = (struct job_list){0};
}
