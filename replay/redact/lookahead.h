/*
 * A secret may be half printed when the shared range ends, so the scan goes further.
 *
 * It goes on for a megabyte of output, and after that while the screen still shows a word that was
 * there at the end and could grow into a secret.
 */
#ifndef REPLAY_REDACT_LOOKAHEAD_H
#define REPLAY_REDACT_LOOKAHEAD_H

#include "replay/player.h"
#include "replay/redact/matcher.h"

/* Zero it, then set the first two members. */
struct lookahead {
    struct matcher *matcher;
    struct moment end;

    bool is_past_end;
    uint64_t next_check; /* a step */
    uint32_t last_char_id;
    struct buf words; /* each with a NUL after it */
    struct line line;
};

/* Like player_peek, for a pass that plays each event whole. Leaves a bookmark at the end. */
enum cast_step lookahead_peek(struct lookahead *lookahead, struct player *player,
                              struct error *err);
void lookahead_free(struct lookahead *lookahead);

#endif
