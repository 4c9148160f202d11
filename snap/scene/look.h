/* How pictures look: what the look options load, and the cells that they choose. */
#ifndef SNAP_SCENE_LOOK_H
#define SNAP_SCENE_LOOK_H

#include "formats/cast.h"
#include "formats/config/look_options.h"
#include "replay/term/screen.h"
#include "snap/glyph/glyphs.h"

enum { FULL_ANTIALIAS = 256 };

struct look {
    struct look_options options;
    struct theme themes[2]; /* the second is for readers who prefer light; often the same */
    bool built_in_theme;    /* whose palette is ours to keep readable */
    struct rect crop;
    rgb backdrop[2];           /* at the top and the bottom, with --background */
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
