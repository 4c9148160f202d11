/*
 * What each output format makes of the options, so that none is ignored in silence.
 * Options are named as on the command line, in lists that read "one|two".
 */
#ifndef SNAP_OUTPUT_FORMAT_H
#define SNAP_OUTPUT_FORMAT_H

#include "formats/config/look_options.h"

/* How the input is read and masked, and where the output goes. */
#define COMMON_OPTIONS                                                                             \
    "output|format|check|input-format|job|raw|timing|size|narrow-emoji|redact|no-redact|"          \
    "redact-secrets|no-redact-secrets|no-config|list-themes|quiet|"

/* The look of text that a browser sets. */
#define TEXT_LOOK_OPTIONS "theme|no-cursor|no-system-fonts|no-images|bold-is-bright|min-contrast|"

/* The look of whatever we draw ourselves. */
#define DRAWN_LOOK_OPTIONS                                                                         \
    TEXT_LOOK_OPTIONS                                                                              \
    "window|title|font-size|scale|trim|crop|highlight|show-command|margin|"                        \
    "background|shadow|padding|width|height|font|ligatures|line-height|letter-spacing|"            \
    "window-bar|bar-height|radius|no-bidi|"

struct output_format {
    const char *name;    /* for messages: "a GIF" */
    const char *options; /* those that it honours */
};

struct output {
    const char *path;
    const struct output_format *format;
};

/* Fails if none of the outputs honours one of the options that were given. */
bool outputs_check_options(const struct output *outputs, size_t count, const struct words *given,
                           const struct look_options *look, struct error *err);

/* Fails if the output would show what the look hides, wherever that was set. */
bool output_check_hiding(struct output output, const struct look_options *look, struct error *err);

#endif
