/*
 * Asks the user's terminal for its colours, without waiting for them. The answers come among
 * the user's keys, and are taken out from between those.
 */
#ifndef RECORD_SESSION_THEME_PROBE_H
#define RECORD_SESSION_THEME_PROBE_H

#include "formats/theme.h"

/* Zeroed is not listening. */
struct theme_probe {
    bool is_listening;
    micros asked_at;
    struct buf held; /* what may be the beginning of an answer */
    micros held_since;
    struct theme theme;
    uint32_t known; /* a bit for each colour of the palette, then the text and the background */
};

/* Appends the questions, unless this kind of terminal is known to mishandle them. */
void theme_probe_start(struct theme_probe *probe, struct buf *to_terminal);

/* Appends what is not an answer to `keys`. Call it with no bytes when its time is due. */
void theme_probe_filter(struct theme_probe *probe, const char *bytes, size_t length,
                        struct buf *keys);

/* When to call theme_probe_filter even if nothing comes. */
micros theme_probe_due(const struct theme_probe *probe);

/* Until when answers that would land in the user's shell are worth waiting for; may be past. */
micros theme_probe_deadline(const struct theme_probe *probe);

/* False unless the text and the background are known. */
bool theme_probe_result(const struct theme_probe *probe, struct theme *theme);

#endif
