/*
 * The values that a session was told are secret, and the search for them in its output.
 *
 * The search is in the bytes, as those are stored before they are emulated. It sees through colours
 * and other sequences, the ways in which lines are wrapped, shell and JSON quoting, and %XX. It
 * also looks into titles, links and marks. Pieces of a value count as replay/redact/secrets.h says.
 */
#ifndef RECORD_SESSION_KNOWN_SECRETS_H
#define RECORD_SESSION_KNOWN_SECRETS_H

#include "formats/json/json.h"
#include "replay/redact/secrets.h"

/* In bytes, not counting quotes and backslashes. Of a shorter value only the echo is found. */
enum { SHORTEST_KNOWN_SECRET = 4 };

/* A byte of output, and how many came before it. */
struct output_byte {
    uint64_t offset;
    char byte;
};

struct output_bytes {
    struct output_byte *items;
    size_t count, capacity;
};

enum scan_state { SCAN_TEXT, SCAN_ESCAPE, SCAN_CSI, SCAN_OSC_NUMBER, SCAN_OSC, SCAN_OTHER_STRING };

/* Zeroed knows none. */
struct known_secrets {
    struct buf values; /* each with a NUL after it */
    struct secrets pieces;
    struct buf echo; /* the latest value, until the line that may echo it has ended */
    bool is_in_a_value[256];

    enum scan_state state;
    int osc_number, line_length;
    uint64_t offset;
    struct output_bytes text, osc; /* the end of each, as far as a value may have begun in it */
};

/* Each line of the value is one. */
void known_secrets_add(struct known_secrets *known, const char *value);

static inline bool known_secrets_exist(const struct known_secrets *known)
{
    return known->values.length > 0 || known->echo.length > 0;
}

/* Gets the offset of a byte that is part of a secret. It may come more than once. */
typedef void secret_byte_reader(void *user, uint64_t offset);

/*
 * Takes the next output. What it finds may begin in earlier output, from known_secrets_oldest on.
 */
void known_secrets_scan(struct known_secrets *known, const char *bytes, size_t length,
                        secret_byte_reader *hide, void *user);

uint64_t known_secrets_oldest(const struct known_secrets *known);

/* What follows does not go on from the output so far. */
void known_secrets_break_output(struct known_secrets *known);

/* Appends UTF-8 with stars, as wide as they are, for the characters that have a hidden byte. */
void text_add_masked(struct buf *out, const char *bytes, size_t length, const bool *hidden);

/* For a text that is not output. The caller frees the result. */
char *known_secrets_mask_text(const struct known_secrets *known, const char *text);

/* Masks the strings at any depth of an entry of the event log. */
void known_secrets_mask_entry(const struct known_secrets *known, cJSON *entry);

void known_secrets_free(struct known_secrets *known);

#endif
