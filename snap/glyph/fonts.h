/* Which font draws a character: the chosen family, the linked-in ones, then the system's. */
#ifndef SNAP_GLYPH_FONTS_H
#define SNAP_GLYPH_FONTS_H

#include "snap/glyph/system_fonts.h"

enum { MAX_FAMILIES = 3 };

struct fonts {
    const struct font *families[MAX_FAMILIES][FACES]; /* a missing face is NULL */
    int family_count;
    struct font *owned[2 * FACES];
    int owned_count;
    bool use_system;
    struct system_fonts system;
};

struct font_choice {
    const struct font *font; /* NULL if no font has the character */
    bool is_fallback;
    enum face to_imitate; /* what the family has no real face for */
};

/* `chosen` is a family, a file or NULL. Close the fonts even if this fails. */
bool fonts_open(struct fonts *fonts, const char *chosen, bool use_system, struct error *err);
void fonts_close(struct fonts *fonts);

struct font_choice fonts_choose(struct fonts *fonts, uint32_t code, enum face face);

#endif
