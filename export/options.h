/* What a clip can be asked to be, on reel-export's command line and in a demo. */
#ifndef EXPORT_OPTIONS_H
#define EXPORT_OPTIONS_H

#include "export/clip_note.h"
#include "export/edit/edit_options.h"
#include "export/encoder.h"
#include "export/timeline/timeline.h"
#include "formats/config/fields.h"
#include "formats/config/look_options.h"
#include "snap/output_format.h"

/* In the order of clip_formats, which ends with the folder of frames. */
#define CLIP_FORMATS "gif|svg|cast|mp4|webm|webp|html|reel"
enum { CLIP_GIF = 0, CLIP_FRAMES = 8 };

enum clip_trait {
    CLIP_IS_TEXT = 1 << 0,      /* so it may go to a terminal */
    CLIP_FOR_BROWSERS = 1 << 1, /* so it can follow the reader's colour scheme, and has no pixels */
    CLIP_IS_LOSSY = 1 << 2,
    CLIP_IS_CAST = 1 << 3,   /* output and not pictures; with neither this nor an encoder, a page */
    CLIP_IS_FOLDER = 1 << 4, /* its encoder writes the files itself */
    CLIP_HAS_NO_ALPHA = 1 << 5, /* no pixel can be half transparent */
    CLIP_IS_SCRIPT = 1 << 6,
};

/* All that the rest of the code knows about a format. */
struct clip_format {
    struct output_format output;
    unsigned traits;
    const struct encoder *encoder;
    const char *codec; /* as the encoder's settings name it */
    int antialias;     /* the default number of levels */
    enum note_place note;
};

extern const struct clip_format clip_formats[];

#define DEFAULT_HOLD (2 * SECOND)

struct export_options {
    struct words outputs;
    int format; /* an index into clip_formats; below 0 if each name tells */
    int cast_version, jobs;
    struct timeline_options timeline;
    double fps;
    micros hold; /* below 0 for the usual one, or as long as a final pause */
    micros default_hold;
    int64_t max_size; /* below 0 for none */
    bool loops, blinks, check, shows_progress;
    bool player_only, autoplays, player_loops;
    const char *good;
    bool hints; /* at --trim and --tidy */
    struct edit_options edits;
    bool keeps_existing; /* the outputs must be new files */
    struct look_options look;

    /* For a demo. */
    const char *note;
    bool spares_same; /* a file that differs only in its note is left alone */
};

extern const struct field export_fields[], editing_fields[];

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
