/*
 * sudo's I/O log: a folder whose `timing` has lines of "TYPE DELAY WHAT". The reader's input is
 * that file, and its name the folder's. The files of input are never opened.
 */
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/text.h"
#include "formats/source/asciicast.h"
#include "formats/source/records.h"

enum entry_type { STDOUT = 1, STDERR = 2, TTYOUT = 4, RESIZE = 5, TTYOUT_OF_1_8_7 = 6 };
enum { TTY_FILE, STDOUT_FILE, STDERR_FILE };

static bool read_file(const struct reader *reader, const char *name, struct buf *out)
{
    struct error ignored;
    char *path = format_string("%s/%s", reader->name, name);
    bool ok = buf_read_file(out, path, MAX_HEADER, &ignored);
    buf_string(out);
    free(path);
    return ok;
}

static micros read_time(const cJSON *time)
{
    double seconds = json_number(time, "seconds", 0) + json_number(time, "nanoseconds", 0) / 1e9;
    return seconds > 0 && seconds <= UINT32_MAX ? (micros)(seconds * SECOND) : 0;
}

static char *join_words(const cJSON *words)
{
    struct buf line = {0};
    const cJSON *word;
    cJSON_ArrayForEach (word, words)
        if (cJSON_IsString(word))
            buf_printf(&line, "%s%s", line.length > 0 ? " " : "", word->valuestring);
    return line.data;
}

static void read_facts(struct reader *reader, const cJSON *facts, struct cast_header *header)
{
    struct size size = {json_integer(facts, "columns", 0), json_integer(facts, "lines", 0)};
    if (size.cols > 0 && size.rows > 0)
        header->size = size;
    header->date = read_time(json_get(facts, "timestamp"));
    header->command = join_words(json_get(facts, "runargv"));
    if (!header->command)
        header->command = mem_string(json_text(facts, "command"));
    note_status(reader, json_integer(facts, "exit_value", -1));
    const cJSON *setting;
    cJSON_ArrayForEach (setting, json_get(facts, "runenv"))
        if (!header->term)
            header->term = mem_string(text_after(cJSON_GetStringValue(setting), "TERM="));
}

/* Before sudo 1.9: "DATE:USER:RUNAS:GROUP:TTY:LINES:COLUMNS", the folder, and the command. */
static void read_old_facts(const char *text, struct cast_header *header)
{
    int64_t seconds;
    int64_t rows;
    int64_t cols;
    if (scan_count(text, &seconds) && seconds <= UINT32_MAX)
        header->date = seconds * SECOND;
    const char *field = text;
    for (int i = 0; i < 5 && field; i++)
        field = text_after(field + strcspn(field, ":\n"), ":");
    if (scan_pair(field, ":", &rows, &cols) && MIN(rows, cols) > 0)
        header->size = (struct size){(int)MIN(cols, INT32_MAX), (int)MIN(rows, INT32_MAX)};
    const char *line = text;
    for (int i = 0; i < 2 && line; i++)
        line = text_after(strchr(line, '\n'), "\n");
    if (line && *line)
        header->command = mem_string_until(line, "\n");
}

static bool open_outputs(struct reader *reader, struct error *err)
{
    static const char *const names[] = {"ttyout", "stdout", "stderr"};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(names); i++) {
        char *path = format_string("%s/%s", reader->name, names[i]);
        ok = access(path, F_OK) != 0 || input_open_file(&reader->data[i], path, err);
        free(path);
    }
    return ok;
}

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    struct buf text = {0};
    cJSON *facts = read_file(reader, "log.json", &text) ? json_parse(text.data, text.length) : NULL;
    text.length = 0;
    if (facts)
        read_facts(reader, facts, header);
    else if (read_file(reader, "log", &text))
        read_old_facts(text.data, header);
    cJSON_Delete(facts);
    buf_free(&text);
    return open_outputs(reader, err) ? HEADER_READ : HEADER_FAILED;
}

/* What went to a pipe or a file has bare line feeds. */
static void take_piped(struct reader *reader, int file, int64_t length)
{
    struct input *data = &reader->data[file];
    struct buf shown = {0};
    size_t available = data->bytes.data && length <= MAX_EVENT_BYTES ? input_fill(data, length) : 0;
    for (size_t i = 0; i < MIN(available, (size_t)length); i++) {
        buf_add(&shown, "\r", input_next(data)[i] == '\n');
        buf_add_char(&shown, input_next(data)[i]);
    }
    give_output(reader, shown.data, shown.length);
    buf_free(&shown);
    take_data(reader, file, length, false);
}

static void read_record(struct reader *reader)
{
    const char *line = take_record_line(reader);
    if (!line) {
        give_end(reader);
        return;
    }
    int64_t type = 0;
    int64_t count = 0;
    int64_t cols = 0;
    double delay = 0;
    const char *rest =
        text_after(read_number(text_after(scan_count(line, &type), " "), &delay), " ");
    bool has_count = scan_count(rest, &count) != NULL;
    if (!rest || (type <= TTYOUT_OF_1_8_7 && !has_count)) {
        give_up(reader, "damaged; what came before it is used");
        return;
    }
    note_delay(reader, delay);
    if (type == TTYOUT || type == TTYOUT_OF_1_8_7)
        take_data(reader, TTY_FILE, count, true);
    else if (type == STDOUT || type == STDERR)
        take_piped(reader, type == STDOUT ? STDOUT_FILE : STDERR_FILE, count);
    else if (type == RESIZE && scan_pair(rest, " ", &count, &cols))
        give_resize(reader, cols, count);
}

const struct source_format sudo_format = {"sudo", "timing line", FORMAT_IS_BINARY, read_header,
                                          .read_record = read_record};
