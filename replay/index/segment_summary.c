#include "replay/index/segment_summary.h"

#include "formats/source/source.h"

enum { MAX_NOTE_BYTES = 1 << 20 };

struct packed_event {
    micros time;
    int64_t line;
    uint32_t length;
    int32_t exit_code;
    uint64_t code;
};

int silences_add(struct silences *silences, struct silence silence)
{
    if (silence.duration < SHORTEST_SILENCE)
        return -1;
    size_t at = silences->count;
    while (at > 0 && silences->items[at - 1].duration < silence.duration)
        at--;
    if (at == MAX_SILENCES)
        return -1;
    silences->count = MIN(silences->count + 1, MAX_SILENCES);
    memmove(silences->items + at + 1, silences->items + at,
            (silences->count - 1 - at) * sizeof silence);
    silences->items[at] = silence;
    return (int)at;
}

static void pack(struct buf *out, const struct cast_event *event)
{
    const struct packed_event packed = {event->time, event->line, event->length, event->exit_code,
                                        event->code};
    buf_add(out, &packed, sizeof packed);
    buf_add(out, event->data, event->length + 1);
}

void summary_note(struct segment_summary *summary, const struct cast_event *event)
{
    /* A line can have two faults, of which only the first is warned about. */
    if (event->code == CAST_FAULT && summary->fault_count++ < 2 * ((size_t)MAX_WARNINGS + 1))
        pack(&summary->faults, event);
    if ((event->code != CAST_MARKER && event->code != CAST_EXIT) || summary->omits_notes)
        return;
    if (summary->notes.length + event->length > MAX_NOTE_BYTES)
        summary_omit_notes(summary);
    else
        pack(&summary->notes, event);
}

void summary_omit_notes(struct segment_summary *summary)
{
    buf_free(&summary->notes);
    summary->omits_notes = true;
}

bool summary_next(const struct buf *packed, size_t *at, struct cast_event *event)
{
    if (*at == packed->length)
        return false;
    struct packed_event head;
    const char *next = packed->data + *at;
    mem_take(&next, &head, sizeof head);
    *event = (struct cast_event){head.time,   (enum cast_code)head.code,   next,
                                 head.length, .exit_code = head.exit_code, .line = (long)head.line};
    *at += sizeof head + head.length + 1;
    return true;
}

void summary_free(struct segment_summary *summary)
{
    buf_free(&summary->faults);
    buf_free(&summary->notes);
    *summary = (struct segment_summary){0};
}
