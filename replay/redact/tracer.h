/* With the secrets known, finds the characters that show a piece or a draft of one. */
#ifndef REPLAY_REDACT_TRACER_H
#define REPLAY_REDACT_TRACER_H

#include "replay/redact/drafts.h"
#include "replay/redact/passages.h"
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
