/* A tree as termwright's protocol sends it, reduced to what we keep. */
#ifndef RECORD_WIDGETS_TREE_VERSION_H
#define RECORD_WIDGETS_TREE_VERSION_H

#include "replay/widgets/tree.h"

/* Zeroed is none. */
struct snapshot {
    int64_t revision;
    struct tree tree;
    cJSON *hit_regions; /* which widget a click on each cell reaches; NULL if that is not told */
};

/* What a text field holds is left out. Free the snapshot even if this fails. */
bool snapshot_read(struct snapshot *snapshot, const cJSON *wire, struct error *err);
void snapshot_free(struct snapshot *snapshot);

/* Where to click it. Fails if it is hidden, ambiguous, disabled or covered. */
bool snapshot_aim(const struct snapshot *snapshot, const char *selector, struct point *cell,
                  struct error *err);

#endif
