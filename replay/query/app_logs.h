/* The `log` records of a run, for its report. */
#ifndef REPLAY_QUERY_APP_LOGS_H
#define REPLAY_QUERY_APP_LOGS_H

#include "formats/json/json.h"
#include "replay/recording.h"

#define LOG_LEVELS "trace|debug|info|warn|warning|error|fatal"

/* Adds `logCount`, and `logs` with the last ones, of which warnings and errors stay the longest. */
void app_logs_add(cJSON *info, const struct recording *recording);

#endif
