#include "formats/source/log_reader.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/text.h"

cJSON *log_reader_next(struct log_reader *log)
{
    cJSON *entry = log->first;
    log->first = NULL;
    while (!json_text(entry, "type")) {
        cJSON_Delete(entry);
        input_skip_nuls(&log->input);
        size_t length = input_measure_line(&log->input, MAX_EVENT_BYTES);
        if (length == 0)
            return NULL;
        entry = json_parse(input_next(&log->input), length);
        log->input.at += length;
    }
    return entry;
}

/* Whether the log was written with this cast. A field that either lacks is not compared. */
static bool belongs(const cJSON *start, const struct cast_header *header)
{
    const char *started = json_text(start, "ts");
    const char *command = json_text(start, "command");
    if (header->is_export)
        return false;
    if (!eventlog_is(start, "start"))
        return true;
    size_t to_the_second = strlen("2026-01-31T09:05:00");
    bool same_date = !started || !header->date ||
                     strncmp(started, format_date(header->date).text, to_the_second) == 0;
    return same_date && (!command || !header->command || strcmp(command, header->command) == 0);
}

bool log_reader_open(struct log_reader *log, const char *cast_path,
                     const struct cast_header *header)
{
    char *path = cast_path ? eventlog_path(cast_path) : NULL;
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    free(path);
    *log = (struct log_reader){.is_open = fd >= 0};
    if (fd < 0)
        return false;
    input_open(&log->input, extent_of(fd));
    log->first = log_reader_next(log);
    if (header && !belongs(log->first, header))
        log_reader_close(log);
    return log->is_open;
}

bool log_reader_follow(struct log_reader *log, const char *cast_path)
{
    if (!log_reader_open(log, cast_path, NULL))
        return false;
    cJSON_Delete(log->first);
    log->first = NULL;
    input_seek(&log->input, 0);
    log_reader_catch_up(log);
    return true;
}

void log_reader_catch_up(struct log_reader *log)
{
    if (!log->is_open)
        return;
    int64_t offset = input_offset(&log->input);
    extent_measure_again(&log->input.extent, offset, true);
    input_seek(&log->input, offset);
}

void log_reader_close(struct log_reader *log)
{
    if (!log->is_open)
        return;
    close(log->input.extent.fd);
    input_close(&log->input);
    cJSON_Delete(log->first);
    *log = (struct log_reader){0};
}

void run_facts_read(struct run_facts *facts, const char *cast_path,
                    const struct cast_header *header)
{
    struct log_reader log;
    *facts = (struct run_facts){.has_log = log_reader_open(&log, cast_path, header)};
    for (cJSON *entry; facts->has_log && (entry = log_reader_next(&log));) {
        cJSON **slot = eventlog_is(entry, "start")       ? &facts->start
                       : eventlog_is(entry, "kill")      ? &facts->kill
                       : eventlog_is(entry, "castError") ? &facts->cast_error
                       : eventlog_is(entry, "processes") ? &facts->processes
                       : eventlog_is(entry, "exit")      ? &facts->exit
                                                         : NULL;
        if (slot && !*slot)
            *slot = entry;
        else
            cJSON_Delete(entry);
    }
    log_reader_close(&log);
}

void run_facts_free(struct run_facts *facts)
{
    cJSON_Delete(facts->start);
    cJSON_Delete(facts->kill);
    cJSON_Delete(facts->cast_error);
    cJSON_Delete(facts->exit);
    cJSON_Delete(facts->processes);
    *facts = (struct run_facts){0};
}

enum { TAIL = 4096 };

/* A quick test, as a search of thousands of runs asks this of each, and it is rarely true. */
static bool may_end_with_cast_error(const char *cast_path)
{
    char tail[TAIL + 1] = {0};
    char *path = cast_path ? eventlog_path(cast_path) : NULL;
    int fd = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    free(path);
    if (fd < 0)
        return false;
    ssize_t length = read(fd, tail, TAIL);
    close(fd);
    return length == TAIL || *tail != '{' || strstr(tail, "castError");
}

char *log_read_cast_error(const char *cast_path, const struct cast_header *header)
{
    struct log_reader log;
    char *why = NULL;
    if (!may_end_with_cast_error(cast_path) || !log_reader_open(&log, cast_path, header))
        return NULL;
    if (!input_is_converted(&log.input) && log.input.extent.length > TAIL)
        input_seek(&log.input, log.input.extent.length - TAIL);
    for (cJSON *entry; !why && (entry = log_reader_next(&log)); cJSON_Delete(entry))
        why = mem_string(json_text(entry, "castError"));
    log_reader_close(&log);
    return why;
}
