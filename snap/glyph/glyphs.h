/* Everything that is drawn in a cell, made once for one font and size. */
#ifndef SNAP_GLYPH_GLYPHS_H
#define SNAP_GLYPH_GLYPHS_H

#include "formats/config/look_options.h"
#include "replay/term/row.h"
#include "snap/glyph/emoji.h"
#include "snap/glyph/shapes.h"
#include "snap/glyph/text_outline.h"

/* Placed from the top left of its first cell. */
struct glyph {
    unsigned id; /* from 1, in the order of first use */
    struct path path;
    struct mask mask;        /* the path's pixels; for an emoji, only its place */
    struct emoji *emoji;     /* instead of a path */
    const struct font *font; /* of a letter that a word may take in; else NULL */
    enum face face;
    int cells;
    int opacity;
    bool is_block;  /* an area on whole pixels, not a line */
    bool stretches; /* a run of it looks like one, made wider */
};

enum { MAX_MISSING_NAMED = 8, LONGEST_WORD = 64 };

struct missing {
    uint32_t codes[MAX_MISSING_NAMED + 1];
    int count;
};

struct glyphs {
    struct fonts fonts;
    struct emoji_font emoji_font;
    struct metrics cell;
    struct map made;
    struct map words; /* the glyphs of each */
    struct map long_texts_by_hash;
    struct long_text **long_texts;
    size_t long_text_count, long_text_capacity;
    struct missing missing_letters, missing_icons;
};

/* Close the glyphs even if this fails. */
bool glyphs_open(struct glyphs *glyphs, const struct texts *fonts, bool use_system,
                 struct type_size size, struct error *err);
void glyphs_close(struct glyphs *glyphs);

/* Ends the life of every glyph so far. */
void glyphs_set_size(struct glyphs *glyphs, struct type_size size);

/*
 * A cell's text as a number that means the same in every row: its code point, if it has just one.
 */
uint32_t glyphs_number_text(struct glyphs *glyphs, const struct row *row, int x);
struct cluster glyphs_text(const struct glyphs *glyphs, uint32_t number);

/* NULL if there is nothing to draw. A glyph lives as long as `glyphs`. */
const struct glyph *glyph_for_text(struct glyphs *glyphs, uint32_t number, enum face face,
                                   int cells);
const struct glyph *glyph_for_decoration(struct glyphs *glyphs, enum decoration decoration);

/*
 * For letters in the order of reading, whose own glyphs have one font: a glyph or NULL for each of
 * their cells, from the left. The list is borrowed until the next call.
 */
const struct glyph *const *glyphs_for_word(struct glyphs *glyphs, const uint32_t *numbers,
                                           int count, enum face face);

/* Names the code points that no font has, if there were any. */
void glyphs_warn_of_missing(const struct glyphs *glyphs);

#endif
