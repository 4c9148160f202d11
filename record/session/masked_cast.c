#include "record/session/masked_cast.h"

#include <stdlib.h>
#include <unistd.h>

/* Sequences with no text could otherwise pile up behind the start of a value. */
enum { MAX_RECENT = 512 };

struct recent_event {
    micros time;
    uint64_t offset; /* in the output */
    struct buf bytes;
    bool *hidden;
    bool has_changed;
    off_t position; /* of its line in the cast */
    size_t line_length;
};

static void hide(void *user, uint64_t offset)
{
    struct masked_cast *cast = user;
    size_t count = cast->count;
    while (count > 0 && cast->recent[count - 1].offset > offset)
        count--;
    if (count == 0)
        return;
    struct recent_event *event = &cast->recent[count - 1];
    event->has_changed |= !event->hidden[offset - event->offset];
    event->hidden[offset - event->offset] = true;
}

static void write_line(struct cast_writer *writer, struct recent_event *event)
{
    struct buf masked = {0};
    bool is_masked = memchr(event->hidden, true, event->bytes.length);
    if (is_masked)
        text_add_masked(&masked, event->bytes.data, event->bytes.length, event->hidden);
    struct buf *data = is_masked ? &masked : &event->bytes;
    cast_writer_event(writer, event->time, CAST_OUTPUT, buf_string(data), data->length);
    event->has_changed = false;
    buf_free(&masked);
}

/* Stars are never longer than what they stand for, and spaces make up the rest. */
static void write_over(struct masked_cast *cast, struct cast_target target,
                       struct recent_event *event)
{
    struct buf line = {0};
    write_line(&(struct cast_writer){&line, .version = 2}, event);
    line.length--;
    buf_add_repeated(&line, ' ', event->line_length - 1 - line.length);
    if (event->position >= target.position)
        memcpy(cast->writer->out->data + (event->position - target.position), line.data,
               line.length);
    else
        (void)!pwrite(target.fd, line.data, line.length, event->position);
    buf_free(&line);
}

static void forget_oldest(struct masked_cast *cast, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buf_free(&cast->recent[i].bytes);
        free(cast->recent[i].hidden);
    }
    cast->count -= count;
    if (cast->count > 0)
        memmove(cast->recent, cast->recent + count, cast->count * sizeof *cast->recent);
}

void masked_cast_output(struct masked_cast *cast, struct cast_target target, micros time,
                        const char *bytes, size_t length)
{
    struct buf *out = cast->writer->out;
    if (!known_secrets_exist(&cast->known)) {
        cast_writer_event(cast->writer, time, CAST_OUTPUT, bytes, length);
        return;
    }
    cast->recent = mem_grow(cast->recent, &cast->capacity, cast->count + 1, sizeof *cast->recent);
    struct recent_event *event = &cast->recent[cast->count++];
    *event = (struct recent_event){MAX(time, cast->writer->previous), cast->known.offset,
                                   .hidden = mem_alloc(length, sizeof(bool)),
                                   .position = target.position + (off_t)out->length};
    buf_add(&event->bytes, bytes, length);
    known_secrets_scan(&cast->known, bytes, length, hide, cast);
    write_line(cast->writer, event);
    event->line_length = target.position + (off_t)out->length - event->position;
    for (size_t i = 0; i < cast->count; i++)
        if (cast->recent[i].has_changed)
            write_over(cast, target, &cast->recent[i]);

    uint64_t oldest = known_secrets_oldest(&cast->known);
    size_t done = cast->count > MAX_RECENT;
    while (done < cast->count &&
           cast->recent[done].offset + cast->recent[done].bytes.length <= oldest)
        done++;
    forget_oldest(cast, done);
}

off_t masked_cast_first_open_line(const struct masked_cast *cast)
{
    return cast->count > 0 ? cast->recent->position : -1;
}

void masked_cast_settle(struct masked_cast *cast)
{
    forget_oldest(cast, cast->count);
    known_secrets_break_output(&cast->known);
}

void masked_cast_free(struct masked_cast *cast)
{
    masked_cast_settle(cast);
    known_secrets_free(&cast->known);
    free(cast->recent);
    *cast = (struct masked_cast){.writer = cast->writer};
}
