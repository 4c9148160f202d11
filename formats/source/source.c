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
        return fail(err, "--size goes with --raw and other formats: a cast has its own size");
    source->has_known_size = given.cols || (size->cols >= 0 && size->rows >= 0);
    if (given.cols || !source->has_known_size)
        *size = given.cols ? given : DEFAULT_SIZE;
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

static bool read_header(struct source *source, const struct source_plan *plan, struct error *err)
{
    struct reader reader = {.name = plan->timing ? plan->timing : source->name,
                            .header = &source->header,
                            .takes_plain_text = plan->takes_plain_text,
                            .has_screen = plan->size.cols > 0};
    input_open(&reader.input, source->extent);
    if (plan->timing)
        input_open(&reader.data[0], source->data[0]);
    source->header.size = (struct size){-1, -1};
    bool ok = find_format(source, &reader, plan->format, err);
    source->extent.cr_ends_lines = reader.input.extent.cr_ends_lines;
    source->first = reader.position;
    source->first.offset = input_offset(&reader.input);
    for (size_t i = 0; i < MAX_DATA_FILES; i++) {
        if (reader.data[i].bytes.data)
            source->data[i] = reader.data[i].extent;
        source->first.data_offsets[i] = input_offset(&reader.data[i]);
        input_close(&reader.data[i]);
    }
    source->unread = reader.input;
    source->has_unread = true;
    return ok && check_size(source, plan, err);
}

bool source_open(struct source *source, const struct source_plan *plan, struct error *err)
{
    *source = (struct source){.path = mem_string(plan->path),
                              .name = mem_string(plan->path ? plan->path : "stdin")};
    for (size_t i = 0; i < MAX_DATA_FILES; i++)
        source->data[i].fd = -1;
    if (!open_extent(&source->extent, plan->path, err) ||
        (is_folder(source->extent) && !enter_sudo_folder(source, err)) ||
        (plan->timing && !add_timing(source, plan->timing, err)))
        return false;
    bool is_file = source->path && !source_is_stream(source) && !source->format;
    if (source_is_stream(source) && plan->is_read_again &&
        !spool(&source->extent, source->name, err))
        return false;
    if (!read_header(source, plan, err))
        return false;
    if (source->extent.cr_ends_lines && source->format == &raw_format)
        inform(
            "%s has no line feed, so each CR ends a line; with --size they overwrite one another",
            source->name);
    source->is_plain_file = is_file && !input_is_compressed(&source->unread) &&
                            source->data[0].fd < 0 &&
                            !(source->format->traits & FORMAT_IS_READ_WHOLE);
    return true;
}

void source_measure_again(struct source *source, bool to_whole_line)
{
    if (source->has_unread)
        input_close(&source->unread);
    source->has_unread = false;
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
    return !same || fail(err, "%s is the input; name another output", path);
}

void source_close(struct source *source)
{
    if (source->has_unread)
        input_close(&source->unread);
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
