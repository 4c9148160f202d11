#include "replay/term/input.h"

#include <ctype.h>

#include "formats/base/text.h"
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
    if (key.modifiers & WITH_SUPER ||
        (key.name == KEY_CHARACTER && key.modifiers & WITH_CTRL && key_control_code(key.code) < 0))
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

/* libvterm has no sideways wheel, whose code is two more than that of the other. */
static void encode_sideways(struct term *term, struct mouse_event event, struct buf *out)
{
    struct buf upright = {0};
    vt_press_mouse(term->vt, (int)event.button - 2, true, event.modifiers, &upright);
    const char *text = buf_string(&upright);
    const char *code = text + strspn(text, "\033[<");
    int64_t number;
    const char *rest = scan_count(code, &number);
    if (rest)
        buf_printf(out, "%.*s%d%s", (int)(code - text), text, (int)number + 2, rest);
    else if (*code == 'M')
        buf_printf(out, "\033[M%c%s", code[1] + 2, code + 2);
    buf_free(&upright);
}

/* libvterm reports only changes, so it is first told of the opposite, in silence. */
void term_encode_button(struct term *term, struct mouse_event event, bool is_pressed,
                        struct buf *out)
{
    vt_move_mouse(term->vt, event.cell, 0, NULL);
    if (event.button >= WHEEL_LEFT) {
        encode_sideways(term, event, out);
        return;
    }
    vt_press_mouse(term->vt, (int)event.button, !is_pressed, 0, NULL);
    vt_press_mouse(term->vt, (int)event.button, is_pressed, event.modifiers, out);
}

void term_encode_motion(struct term *term, struct mouse_event event, struct buf *out)
{
    vt_move_mouse(term->vt, (struct point){event.cell.x + 1, event.cell.y}, 0, NULL);
    vt_move_mouse(term->vt, event.cell, event.modifiers, out);
}
