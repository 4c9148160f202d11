#include "formats/source/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/cli/outfile.h"
#include "formats/source/asciicast.h"

/* In the order in which they are tried. */
static const struct source_format *const formats[] = {&asciicast_format, &asciicast_v1_format};

void source_warn(struct source *source, const struct cast_event *fault)
{
    if (fault->line <= source->warned_to || source->warnings > MAX_WARNINGS)
        return;
    source->warned_to = fault->line;
    if (source->warnings++ == MAX_WARNINGS)
        warn("%s has more faults, which are not listed", source->name);
    else
        warn("%s, %s %ld: %s", source->name, source->format->unit, fault->line, fault->data);
}

static bool spool(struct source *source, struct error *err)
{
    FILE *copy = scratch_file(err);
    if (!copy)
        return false;
    FILE *stream = mem_checked(fdopen(source->extent.fd, "rb"));
    bool ok =
        copy_stream(stream, copy) ||
        fail(err, ferror(stream) ? "cannot read %s: %s" : "cannot copy %s to a temporary file: %s",
             source->name, strerror(errno));
    fclose(stream);
    source->extent = (struct extent){fcntl(fileno(copy), F_DUPFD_CLOEXEC, 0), 0, ftello(copy)};
    fclose(copy);
    return ok;
}

static bool find_format(struct source *source, struct reader *reader, struct error *err)
{
    struct input *input = &reader->input;
    for (reader->place.line = 1; input_fill(input, 1) > 0; input->at++) {
        if (!*input_next(input) || !strchr(" \t\r\n", *input_next(input)))
            break;
        reader->place.line += *input_next(input) == '\n';
    }
    enum header_result result = input_fill(input, 1) > 0
                                    ? HEADER_OF_ANOTHER_FORMAT
                                    : not_a_recording(reader, " (it is empty)", err);
    for (size_t i = 0; i < COUNT_OF(formats) && result == HEADER_OF_ANOTHER_FORMAT; i++) {
        source->format = formats[i];
        result = formats[i]->read_header(reader, &source->header, err);
    }
    if (result == HEADER_OF_ANOTHER_FORMAT)
        not_a_recording(reader, " (plain terminal output needs --raw)", err);
    return result == HEADER_READ;
}

static bool check_size(struct source *source, struct error *err)
{
    struct size *size = &source->header.size;
    if (size->cols == 0 || size->rows == 0) {
        *size = (struct size){size->cols ? size->cols : 80, size->rows ? size->rows : 24};
        source_warn(source, &(struct cast_event){
                                .line = GREATER(source->first.line, 1),
                                .data = "the screen's size is 0; using 80x24 for what is missing"});
    }
    return size_is_allowed(*size) ||
           fail(err, "%s: a screen of %dx%d is over the limit of %d columns or rows", source->name,
                size->cols, size->rows, MAX_SCREEN_SIDE);
}

static bool read_header(struct source *source, const struct source_plan *plan, struct error *err)
{
    struct reader reader = {.name = source->name, .header = &source->header};
    input_open(&reader.input, source->extent);
    input_fill(&reader.input, strlen(UTF8_BOM));
    if (text_starts_with(input_next(&reader.input), UTF8_BOM))
        reader.input.at += strlen(UTF8_BOM);
    source->format = &raw_format;
    source->header.size = plan->raw_size;
    bool ok = plan->raw || find_format(source, &reader, err);
    source->first = reader.place;
    source->first.offset = input_offset(&reader.input);
    source->unread = reader.input;
    source->has_unread = true;
    return ok && check_size(source, err);
}

bool source_open(struct source *source, const struct source_plan *plan, struct error *err)
{
    *source = (struct source){.path = mem_string(plan->path)};
    source->name = source->path ? source->path : "stdin";
    int fd = source->path ? open(source->path, O_RDONLY | O_CLOEXEC)
                          : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    source->extent.fd = fd;
    if (fd < 0)
        return fail(err, "cannot open %s: %s", source->name, strerror(errno));
    source->extent = extent_of(fd);
    bool is_file = source->path && !source_is_stream(source);
    if (source_is_stream(source) && plan->is_read_again && !spool(source, err))
        return false;
    if (!read_header(source, plan, err))
        return false;
    source->is_plain_file = is_file && !source->unread.gzip && !source->format->is_read_whole;
    return true;
}

bool source_check_output(const struct source *source, const char *path, struct error *err)
{
    struct stat ours;
    struct stat other;
    bool same = fstat(source->extent.fd, &ours) == 0 && stat(path, &other) == 0 &&
                S_ISREG(ours.st_mode) && ours.st_dev == other.st_dev && ours.st_ino == other.st_ino;
    return !same || fail(err, "%s is the input; name another output", path);
}

void source_close(struct source *source)
{
    if (source->has_unread)
        input_close(&source->unread);
    if (source->name && source->extent.fd >= 0)
        close(source->extent.fd);
    cast_header_free(&source->header);
    free(source->path);
    *source = (struct source){0};
}
