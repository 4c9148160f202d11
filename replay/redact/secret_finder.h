/* Runs the patterns on all that one terminal shows, and notes what they find. */
#ifndef REPLAY_REDACT_SECRET_FINDER_H
#define REPLAY_REDACT_SECRET_FINDER_H

#include "replay/redact/key_blocks.h"
#include "replay/redact/scan_text.h"
#include "replay/term/term.h"

struct finder {
    struct observer observer; /* for term_observe */
    struct findings findings; /* its user takes them out */
    struct matcher *matcher;
    struct key_finder keys;
    struct passages passages;
};

/* Borrows the matcher. */
struct finder *finder_new(struct matcher *matcher);

/* Accepts NULL. */
void finder_free(struct finder *finder);

/* Looks at every row of a screen and its history, which need not be observed. */
void finder_review(struct finder *finder, const struct grid *grid);

/* For a text that is not on the screen, of any bytes. */
void find_in_text(struct matcher *matcher, const char *text, enum secret_origin origin, micros time,
                  struct findings *findings);

#endif
