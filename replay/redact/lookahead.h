/*
 * How far past its end what is shared has to be judged: until its characters have settled.
 *
 * That is a megabyte of output later, and from then on as soon as the screen no longer shows
 * a word that it showed then and that could grow into a secret.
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
