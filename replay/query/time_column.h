/* What stands before a line to say when it was printed: a time, a time of day or a line number. */
#ifndef REPLAY_QUERY_TIME_COLUMN_H
#define REPLAY_QUERY_TIME_COLUMN_H

#include "replay/recording.h"

enum { TIME_COLUMN = 12 };

/* Zeroed shows times. */
struct time_style {
    bool shows_lines;
    micros start_date; /* if times of day are shown; else 0 */
};

/* A log without times shows line numbers. Fails if it is to show the clock and has no date. */
bool time_style_of(struct time_style *style, const struct recording *recording, bool shows_clock,
                   struct error *err);

/* It can be given as a POS; a time of day, after "clock:". */
struct label format_when(struct time_style style, micros time, long log_line);

/* The same for an object's `key` and `logLine`. */
struct label format_when_of(struct time_style style, const cJSON *object, const char *key);

/* Adds `logLine`, unless it is 0. */
void json_add_log_line(cJSON *object, long log_line);

#endif
