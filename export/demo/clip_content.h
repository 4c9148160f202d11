/*
 * What a demo's clips show, whatever their timing: the steps, the options, and the screen after
 * each step. Of a screen that was still changing, only the rows above the first change count.
 */
#ifndef EXPORT_DEMO_CLIP_CONTENT_H
#define EXPORT_DEMO_CLIP_CONTENT_H

#include "export/demo/demo.h"
#include "snap/scene/shown_rows.h"

struct step_screen {
    const char *where; /* NULL if it was read from a note */
    struct shown_rows rows;
    bool is_partial;
    int scrolled; /* rows of history */
};

/* Zeroed can be freed. */
struct clip_content {
    uint32_t checksum; /* of all but the screens */
    struct step_screen *screens;
    size_t count, capacity;
};

/* The recording is the demo's, masked throughout. */
bool clip_content_read(struct clip_content *content, const struct demo *demo,
                       struct recording *recording, struct error *err);

/* As the note of a clip. The caller frees it. */
char *clip_content_to_note(const struct clip_content *content);

/* Fails with STATUS_NO_MATCH unless the clip's note agrees. Appends the rows that differ. */
bool clip_content_compare(const struct clip_content *content, const char *path, struct buf *details,
                          struct error *err);

void clip_content_free(struct clip_content *content);

#endif
