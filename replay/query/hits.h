/*
 * The matching lines of --grep, each once, in order of first appearance.
 *
 * A line that is typed, or that spins or counts in place, is one hit and not a
 * thousand. Hits wait in a window of bounded size for later sightings; one that
 * shows again after it has left the window is reported again.
 */
#ifndef REPLAY_QUERY_HITS_H
#define REPLAY_QUERY_HITS_H

#include "formats/base/buf.h"
#include "formats/base/units.h"

struct hit {
    struct buf text;
    micros first, last;
    uint64_t bytes;           /* of output, when it was first seen */
    bool needs_bytes;         /* the screen at time `first` no longer shows it */
    struct buf before, after; /* context: lines that each end with a newline */
    bool context_is_final;

    uint64_t hash, older_in_bucket;
    uint64_t place;
    int variants;
};

struct hits;

typedef void hit_printer(void *user, const struct hit *hit);

struct hits *hits_new(hit_printer *print, void *user);

/* Prints the hits that are still waiting, and returns how many there were in all. */
uint64_t hits_close(struct hits *hits);

/*
 * Notes a sighting of text at a place, the identity of its row. Sets *is_new if
 * the hit has not had this text before; its times are then the caller's to set.
 */
struct hit *hits_note(struct hits *hits, const struct buf *text, uint64_t place, bool *is_new);

#endif
