/* How pictures look: the options that reel-snap and reel-export share, and what they load. */
#ifndef SNAP_SCENE_LOOK_H
#define SNAP_SCENE_LOOK_H

#include "formats/cast.h"
#include "formats/cli/options.h"
#include "replay/term/screen.h"
#include "snap/glyph/glyphs.h"

enum { FULL_ANTIALIAS = 256 };

struct look_options {
    const char *theme, *font, *title, *crop;
    struct type_size type;
    double min_contrast;
    int padding;
    int antialias; /* levels; 0 until a tool sets its default */
    bool list_themes, system_fonts, window, cursor, trim, bold_is_bright;
};

#define DEFAULT_LOOK                                                                               \
    ((struct look_options){.type = {16, 1.3, 1},                                                   \
                           .min_contrast = 1,                                                      \
                           .padding = 16,                                                          \
                           .system_fonts = true,                                                   \
                           .cursor = true})

extern const struct option_spec look_option_specs[];

struct look {
    struct look_options options;
    struct theme themes[2]; /* the second is for readers who prefer light; often the same */
    bool built_in_theme;    /* whose palette is ours to keep readable */
    struct rect crop;
    const char *default_title; /* borrowed from the header; may be NULL */
    struct glyphs glyphs;
};

void look_list_themes(void);

/* Only SVG can follow the reader's scheme. Close the look even if this fails. */
bool look_open(struct look *look, const struct look_options *options,
               const struct cast_header *header, bool is_svg, struct error *err);
void look_close(struct look *look);

/* Grows `used`, which starts out zeroed, to hold what the screen shows within --crop. */
void look_note_used(const struct look *look, const struct screen *screen, struct rect *used);

/* The cells to picture: all of a screen of this size, or what --crop and --trim leave. */
bool look_choose_view(const struct look *look, struct size size, struct rect used,
                      struct rect *view, struct error *err);

#endif
