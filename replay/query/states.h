/* The states that a program was in: by an adapter, or else as its event log has them. */
#ifndef REPLAY_QUERY_STATES_H
#define REPLAY_QUERY_STATES_H

#include "replay/adapter/adapter.h"
#include "replay/excerpt.h"

/* An object with `state`, `start`, `duration`, `evidence` and `metadata`, borrowed for the call. */
typedef void state_reader(void *user, const cJSON *state);

/* Those that reach into the excerpt's range. `adapter` may be NULL. */
bool states_read(struct excerpt *excerpt, struct adapter *adapter, state_reader *read, void *user,
                 struct error *err);

/* Adds `states`: for each its `state`, `duration` and `count`, the longest first. */
bool states_add_totals(cJSON *info, struct excerpt *excerpt, struct adapter *adapter,
                       struct error *err);

#endif
