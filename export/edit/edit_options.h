/* The edits that change a recording itself, before any output is made of it. */
#ifndef EXPORT_EDIT_EDIT_OPTIONS_H
#define EXPORT_EDIT_EDIT_OPTIONS_H

#include "formats/config/fields.h"

struct edit_options {
    struct words drops;        /* each N, last or failed */
    struct words replacements; /* in pairs */
    bool retypes, tidies;
};

extern const struct field edit_fields[];

static inline bool edits_commands(const struct edit_options *options)
{
    return options->drops.count > 0 || options->retypes || options->tidies;
}

void edit_options_free(struct edit_options *options);

#endif
