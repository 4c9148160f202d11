/* A source and its event readers, on any files. */
#ifndef TESTS_FUZZ_SOURCES_H
#define TESTS_FUZZ_SOURCES_H

#include "formats/source/event_reader.h"
#include "tests/fuzz/fuzz.h"

/* A second reader, sent to each event's position, must find the same event there. */
static inline void read_events(struct source *source)
{
    struct event_reader *straight = event_reader_open(source, 0);
    struct event_reader *seeking = event_reader_open(source, 0);
    struct cast_event event;
    struct cast_event again;
    struct error err;
    require(size_is_allowed(source->header.size));
    for (struct file_position position = source->first;
         event_reader_next(straight, &event, &err) == CAST_GOT_EVENT; position = event.after) {
        require(event.time >= position.time && event.time <= LONGEST_TIME &&
                event.data[event.length] == '\0');
        require(event.code != CAST_RESIZE || size_is_allowed(event.size));
        event_reader_seek(seeking, position);
        require(event_reader_next(seeking, &again, &err) == CAST_GOT_EVENT &&
                again.time == event.time && again.code == event.code &&
                again.length == event.length);
    }
    event_reader_close(straight);
    event_reader_close(seeking);
}

/* The input is cut at each form feed, for one file after another; the last gets the rest. */
static inline void write_files(const char *data, size_t size, const char *const *names)
{
    for (; *names; names++) {
        const char *cut = names[1] && size > 0 ? memchr(data, '\f', size) : NULL;
        size_t length = cut ? (size_t)(cut - data) : size;
        FILE *file = mem_checked(fopen(*names, "wb"));
        require(fwrite(data, 1, length, file) == length && fclose(file) == 0);
        data += length + !!cut;
        size -= length + !!cut;
    }
}

/* The files are in the working directory, which run.sh makes a scratch one. */
static inline int fuzz_source(const uint8_t *data, size_t size, struct source_plan plan,
                              const char *const *names)
{
    struct source source;
    struct error err;
    write_files((const char *)data, size, names);
    if (source_open(&source, &plan, &err))
        read_events(&source);
    source_close(&source);
    return 0;
}

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

#endif
