/*
 * What changes a clip's picture besides the screen: captions, keys, the view, the cursor's blink.
 */
#ifndef EXPORT_TIMELINE_OVERLAY_H
#define EXPORT_TIMELINE_OVERLAY_H

#include "export/timeline/cues.h"
#include "snap/scene/scene.h"

struct passed_cue {
    const struct cue *cue;
    micros time;
};

/* Zeroed is ready. Times are on the clip's clock. */
struct overlay {
    bool blinks;
    micros length; /* of the clip, if it has a progress bar; else 0 */
    micros lit_at; /* the last change of the screen, at which a blink starts anew */
    micros now, last_key;
    struct footer_text footer;
    int scrolled_back;
    const struct cue *click; /* while the pointer shows */
    micros clicked_at;

    struct passed_cue *queue; /* the playhead is ahead of the frames */
    size_t taken, count, capacity;
};

/* A cue_listener. */
void overlay_queue(void *user, const struct cue *cue, micros time);

/* When it next changes, or NEVER. */
micros overlay_next_change(const struct overlay *overlay);

/* Takes in the cues before `until`. */
void overlay_advance(struct overlay *overlay, micros now, micros until);

/* Before the scene's update. Tells if that has to be made for it. */
bool overlay_prepare(const struct overlay *overlay, struct scene *scene);

/* After the scene's update. Tells if that changed the picture. */
bool overlay_draw(const struct overlay *overlay, struct scene *scene);
void overlay_free(struct overlay *overlay);

/* The room that these cues need below a grid of that width. */
struct footer_plan overlay_plan_footer(const struct cues *cues, struct look *look, int cols);

#endif
