#include "record/ops/keys.h"

#include <ctype.h>
#include <strings.h>

#include "formats/base/text.h"

static const struct {
    const char *names;
    VTermKey special;
    uint32_t code;
} named_keys[] = {
    {"enter|return", VTERM_KEY_ENTER, 0},
    {"tab", VTERM_KEY_TAB, 0},
    {"backspace|bspace", VTERM_KEY_BACKSPACE, 0},
    {"escape|esc", VTERM_KEY_ESCAPE, 0},
    {"up", VTERM_KEY_UP, 0},
    {"down", VTERM_KEY_DOWN, 0},
    {"left", VTERM_KEY_LEFT, 0},
    {"right", VTERM_KEY_RIGHT, 0},
    {"insert|ins", VTERM_KEY_INS, 0},
    {"delete|del", VTERM_KEY_DEL, 0},
    {"home", VTERM_KEY_HOME, 0},
    {"end", VTERM_KEY_END, 0},
    {"pageup|page-up|pgup", VTERM_KEY_PAGEUP, 0},
    {"pagedown|page-down|pgdn", VTERM_KEY_PAGEDOWN, 0},
    {"space", VTERM_KEY_NONE, ' '},
};

static bool take_modifier(const char **name, unsigned *modifiers)
{
    static const struct {
        const char *name;
        VTermModifier modifier;
    } known[] = {{"ctrl", VTERM_MOD_CTRL},   {"c", VTERM_MOD_CTRL}, {"alt", VTERM_MOD_ALT},
                 {"meta", VTERM_MOD_ALT},    {"m", VTERM_MOD_ALT},  {"a", VTERM_MOD_ALT},
                 {"shift", VTERM_MOD_SHIFT}, {"s", VTERM_MOD_SHIFT}};
    size_t length = strcspn(*name, "-+");
    for (size_t i = 0; i < COUNT_OF(known) && (*name)[length] && (*name)[length + 1]; i++) {
        if (strlen(known[i].name) == length && strncasecmp(known[i].name, *name, length) == 0) {
            *modifiers |= known[i].modifier;
            *name += length + 1;
            return true;
        }
    }
    return false;
}

/* What Ctrl makes of a character, or -1 if terminals have no such byte. */
static int control_code(uint32_t code)
{
    if (code == ' ' || (code >= '@' && code <= '_') || (code >= 'a' && code <= 'z'))
        return (int)code & 0x1f;
    return code == '?' ? 0x7f : code == '/' ? 0x1f : -1;
}

static bool parse_bare(struct key *key, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(named_keys); i++) {
        key->special = named_keys[i].special;
        key->code = named_keys[i].code;
        if (text_choice(named_keys[i].names, name) >= 0)
            return true;
    }
    int64_t number;
    if (tolower((unsigned char)name[0]) == 'f' && isdigit((unsigned char)name[1]) &&
        parse_integer(name + 1, 1, 12, &number)) {
        key->special = (VTermKey)VTERM_KEY_FUNCTION(number);
        return true;
    }
    key->special = VTERM_KEY_NONE;
    return *name && text_decode(name, strlen(name), &key->code) == strlen(name) &&
           (!(key->modifiers & VTERM_MOD_CTRL) || control_code(key->code) >= 0);
}

bool key_parse(struct key *key, const char *name, struct error *err)
{
    *key = (struct key){0};
    const char *bare = name;
    while (take_modifier(&bare, &key->modifiers))
        continue;
    return parse_bare(key, bare) ||
           fail(err, "unknown key '%s': expected a name such as enter, down, f5, ctrl-c or alt-x",
                name);
}

/* libvterm spells modified characters in a protocol that few programs read; these do not. */
void key_encode(struct key key, struct term *term, struct buf *out)
{
    bool sends_one_byte = key.special < VTERM_KEY_UP;
    if (sends_one_byte && key.modifiers & VTERM_MOD_ALT)
        buf_add_char(out, '\033');
    if (key.special == VTERM_KEY_NONE) {
        if (key.modifiers & VTERM_MOD_SHIFT && key.code < 0x80)
            key.code = toupper((int)key.code);
        text_add_code(out,
                      key.modifiers & VTERM_MOD_CTRL ? (uint32_t)control_code(key.code) : key.code);
        return;
    }
    if (sends_one_byte)
        key.modifiers &= key.special == VTERM_KEY_TAB ? VTERM_MOD_SHIFT : 0;
    struct buf *replies = term_hooks(term)->replies;
    term_hooks(term)->replies = out;
    vt_press_key(term_vt(term), key.special, (VTermModifier)key.modifiers);
    term_hooks(term)->replies = replies;
}
