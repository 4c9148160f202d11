/*
 * Makes one cast and one event log of several recordings, or of one on another clock, so that all
 * else has a single recording to read. Nothing is masked yet: the files are private and temporary.
 */
#ifndef EXPORT_CAST_SPLICE_H
#define EXPORT_CAST_SPLICE_H

#include "replay/recording.h"

struct splice_plan {
    const struct words *takes;
    const struct recording_options *options;
    micros gap; /* how long a recording's last screen stays, unless it ends in a pause */

    /* Optional. The times never decrease, and the result then has no date or $SHELL. */
    micros (*retime)(const void *user, micros time);
    const void *user;
    const struct theme *theme; /* instead of the first recording's, or NULL */
};

/* Returns the cast's path, or NULL. */
const char *splice_write(const struct splice_plan *plan, struct error *err);

#endif
