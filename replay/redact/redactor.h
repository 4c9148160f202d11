/*
 * What is known to be secret, and the masking of texts with it.
 *
 * Redaction masks characters, not frames. `masked` has the ids of the printed characters that
 * belong to a secret, and a terminal that is given the mask prints those as '*'. So a secret is
 * masked from its first character on. secret_scan.h fills it from a recording, and live_redaction.h
 * from a session.
 */
#ifndef REPLAY_REDACT_REDACTOR_H
#define REPLAY_REDACT_REDACTOR_H

#include "formats/config/fields.h"
#include "formats/json/json.h"
#include "replay/redact/matcher.h"
#include "replay/redact/secrets.h"
#include "replay/term/term.h"

extern const struct field redact_fields[];

void redact_options_free(struct redact_options *options);

struct redactor {
    struct matcher *matcher;
    struct secrets secrets;
    struct char_set masked;
};

/* NULL if a pattern is invalid. */
struct redactor *redactor_new(const struct redact_options *options, struct error *err);

/* With the well-known kinds alone, which cannot fail. */
struct redactor *redactor_new_built_in(void);

/* Accepts NULL. */
void redactor_free(struct redactor *redactor);

/* Takes the findings in, and leaves them empty. */
void redactor_absorb(struct redactor *redactor, struct findings *findings);

/* Learns the secrets in a text, which may be NULL, or at any depth of a value. */
void redactor_learn_text(struct redactor *redactor, const char *text, enum secret_origin origin,
                         micros time);
void redactor_learn_json(struct redactor *redactor, const cJSON *value, enum secret_origin origin,
                         micros time);

/* Fails if the masks cannot be trusted for a terminal that has printed this many characters. */
bool redactor_check(const struct redactor *redactor, uint64_t char_count, struct error *err);

/* Borrows from the redactor. Take it anew after learning more. */
struct masking redactor_mask(struct redactor *redactor);

/* Masks matches, and pieces of what was learnt. `lead` stood just before the text, or is "". */
void redactor_mask_text(struct redactor *redactor, const char *lead, struct buf *text);

/* Replaces the string in a JSON value. */
void redactor_mask_item(struct redactor *redactor, const char *lead, cJSON *item);

/* The strings at any depth of an object, each after its key or the item before it. */
void redactor_mask_json(struct redactor *redactor, cJSON *object);

/* Reports how many secrets were masked, if any. Accepts NULL. */
void redactor_report(const struct redactor *redactor);
void redact_report(size_t count);

#endif
