/* The command's input: a queue that drains as fast as the command reads, and end-of-file. */
#ifndef RECORD_SESSION_INPUT_QUEUE_H
#define RECORD_SESSION_INPUT_QUEUE_H

#include "formats/base/write_queue.h"
#include "record/session/child.h"

struct input_queue {
    struct child *child;
    struct write_queue write_queue;
    size_t line_length; /* sent since the last line ended */
    micros last_fed;
    micros last_typed; /* the same, leaving out the terminal's answers */
    size_t answers;    /* of the bytes that wait */
    bool expects_more; /* so the input does not end yet */

    micros eof_due, eof_interval; /* due is NEVER until the input has ended */
    int raw_eofs;
};

void input_queue_open(struct input_queue *input, struct child *child);
void input_queue_add(struct input_queue *input, const char *bytes, size_t length);
void input_queue_answer(struct input_queue *input, const char *bytes, size_t length);

/* From now on, the command's reads come to an end, as they would on a pipe. */
void input_queue_end(struct input_queue *input);

/* Writes what the PTY takes. Returns when to call again even if it takes no more. */
micros input_queue_flush(struct input_queue *input, micros last_output);

#endif
