#include "formats/config/fields.h"

#include <math.h>
#include <stdlib.h>

#include "formats/base/text.h"

static const struct {
    const char *schema, *description;
} json_types[] = {
    [FIELD_FLAG] = {"boolean", "true or false"},
    [FIELD_UNSET] = {"boolean", "true or false"},
    [FIELD_TEXT] = {"string", "a string"},
    [FIELD_TEXTS] = {"string", "a string, or an array of strings"},
    [FIELD_LIST] = {"array", "an array of strings"},
    [FIELD_PAIRS] = {"array", "an array of strings"},
    [FIELD_TRIPLES] = {"array", "an array of strings"},
    [FIELD_CHOICE] = {"string", "one of "},
    [FIELD_INTEGER] = {"integer", "a whole number from "},
    [FIELD_NUMBER] = {"number", "a number"},
    [FIELD_TIME] = {"number", "a number of seconds above 0"},
    [FIELD_MILLIS] = {"number", "a number of milliseconds from 0"},
    [FIELD_BYTES] = {"string", "a string"},
    [FIELD_SIZE] = {"string", "a string"},
    [FIELD_ARRAY] = {"array", "an array"},
    [FIELD_OBJECT] = {"object", "an object"},
};

static bool is_list(const struct field *field)
{
    return field->type >= FIELD_TEXTS && field->type <= FIELD_TRIPLES;
}

int field_value_count(const struct field *field)
{
    if (field->type == FIELD_TRIPLES)
        return 3;
    return field->type == FIELD_PAIRS ? 2 : field->value != NULL;
}

static bool parse_number(const struct field *field, void *target, const char *text,
                         struct error *err)
{
    char *end;
    double number = strtod(text, &end);
    double high = field->high ? field->high : INT32_MAX;
    bool whole = field->type == FIELD_INTEGER;
    if (end == text || *end || !(number >= field->low && number <= high) ||
        (whole && number != (int)number))
        return fail(err, "expected a %snumber from %.10g to %.10g", whole ? "whole " : "",
                    field->low, high);
    if (whole)
        *(int *)target = (int)number;
    else
        *(double *)target = number;
    return true;
}

static bool add_text(struct texts *texts, const char *text, struct error *err)
{
    if (texts->count == MAX_TEXTS)
        return fail(err, "it can be given at most %d times", MAX_TEXTS);
    texts->items[texts->count++] = text;
    return true;
}

bool field_parse(const struct field *field, void *target, const char *text, struct error *err)
{
    switch (field->type) {
    case FIELD_FLAG:
    case FIELD_UNSET:
        *(bool *)target = field->type == FIELD_FLAG;
        return true;
    case FIELD_TEXT:
        *(const char **)target = text;
        return true;
    case FIELD_TEXTS:
        return add_text(target, text, err);
    case FIELD_CHOICE:
        *(int *)target = text_choice(field->value, text);
        return *(int *)target >= 0 || fail(err, "expected %s", field->value);
    case FIELD_INTEGER:
    case FIELD_NUMBER:
        return parse_number(field, target, text, err);
    case FIELD_TIME:
    case FIELD_MILLIS:
        return parse_time(text, target) || fail(err, "expected a time such as 2.5, 300ms or 1:30");
    case FIELD_BYTES:
        return parse_bytes(text, target) || fail(err, "expected a size such as 700KB or 5MB");
    case FIELD_SIZE:
        return (parse_size(text, target) && size_is_allowed(*(struct size *)target)) ||
               fail(err, "expected COLSxROWS, each from 1 to %d", MAX_SCREEN_SIDE);
    default:
        words_add(target, text);
        return true;
    }
}

bool field_parse_to_json(const struct field *field, cJSON *object, const char *text,
                         struct error *err)
{
    int count;
    micros time;
    cJSON *value;
    if (field->type == FIELD_FLAG || field->type == FIELD_UNSET)
        value = cJSON_CreateBool(field->type == FIELD_FLAG);
    else if (field->type == FIELD_INTEGER)
        value = field_parse(field, &count, text, err) ? cJSON_CreateNumber(count) : NULL;
    else if (field->type == FIELD_MILLIS)
        value = field_parse(field, &time, text, err)
                    ? cJSON_CreateNumber((double)time / MILLISECOND)
                    : NULL;
    else if (text_is_valid(text, strlen(text)))
        value = cJSON_CreateString(text);
    else
        return fail(err, "expected text in UTF-8");
    if (is_list(field) && !json_get(object, field->key))
        cJSON_AddArrayToObject(object, field->key);
    if (is_list(field))
        cJSON_AddItemToArray(json_get(object, field->key), value);
    else if (value)
        json_set(object, field->key, value);
    return value != NULL;
}

static bool has_json_type(const struct field *field, const cJSON *value)
{
    double number = cJSON_IsNumber(value) ? value->valuedouble : NAN;
    const cJSON *item;
    switch (field->type) {
    case FIELD_FLAG:
    case FIELD_UNSET:
        return cJSON_IsBool(value);
    case FIELD_TEXT:
    case FIELD_BYTES:
    case FIELD_SIZE:
        return cJSON_IsString(value);
    case FIELD_CHOICE:
        return cJSON_IsString(value) && text_choice(field->value, value->valuestring) >= 0;
    case FIELD_INTEGER:
        return number >= field->low && number == floor(number);
    case FIELD_NUMBER:
        return cJSON_IsNumber(value);
    case FIELD_TIME:
        return number > 0;
    case FIELD_MILLIS:
        return number >= 0;
    case FIELD_ARRAY:
        return cJSON_IsArray(value);
    case FIELD_OBJECT:
        return cJSON_IsObject(value);
    default:
        cJSON_ArrayForEach (item, value)
            if (!cJSON_IsString(item))
                return false;
        return cJSON_IsArray(value) || (field->type == FIELD_TEXTS && cJSON_IsString(value));
    }
}

static const char *key_of(const struct field *field)
{
    return field->key ? field->key : field->name;
}

bool field_check_json(const struct field *field, const cJSON *value, struct error *err)
{
    return has_json_type(field, value) ||
           fail(err, "\"%s\" must be %s%s%s", key_of(field), json_types[field->type].description,
                field->type == FIELD_CHOICE ? field->value : "",
                field->type == FIELD_INTEGER ? format_count((int64_t)field->low).text : "");
}

bool field_read_json(const struct field *field, void *target, const cJSON *value, struct error *err)
{
    /* A number may also be written as a string. */
    bool is_number = field->type == FIELD_INTEGER || field->type == FIELD_NUMBER;
    if (!(is_number && (cJSON_IsString(value) || cJSON_IsNumber(value))) &&
        !field_check_json(field, value, err))
        return false;
    if (cJSON_IsBool(value)) {
        *(bool *)target = cJSON_IsTrue(value) == (field->type == FIELD_FLAG);
        return true;
    }
    if (field->type == FIELD_TEXTS)
        ((struct texts *)target)->count = 0;
    bool is_array = cJSON_IsArray(value);
    for (const cJSON *item = is_array ? value->child : value; item;
         item = is_array ? item->next : NULL) {
        struct label number;
        snprintf(number.text, sizeof number.text, "%.17g", item->valuedouble);
        if (!field_parse(field, target, cJSON_IsString(item) ? item->valuestring : number.text,
                         err))
            return error_prefix(err, "invalid \"%s\"", key_of(field));
    }
    return true;
}

cJSON *field_add_to_schema(const struct field *field, cJSON *schema)
{
    cJSON *property = cJSON_AddObjectToObject(json_get(schema, "properties"), field->key);
    json_add_text(property, "type", json_types[field->type].schema);
    if (field->type == FIELD_LIST)
        json_add_text(cJSON_AddObjectToObject(property, "items"), "type", "string");
    if (field->required && !json_get(schema, "required"))
        cJSON_AddArrayToObject(schema, "required");
    if (field->required)
        cJSON_AddItemToArray(json_get(schema, "required"), cJSON_CreateString(field->key));
    return property;
}

const struct field *fields_find_key(const struct field *fields, const char *key)
{
    while (fields->type && !(fields->key && strcmp(fields->key, key) == 0))
        fields++;
    return fields->type ? fields : NULL;
}

const struct field *fields_find_name(const struct field *fields, const char *name)
{
    while (fields->type && !(fields->name && strcmp(fields->name, name) == 0))
        fields++;
    return fields->type ? fields : NULL;
}

/* The option's name counts too, as people write `for` where JSON has `pattern`. */
static int distance_to(const struct field *field, const char *key)
{
    int distance = text_starts_with(field->key, key) && strlen(key) > 2
                       ? 1
                       : text_edit_distance(field->key, key);
    return field->name ? MIN(distance, text_edit_distance(field->name, key) + 1) : distance;
}

bool fields_check_known(const struct field *const *tables, const cJSON *object, struct error *err)
{
    enum { LONGEST_KEY = 40 };
    for (const cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member;
         member = member->next) {
        const struct field *nearest = NULL;
        bool is_known = false;
        for (const struct field *const *table = tables; *table; table++)
            is_known |= fields_find_key(*table, member->string) != NULL;
        if (is_known)
            continue;
        if (strlen(member->string) > LONGEST_KEY)
            return fail(err, "a field has an unknown name of %zu bytes", strlen(member->string));
        for (const struct field *const *table = tables; *table; table++)
            for (const struct field *field = *table; field->type; field++)
                if (field->key && (!nearest || distance_to(field, member->string) <
                                                   distance_to(nearest, member->string)))
                    nearest = field;
        return fail(err, "unknown field \"%s\"; the nearest is \"%s\"", member->string,
                    nearest ? nearest->key : "");
    }
    return true;
}

/* NULL also if the member is null. */
static const cJSON *given_value(const struct field *field, const cJSON *object)
{
    const cJSON *value = field->key ? json_get(object, field->key) : NULL;
    return cJSON_IsNull(value) ? NULL : value;
}

bool fields_check(const struct field *fields, const cJSON *object, struct error *err)
{
    for (const struct field *field = fields; field->type; field++) {
        const cJSON *value = given_value(field, object);
        if ((value || field->required) && !field_check_json(field, value, err))
            return false;
    }
    return true;
}

bool fields_read_json(const struct field *fields, void *values, const cJSON *object,
                      struct error *err)
{
    for (const struct field *field = fields; field->type; field++) {
        const cJSON *value = given_value(field, object);
        if (value && !field_read_json(field, (char *)values + field->offset, value, err))
            return false;
    }
    return true;
}

/* 0 for a list. */
static size_t size_of_value(enum field_type type)
{
    static const size_t sizes[] = {
        [FIELD_FLAG] = sizeof(bool),        [FIELD_UNSET] = sizeof(bool),
        [FIELD_TEXT] = sizeof(char *),      [FIELD_TEXTS] = sizeof(struct texts),
        [FIELD_CHOICE] = sizeof(int),       [FIELD_INTEGER] = sizeof(int),
        [FIELD_NUMBER] = sizeof(double),    [FIELD_TIME] = sizeof(micros),
        [FIELD_MILLIS] = sizeof(micros),    [FIELD_BYTES] = sizeof(int64_t),
        [FIELD_SIZE] = sizeof(struct size),
    };
    return sizes[type];
}

static void describe_texts(const char *const *texts, size_t count, struct buf *out)
{
    for (size_t i = 0; i < count && texts[i]; i++)
        buf_printf(out, "%s\n", texts[i]);
}

void field_describe(const struct field *field, const void *values, struct buf *out)
{
    const void *value = (const char *)values + field->offset;
    const struct words *list = value;
    const struct texts *texts = value;
    if (field->type == FIELD_TEXT)
        describe_texts(value, 1, out);
    else if (field->type == FIELD_TEXTS)
        describe_texts(texts->items, texts->count, out);
    else if (size_of_value(field->type))
        text_add_base64(out, value, size_of_value(field->type));
    else
        describe_texts(list->items, list->count, out);
}

static void field_copy(const struct field *field, void *values, const void *from)
{
    void *target = (char *)values + field->offset;
    const void *source = (const char *)from + field->offset;
    const struct words *list = source;
    memcpy(target, source, size_of_value(field->type));
    for (size_t i = 0; !size_of_value(field->type) && i < list->count; i++)
        words_add(target, list->items[i]);
}

void fields_copy_given(const struct field *fields, const struct words *given, void *values,
                       const void *from)
{
    for (const struct field *field = fields; field->type; field++)
        if (field->name && words_have(given, field->name))
            field_copy(field, values, from);
}
