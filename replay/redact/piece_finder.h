/* With the secrets known, finds the characters that show a piece or a typed prefix of one. */
#ifndef REPLAY_REDACT_PIECE_FINDER_H
#define REPLAY_REDACT_PIECE_FINDER_H

#include "replay/redact/partial_secrets.h"
#include "replay/redact/scan_text.h"
#include "replay/redact/secrets.h"
#include "replay/term/term.h"

struct piece_finder {
    struct observer observer; /* for term_observe */
    struct matcher *matcher;
    const struct secrets *secrets;
    struct char_set *masked;
    struct partial_secrets *partial_secrets;
    struct scan_texts scan_texts;
};

/* Borrows all three, and adds to `masked`. It serves one terminal. */
struct piece_finder *piece_finder_new(struct matcher *matcher, const struct secrets *secrets,
                                      struct char_set *masked);
void piece_finder_free(struct piece_finder *piece_finder);

/* Looks at every row of a screen and its history, which need not be observed. */
void piece_finder_review(struct piece_finder *piece_finder, const struct grid *grid);

#endif
