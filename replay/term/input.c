#include "replay/term/input.h"

#include <ctype.h>

#include "replay/term/key.h"
#include "replay/term/state.h"

static bool spell_as_asked(const struct term *term, struct key key, struct buf *out)
{
    return key_spell_for_kitty(key, term->keyboard.kitty[term->screen.alternate][0], out) ||
           key_spell_as_other_key(key, term->keyboard.modify_other_keys, out);
}

/* libvterm spells modified characters in a way that no program has asked for. */
bool term_encode_key(struct term *term, struct key key, struct buf *out)
{
    if (spell_as_asked(term, key, out))
        return true;
    if (key.name == KEY_CHARACTER && key.modifiers & WITH_CTRL && key_control_code(key.code) < 0)
        return false;
    bool sends_one_byte = key.name < KEY_UP;
    if (sends_one_byte && key.modifiers & WITH_ALT)
        buf_add_char(out, ESC);
    if (key.name == KEY_CHARACTER) {
        if (key.modifiers & WITH_SHIFT && key.code < 0x80)
            key.code = toupper((int)key.code);
        text_add_code(out,
                      key.modifiers & WITH_CTRL ? (uint32_t)key_control_code(key.code) : key.code);
        return true;
    }
    if (sends_one_byte)
        key.modifiers &= key.name == KEY_TAB ? WITH_SHIFT : 0;
    vt_press_key(term->vt, key, out);
    return true;
}

bool term_brackets_pastes(const struct term *term)
{
    return term->modes & MODE_PASTE;
}

void term_encode_paste(struct term *term, const char *text, struct buf *out)
{
    vt_bracket_paste(term->vt, true, out);
    for (const char *at = text; *at; at++) {
        bool ends_pair = *at == '\n' && at > text && at[-1] == '\r';
        if (!ends_pair)
            buf_add_char(out, (char)(*at == '\n' ? '\r' : *at));
    }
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
