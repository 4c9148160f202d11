/* What the readers of asciicast's versions share. */
#ifndef FORMATS_SOURCE_ASCIICAST_H
#define FORMATS_SOURCE_ASCIICAST_H

#include "formats/source/format.h"

enum { MAX_HEADER = 1000000 };

/* Fills err, and returns HEADER_FAILED. */
enum header_result not_a_recording(const struct reader *reader, const char *why, struct error *err);

enum header_result asciicast_take_header(struct reader *reader, const cJSON *object,
                                         struct cast_header *header, struct error *err);

/* These pass NULL along, and rely on a NUL after the text. */
static inline const char *skip_space(const char *at)
{
    while (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n')
        at++;
    return at;
}

static inline const char *expect(const char *at, char punctuation)
{
    at = at ? skip_space(at) : NULL;
    return at && *at == punctuation ? skip_space(at + 1) : NULL;
}

const char *read_number(const char *at, double *number);

bool is_named_as_cast(const char *path);

#endif
