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

enum mouse_button { BUTTON_LEFT = 1, BUTTON_MIDDLE, BUTTON_RIGHT, WHEEL_UP, WHEEL_DOWN };

bool term_wants_mouse(const struct term *term);

/* A press at `from` and a release at `to`. A notch of the wheel has no release. */
void term_encode_mouse(struct term *term, enum mouse_button button, struct point from,
                       struct point to, struct buf *out);

#endif
