/* Parses a POS, the way in which all tools name a moment. */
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
    POSITION_WHY,
    POSITION_BYTE,
    POSITION_COMMAND,
    POSITION_COMMAND_START,
    POSITION_LINE,
    POSITION_CLOCK,
    POSITION_DATE,
};

/* Borrows the text that it was parsed from. */
struct position {
    enum position_kind kind;
    const char *argument; /* a label, a regular expression or the choice of a command */
    micros time;          /* since the start, since midnight or since 1970 */
    double share;
    int64_t count; /* of bytes or lines */
    micros offset;
};

bool position_parse(struct position *position, const char *text, struct error *err);

#endif
