/*
 * For formats in which one record can give several events, or none. Each event gets the reader's
 * time at the moment that it is given. A position inside a record is the record's start and a count
 * of events.
 */
#ifndef FORMATS_SOURCE_RECORDS_H
#define FORMATS_SOURCE_RECORDS_H

#include "formats/source/format.h"

enum { MAX_RECORD_LINE = 1 << 20 };

/* Sets all of the event but for where its data lies, which is appended. */
enum cast_step records_next(const struct source_format *format, struct reader *reader,
                            struct cast_event *event, struct buf *data);

void give_output(struct reader *reader, const char *bytes, size_t length);
void give_marker(struct reader *reader, const char *label, size_t length);
void give_fault(struct reader *reader, const char *what);

/* A size that no screen can have becomes a fault. */
void give_resize(struct reader *reader, int64_t cols, int64_t rows);

/* Nothing more is read. Gives the exit, if a status was noted, and with it the last time. */
void give_end(struct reader *reader);

/* Ends with a fault, as the rest of the file cannot be used. */
void give_up(struct reader *reader, const char *why);

void note_status(struct reader *reader, int64_t status);

/* The first date is the start of the clock. Time never goes back. */
void note_date(struct reader *reader, micros date);
void note_delay(struct reader *reader, double seconds);

/*
 * Takes a line of a file in which each is a record, and cuts off its line end. At the end of the
 * file, and at a line that is cut short or too long, gives a fault if need be and returns NULL.
 */
char *take_record_line(struct reader *reader);

/*
 * Takes `length` bytes of a data file, and outputs them if `shows`. Gives up if they are not there.
 */
void take_data(struct reader *reader, int file, int64_t length, bool shows);

/*
 * Turns "^[" back into ESC where it begins a colour or an erase, as `gh` saves them. The text has a
 * NUL after it. Returns its new length.
 */
size_t restore_escapes(char *text, size_t length);

/* How much of `available` bytes to output at once, ending with a line where it can. */
size_t output_chunk(const char *bytes, size_t available);
enum { OUTPUT_CHUNK = 1 << 15 };

#endif
