/*
 * A credential by its REF: a name in the keyring, env:NAME or file:PATH. No message has its value.
 */
#ifndef RECORD_CREDENTIAL_CREDENTIAL_H
#define RECORD_CREDENTIAL_CREDENTIAL_H

#include "formats/base/job.h"

enum { MAX_CREDENTIAL = 4000 };

bool credential_check_ref(const char *ref, struct error *err);

/* Makes a value of a line as it was read or saved, and refuses what cannot be typed as one. */
bool credential_clean(struct buf *value, struct error *err);

/* Zeroed can be freed. */
struct fetch {
    const char *ref;
    struct job keyring;
    struct buf value;
    bool has_failed;
    struct error err;
};

/* `known` is the value, if the caller has fetched it already; else NULL. */
void fetch_begin(struct fetch *fetch, const char *ref, const char *known);

/* Never blocks. Returns when to call again, or 0 once it is over. */
micros fetch_advance(struct fetch *fetch);

/* Once it is over: whether there is a value. */
bool fetch_check(struct fetch *fetch, struct error *err);

void fetch_free(struct fetch *fetch);

#endif
