/*
 * Writes output to a cast with the known secrets masked.
 *
 * Output is stored before it is shown, so it cannot wait until it is clear whether it begins a
 * secret. It is written at once, and if it did, its line of the file is written over. A pipe cannot
 * be written over, so there such lines are held back.
 */
#ifndef RECORD_SESSION_MASKED_CAST_H
#define RECORD_SESSION_MASKED_CAST_H

#include "formats/cast.h"
#include "record/session/known_secrets.h"

struct recent_event;

/* Zero it, then set the writer. */
struct masked_cast {
    struct cast_writer *writer;
    struct known_secrets known;
    struct recent_event *recent; /* those that may yet turn out to begin a secret */
    size_t count, capacity;
};

/* The place that a writer's lines go to. */
struct cast_target {
    int fd;         /* of a regular file, else -1 */
    off_t position; /* in the cast, of the first byte that the writer's buffer holds */
};

void masked_cast_output(struct masked_cast *cast, struct cast_target target, micros time,
                        const char *bytes, size_t length);

/* Where the first line begins that may still change, or -1. */
off_t masked_cast_first_open_line(const struct masked_cast *cast);

/* What has been written stays as it is. */
void masked_cast_settle(struct masked_cast *cast);

void masked_cast_free(struct masked_cast *cast);

#endif
