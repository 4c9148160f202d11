#include "record/ops/fields.h"

#include <math.h>

static const struct {
    const char *schema, *in_words;
} types[] = {
    [FIELD_TEXT] = {"string", "a string"},
    [FIELD_FLAG] = {"boolean", "true or false"},
    [FIELD_COUNT] = {"integer", "a whole number from 0"},
    [FIELD_MILLIS] = {"number", "a number of milliseconds from 0"},
    [FIELD_WORDS] = {"array", "an array of strings"},
    [FIELD_TEXTS] = {"string", "a string, or an array of strings"},
};

static bool has_type(const cJSON *value, enum field_type type)
{
    const cJSON *item;
    switch (type) {
    case FIELD_TEXT:
        return cJSON_IsString(value);
    case FIELD_FLAG:
        return cJSON_IsBool(value);
    case FIELD_WORDS:
    case FIELD_TEXTS:
        cJSON_ArrayForEach (item, value)
            if (!cJSON_IsString(item))
                return false;
        return cJSON_IsArray(value) || (type == FIELD_TEXTS && cJSON_IsString(value));
    default:
        return cJSON_IsNumber(value) && value->valuedouble >= 0 &&
               (type == FIELD_MILLIS || value->valuedouble == floor(value->valuedouble));
    }
}

bool fields_check(const struct field *fields, const cJSON *request, struct error *err)
{
    for (const struct field *field = fields; field->key; field++) {
        const cJSON *value = json_get(request, field->key);
        bool absent = !value || cJSON_IsNull(value);
        if (absent ? field->required : !has_type(value, field->type))
            return fail(err, "\"%s\" must be %s", field->key, types[field->type].in_words);
    }
    return true;
}

cJSON *request_new(const char *op)
{
    cJSON *request = cJSON_CreateObject();
    json_add_text(request, "op", op);
    return request;
}

micros request_millis(const cJSON *request, const char *key, micros fallback)
{
    double millis = json_number(request, key, -1);
    return millis < 0 ? fallback : micros_from_seconds(millis / 1000);
}

cJSON *field_add_to_schema(const struct field *field, cJSON *schema)
{
    cJSON *property = cJSON_AddObjectToObject(json_get(schema, "properties"), field->key);
    json_add_text(property, "type", types[field->type].schema);
    if (field->type == FIELD_WORDS)
        json_add_text(cJSON_AddObjectToObject(property, "items"), "type", "string");
    if (field->required && !json_get(schema, "required"))
        cJSON_AddArrayToObject(schema, "required");
    if (field->required)
        cJSON_AddItemToArray(json_get(schema, "required"), cJSON_CreateString(field->key));
    return property;
}
