/*
 * The index of a large recording, between commands: one private file under index/ in the store.
 *
 * It is replaced whole, so tools that race leave a good one. Nothing here can fail:
 * what is stale or damaged is left out, and what cannot be written is not.
 */
#ifndef REPLAY_INDEX_STORED_INDEX_H
#define REPLAY_INDEX_STORED_INDEX_H

#include <sys/stat.h>

#include "replay/index/index.h"

/* Zeroed is for a recording that gets none. */
struct stored_index {
    char *path;
    char *recording; /* its real path */
    struct stat status;
    bool status_is_settled; /* any later change to the recording will change it */
};

/* If the recording is to have one, marks the index as kept and fills it with what still holds. */
void stored_index_open(struct stored_index *stored, struct index *index);

/* Writes the index if it has changed. */
void stored_index_close(struct stored_index *stored, const struct index *index);

#endif
