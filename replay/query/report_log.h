/* The parts of a report that come from the event log: the autopilot's questions, and `log` records.
 */
#ifndef REPLAY_QUERY_REPORT_LOG_H
#define REPLAY_QUERY_REPORT_LOG_H

#include "formats/json/json.h"
#include "replay/recording.h"

/* Adds `questions`, `questionCount` and `gaveUp`, as docs/formats.md has them. */
void questions_add(cJSON *info, const struct recording *recording);

#define LOG_LEVELS "trace|debug|info|warn|warning|error|fatal"

/* Adds `logCount`, and `logs` with the last ones, of which warnings and errors stay the longest. */
void app_logs_add(cJSON *info, const struct recording *recording);

#endif
