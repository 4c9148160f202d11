/*
 * JSON strings of any bytes. cJSON cuts a string at \u0000, refuses a lone
 * surrogate and lets invalid UTF-8 through; terminal output has all three.
 */
#ifndef FORMATS_JSON_JSON_STRING_H
#define FORMATS_JSON_JSON_STRING_H

#include "formats/base/buf.h"

/*
 * Appends the value of the string whose opening quote is at `at`. Returns the
 * place after its closing quote, or NULL if it is malformed or unfinished.
 */
const char *json_string_read(const char *at, const char *end, struct buf *out);

/* Appends bytes in quotes. Invalid UTF-8 becomes U+FFFD; C0, DEL and C1 are escaped. */
void json_string_write(struct buf *out, const char *bytes, size_t length);

/* The closing quote of the string that opens at `at`, or the NUL where it breaks off. */
const char *json_string_end(const char *at);

#endif
