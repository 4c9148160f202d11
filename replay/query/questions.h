/* The questions that the autopilot saw in a run, and who answered each, from the event log. */
#ifndef REPLAY_QUERY_QUESTIONS_H
#define REPLAY_QUERY_QUESTIONS_H

#include "formats/json/json.h"
#include "replay/recording.h"

/* Adds `questions`, `questionCount` and `gaveUp`, as docs/formats.md has them. */
void questions_add(cJSON *info, const struct recording *recording);

#endif
