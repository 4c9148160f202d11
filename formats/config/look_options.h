/* The options that reel-snap and reel-export share, and their defaults in the configuration. */
#ifndef FORMATS_CONFIG_LOOK_OPTIONS_H
#define FORMATS_CONFIG_LOOK_OPTIONS_H

#include "formats/cli/options.h"
#include "formats/config/config.h"

enum { LARGEST_EM = 1000 };

struct type_size {
    double font_size, line_height, scale;
};

struct look_options {
    const char *theme, *font, *title, *crop;
    struct type_size type;
    double min_contrast;
    int padding;
    int antialias; /* levels; 0 until a tool sets its default */
    bool list_themes, no_config, system_fonts, window, cursor, trim, bold_is_bright;
};

#define DEFAULT_LOOK                                                                               \
    ((struct look_options){.type = {16, 1.3, 1},                                                   \
                           .min_contrast = 1,                                                      \
                           .padding = 16,                                                          \
                           .system_fonts = true,                                                   \
                           .cursor = true})

extern const struct option_spec look_option_specs[];

/* Takes the layer's `look`, but for the options named in `given`, which may be NULL. */
bool look_options_apply(struct look_options *look, const struct config_layer *layer,
                        const struct words *given, struct error *err);

/* The same for all layers. The options borrow from the config; free that even if this fails. */
bool look_options_configure(struct look_options *look, struct config *config,
                            const struct words *given, struct error *err);

#endif
