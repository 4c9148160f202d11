#include "formats/source/detect.h"

#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/source/asciicast.h"

/* In the order in which they are tried: binary formats first, and the vaguest signatures last. */
static const struct source_format *const formats[] = {
    &ttyrec_format,       &bsd_script_format,    &asciicast_format,  &tlog_format,
    &asciicast_v1_format, &script_timing_format, &typescript_format, &buildkite_format,
    &gitlab_format,       &azure_format,         &github_format,     &travis_format,
    &jenkins_format,      &raw_format,
};

static bool is_named_as_ttyrec(const char *path)
{
    static const char *const endings[] = {".ttyrec", ".ttyrec.gz", ".ttyrec.zst", ".tty",
                                          "ttyrecord"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(path, endings[i]))
            return true;
    return false;
}

static void skip_bom(struct input *input)
{
    input_fill(input, strlen(UTF8_BOM));
    if (text_starts_with(input_next(input), UTF8_BOM))
        input->at += strlen(UTF8_BOM);
}

/* Keeps them in `skipped`, as they are a part of plain text. */
static void skip_blank_lines(struct reader *reader, struct buf *skipped)
{
    struct input *input = &reader->input;
    for (reader->position.line = 1;
         input_fill(input, 1) > 0 && is_among(*input_next(input), " \t\r\n"); input->at++) {
        reader->position.line += *input_next(input) == '\n';
        buf_add_char(skipped, *input_next(input));
    }
}

/* Read as a terminal would, such a log would collapse into its last line. */
static bool has_only_crs(struct input *input)
{
    enum { LOOKED_AT = 1 << 20 };
    size_t length = input_measure_line(input, LOOKED_AT);
    const char *head = input_next(input);
    const char *first = memchr(head, '\r', length);
    return first && *text_skip_bom(head) != '{' && !memchr(head, '\0', length) &&
           head[length - 1] != '\n' && memchr(first + 1, '\r', head + length - first - 1);
}

void detect_encoding(struct input *input, const char *path, const char *name, bool has_screen)
{
    if (name ? strcmp(name, ttyrec_format.name) == 0 : is_named_as_ttyrec(path))
        return;
    input_fill(input, 2);
    if (text_starts_with(input_next(input), "\xff\xfe") ||
        text_starts_with(input_next(input), "\xfe\xff"))
        input_decode_utf16(input);
    if (!has_screen && has_only_crs(input))
        input_end_lines_at_cr(input);
}

/* Its events, or the end of one, as when the start of the file is lost. */
static bool has_cast_events(const char *head)
{
    double time;
    for (const char *line = head; line; line = text_after(strchr(line, '\n'), "\n"))
        if (text_after(expect(read_number(expect(line, '['), &time), ','), "\"o\","))
            return true;
    return false;
}

static bool is_binary(const char *head, size_t length)
{
    enum { BYTES_FOR_EACH_ODD_ONE = 20, HEADER = 16 };
    size_t odd = 0;
    for (size_t i = 0; i < length; i++)
        odd += (unsigned char)head[i] < ' ' && !is_among(head[i], "\a\b\t\n\v\f\r\016\017\033");
    return odd > MAX(length / BYTES_FOR_EACH_ODD_ONE, 1) || memchr(head, '\0', MIN(length, HEADER));
}

/* For what is in no other format. */
static enum header_result accept_text(struct reader *reader, struct error *err)
{
    enum { LOOKED_AT = 4096 };
    size_t length = input_fill(&reader->input, LOOKED_AT);
    const char *head = input_next(&reader->input);
    length = MIN(length, LOOKED_AT);
    if (length == 0 || reader->input.fault)
        return not_a_recording(reader, "it is empty", err);
    if (is_binary(head, length))
        return not_a_recording(reader,
                               "it is binary, or UTF-16 without a byte order mark; a ttyrec needs "
                               "its ending or --input-format",
                               err);
    char *start = mem_string_part(head, length);
    bool is_cast = is_named_as_cast(reader->name) || has_cast_events(start);
    free(start);
    if (is_cast)
        return not_a_recording(
            reader, "it seems to be a cast, but has no header; --raw reads it as text", err);
    if (!text_is_valid(head, length - text_unfinished(head, length)))
        warn("%s is not UTF-8, so some letters show as U+FFFD; iconv can convert it", reader->name);
    reader->position.line = 0;
    return HEADER_READ;
}

static enum header_result try_formats(struct reader *reader, const char *name,
                                      struct cast_header *header, struct buf *skipped,
                                      const struct source_format **format, struct error *err)
{
    bool is_at_text = false;
    enum header_result result = HEADER_OF_ANOTHER_FORMAT;
    for (size_t i = 0; i < COUNT_OF(formats) && result == HEADER_OF_ANOTHER_FORMAT; i++) {
        *format = formats[i];
        if (name && strcmp(name, (*format)->name) != 0)
            continue;
        if (!is_at_text && !((*format)->traits & FORMAT_IS_BINARY)) {
            is_at_text = true;
            skip_bom(&reader->input);
            if (*format != &raw_format)
                skip_blank_lines(reader, skipped);
        }
        reader->is_forced = name || (*format == &ttyrec_format && is_named_as_ttyrec(reader->name));
        result = (*format)->read_header(reader, header, err);
    }
    return result;
}

const struct source_format *detect_format(struct reader *reader, const char *name,
                                          struct cast_header *header, struct error *err)
{
    if (name && strcmp(name, sudo_format.name) == 0) {
        error_set(err, STATUS_ERROR, "%s is not the directory of one of sudo's I/O logs",
                  reader->name);
        return NULL;
    }
    const struct source_format *format;
    struct buf skipped = {0};
    enum header_result result = try_formats(reader, name, header, &skipped, &format, err);
    if (result == HEADER_OF_ANOTHER_FORMAT) {
        input_unread(&reader->input, skipped.data, skipped.length);
        if (name && !reader->input.fault)
            error_set(err, STATUS_ERROR, "%s is not in the format %s", reader->name, name);
        else
            result = accept_text(reader, err);
        format = &text_format;
    }
    buf_free(&skipped);
    return result == HEADER_READ ? format : NULL;
}
