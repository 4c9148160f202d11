/* A tree as termwright's protocol sends it, reduced to what we keep. */
#ifndef RECORD_WIDGETS_TREE_VERSION_H
#define RECORD_WIDGETS_TREE_VERSION_H

#include "replay/widgets/tree.h"

/* Zeroed is none. */
struct tree_version {
    int64_t revision;
    struct tree tree;
    cJSON *hit_regions; /* which widget a click on each cell reaches; NULL if that is not told */
};

/* What a text field holds is left out. Free the tree version even if this fails. */
bool tree_version_read(struct tree_version *tree_version, const cJSON *wire, struct error *err);
void tree_version_free(struct tree_version *tree_version);

/* Where to click it. Fails if it is hidden, ambiguous, disabled or covered. */
bool tree_version_aim(const struct tree_version *tree_version, const char *selector,
                      struct point *cell, struct error *err);

#endif
