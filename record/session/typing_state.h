/* Whether someone is in the middle of typing. No key is stored. */
#ifndef RECORD_SESSION_TYPING_STATE_H
#define RECORD_SESSION_TYPING_STATE_H

#include "replay/term/screen.h"

/* Zeroed has typed nothing. */
struct typing_state {
    micros last_key; /* of a person or a pipe; monotonic */
    bool is_person;  /* the last input came from a keyboard */
    bool has_open_line;
    bool kernel_has_line; /* so it stays open whatever is printed */
    uint64_t row;         /* the id of the cursor's, at the last input */
};

/* False if the bytes are only a terminal's reports. */
bool bytes_have_keys(const char *bytes, size_t length);

/* Input from anyone, of which `last` is the last byte. */
void typing_state_note(struct typing_state *typing_state, const struct screen *screen, char last,
                       bool is_canonical);

bool typing_state_has_open_line(const struct typing_state *typing_state,
                                const struct screen *screen);

#endif
