/* One face of a TrueType or CFF font, read with stb_truetype. */
#ifndef SNAP_GLYPH_FONT_H
#define SNAP_GLYPH_FONT_H

#include <stb_truetype.h>

#include "formats/base/error.h"
#include "snap/glyph/path.h"

struct font {
    stbtt_fontinfo info;
    void *mapping; /* NULL for a linked-in font */
    size_t size;
};

/* The bytes are trusted, and must outlive the font. */
struct font *font_from_memory(const unsigned char *bytes);

/* stb checks nothing, so this does: table bounds always, and their checksums if asked. */
struct font *font_open(const char *path, int index, bool verify, struct error *err);
void font_close(void *font);

bool font_has(const struct font *font, uint32_t code);

/* Appends the outline, with its origin on the baseline. Returns the advance. */
double font_outline(const struct font *font, uint32_t code, double em, struct path *path);

/* How far above the baseline the middle of the font's line lies. */
double font_middle(const struct font *font, double em);

#endif
