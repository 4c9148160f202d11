/* A progress bar on stderr, if that is a terminal and the work turns out to be long. */
#ifndef EXPORT_TIMELINE_PROGRESS_H
#define EXPORT_TIMELINE_PROGRESS_H

#include "formats/base/units.h"

struct progress {
    micros total;
    micros next_drawing; /* NEVER if there is to be no bar */
    bool drawn;
};

void progress_start(struct progress *progress, micros total);
void progress_show(struct progress *progress, micros done);
void progress_end(struct progress *progress);

#endif
