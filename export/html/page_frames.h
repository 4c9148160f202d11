/* One masked pass through the kept parts of a recording, into the chunks of a page. */
#ifndef EXPORT_HTML_PAGE_FRAMES_H
#define EXPORT_HTML_PAGE_FRAMES_H

#include "export/timeline/timeline.h"
#include "snap/scene/look.h"

/* Where a command's output starts or ends. It gets `firstLine`, or `endLine` and `lastLength`. */
struct output_bound {
    uint64_t char_count;
    cJSON *command;
    bool is_end;
};

struct page_frames {
    const struct timeline *timeline;
    struct look *look;
    bool with_text; /* the transcript, and all that was shown, besides the frames */
    micros end;
    struct output_bound *bounds; /* in any order, which this changes */
    size_t bound_count;
    int64_t max_bytes;

    FILE *blocks;    /* gets the chunks, as elements */
    cJSON *manifest; /* gets `chunks`, `lineCount`, `activity`, `cols` and `rows` */
    struct buf last_screen, last_screen_css;
};

bool page_frames_write(struct page_frames *frames, struct error *err);

#endif
