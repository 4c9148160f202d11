/* POS, the way all tools name a moment, as it is written. */
#ifndef REPLAY_POSITION_SYNTAX_H
#define REPLAY_POSITION_SYNTAX_H

#include "formats/base/error.h"
#include "formats/base/units.h"

enum position_kind {
    POSITION_TIME,
    POSITION_END,
    POSITION_SHARE,
    POSITION_MARKER,
    POSITION_MATCH,
    POSITION_LAST_MATCH,
    POSITION_ALT,
    POSITION_BYTE,
    POSITION_COMMAND,
    POSITION_COMMAND_START,
};

/* Borrows the text that it was parsed from. */
struct position {
    enum position_kind kind;
    const char *argument; /* a label, a regular expression or the choice of a command */
    micros time;
    double share;
    int64_t bytes;
    micros offset;
};

bool position_parse(struct position *position, const char *text, struct error *err);

#endif
