/*
 * Redaction for a live session. The built-in kinds are looked for from the start, as in a
 * recording. A caller's own patterns see only what the terminal still holds.
 */
#ifndef REPLAY_REDACT_LIVE_REDACTION_H
#define REPLAY_REDACT_LIVE_REDACTION_H

#include "replay/redact/redactor.h"

struct live_redaction;

/* Observes the terminal until it is freed, which must be first. */
struct live_redaction *live_redaction_new(struct term *term);

/* Accepts NULL. */
void live_redaction_free(struct live_redaction *live);

/* Call after writing to the terminal. */
void live_redaction_update(struct live_redaction *live);

/* Learns the secrets in a text that is not on the screen. */
void live_redaction_learn(struct live_redaction *live, const char *text);

/* Learns that the whole of it is one, whatever it looks like. */
void live_redaction_learn_value(struct live_redaction *live, const char *value);

/* False if such a reader would find nothing in what the terminal has shown. */
bool live_redaction_may_mask(struct live_redaction *live, const struct redact_options *options);

/* One that knows the secrets so far, for the caller to free; NULL if a pattern is invalid. */
struct redactor *live_redaction_reader(struct live_redaction *live,
                                       const struct redact_options *options, struct error *err);

/*
 * A masked copy of the terminal for the caller to free, or NULL. Sets *count to the secrets known.
 */
struct term *live_redaction_copy(struct live_redaction *live, const struct redact_options *options,
                                 size_t *count, struct error *err);

/* Masks lines that the terminal has shown, each with its newline. Sets *count likewise. */
bool live_redaction_mask_lines(struct live_redaction *live, const struct redact_options *options,
                               struct buf *lines, size_t *count, struct error *err);

#endif
