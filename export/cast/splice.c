#include "export/cast/splice.h"

#include <stdlib.h>

#include "export/cast/temp_cast.h"
#include "formats/base/text.h"
#include "formats/cast.h"
#include "formats/eventlog.h"
#include "formats/source/event_reader.h"

/* Cancels a sequence that the last take left open, and resets the terminal. */
#define CLEAN_SCREEN "\030\033c"

struct splicer {
    const struct splice_plan *plan;
    struct temp_cast temp;
    micros offset, time;
    bool ends_in_pause, is_last_take;
    char *cast_error;      /* of the first take that ends early */
    struct term *log_term; /* turns a log's lines into a terminal's */
    struct buf tee;
};

static void add_output(struct splicer *splicer, const char *bytes, size_t length)
{
    if (splicer->log_term) {
        splicer->tee.length = 0;
        term_write(splicer->log_term, splicer->time, bytes, length);
        bytes = splicer->tee.data;
        length = splicer->tee.length;
    }
    temp_cast_add_output(&splicer->temp, splicer->time, bytes, length);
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
    temp_cast_add_entry(&splicer->temp, splicer->time, entry);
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
        temp_cast_add_resize(&splicer->temp, splicer->time, event->size);
    } else if (event->code == CAST_OUTPUT && event->length > 0) {
        add_output(splicer, event->data, event->length);
    } else if (is_kept) {
        temp_cast_add_event(&splicer->temp, splicer->time, event->code, event->data, event->length);
    }
}

static bool begin_files(struct splicer *splicer, struct cast_header header, struct error *err)
{
    if (splicer->plan->retime) {
        header.date = 0;
        header.shell = NULL;
    }
    if (splicer->plan->theme) {
        header.has_theme = true;
        header.theme = *splicer->plan->theme;
    }
    return temp_cast_open(&splicer->temp, SCRATCH_SPLICED, header, err);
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
    temp_cast_add_resize(&splicer->temp, splicer->time, header->size);

    cJSON *entry = eventlog_entry(0, splicer->time, "take", NULL);
    json_add_text(entry, "command", header->command);
    temp_cast_add_entry(&splicer->temp, splicer->time, entry);
    cJSON_Delete(entry);
}

static bool copy_take(struct splicer *splicer, struct source *source, struct error *err)
{
    const struct splice_plan *plan = splicer->plan;
    if (source->format->traits & FORMAT_IS_LOG) {
        splicer->log_term = term_new(source->header.size);
        term_read_as_log(splicer->log_term, source->has_known_size);
        term_tee_to(splicer->log_term, &splicer->tee, CAST_AUDIENCE);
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
    }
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
            ok = begin_files(splicer, take.header, err);
        else if (ok)
            begin_next_take(splicer, &take.header);
        if (ok && take.header.cast_error && !splicer->cast_error)
            splicer->cast_error = mem_string(take.header.cast_error);
        splicer->is_last_take = i + 1 == takes->count;
        ok = ok && copy_take(splicer, &take.source, err);
        recording_close(&take);
    }
    /* It is too late to change the header, so the log says that a recording ends early. */
    if (ok && splicer->cast_error) {
        cJSON *entry = eventlog_entry(0, splicer->time, "castError", NULL);
        json_add_text(entry, "castError", splicer->cast_error);
        temp_cast_add_entry(&splicer->temp, splicer->time, entry);
        cJSON_Delete(entry);
    }
    free(splicer->cast_error);
    return ok;
}

const char *splice_write(const struct splice_plan *plan, struct error *err)
{
    struct splicer splicer = {.plan = plan};
    bool is_read = copy_takes(&splicer, err);
    buf_free(&splicer.tee);
    return temp_cast_close(&splicer.temp, is_read, err);
}
