/*
 * The timing file of util-linux `script`. A classic line is "DELAY BYTES"; an advanced one
 * begins with a letter: H for a header, O and I for output and input, S for a signal.
 */
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/paths.h"
#include "formats/base/text.h"
#include "formats/source/asciicast.h"
#include "formats/source/job_list.h"
#include "formats/source/records.h"
#include "formats/source/typescript.h"

/* Returns what follows "DELAY ", or NULL. */
static const char *scan_delay(const char *text, double *seconds)
{
    return text_after(read_number(text, seconds), " ");
}

struct log_names {
    char *output, *input;
};

static void replace(char **text, const char *value)
{
    if (!value)
        return;
    free(*text);
    *text = mem_string(value);
}

static void read_fact(const char *fact, struct cast_header *header, struct log_names *names)
{
    int64_t count;
    if (scan_count(text_after(fact, "COLUMNS "), &count) && count > 0)
        header->size.cols = (int)MIN(count, INT32_MAX);
    if (scan_count(text_after(fact, "LINES "), &count) && count > 0)
        header->size.rows = (int)MIN(count, INT32_MAX);
    scan_date(text_after(fact, "START_TIME "), &header->date);
    replace(&header->command, text_after(fact, "COMMAND "));
    replace(&header->term, text_after(fact, "TERM "));
    replace(&header->shell, text_after(fact, "SHELL "));
    replace(&names->output, text_after(fact, "OUTPUT_LOG "));
    replace(&names->input, text_after(fact, "INPUT_LOG "));
}

static bool is_at_entry(struct input *input)
{
    enum { LONGEST_START = 64 };
    double delay;
    input_fill(input, LONGEST_START);
    const char *line = input_next(input);
    return is_among(*line, "OIS") && scan_delay(text_after(line + 1, " "), &delay);
}

/* A command of several lines continues on lines that have no prefix. */
static void read_facts(struct reader *reader, struct cast_header *header, struct log_names *names)
{
    struct input *input = &reader->input;
    double delay;
    for (size_t length;
         !is_at_entry(input) && (length = input_measure_line(input, MAX_RECORD_LINE));) {
        char *line = mem_string_until(input_next(input), "\r\n");
        const char *fact = scan_delay(text_after(line, "H "), &delay);
        bool ends_run = text_after(fact, "DURATION ") || text_after(fact, "EXIT_CODE ");
        read_fact(fact, header, names);
        free(line);
        if (ends_run)
            return;
        input->at += length;
        reader->position.line++;
    }
}

/*
 * The log is looked for only beside the timing file, wherever it was at first: a file from a
 * stranger must not make us show any other.
 */
static bool open_named_log(struct reader *reader, const char *named, struct error *err)
{
    if (!named)
        return fail(err, "%s names no file of output; give that as the recording, with --timing %s",
                    reader->name, reader->name);
    char *path = path_beside(reader->name, path_file_name(named));
    bool ok = input_open_file(&reader->data[0], path, err) ||
              error_prefix(err, "%s needs its file of output", reader->name);
    free(path);
    return ok;
}

/* `script -a` appends to the output, but writes the timing anew. */
static void go_to_last_session(struct reader *reader)
{
    struct input *data = &reader->data[0];
    struct job_list sessions = {0};
    struct error ignored;
    if (job_list_applies(data, typescript_format.name) && job_list_read(&sessions, data, &ignored))
        input_seek(data, sessions.items[sessions.count - 1].offset);
    if (sessions.count > 1)
        inform("%s times the last of %zu sessions; without it, --job reads the others",
               reader->name, sessions.count);
    job_list_free(&sessions);
}

static bool open_log(struct reader *reader, struct cast_header *header,
                     const struct log_names *names, struct error *err)
{
    bool is_given = reader->data[0].bytes.data != NULL;
    if (names->input && !names->output)
        return fail(err, "%s times only what was typed, which is never read", reader->name);
    if (!is_given && !open_named_log(reader, names->output, err))
        return false;
    reader->position.data_has_input = names->input && strcmp(names->input, names->output) == 0;
    go_to_last_session(reader);
    return typescript_take_header(reader, &reader->data[0], header) || is_given ||
           fail(err, "the file of output that %s names was not written by script", reader->name);
}

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    struct input *input = &reader->input;
    double delay;
    int64_t count;
    input_measure_line(input, MAX_RECORD_LINE);
    const char *end = scan_count(scan_delay(input_next(input), &delay), &count);
    bool is_classic = end && is_among(*end, "\r\n");
    bool is_advanced = scan_delay(text_after(input_next(input), "H "), &delay) != NULL;
    bool has_log = reader->data[0].bytes.data != NULL;
    /* A log of numbers begins as a classic timing does. */
    is_classic &= has_log || reader->is_forced || strstr(path_file_name(reader->name), "tim") ||
                  text_ends_with(reader->name, ".tm");
    if (!is_classic && !is_advanced && !(has_log && (!*input_next(input) || is_at_entry(input))))
        return HEADER_OF_ANOTHER_FORMAT;
    struct log_names names = {0};
    reader->position.line = 0;
    if (is_advanced)
        read_facts(reader, header, &names);
    bool ok = open_log(reader, header, &names, err);
    free(names.output);
    free(names.input);
    return ok ? HEADER_READ : HEADER_FAILED;
}

static void read_late_fact(struct reader *reader, const char *fact)
{
    const char *duration = text_after(fact, "DURATION ");
    double seconds;
    int64_t status;
    if (read_number(duration, &seconds))
        note_delay(reader, seconds - reader->position.seconds);
    if (scan_count(text_after(fact, "EXIT_CODE "), &status))
        note_status(reader, status);
}

static void read_signal(struct reader *reader, const char *signal)
{
    int64_t rows;
    int64_t cols;
    if (scan_pair(text_after(signal, "SIGWINCH ROWS="), " COLS=", &rows, &cols))
        give_resize(reader, cols, rows);
}

/* A recorder that was killed has written more output than timing. */
static void read_rest(struct reader *reader)
{
    bool has_more = !typescript_is_at_end(&reader->data[0]);
    if (has_more && reader->position.data_has_input) {
        give_up(reader, "it ends early, and the rest of the log may have what was typed");
        return;
    }
    if (has_more && !reader->position.is_past_timing)
        give_fault(reader, "it ends early; the rest of the output has its last time");
    reader->position.is_past_timing = true;
    typescript_give_some(reader, &reader->data[0]);
}

static void read_record(struct reader *reader)
{
    const char *line = reader->position.is_past_timing ? NULL : take_record_line(reader);
    if (!line) {
        read_rest(reader);
        return;
    }
    bool has_letter = is_among(*line, "HOIS") && line[1] == ' ';
    char kind = (char)(has_letter ? *line : 'O');
    double delay = 0;
    int64_t count = 0;
    const char *rest = scan_delay(has_letter ? line + 2 : line, &delay);
    if (!*line)
        return;
    if (!rest || (is_among(kind, "OI") && !scan_count(rest, &count))) {
        give_fault(reader, "a damaged line; the timing is not used from here on");
        reader->position.is_past_timing = true;
        return;
    }
    note_delay(reader, delay);
    if (kind == 'H')
        read_late_fact(reader, rest);
    else if (kind == 'S')
        read_signal(reader, rest);
    else if (kind == 'O' || reader->position.data_has_input)
        take_data(reader, 0, count, kind == 'O');
}

const struct source_format script_timing_format = {"script", "line", 0, read_header,
                                                   .read_record = read_record};
