/* How pictures look: what the look options load, and the cells that they choose. */
#ifndef SNAP_SCENE_LOOK_H
#define SNAP_SCENE_LOOK_H

#include "formats/cast.h"
#include "formats/config/look_options.h"
#include "replay/term/screen.h"
#include "snap/glyph/glyphs.h"
#include "snap/image/images.h"
#include "snap/scene/highlight.h"
#include "snap/scene/links.h"

enum { FULL_ANTIALIAS = 256 };

/* What stands before a command that we show, and the same with its style. */
#define HEADING_PROMPT "$ "
#define STYLED_HEADING_PROMPT "\033[32m" HEADING_PROMPT "\033[0;1m"

struct look {
    struct look_options options;
    struct theme themes[2]; /* the second is for readers who prefer light; often the same */
    bool is_built_in[2];    /* so its palette is ours to keep readable */
    int recorded_scheme;    /* which of the two the program took its terminal to be like */
    struct rect crop;
    rgb backdrop[2];           /* at the top and the bottom, with --background */
    const char *default_title; /* borrowed from the header; may be NULL */
    const char *command;       /* with --show-command; borrowed likewise */
    double asked_font_size;    /* before it shrank to fit */
    bool has_command;          /* though it may be shown in another way */
    bool keeps_links;
    struct glyphs glyphs;
    struct images images;
    struct links links;
    struct highlight highlight;
};

/* Fills a zeroed rectangle; for NULL, with one that holds any screen. */
bool look_parse_crop(const char *text, struct rect *crop, struct error *err);

/* Only SVG and HTML can follow the reader's scheme. Close the look even if this fails. */
bool look_open(struct look *look, const struct look_options *options,
               const struct cast_header *header, bool is_for_browsers, struct error *err);
void look_close(struct look *look);

/* Of all that could not be drawn as it should. */
void look_warn(struct look *look, bool was_redacted);

/* Grows `used`, which starts out zeroed, to hold what the screen shows within --crop. */
void look_note_used(const struct look *look, const struct screen *screen, struct rect *used);

/* The cells to picture: all of a screen of this size, or what --crop and --trim leave. */
bool look_choose_view(const struct look *look, struct size size, struct rect used,
                      struct rect *view, struct error *err);

#endif
