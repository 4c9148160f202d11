/* The options that all pictures share, and their defaults in the configuration. */
#ifndef FORMATS_CONFIG_LOOK_OPTIONS_H
#define FORMATS_CONFIG_LOOK_OPTIONS_H

#include "formats/config/config.h"
#include "formats/config/fields.h"

enum { LARGEST_EM = 1000 };

struct type_size {
    double font_size, line_height, scale, letter_spacing;
};

#define BAR_STYLES "colorful|colorful-right|rings|rings-right"
enum bar_style { BAR_COLORFUL, BAR_COLORFUL_RIGHT, BAR_RINGS, BAR_RINGS_RIGHT };

struct frame_options {
    const char *background;
    int margin, radius, bar_style; /* below 0 for the usual */
    int width, height, bar_height; /* 0 for what it takes */
    bool shadow;
};

struct look_options {
    const char *theme, *title, *crop, *highlight, *alt;
    struct texts fonts;
    struct type_size type;
    struct frame_options frame;
    double min_contrast; /* 0 for the usual adjustments */
    int padding;
    int antialias; /* levels; 0 until a tool sets its default */
    bool list_themes, no_config, system_fonts, window, cursor, trim, bold_is_bright;
    bool ligatures, bidi, images, shows_command;
    bool has_font_size;  /* else the text grows to fill a width or a height */
    int scrolled_back;   /* rows of history that a still shows above the screen */
    bool has_svg_beside; /* so other formats take the theme auto for dark */
};

#define DEFAULT_LOOK                                                                               \
    ((struct look_options){.type = {16, 1.3, 1, 0},                                                \
                           .frame = {.margin = -1, .radius = -1, .bar_style = -1},                 \
                           .bidi = true,                                                           \
                           .images = true,                                                         \
                           .padding = 16,                                                          \
                           .system_fonts = true,                                                   \
                           .cursor = true})

extern const struct field look_fields[];

/* Takes the layer's `look`, but for the options named in `given`, which may be NULL. */
bool look_options_apply(struct look_options *look, const struct config_layer *layer,
                        const struct words *given, struct error *err);

/* The same for all layers. The options borrow from the config; free that even if this fails. */
bool look_options_configure(struct look_options *look, struct config *config,
                            const struct words *given, struct error *err);

#endif
