/* The files of configuration: the user's, the project's and a policy. */
#ifndef FORMATS_CONFIG_CONFIG_H
#define FORMATS_CONFIG_CONFIG_H

#include "formats/base/map.h"
#include "formats/config/fields.h"
#include "formats/json/json.h"

/* One file of configuration: JSON with comments, in which every value knows its line. */

/* Zeroed can be freed. */
struct config_layer {
    char *name;
    bool is_trusted; /* false if it may have come with a stranger's repository */
    cJSON *root;     /* an object */
    struct buf text;
    struct map places; /* in the text, by the address of the value */
};

/* Parses layer->text. */
bool layer_parse(struct config_layer *layer, struct error *err);

int layer_line(const struct config_layer *layer, const cJSON *value);

/* Puts the file and the value's line before the message in err. Returns false. */
bool layer_blame(const struct config_layer *layer, const cJSON *value, struct error *err);

#define layer_fail(layer, value, err, ...)                                                         \
    (error_set(err, STATUS_ERROR, __VA_ARGS__), layer_blame(layer, value, err), false)

/* Fails unless the value is an object with only these members, of these types. NULL passes. */
bool layer_check(const struct config_layer *layer, const cJSON *object,
                 const struct field *settings, struct error *err);

void layer_free(struct config_layer *layer);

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
