/*
 * One description of a named, typed value. It serves command lines, configuration files, JSON
 * requests and the schemas of MCP tools.
 */
#ifndef FORMATS_CONFIG_FIELDS_H
#define FORMATS_CONFIG_FIELDS_H

#include "formats/base/words.h"
#include "formats/json/json.h"

/* Each comment gives the C type in which the value is stored, and then its JSON type. */
enum field_type {
    FIELD_END,     /* ends a table */
    FIELD_FLAG,    /* bool; the option sets it */
    FIELD_UNSET,   /* bool; the option clears it */
    FIELD_TEXT,    /* const char *; string */
    FIELD_TEXTS,   /* struct texts; string or array of strings */
    FIELD_LIST,    /* struct words; array of strings */
    FIELD_PAIRS,   /* the same, and the option takes two values */
    FIELD_TRIPLES, /* the same, with three */
    FIELD_CHOICE,  /* int, an index into `value`, which reads "a|b|c"; string */
    FIELD_INTEGER, /* int, from `low` to `high`; number */
    FIELD_NUMBER,  /* double, from `low` to `high`; number */
    FIELD_TIME,    /* micros; number of seconds */
    FIELD_MILLIS,  /* micros; number of milliseconds */
    FIELD_BYTES,   /* int64_t; string */
    FIELD_SIZE,    /* struct size; string */
    FIELD_ARRAY,   /* only in JSON */
    FIELD_OBJECT,  /* only in JSON */
};

struct field {
    const char *name;  /* the long option; NULL for an operand, or if it exists only in JSON */
    const char *value; /* the placeholder in --help, such as "FILE"; NULL for a flag */
    const char *help;
    enum field_type type;
    size_t offset; /* of the value in its struct */
    char letter;
    double low, high; /* a `high` of 0 is no limit */
    const char *key;  /* its name in JSON */
    bool required;    /* in JSON */
};

/* For a field that exists only in JSON. */
#define JSON_FIELD(key_, type_)                                                                    \
    {                                                                                              \
        .type = (type_), .key = (key_)                                                             \
    }
#define JSON_CHOICE(key_, choices)                                                                 \
    {                                                                                              \
        .value = (choices), .type = FIELD_CHOICE, .key = (key_)                                    \
    }

/* How many words its option takes. */
int field_value_count(const struct field *field);

/* These store one value in `target`, which is the member itself. Strings are borrowed. */
bool field_parse(const struct field *field, void *target, const char *text, struct error *err);
bool field_read_json(const struct field *field, void *target, const cJSON *value,
                     struct error *err);

/* Appends its value in the struct, so that two can be compared. */
void field_describe(const struct field *field, const void *values, struct buf *out);

/* Copies the named options from one struct to another. A list is added to the one there. */
void fields_copy_given(const struct field *fields, const struct words *given, void *values,
                       const void *from);

/* Parses text as field_parse does, and adds the value to the object under the field's key. */
bool field_parse_to_json(const struct field *field, cJSON *object, const char *text,
                         struct error *err);

bool field_check_json(const struct field *field, const cJSON *value, struct error *err);

/* Adds the field to the `properties` of a JSON Schema, and returns its property. */
cJSON *field_add_to_schema(const struct field *field, cJSON *schema);

/* NULL if the table has no such field. */
const struct field *fields_find_key(const struct field *fields, const char *key);
const struct field *fields_find_name(const struct field *fields, const char *name);

/* Checks the types, and that required fields are present. Other members are allowed. */
bool fields_check(const struct field *fields, const cJSON *object, struct error *err);

/* Refuses a member that none of the tables has, and names the nearest. The tables end with NULL. */
bool fields_check_known(const struct field *const *tables, const cJSON *object, struct error *err);

/* Stores each member of the object that the table knows in the struct at `values`. */
bool fields_read_json(const struct field *fields, void *values, const cJSON *object,
                      struct error *err);

#endif
