/* What turns a changing scene into a file. */
#ifndef EXPORT_ENCODER_H
#define EXPORT_ENCODER_H

#include "formats/base/outfile.h"
#include "snap/scene/scene.h"

struct encoder_settings {
    const struct scene *scene; /* already shows the first frame */
    struct outfile *out;
    const char *format; /* "gif", "mp4", ... */
    double fps;
    int lossy_level; /* steps of lossy compression beyond the usual */
    int jobs;
    bool loops, has_poster, only_checks;
};

/* Times are on the clip's clock. A failed write shows in outfile_check. */
struct encoder {
    void *(*open)(const struct encoder_settings *settings, struct error *err);

    /* The scene as it is now shows from `start` on. The first frame starts at 0. */
    bool (*add_frame)(void *state, micros start, struct error *err);

    /* Sets *frames to how many the file has. */
    bool (*finish)(void *state, micros end, size_t *frames, struct error *err);

    /* Whether finished or not. */
    void (*close)(void *state);

    /* About how much of the frames so far is not yet in the file. May be NULL. */
    int64_t (*bytes_to_come)(const void *state);
};

extern const struct encoder gif_encoder, svg_encoder, video_encoder, frames_encoder;

#endif
