/*
 * The messages in one frame of JSON-RPC. cJSON rounds large numbers, cuts strings at a NUL and
 * refuses a lone surrogate, so each id is kept as it was written, and those strings are reported.
 */
#ifndef RECORD_RPC_JSONRPC_MESSAGE_H
#define RECORD_RPC_JSONRPC_MESSAGE_H

#include "formats/json/json.h"

struct message {
    const cJSON *value;
    cJSON *id;         /* NULL if it has none; the reader may take it over */
    bool has_bad_id;   /* of a type that no id may have */
    bool has_whole_id; /* a string, or a number with no fraction */
    bool has_bad_text;
};

struct envelope {
    cJSON *root;
    bool is_batch;
    struct message *messages;
    size_t count;
};

/* False if it is not JSON in UTF-8. Free it either way. */
bool envelope_open(struct envelope *envelope, const char *text, size_t length);
void envelope_free(struct envelope *envelope);

/* Whether `value`, as cJSON has read it, names that id. */
bool id_is(const cJSON *id, const cJSON *value);

#endif
