/* What a clip can be asked to be, on reel-export's command line and in a demo. */
#ifndef EXPORT_OPTIONS_H
#define EXPORT_OPTIONS_H

#include "export/timeline/timeline.h"
#include "formats/config/look_options.h"
#include "snap/output_format.h"

#define CLIP_FORMATS "gif|svg|cast|mp4|webm|webp|html"
enum clip_format {
    CLIP_GIF,
    CLIP_SVG,
    CLIP_CAST,
    CLIP_MP4,
    CLIP_WEBM,
    CLIP_WEBP,
    CLIP_HTML,
    CLIP_FRAMES
};

extern const struct output_format clip_formats[];

#define DEFAULT_HOLD (2 * SECOND)

struct export_options {
    struct words outputs;
    int format; /* an enum clip_format; below 0 if each name tells */
    int cast_version, jobs;
    struct timeline_options timeline;
    double fps;
    micros hold; /* below 0 for the usual one, or as long as a final pause */
    micros default_hold;
    int64_t max_size; /* below 0 for none */
    bool loops, blinks, check, player_only;
    bool keeps_existing; /* the outputs must be new files */
    struct look_options look;
};

extern const struct option_spec export_option_specs[], editing_option_specs[];

struct export_options export_options_default(void);

/* What is wrong with them for any recording. */
bool export_options_check(const struct export_options *options, struct error *err);

/* Fails if an option that was given would be ignored, or an output would show what one hides. */
bool export_options_check_given(const struct export_options *options, const struct words *given,
                                struct error *err);

/* A name that ends in a slash is a folder for frames. */
bool export_format_of(const struct export_options *options, const char *output, int *format,
                      struct error *err);
void export_options_free(struct export_options *options);

#endif
