/* Every line that stood on the main screen, as it was when it left; or those of one command. */
#ifndef REPLAY_QUERY_TRANSCRIPT_H
#define REPLAY_QUERY_TRANSCRIPT_H

#include "replay/analysis/transcriber.h"
#include "replay/excerpt.h"

struct transcript_plan {
    transcript_reader *read;
    /* Optional: when all has been given that there is so far, and at the end. */
    void (*pause)(void *user, const struct term *term);
    void *user;
    bool with_alternate;
    bool with_prompt; /* and the command's own line */
    bool with_images;
    const bool *has_enough; /* optional; the reader sets it to end the pass */
};

bool transcript_read(struct excerpt *excerpt, const struct transcript_plan *plan,
                     struct error *err);

#endif
