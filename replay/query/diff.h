/* How two runs differ, as the objects that docs/formats.md describes under --diff. */
#ifndef REPLAY_QUERY_DIFF_H
#define REPLAY_QUERY_DIFF_H

#include "replay/excerpt.h"

typedef void difference_reader(void *user, const cJSON *difference);

/* Reads each several times. Sets *count to the differences, of which being slower is none. */
bool query_diff(struct excerpt *sides[2], difference_reader *read, void *user, size_t *count,
                struct error *err);

#endif
