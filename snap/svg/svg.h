/*
 * The parts of a scene as SVG, for stills and clips. Letters are outlines, so no
 * font is needed; invisible text on top can be selected and searched.
 */
#ifndef SNAP_SVG_SVG_H
#define SNAP_SVG_SVG_H

#include "formats/base/buf.h"
#include "snap/glyph/path.h"
#include "snap/scene/scene.h"
#include "snap/svg/svg_ids.h"

/* At any zoom, smoothed edges would show as seams between cells. */
#define UNSMOOTHED "<g shape-rendering=\"crispEdges\">"

/* Zeroed, with the look set, is ready. */
struct svg {
    const struct look *look;
    struct buf defs; /* what the parts refer to; the caller puts it in <defs>, and may empty it */
    struct map defined, images;
    struct map light_inks;
    bool has_gradient;
    bool shares_words; /* pays off in clips, where rows come back with little changed */
    struct map words;
    unsigned word_count;
};

/* Its name for screen readers is --alt, else the window's title, else `kind`. */
void svg_write_opening(const struct svg *svg, const struct scene *scene, struct point size,
                       const char *kind, struct buf *out);
void svg_write_rect(struct svg *svg, struct rect area, struct ink ink, struct buf *out);
void svg_write_decor(struct svg *svg, const struct decor *decor, struct buf *out);

/* What lies under the window. */
void svg_write_backdrop(struct svg *svg, const struct scene *scene, struct buf *out);

/* A rectangle that hides what is under it, right to its edges. */
void svg_write_mask(struct svg *svg, struct rect area, struct ink ink, struct buf *out);

/* The attributes that give an element this ink. */
void svg_write_fill(struct svg *svg, struct ink ink, struct buf *out);

/* Once defined, a glyph is used by its id with the kind "". */
void svg_define_glyph(struct svg *svg, const struct glyph *glyph);
void svg_write_use(const char *kind, unsigned id, int x, struct buf *out);

/* Invisible, and stretched over the area. */
void svg_write_text(const struct svg *svg, const struct buf *text, struct rect area,
                    struct buf *out);

/* The CSS rules that the parts written so far need. */
void svg_write_rules(const struct svg *svg, struct buf *out);

void svg_free(struct svg *svg);

/* With a space before it. */
void svg_write_attribute(const char *name, const char *value, struct buf *out);

/* As the data of a path, after its opening quote. */
void svg_write_path(const struct path *path, struct buf *out);

#endif
