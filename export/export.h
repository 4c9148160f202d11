/* A recording into a clip, as named stages. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "export/timeline/timeline.h"
#include "snap/scene/look.h"

#define CLIP_FORMATS "gif|svg|cast|mp4|webm|webp"
enum clip_format { CLIP_GIF, CLIP_SVG, CLIP_CAST, CLIP_MP4, CLIP_WEBM, CLIP_WEBP };

struct export_options {
    const char *output, *command;
    int format; /* an enum clip_format */
    int cast_version, jobs;
    struct timeline_options timeline; /* a negative idle limit means the default */
    double fps;
    micros hold;      /* negative for the default */
    int64_t max_size; /* negative for none */
    bool loops;
    struct look_options look;
};

/* Ends with a summary on stderr. */
bool export_clip(struct excerpt *excerpt, const struct export_options *options, struct error *err);

#endif
