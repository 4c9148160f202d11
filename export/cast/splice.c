#include "export/cast/splice.h"

#include <errno.h>
#include <stdlib.h>

#include "formats/base/temp_files.h"
#include "formats/base/text.h"
#include "formats/cast.h"
#include "formats/eventlog.h"
#include "formats/source/event_reader.h"

/* Cancels a sequence that the last take left open, and resets the terminal. */
#define CLEAN_SCREEN "\030\033c"

enum { LONGEST_MERGED = 1 << 20 };

struct splicer {
    const struct splice_plan *plan;
    FILE *cast_file, *log_file;
    struct buf cast, log;
    struct cast_writer writer;
    struct size size;
    micros offset, time;

    /* Output of one instant is one event, however the reads happened to cut it. */
    struct buf output;
    micros output_time;
    bool ends_in_pause, is_last_take;
    char *cast_error;      /* of the first take that ends early */
    struct term *log_term; /* turns a log's lines into a terminal's */
};

static void flush_output(struct splicer *splicer)
{
    if (splicer->output.length > 0)
        cast_writer_event(&splicer->writer, splicer->output_time, CAST_OUTPUT, splicer->output.data,
                          splicer->output.length);
    splicer->output.length = 0;
}

static void add_output(struct splicer *splicer, const char *bytes, size_t length)
{
    if (splicer->time != splicer->output_time || splicer->output.length > LONGEST_MERGED)
        flush_output(splicer);
    splicer->output_time = splicer->time;
    if (splicer->log_term)
        term_write(splicer->log_term, splicer->time, bytes, length);
    else
        buf_add(&splicer->output, bytes, length);
}

static void add_resize(struct splicer *splicer, struct size size)
{
    flush_output(splicer);
    if (size.cols != splicer->size.cols || size.rows != splicer->size.rows)
        cast_writer_resize(&splicer->writer, splicer->time, size);
    splicer->size = size;
}

static void add_entry(struct splicer *splicer, cJSON *entry)
{
    /* A demo's outputs are the same wherever it is made. */
    static const char *const varying[] = {"cwd", "commit", "cpuMs", "maxRssKb"};
    if ((eventlog_is(entry, "exit") && !splicer->is_last_take) ||
        (splicer->plan->retime && eventlog_is(entry, "processes")))
        return;
    for (size_t i = 0; splicer->plan->retime && i < COUNT_OF(varying); i++)
        cJSON_DeleteItemFromObjectCaseSensitive(entry, varying[i]);
    cJSON_DeleteItemFromObjectCaseSensitive(entry, "ts");
    cJSON_DeleteItemFromObjectCaseSensitive(entry, "t");
    json_add_seconds(entry, "t", splicer->time);
    json_write_line(&splicer->log, entry);
}

static void add_event(struct splicer *splicer, const struct cast_event *event)
{
    bool is_kept = event->code == CAST_OUTPUT || event->code == CAST_MARKER ||
                   event->code == CAST_INPUT || (event->code == CAST_EXIT && splicer->is_last_take);
    if (event->code == CAST_OUTPUT)
        splicer->ends_in_pause = event->length == 0;
    if (event->code == CAST_LOG_ENTRY) {
        add_entry(splicer, event->entry);
    } else if (event->code == CAST_RESIZE) {
        add_resize(splicer, event->size);
    } else if (event->code == CAST_OUTPUT && event->length > 0) {
        add_output(splicer, event->data, event->length);
    } else if (is_kept) {
        flush_output(splicer);
        cast_writer_event(&splicer->writer, splicer->time, event->code, event->data, event->length);
    }
}

static void begin_files(struct splicer *splicer, struct cast_header header)
{
    header.version = 2;
    header.is_export = false;
    if (splicer->plan->retime) {
        header.date = 0;
        header.shell = NULL;
    }
    if (splicer->plan->theme) {
        header.has_theme = true;
        header.theme = *splicer->plan->theme;
    }
    cast_writer_start(&splicer->writer, &splicer->cast, &header);
    splicer->size = header.size;
}

/* The header of a later recording is written to the log, so that redaction sees its secrets too. */
static void begin_next_take(struct splicer *splicer, const struct cast_header *header)
{
    splicer->offset = splicer->time += splicer->ends_in_pause ? 1 : MAX(splicer->plan->gap, 1);
    splicer->ends_in_pause = false;
    struct buf reset = {0};
    buf_add_string(&reset, CLEAN_SCREEN "\033]2;");
    text_add_printable(&reset, header->title ? header->title : "");
    buf_add_char(&reset, '\a');
    add_output(splicer, reset.data, reset.length);
    buf_free(&reset);
    add_resize(splicer, header->size);

    cJSON *entry = eventlog_entry(0, splicer->time, "take", NULL);
    json_add_text(entry, "command", header->command);
    json_write_line(&splicer->log, entry);
    cJSON_Delete(entry);
}

static bool copy_take(struct splicer *splicer, struct source *source, struct error *err)
{
    const struct splice_plan *plan = splicer->plan;
    if (source->format->traits & FORMAT_IS_LOG) {
        splicer->log_term = term_new(source->header.size);
        term_read_as_log(splicer->log_term, source->has_known_size);
        term_tee_to(splicer->log_term, &splicer->output, (struct audience){.gets_marks = true});
    }
    struct event_reader *events = event_reader_open(source, READ_WITH_LOG);
    struct cast_event event;
    enum cast_step step;
    while ((step = event_reader_next(events, &event, err)) == CAST_GOT_EVENT) {
        if (event.code == CAST_FAULT)
            source_warn(source, &event);
        micros time = plan->retime ? plan->retime(plan->user, event.time) : event.time;
        micros before = splicer->time;
        splicer->time = MIN(splicer->offset + time, LONGEST_TIME);
        add_event(splicer, &event);
        /* Entries that were logged while the command was being killed are left out. */
        if (event.code == CAST_LOG_ENTRY)
            splicer->time = before;
        if (splicer->cast.length + splicer->log.length >= OUTPUT_BATCH) {
            buf_flush(&splicer->cast, splicer->cast_file);
            buf_flush(&splicer->log, splicer->log_file);
        }
    }
    flush_output(splicer);
    event_reader_close(events);
    term_free(splicer->log_term);
    splicer->log_term = NULL;
    return step != CAST_FAILED;
}

static bool copy_takes(struct splicer *splicer, struct error *err)
{
    const struct words *takes = splicer->plan->takes;
    bool ok = true;
    for (size_t i = 0; ok && i < takes->count; i++) {
        struct recording take;
        ok = recording_open(&take, takes->items[i], splicer->plan->options, false, err);
        if (ok && i == 0)
            begin_files(splicer, take.header);
        else if (ok)
            begin_next_take(splicer, &take.header);
        if (ok && take.header.cast_error && !splicer->cast_error)
            splicer->cast_error = mem_string(take.header.cast_error);
        splicer->is_last_take = i + 1 == takes->count;
        ok = ok && copy_take(splicer, &take.source, err);
        recording_close(&take);
    }
    /* It is too late to change the header, so the log says that a recording ends early. */
    if (splicer->cast_error) {
        cJSON *entry = eventlog_entry(0, splicer->time, "castError", NULL);
        json_add_text(entry, "castError", splicer->cast_error);
        json_write_line(&splicer->log, entry);
        cJSON_Delete(entry);
    }
    free(splicer->cast_error);
    return ok;
}

static bool finish_file(FILE *file, struct buf *rest)
{
    if (!file)
        return false;
    buf_flush(rest, file);
    buf_free(rest);
    bool has_failed = ferror(file);
    return fclose(file) == 0 && !has_failed;
}

const char *splice_write(const struct splice_plan *plan, struct error *err)
{
    const char *path = scratch_path(SCRATCH_CAST, err);
    if (!path)
        return NULL;
    struct splicer splicer = {plan, fopen(path, "we"),
                              .log_file = fopen(scratch_path(SCRATCH_CAST_LOG, err), "we")};
    bool is_read = !splicer.cast_file || !splicer.log_file || copy_takes(&splicer, err);
    bool is_written = finish_file(splicer.cast_file, &splicer.cast);
    is_written &= finish_file(splicer.log_file, &splicer.log);
    buf_free(&splicer.output);
    if (is_read && !is_written)
        error_set(err, STATUS_ERROR, "cannot write %s: %s", path, strerror(errno));
    return is_read && is_written ? path : NULL;
}
