/* One file of configuration: JSON with comments, in which every value knows its line. */
#ifndef FORMATS_CONFIG_CONFIG_FILE_H
#define FORMATS_CONFIG_CONFIG_FILE_H

#include "formats/base/map.h"
#include "formats/json/json.h"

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

enum setting_type {
    SETTING_TEXT,
    SETTING_CHOICE,
    SETTING_FLAG,
    SETTING_SECONDS,
    SETTING_COUNT,
    SETTING_TEXTS,
    SETTING_LIST,
    SETTING_OBJECT,
};

/* A list of settings ends with a zeroed one. */
struct setting {
    const char *key;
    enum setting_type type;
    const char *choices; /* "one|two" */
};

/* Fails unless the value is an object with only these members, of these types. NULL passes. */
bool layer_check(const struct config_layer *layer, const cJSON *object,
                 const struct setting *settings, struct error *err);

void layer_free(struct config_layer *layer);

#endif
