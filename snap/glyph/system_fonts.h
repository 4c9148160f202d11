/* The installed fonts. fontconfig is started by the first question, not before. */
#ifndef SNAP_GLYPH_SYSTEM_FONTS_H
#define SNAP_GLYPH_SYSTEM_FONTS_H

#include <fontconfig/fontconfig.h>

#include "formats/base/map.h"
#include "snap/glyph/font.h"

enum face { FACE_REGULAR = 0, FACE_BOLD = 1, FACE_ITALIC = 2, FACES = 4 };

/* Zeroed is ready. */
struct system_fonts {
    FcConfig *config;
    FcFontSet *by_preference[2]; /* regular and bold */
    struct map opened;
};

/* The fonts belong to `system`. NULL if there is none. */
struct font *system_font_named(struct system_fonts *system, const char *family, enum face face);
struct font *system_font_covering(struct system_fonts *system, const struct cluster *text,
                                  bool bold);

/* The path of the nth colour font, or NULL. */
const char *system_color_font(struct system_fonts *system, int nth);

void system_fonts_free(struct system_fonts *system);

#endif
