/*
 * A recording cut into segments, each with a snapshot of the terminal at its end.
 *
 * It is a cache, and never changes an answer. That of a large file is kept in the store
 * (see stored_index.h). Any other lasts for one command, and only spares later passes a part
 * of their way, so it has only a few segments.
 */
#ifndef REPLAY_INDEX_INDEX_H
#define REPLAY_INDEX_INDEX_H

#include <stdatomic.h>

#include "formats/source/source.h"
#include "replay/index/segment_summary.h"

/* A segment ends only after an event that crosses a multiple of this many bytes of the file. */
enum { CHECKPOINT_BYTES = 1 << 16 };

/* How far a pass has come. */
struct checkpoint {
    struct file_position position;
    uint64_t bytes, resizes;
    struct size size;
    micros last_output;
    uint64_t char_count; /* known only at the end of a segment */
};

/* Compressed bytes in one of the index's two files. */
struct blob {
    int64_t offset;
    uint32_t length, plain_length; /* 0 if there is none */
    uint64_t hash;
    bool is_new; /* so in the scratch file */
};

/* Results that are cached for each segment. */
enum extra_kind {
    EXTRA_FINDINGS,    /* what the built-in patterns find in it */
    EXTRA_ANALYSIS,    /* see analysis.h */
    EXTRA_TEXT_FILTER, /* see search_filter.h */
    EXTRA_KINDS,
};

struct segment {
    struct checkpoint end;
    uint64_t digest; /* of its bytes in the recording */
    struct blob snapshot;
    struct blob extras[EXTRA_KINDS]; /* none if there is nothing to keep */
    bool has_extra[EXTRA_KINDS];     /* it has been computed */
    struct segment_summary summary;
};

struct index {
    const struct source *source;
    struct segment *segments;
    size_t count, capacity;

    bool is_kept;
    bool grows;
    bool has_changed;
    atomic_bool is_damaged;
    int64_t next_attempt; /* the offset from which a snapshot is worth trying */
    int stored_fd;        /* -1 if there is none */
    FILE *scratch;
    int64_t scratch_length;
};

/* An empty one. Unless it `grows` it stays so. */
void index_init(struct index *index, const struct source *source, bool grows);
void index_free(struct index *index);

/* Where segment N begins; N may be the count. */
struct checkpoint index_start_of(const struct index *index, size_t segment);

/* Drops the segments from this one on. */
void index_truncate(struct index *index, size_t count);

/* Whether a segment that ends at this offset is long enough to be added. */
bool index_wants(const struct index *index, int64_t offset);

/* Adds a segment and takes over the summary, unless it would be too large for its length. */
bool index_add(struct index *index, struct checkpoint end, const struct buf *snapshot,
               struct segment_summary *summary);

/* Keeps it if there is room. */
void index_add_extra(struct index *index, size_t number, enum extra_kind kind,
                     const struct buf *extra);

/* Replaces `out`. False if it is not kept, or damaged. */
bool index_read_extra(struct index *index, size_t segment, enum extra_kind kind, struct buf *out);

/* Replaces `out`. False if there is none, or it is damaged. May be called from any thread. */
bool index_read(struct index *index, struct blob blob, struct buf *out);

/* The same without unpacking or checking it. */
bool index_read_packed(const struct index *index, struct blob blob, struct buf *out);

/* Of the recording's bytes in this segment, as they are now. */
uint64_t index_digest(const struct index *index, size_t segment);

#endif
