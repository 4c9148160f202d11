/* reel-replay --play: plays a recording in the user's terminal. No server offers it. */
#ifndef REPLAY_CLI_PLAY_H
#define REPLAY_CLI_PLAY_H

#include "replay/query/queries.h"

extern const struct query play_query;

/* They fill play_options. */
extern const struct field play_fields[];

extern struct play_options {
    double speed;
    micros idle_limit; /* negative for the header's; 0 for none */
    bool loops;
} play_options;

#endif
