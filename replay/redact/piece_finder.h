/* With the secrets known, finds the characters that show a piece or a draft of one. */
#ifndef REPLAY_REDACT_PIECE_FINDER_H
#define REPLAY_REDACT_PIECE_FINDER_H

#include "replay/redact/partial_secrets.h"
#include "replay/redact/scan_text.h"
#include "replay/redact/secrets.h"
#include "replay/term/term.h"

struct tracer {
    struct observer observer; /* for term_observe */
    struct matcher *matcher;
    const struct secrets *secrets;
    struct write_set *masked;
    struct drafts *drafts;
    struct passages passages;
};

/* Borrows all three, and adds to `masked`. It serves one terminal. */
struct tracer *tracer_new(struct matcher *matcher, const struct secrets *secrets,
                          struct write_set *masked);
void tracer_free(struct tracer *tracer);

/* Looks at every row of a screen and its history, which need not be observed. */
void tracer_review(struct tracer *tracer, const struct grid *grid);

#endif
