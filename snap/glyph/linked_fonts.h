/* The fonts that the build took from the system's packages. Each is a whole TrueType file. */
#ifndef SNAP_GLYPH_LINKED_FONTS_H
#define SNAP_GLYPH_LINKED_FONTS_H

extern const unsigned char text_regular[], text_bold[], text_italic[], text_bold_italic[];
extern const unsigned char symbols_regular[], symbols_bold[];
extern const unsigned char icons_regular[];

#endif
