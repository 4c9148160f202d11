/* What --max-size gives up, least visible first. */
#ifndef EXPORT_SIZE_BUDGET_H
#define EXPORT_SIZE_BUDGET_H

#include "formats/base/buf.h"

struct quality {
    double fps;
    int antialias;    /* 0 where it makes no difference to the size */
    int lossy_level;  /* -1 where there is no lossy compression */
    double font_size; /* 0 where it makes no difference */
};

/* Takes the next step down that changes anything. *step starts at 0. False if none is left. */
bool quality_lower(struct quality *quality, const struct quality *best, size_t *step);

/* Appends "frame rate 30 -> 15, ...". */
void quality_write_losses(const struct quality *quality, const struct quality *best,
                          struct buf *out);

#endif
