/* What surrounds the grid: a backdrop, a shadow, and the window with its bar and title. */
#ifndef SNAP_SCENE_CHROME_H
#define SNAP_SCENE_CHROME_H

#include "snap/scene/decor.h"
#include "snap/scene/layout.h"

/* In 255ths of the way from the background to the text colour. */
enum { BAR_TINT = 16, BORDER_TINT = 48, TITLE_TINT = 175 };

/* A shadow is a pile of faint black panels, which every back end draws alike. */
enum { SHADOW_LAYERS = 20, SHADOW_OPACITY = 6 };

/* Zeroed is ready for chrome_update. */
struct chrome {
    struct ink background;
    struct panel shadow[SHADOW_LAYERS];
    int shadow_count;
    struct decor window; /* its first panel is its outline */
};

/* `plain` has the inks of the default style. Changes the revision only if the chrome changes. */
void chrome_update(struct chrome *chrome, struct look *look, const struct layout *layout,
                   struct inks plain, const char *title);

/* Whether any pixel of the picture is less than opaque. */
bool chrome_has_transparency(const struct look *look, const struct layout *layout);

#endif
