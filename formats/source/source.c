#include "formats/source/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/outfile.h"
#include "formats/base/temp_files.h"
#include "formats/source/detect.h"
#include "formats/source/event_reader.h"

void source_warn(struct source *source, const struct cast_event *fault)
{
    if (fault->line <= source->warned_to || source->warnings > MAX_WARNINGS)
        return;
    source->warned_to = fault->line;
    if (source->warnings++ == MAX_WARNINGS)
        warn("%s has more faults, which are not listed", source->name);
    else
        warn("%s, %s %ld: %s", source->timing_name ? source->timing_name : source->name,
             source->format->unit, fault->line, fault->data);
}

static bool spool(struct extent *extent, const char *name, struct error *err)
{
    FILE *copy = scratch_file(err);
    if (!copy)
        return false;
    FILE *stream = mem_checked(fdopen(extent->fd, "rb"));
    bool ok =
        copy_stream(stream, copy) ||
        fail(err, ferror(stream) ? "cannot read %s: %s" : "cannot copy %s to a temporary file: %s",
             name, strerror(errno));
    fclose(stream);
    *extent = (struct extent){fcntl(fileno(copy), F_DUPFD_CLOEXEC, 0), .length = ftello(copy)};
    fclose(copy);
    return ok;
}

/* A NULL path is stdin. */
static bool open_extent(struct extent *extent, const char *path, struct error *err)
{
    extent->fd = path ? open(path, O_RDONLY | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    if (extent->fd < 0)
        return fail(err, "cannot open %s: %s", path ? path : "stdin", strerror(errno));
    *extent = extent_of(extent->fd);
    return true;
}

static bool is_folder(struct extent extent)
{
    struct stat status;
    return extent.length < 0 && fstat(extent.fd, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool enter_sudo_folder(struct source *source, struct error *err)
{
    int timing = openat(source->extent.fd, "timing", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (timing < 0)
        return fail(err, "cannot read %s: it is a directory, and not one of sudo's I/O logs: %s",
                    source->name, errno == ENOENT ? "it has no timing" : strerror(errno));
    close(source->extent.fd);
    source->extent = extent_of(timing);
    source->format = &sudo_format;
    return true;
}

/* The timing becomes the file that is read, and the typescript its data. */
static bool add_timing(struct source *source, const char *path, struct error *err)
{
    source->data[0] = source->extent;
    source->format = &script_timing_format;
    source->timing_name = mem_string(path);
    return open_extent(&source->extent, path, err) &&
           (source->data[0].length >= 0 || spool(&source->data[0], source->name, err));
}

static bool check_size(struct source *source, const struct source_plan *plan, struct error *err)
{
    struct size given = plan->size;
    struct size *size = &source->header.size;
    source->ignores_resizes = given.cols && source->format->traits & FORMAT_IS_CAST;
    if (source->ignores_resizes && !plan->resizes_casts)
        return fail(err, "--size goes with logs and other formats: a cast has its own size");
    source->has_known_size = given.cols || (size->cols >= 0 && size->rows >= 0);
    if (given.cols || !source->has_known_size)
        *size = given.cols ? given : DEFAULT_SIZE;
    if (plan->unwraps_text && source_is_text(source))
        size->cols = MAX_SCREEN_SIDE;
    if (size->cols == 0 || size->rows == 0) {
        *size = (struct size){size->cols ? size->cols : 80, size->rows ? size->rows : 24};
        source_warn(source, &(struct cast_event){
                                .line = MAX(source->first.line, 1),
                                .data = "the screen's size is 0; using 80x24 for what is missing"});
    }
    return size_is_allowed(*size) ||
           fail(err, "%s: a screen of %dx%d is over the limit of %d columns or rows", source->name,
                size->cols, size->rows, MAX_SCREEN_SIDE);
}

static bool find_format(struct source *source, struct reader *reader, const char *name,
                        struct error *err)
{
    if (!source->format)
        return (source->format = detect_format(reader, name, &source->header, err)) != NULL;
    if (name && strcmp(name, source->format->name) != 0)
        return fail(err, "%s goes with the format %s, not %s",
                    source->timing_name ? "--timing" : "a directory", source->format->name, name);
    enum header_result result = source->format->read_header(reader, &source->header, err);
    if (result == HEADER_OF_ANOTHER_FORMAT)
        return fail(err, "%s is not a timing file of script", reader->name);
    return result == HEADER_READ;
}

/* Reads it from `unread`, which is open. */
static bool read_header(struct source *source, const struct source_plan *plan, struct error *err)
{
    struct reader reader = {source->unread, .name = plan->timing ? plan->timing : source->name,
                            .header = &source->header, .has_screen = plan->size.cols > 0};
    if (plan->timing)
        input_open(&reader.data[0], source->data[0]);
    source->header.size = (struct size){-1, -1};
    bool ok = find_format(source, &reader, plan->format, err);
    source->first = reader.position;
    source->first.offset = input_offset(&reader.input);
    for (size_t i = 0; i < MAX_DATA_FILES; i++) {
        if (reader.data[i].bytes.data)
            source->data[i] = reader.data[i].extent;
        source->first.data_offsets[i] = input_offset(&reader.data[i]);
        input_close(&reader.data[i]);
    }
    source->unread = reader.input;
    return ok && check_size(source, plan, err);
}

static void drop_unread(struct source *source)
{
    if (source->has_unread)
        input_close(&source->unread);
    source->has_unread = false;
}

static void open_input(struct source *source, const struct source_plan *plan, struct extent extent)
{
    drop_unread(source);
    input_open(&source->unread, extent);
    source->has_unread = true;
    if (!source->format)
        detect_encoding(&source->unread, source->name, plan->format, plan->size.cols > 0);
    source->extent = source->unread.extent;
}

/* Copies the content to a temporary file, in which any place can be reached at once. */
static bool copy_content(struct source *source, const struct source_plan *plan, struct error *err)
{
    struct input *input = &source->unread;
    FILE *copy = scratch_file(err);
    if (!copy)
        return false;
    for (size_t length; !ferror(copy) && (length = input_fill(input, 1)); input->at += length)
        fwrite(input_next(input), 1, length, copy);
    bool ok = input->fault ? fail(err, "cannot read %s: %s", source->name, input->fault)
                           : (fflush(copy) == 0 && !ferror(copy)) ||
                                 fail(err, "cannot copy %s to a temporary file: %s", source->name,
                                      strerror(errno));
    if (input->cut_short)
        warn("%s: " INPUT_CUT_SHORT, source->name);
    close(source->extent.fd);
    open_input(source, plan,
               (struct extent){fcntl(fileno(copy), F_DUPFD_CLOEXEC, 0), .length = ftello(copy)});
    fclose(copy);
    return ok;
}

static bool open_job(struct source *source, const struct source_plan *plan,
                     const struct log_job *job, struct error *err)
{
    source->job = job;
    source->format = NULL;
    cast_header_free(&source->header);
    source->header = (struct cast_header){0};
    open_input(source, plan, job->extent);
    input_seek(&source->unread, job->offset);
    bool ok = read_header(source, plan, err);
    source->first.line += job->lines_before;
    return ok;
}

/* Any warning is for the pass that reads the job which is chosen. */
static bool job_has_failed(struct source *source, const struct source_plan *plan,
                           const struct log_job *job, bool *is_readable)
{
    struct message_sink sink = message_sink;
    struct error ignored;
    message_sink = (struct message_sink){0};
    *is_readable = open_job(source, plan, job, &ignored);
    message_sink = sink;
    if (!*is_readable || !source->jobs.can_fail)
        return false;
    struct event_reader *events = event_reader_open(source, READ_WITHOUT_THREAD);
    bool has_failed = false;
    for (struct cast_event event; event_reader_next(events, &event, &ignored) == CAST_GOT_EVENT;)
        has_failed = outcome_is_failure(event.after.job.outcome) ||
                     (event.code == CAST_EXIT && event.exit_code > 0);
    event_reader_close(events);
    return has_failed;
}

static const struct log_job *choose_job(struct source *source, const struct source_plan *plan)
{
    const struct job_list *jobs = &source->jobs;
    const struct log_job *chosen = NULL;
    bool has_failed = false;
    for (size_t i = 0; jobs->count > 1 && i < jobs->count && !has_failed; i++) {
        bool is_readable;
        has_failed = job_has_failed(source, plan, &jobs->items[i], &is_readable);
        if (has_failed || (is_readable && !chosen))
            chosen = &jobs->items[i];
    }
    if (!chosen)
        return jobs->items;
    struct buf names = {0};
    job_list_write_names(jobs, &names);
    inform("%s has %zu %ss, and this is '%s', the first%s; --job takes %s", source->name,
           jobs->count, jobs->noun, chosen->name, has_failed ? " that failed" : "",
           buf_string(&names));
    buf_free(&names);
    return chosen;
}

static bool read_header_of_job(struct source *source, const struct source_plan *plan,
                               struct error *err)
{
    struct job_list *jobs = &source->jobs;
    if (!job_list_read(jobs, &source->unread, err))
        return error_prefix(err, "cannot read %s", source->name);
    const struct log_job *job = plan->job ? job_list_find(jobs, plan->job) : NULL;
    if (job || !plan->job || plan->job_is_optional)
        return open_job(source, plan, job ? job : choose_job(source, plan), err);
    struct buf names = {0};
    job_list_write_names(jobs, &names);
    error_set(err, STATUS_ERROR, "%s has no %s '%s', but %s", source->name, jobs->noun, plan->job,
              buf_string(&names));
    buf_free(&names);
    return false;
}

static bool open_files(struct source *source, const struct source_plan *plan, struct error *err)
{
    for (size_t i = 0; i < MAX_DATA_FILES; i++)
        source->data[i].fd = -1;
    return open_extent(&source->extent, plan->path, err) &&
           (!is_folder(source->extent) || enter_sudo_folder(source, err)) &&
           (!plan->timing || add_timing(source, plan->timing, err));
}

bool source_open(struct source *source, const struct source_plan *plan, struct error *err)
{
    *source = (struct source){.path = mem_string(plan->path),
                              .name = mem_string(plan->path ? plan->path : "stdin")};
    if (!open_files(source, plan, err))
        return false;
    if (plan->length > 0)
        source->extent.length = MIN(source->extent.length, plan->length);
    bool is_file = source->path && !source_is_stream(source) && !source->format;
    if (source_is_stream(source) && plan->is_read_again &&
        !spool(&source->extent, source->name, err))
        return false;
    open_input(source, plan, source->extent);
    bool has_only_crs = source->extent.cr_ends_lines;
    bool has_jobs = !source->format && job_list_applies(&source->unread, plan->format);
    if (!has_jobs && plan->job && !plan->job_is_optional)
        return fail(err, "--job goes with a file of several jobs or sessions, and %s is none",
                    source->name);
    is_file &= !input_is_converted(&source->unread);
    if (has_jobs && (source_is_stream(source) || input_is_converted(&source->unread)) &&
        !copy_content(source, plan, err))
        return false;
    if (!(has_jobs ? read_header_of_job(source, plan, err) : read_header(source, plan, err)))
        return false;
    if (has_only_crs && source->format->traits & FORMAT_IS_PLAIN)
        inform(
            "%s has no line feed, so each CR ends a line; with --size they overwrite one another",
            source->name);
    source->is_plain_file = is_file && source->jobs.count <= 1 && !source->extent.members &&
                            source->data[0].fd < 0 &&
                            !(source->format->traits & FORMAT_IS_READ_WHOLE);
    return true;
}

void source_measure_again(struct source *source, bool to_whole_line)
{
    drop_unread(source);
    extent_measure_again(&source->extent, source->first.offset, to_whole_line);
}

static bool is_same_file(int fd, const struct stat *other)
{
    struct stat ours;
    return fstat(fd, &ours) == 0 && S_ISREG(ours.st_mode) && ours.st_dev == other->st_dev &&
           ours.st_ino == other->st_ino;
}

bool source_check_output(const struct source *source, const char *path, struct error *err)
{
    struct stat output;
    if (stat(path, &output) != 0)
        return true;
    bool same = is_same_file(source->extent.fd, &output);
    for (size_t i = 0; i < MAX_DATA_FILES; i++)
        same |= is_same_file(source->data[i].fd, &output);
    struct stat named;
    same |= source->path && stat(source->path, &named) == 0 && S_ISREG(named.st_mode) &&
            named.st_dev == output.st_dev && named.st_ino == output.st_ino;
    return !same || fail(err, "%s is the input; name another output", path);
}

void source_close(struct source *source)
{
    drop_unread(source);
    job_list_free(&source->jobs);
    if (source->name && source->extent.fd >= 0)
        close(source->extent.fd);
    for (size_t i = 0; i < MAX_DATA_FILES; i++)
        if (source->name && source->data[i].fd >= 0)
            close(source->data[i].fd);
    cast_header_free(&source->header);
    free(source->path);
    free(source->name);
    free(source->timing_name);
    *source = (struct source){0};
}
