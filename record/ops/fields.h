/* The fields of a request, described once for the socket, the command line and MCP. */
#ifndef RECORD_OPS_FIELDS_H
#define RECORD_OPS_FIELDS_H

#include "formats/json/json.h"

enum field_type {
    FIELD_TEXT,
    FIELD_FLAG,
    FIELD_COUNT,  /* a whole number from 0 */
    FIELD_MILLIS, /* on the command line, a TIME */
    FIELD_WORDS,
    FIELD_TEXTS, /* one string, or an array of them */
};

/* A list of fields ends with a zeroed one. */
struct field {
    const char *key;
    enum field_type type;
    const char *help;
    /* On the command line: "--option", "OPERAND", "[OPTIONAL]", or NULL if it is not there. */
    const char *usage;
    bool required;
};

#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})
#define NO_FIELDS ((const struct field[]){{0}})

/* Checks that required fields are there and that all have their types. Unknown keys may stay. */
bool fields_check(const struct field *fields, const cJSON *request, struct error *err);

micros request_millis(const cJSON *request, const char *key, micros fallback);

/* Adds it to the `properties` of a JSON Schema, and returns its own. */
cJSON *field_add_to_schema(const struct field *field, cJSON *schema);

/* One that says only its "op" so far. */
cJSON *request_new(const char *op);

#endif
