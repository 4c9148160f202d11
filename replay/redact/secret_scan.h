/*
 * The two passes that redaction makes through a recording. The first finds secrets in all that came
 * before the end of the shared range; with an index it runs on all cores, and is cached. The second
 * looks for pieces of them in the shared range, and runs only if there are any.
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
