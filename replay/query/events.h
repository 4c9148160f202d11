/* The event log, with the cast's markers, resizes, input and exit, as masked log entries. */
#ifndef REPLAY_QUERY_EVENTS_H
#define REPLAY_QUERY_EVENTS_H

#include "replay/excerpt.h"

typedef void entry_reader(void *user, const cJSON *entry);

bool events_read(struct excerpt *excerpt, entry_reader *read, void *user, struct error *err);

#endif
