/* The files of configuration: the user's, the project's and a policy. */
#ifndef FORMATS_CONFIG_CONFIG_H
#define FORMATS_CONFIG_CONFIG_H

#include "formats/config/config_file.h"

enum { MAX_LAYERS = 3 };

struct config_plan {
    const char *folder; /* of the project; NULL for the working directory */
    const char *policy; /* or NULL */
    bool skips_files;   /* the user's and the project's */
};

/* A later layer wins. Zeroed is empty. */
struct config {
    struct config_layer layers[MAX_LAYERS];
    size_t count;
};

/* Checks the top level of each. Free it even if this fails. */
bool config_load(struct config *config, const struct config_plan *plan, struct error *err);

void config_free(struct config *config);

#endif
