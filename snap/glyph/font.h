/* One face of a TrueType or CFF font, read with stb_truetype. */
#ifndef SNAP_GLYPH_FONT_H
#define SNAP_GLYPH_FONT_H

#include <hb.h>
#include <stb_truetype.h>

#include "formats/base/error.h"
#include "replay/term/cluster.h"
#include "snap/glyph/path.h"

struct font {
    stbtt_fontinfo info;
    void *mapping; /* NULL for a linked-in font */
    size_t size;
    int index;         /* in a collection */
    hb_font_t *shaper; /* see font_shaper */
    bool is_stamped;   /* see struct fonts */
};

/* The bytes are trusted, and must outlive the font. */
struct font *font_from_memory(const unsigned char *bytes);

/* stb checks nothing, so this does: table bounds always, and their checksums if asked. */
struct font *font_open(const char *path, int index, bool verify, struct error *err);
void font_close(void *font);

bool font_has(const struct font *font, uint32_t code);
bool font_covers(const struct font *font, const struct cluster *text);

/* 0 if it has none. */
int font_glyph(const struct font *font, uint32_t code);

/* Pixels for each of the font's units. */
double font_scale(const struct font *font, double em);

/* Appends the outline, with its origin on the baseline. Returns the advance. */
double font_outline(const struct font *font, int glyph, double em, struct path *path);

/* Made on first use, and borrowed. It measures in the font's units. */
hb_font_t *font_shaper(struct font *font);

/* The one that its file has. */
uint32_t font_checksum(const struct font *font);

/* Of a variable font, the one weight that can be drawn, where 400 is regular. Else 0. */
int font_default_weight(struct font *font);

/* How far above the baseline the middle of the font's line lies. */
double font_middle(const struct font *font, double em);

#endif
