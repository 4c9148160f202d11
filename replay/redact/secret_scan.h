/*
 * The passes that redaction makes through a recording. Finding covers all that came before
 * the end of what is shared, on all cores where there is an index, which keeps the result.
 * Tracing covers only what is shared, and only if something was found.
 */
#ifndef REPLAY_REDACT_SECRET_SCAN_H
#define REPLAY_REDACT_SECRET_SCAN_H

#include "replay/player.h"
#include "replay/redact/redactor.h"

/* The options must be those that the redactor was made with. */
bool secret_scan_find(struct redactor *redactor, const struct redact_options *options,
                      struct recording *recording, struct moment end, struct error *err);

/* The range must not end after what secret_scan_find was given. */
bool secret_scan_pieces(struct redactor *redactor, struct recording *recording, struct range range,
                        struct error *err);

#endif
