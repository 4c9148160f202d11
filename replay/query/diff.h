/* How two runs differ, as the objects that docs/formats.md describes under --diff. */
#ifndef REPLAY_QUERY_DIFF_H
#define REPLAY_QUERY_DIFF_H

#include "replay/excerpt.h"

typedef void difference_reader(void *user, const cJSON *difference);

struct diff_totals {
    size_t differences; /* being slower is none */
    size_t ignored;     /* lines that differ only in what varies between good runs */
};

/* Reads each several times. */
bool query_diff(struct excerpt *sides[2], difference_reader *read, void *user,
                struct diff_totals *totals, struct error *err);

#endif
