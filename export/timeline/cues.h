/* What editing lays over a recording, at times on its clock. */
#ifndef EXPORT_TIMELINE_CUES_H
#define EXPORT_TIMELINE_CUES_H

#include "replay/excerpt.h"

enum cue_kind { CUE_SPEED, CUE_CAPTION, CUE_KEY, CUE_CLICK, CUE_SCROLL };

struct cue {
    micros time;
    enum cue_kind kind;
    double speed;
    char *text;        /* a key's label; a caption, or NULL to end one */
    int count;         /* of presses; of rows that the view is scrolled back */
    struct point cell; /* of a click */
    size_t order;
};

/* Zeroed is empty. */
struct cues {
    struct cue *items;
    size_t count, capacity;
};

/* Takes over the text. */
void cues_add(struct cues *cues, struct cue cue);

/* The words come in threes: a speed or a caption, and two positions from `after` on. */
bool cues_add_ranges(struct cues *cues, enum cue_kind kind, const struct words *words,
                     struct recording *recording, struct moment after, struct error *err);

/* By time, and otherwise as they were added. */
void cues_sort(struct cues *cues);
void cues_free(struct cues *cues);

#define SLOWEST_SPEED 0.001
#define FASTEST_SPEED 100000
bool speed_parse(const char *text, double *speed, struct error *err);

#endif
