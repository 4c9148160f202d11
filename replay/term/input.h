/* Keys, pastes and the mouse, appended as the bytes that a terminal sends in its current modes. */
#ifndef REPLAY_TERM_INPUT_H
#define REPLAY_TERM_INPUT_H

#include "replay/term/key.h"
#include "replay/term/term.h"

/* False for a key such as ctrl-1, unless the program has asked for a protocol that has it. */
bool term_encode_key(struct term *term, struct key key, struct buf *out);

bool term_brackets_pastes(const struct term *term);

/* Each line ends in CR, as if Enter had been pressed. */
void term_encode_paste(struct term *term, const char *text, struct buf *out);

enum mouse_button {
    BUTTON_LEFT = 1,
    BUTTON_MIDDLE,
    BUTTON_RIGHT,
    WHEEL_UP,
    WHEEL_DOWN,
    WHEEL_LEFT,
    WHEEL_RIGHT
};

struct mouse_event {
    struct point cell;
    enum mouse_button button;
    unsigned modifiers;
};

bool term_wants_mouse(const struct term *term);

/* Each appends nothing if the program has not asked for it. A notch of the wheel has no release. */
void term_encode_button(struct term *term, struct mouse_event event, bool is_pressed,
                        struct buf *out);
void term_encode_motion(struct term *term, struct mouse_event event, struct buf *out);

#endif
