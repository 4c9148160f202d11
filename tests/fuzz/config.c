/* A file of configuration: its comments, the lines of its values, its rules and its look. */
#include "formats/config/look_options.h"
#include "record/autopilot/rule.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct config_layer layer = {.name = mem_string("input"), .is_trusted = size % 2};
    struct look_options look = DEFAULT_LOOK;
    struct error err;
    buf_add(&layer.text, data, size);
    if (layer_parse(&layer, &err) && cJSON_IsObject(json_get(layer.root, "look")))
        look_options_apply(&look, &layer, NULL, &err);
    const cJSON *json;
    cJSON_ArrayForEach (json, json_get(layer.root, "rules")) {
        struct rule rule;
        require(layer_line(&layer, json) >= 1);
        rule_read(&rule, &layer, json, &err);
        rule_free(&rule);
    }
    layer_free(&layer);
    return 0;
}
