/* JSON objects: cJSON with its surprises taken out. */
#ifndef FORMATS_JSON_JSON_H
#define FORMATS_JSON_JSON_H

#include <cJSON.h>

#include "formats/base/buf.h"
#include "formats/base/units.h"

/* One value with nothing but white space after it, or NULL. */
cJSON *json_parse(const char *text, size_t length);

/* Raw or escaped: cJSON would silently cut a string there. */
bool json_has_nul(const char *text, size_t length);

/* Members by exact name. A missing one, or one of another type, gives NULL, 0 or the fallback. */
cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);
double json_number(const cJSON *object, const char *key, double fallback);
int json_integer(const cJSON *object, const char *key, int fallback);
micros json_seconds(const cJSON *object, const char *key);
bool json_flag(const cJSON *object, const char *key);

/* NULL text, and a negative count or time, are added as null. */
void json_add_text(cJSON *object, const char *key, const char *text);
void json_add_count(cJSON *object, const char *key, int64_t count);
void json_add_seconds(cJSON *object, const char *key, micros time);

/* Appends a new object to an array and returns it. */
cJSON *json_push_object(cJSON *array);

/* Appends value and a newline, as valid UTF-8 with no raw control characters. */
void json_write_line(struct buf *out, const cJSON *value);

/* Writes value to the file as one line, and deletes it. */
void json_print_line(cJSON *value, FILE *file);

/* Whether that member is this string. */
bool json_is(const cJSON *object, const char *key, const char *text);

/* A NULL value is added as null. */
void json_add_copy(cJSON *object, const char *key, const cJSON *value);

/* Takes over `from`, which may be NULL. */
void json_move_members(cJSON *object, cJSON *from);

/* Replaces the member where it stands, or adds it. Takes over the value. */
void json_set(cJSON *object, const char *key, cJSON *value);

/* Replaces each string at any depth by what `change` makes of it. */
void json_change_strings(cJSON *value, void (*change)(void *user, struct buf *text), void *user);

#endif
