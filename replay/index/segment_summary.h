/* What happened in a segment besides its output, so that a pass can skip the segment. */
#ifndef REPLAY_INDEX_SEGMENT_SUMMARY_H
#define REPLAY_INDEX_SEGMENT_SUMMARY_H

#include "formats/cast.h"

enum { MAX_SILENCES = 5 };
#define SHORTEST_SILENCE SECOND

struct silence {
    micros time, duration;
    uint64_t step; /* at which output ended it */
};

/* The longest of a second or more: longest first, and of equal ones the earlier. */
struct silences {
    struct silence items[MAX_SILENCES];
    size_t count;
};

/* Returns its place in the list, or -1 if it is too short. */
int silences_add(struct silences *silences, struct silence silence);

/* Zeroed is empty. */
struct segment_summary {
    struct silences silences;
    struct buf faults; /* packed events: the first few */
    struct buf notes;  /* packed events: markers and exits */
    bool omits_notes;  /* there were too many */
    size_t fault_count;
};

/* Takes in a marker, an exit or a fault, and ignores other events. */
void summary_note(struct segment_summary *summary, const struct cast_event *event);
void summary_omit_notes(struct segment_summary *summary);

/* Unpacks the event at *at, which starts at 0, and moves on. False after the last. */
bool summary_next(const struct buf *packed, size_t *at, struct cast_event *event);

/* Leaves it empty. */
void summary_free(struct segment_summary *summary);

#endif
