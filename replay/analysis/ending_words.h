/* How a run or a command ended, in JSON and in words. */
#ifndef REPLAY_ANALYSIS_ENDING_WORDS_H
#define REPLAY_ANALYSIS_ENDING_WORDS_H

#include "formats/json/json.h"
#include "formats/outcome.h"

/* As the member `outcome`, which is null if it is not known. */
void json_add_outcome(cJSON *object, enum outcome outcome);
enum outcome json_outcome(const cJSON *object);

/* What a status such as 137 means; NULL for most. */
const char *status_meaning(int status);

/* Appends "status 2", "timed out" and the like. The status is negative if it is not known. */
void ending_write_short(struct buf *out, enum outcome outcome, int status);

/*
 * Appends "`psql` had been waiting on a socket for 9m" for `processes`, as the event log has them.
 */
void ending_write_waits(struct buf *out, const cJSON *processes);

/* Appends a sentence without its full stop, for a report as report.h makes it. */
void ending_write(struct buf *out, const cJSON *report);

#endif
