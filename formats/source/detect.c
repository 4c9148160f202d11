#include "formats/source/detect.h"

#include "formats/base/text.h"
#include "formats/source/asciicast.h"

/* In the order in which they are tried: binary formats first, and the vaguest signatures last. */
static const struct source_format *const formats[] = {
    &ttyrec_format,       &bsd_script_format,    &asciicast_format,  &tlog_format,
    &asciicast_v1_format, &script_timing_format, &typescript_format, &buildkite_format,
    &gitlab_format,       &github_format,        &jenkins_format,    &raw_format,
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
        if (reader->takes_plain_text)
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
    return first && *head != '{' && head[length - 1] != '\n' &&
           memchr(first + 1, '\r', head + length - first - 1);
}

static void begin_text(struct reader *reader, bool is_raw, struct buf *skipped)
{
    skip_bom(&reader->input);
    if (!(is_raw && reader->has_screen) && has_only_crs(&reader->input))
        input_end_lines_at_cr(&reader->input);
    if (!is_raw)
        skip_blank_lines(reader, skipped);
}

/* Why the input is no plain text, or NULL if it is. */
static const char *why_not_text(struct input *input)
{
    enum { LOOKED_AT = 4096 };
    size_t length = input_fill(input, LOOKED_AT);
    const char *head = input_next(input);
    length = MIN(length, LOOKED_AT);
    if (length == 0)
        return " (it is empty)";
    if (text_starts_with(head, "\xff\xfe") || text_starts_with(head, "\xfe\xff"))
        return " (this is UTF-16)";
    if (memchr(head, '\0', length) || !text_is_valid(head, length - text_unfinished(head, length)))
        return " (this is binary, or in another encoding; a ttyrec needs its ending or "
               "--input-format)";
    return NULL;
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
            begin_text(reader, *format == &raw_format, skipped);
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
        const char *why = why_not_text(&reader->input);
        if (name && !reader->input.fault)
            error_set(err, STATUS_ERROR, "%s is not in the format %s", reader->name, name);
        else if (why || !reader->takes_plain_text)
            not_a_recording(reader, why ? why : " (plain terminal output needs --raw)", err);
        else
            result = HEADER_READ;
        format = &raw_format;
    }
    buf_free(&skipped);
    return result == HEADER_READ ? format : NULL;
}
