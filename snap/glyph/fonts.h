/* Which font draws a character: the chosen families, the linked-in ones, then the system's. */
#ifndef SNAP_GLYPH_FONTS_H
#define SNAP_GLYPH_FONTS_H

#include "formats/base/words.h"
#include "snap/glyph/system_fonts.h"

enum { MAX_FAMILIES = MAX_TEXTS + 3 };

struct family {
    struct font *faces[FACES];      /* a missing one is NULL */
    uint32_t first_icon, last_icon; /* what it has of private use that terminals mean */
};

struct fonts {
    struct family families[MAX_FAMILIES];
    int family_count;
    struct font *owned[MAX_FAMILIES * FACES];
    int owned_count;
    bool use_system;
    struct system_fonts system;
    uint32_t stamp; /* of the fonts that have drawn something */
};

struct font_choice {
    struct font *font; /* NULL if no font has the text */
    bool is_fallback;
    enum face to_imitate; /* what the family has no real face for */
};

/* Each of `chosen` is a family or a file. Close the fonts even if this fails. */
bool fonts_open(struct fonts *fonts, const struct texts *chosen, bool use_system,
                struct error *err);
void fonts_close(struct fonts *fonts);

/* The first that has all of the text. */
struct font_choice fonts_choose(struct fonts *fonts, const struct cluster *text, enum face face);

#endif
