/* What the patterns found in a part of a recording: the values, and the characters they were. */
#ifndef REPLAY_REDACT_FINDINGS_H
#define REPLAY_REDACT_FINDINGS_H

#include "formats/base/map.h"
#include "replay/term/char_set.h"
#include "replay/term/line.h"

enum secret_origin { ON_SCREEN, IN_TITLE, IN_MARKER, IN_HEADER, IN_EVENT_LOG, IN_MARK, IN_LINK };

struct finding {
    micros time;
    uint32_t length;
    uint8_t kind;
    uint8_t origin;
    uint16_t goes_on; /* it is a further line of a key, and no secret of its own */
};

/* Zeroed is empty. */
struct findings {
    struct buf values; /* each struct finding, followed by its text; no text twice */
    struct char_set char_ids;
    struct map seen;
};

void findings_add(struct findings *findings, struct finding finding, const char *text);

/* Gives the value at *at, which starts at 0, and moves on. NULL after the last. */
const char *findings_next(const struct findings *findings, size_t *at, struct finding *finding);

/* Appends them as bytes: none if they are empty. */
void findings_pack(struct findings *findings, struct buf *out);

/* Adds what was packed. */
void findings_unpack(struct findings *findings, const char *packed, size_t length);

/* Leaves them empty. */
void findings_free(struct findings *findings);

/* Adds the characters that these bytes of a line came from. */
void char_set_add_text(struct char_set *set, struct line *line, size_t start, size_t end);

#endif
