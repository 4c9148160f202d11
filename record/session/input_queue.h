/* The command's input: a queue that drains as fast as the command reads, and end-of-file. */
#ifndef RECORD_SESSION_INPUT_QUEUE_H
#define RECORD_SESSION_INPUT_QUEUE_H

#include "record/loop/outlet.h"
#include "record/session/child.h"

struct feeder {
    const struct child *child;
    struct outlet outlet;
    size_t line_length; /* sent since the last line ended */
    micros last_fed;

    micros eof_due, eof_interval; /* due is NEVER until the input has ended */
    int raw_eofs;
};

void feeder_open(struct feeder *feeder, const struct child *child);
void feeder_add(struct feeder *feeder, const char *bytes, size_t length);

/* From now on, the command's reads come to an end, as they would on a pipe. */
void feeder_end(struct feeder *feeder);

/* Writes what the PTY takes. Returns when to call again even if it takes no more. */
micros feeder_flush(struct feeder *feeder, micros last_output);

#endif
