#include "replay/term/input.h"

#include <ctype.h>

#include "replay/term/state.h"

/* What Ctrl makes of a character, or -1 if terminals have no such byte. */
static int control_code(uint32_t code)
{
    if (code == ' ' || (code >= '@' && code <= '_') || (code >= 'a' && code <= 'z'))
        return (int)code & 0x1f;
    return code == '?' ? 0x7f : code == '/' ? 0x1f : -1;
}

bool key_can_be_sent(struct key key)
{
    return key.name != KEY_CHARACTER || !(key.modifiers & WITH_CTRL) || control_code(key.code) >= 0;
}

/* libvterm spells modified characters in a protocol that few programs read; these do not. */
void term_encode_key(struct term *term, struct key key, struct buf *out)
{
    bool sends_one_byte = key.name < KEY_UP;
    if (sends_one_byte && key.modifiers & WITH_ALT)
        buf_add_char(out, ESC);
    if (key.name == KEY_CHARACTER) {
        if (key.modifiers & WITH_SHIFT && key.code < 0x80)
            key.code = toupper((int)key.code);
        text_add_code(out, key.modifiers & WITH_CTRL ? (uint32_t)control_code(key.code) : key.code);
        return;
    }
    if (sends_one_byte)
        key.modifiers &= key.name == KEY_TAB ? WITH_SHIFT : 0;
    vt_press_key(term->vt, key, out);
}

void term_encode_paste(struct term *term, const char *text, struct buf *out)
{
    vt_bracket_paste(term->vt, true, out);
    buf_add_string(out, text);
    vt_bracket_paste(term->vt, false, out);
}

bool term_wants_mouse(const struct term *term)
{
    return term->modes & MOUSE_TRACKING;
}

void term_encode_mouse(struct term *term, enum mouse_button button, struct point from,
                       struct point to, struct buf *out)
{
    vt_move_mouse(term->vt, from, NULL);
    vt_press_mouse(term->vt, (int)button, true, out);
    if (button >= WHEEL_UP)
        return;
    vt_move_mouse(term->vt, to, out);
    vt_press_mouse(term->vt, (int)button, false, out);
}
