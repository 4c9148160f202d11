/* Runs the patterns on all that one terminal shows, and notes what they find. */
#ifndef REPLAY_REDACT_SECRET_FINDER_H
#define REPLAY_REDACT_SECRET_FINDER_H

#include "replay/redact/key_blocks.h"
#include "replay/redact/scan_text.h"
#include "replay/term/term.h"

struct secret_finder {
    struct observer observer; /* for term_observe */
    struct findings findings; /* its user takes them out */
    struct matcher *matcher;
    struct key_finder keys;
    struct scan_texts scan_texts;
};

/* Borrows the matcher. */
struct secret_finder *secret_finder_new(struct matcher *matcher);

/* Accepts NULL. */
void secret_finder_free(struct secret_finder *finder);

/* Looks at every row of a screen and its history, which need not be observed. */
void secret_finder_review(struct secret_finder *finder, const struct grid *grid);

/* For a text that is not on the screen, of any bytes. */
void find_in_text(struct matcher *matcher, const char *text, enum secret_origin origin, micros time,
                  struct findings *findings);

#endif
