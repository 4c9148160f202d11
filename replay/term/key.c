#include "replay/term/key.h"

#include <ctype.h>
#include <utf8proc.h>

#include "formats/base/slice.h"
#include "formats/base/text.h"
#include "formats/base/units.h"
#include "replay/term/keyboard.h"

static const struct {
    const char *names;
    enum key_name name;
    uint32_t code;
} named_keys[] = {
    {"enter|return", KEY_ENTER, 0},
    {"tab", KEY_TAB, 0},
    {"backspace|bspace", KEY_BACKSPACE, 0},
    {"escape|esc", KEY_ESCAPE, 0},
    {"up|arrowup", KEY_UP, 0},
    {"down|arrowdown", KEY_DOWN, 0},
    {"left|arrowleft", KEY_LEFT, 0},
    {"right|arrowright", KEY_RIGHT, 0},
    {"insert|ins", KEY_INSERT, 0},
    {"delete|del", KEY_DELETE, 0},
    {"home", KEY_HOME, 0},
    {"end", KEY_END, 0},
    {"pageup|page-up|pgup", KEY_PAGE_UP, 0},
    {"pagedown|page-down|pgdn", KEY_PAGE_DOWN, 0},
    {"space", KEY_CHARACTER, ' '},
};

/* 0 if it is none. */
static unsigned modifier_named(struct slice name)
{
    return slice_is_one_of(name, "ctrl|control|c") ? WITH_CTRL
           : slice_is_one_of(name, "alt|meta|m|a") ? WITH_ALT
           : slice_is_one_of(name, "shift|s")      ? WITH_SHIFT
           : slice_is_one_of(name, "super|cmd")    ? WITH_SUPER
                                                   : 0;
}

static bool take_modifier(const char **name, unsigned *modifiers)
{
    size_t length = strcspn(*name, "-+");
    unsigned modifier =
        (*name)[length] && (*name)[length + 1] ? modifier_named((struct slice){*name, length}) : 0;
    *modifiers |= modifier;
    *name += modifier ? length + 1 : 0;
    return modifier != 0;
}

bool key_parse_modifiers(const char *text, unsigned *modifiers)
{
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "+,-");
        if (!modifier_named((struct slice){text, length}))
            return false;
        *modifiers |= modifier_named((struct slice){text, length});
    }
    return true;
}

static bool parse_bare(struct key *key, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(named_keys); i++) {
        key->name = named_keys[i].name;
        key->code = named_keys[i].code;
        if (text_choice(named_keys[i].names, name) >= 0)
            return true;
    }
    int64_t number;
    if (tolower((unsigned char)name[0]) == 'f' && isdigit((unsigned char)name[1]) &&
        parse_integer(name + 1, 1, 12, &number)) {
        key->name = KEY_FUNCTION;
        key->code = number;
        return true;
    }
    key->name = KEY_CHARACTER;
    /* As browsers name the keys of letters and digits. */
    const char *last =
        text_after(name, "Key") ? text_after(name, "Key") : text_after(name, "Digit");
    if (last && isalnum((unsigned char)*last) && !last[1]) {
        key->code = tolower((unsigned char)*last);
        return true;
    }
    return *name && text_is_valid(name, strlen(name)) &&
           text_decode(name, strlen(name), &key->code) == strlen(name);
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

struct spelling {
    uint32_t number;
    char final;
};

static const struct spelling named[] = {
    [KEY_ENTER] = {13, 'u'},  [KEY_TAB] = {9, 'u'},       [KEY_BACKSPACE] = {127, 'u'},
    [KEY_ESCAPE] = {27, 'u'}, [KEY_UP] = {1, 'A'},        [KEY_DOWN] = {1, 'B'},
    [KEY_LEFT] = {1, 'D'},    [KEY_RIGHT] = {1, 'C'},     [KEY_INSERT] = {2, '~'},
    [KEY_DELETE] = {3, '~'},  [KEY_HOME] = {1, 'H'},      [KEY_END] = {1, 'F'},
    [KEY_PAGE_UP] = {5, '~'}, [KEY_PAGE_DOWN] = {6, '~'},
};

static const struct spelling function_keys[] = {
    {1, 'P'},  {1, 'Q'},  {13, '~'}, {1, 'S'},  {15, '~'}, {17, '~'},
    {18, '~'}, {19, '~'}, {20, '~'}, {21, '~'}, {23, '~'}, {24, '~'},
};

int key_control_code(uint32_t code)
{
    if (code == ' ' || (code >= '@' && code <= '_') || (code >= 'a' && code <= 'z'))
        return (int)code & 0x1f;
    return code == '?' ? 0x7f : code == '/' ? 0x1f : -1;
}

static uint32_t unshifted(struct key key)
{
    return (uint32_t)utf8proc_tolower((int32_t)key.code);
}

/* A capital takes Shift, except after Ctrl, where people write C-C for ctrl-c. */
static unsigned modifiers_of(struct key key)
{
    bool is_capital = key.name == KEY_CHARACTER && unshifted(key) != key.code;
    return key.modifiers | (is_capital && !(key.modifiers & WITH_CTRL) ? WITH_SHIFT : 0);
}

static uint32_t character_of(struct key key)
{
    return modifiers_of(key) & WITH_SHIFT ? (uint32_t)utf8proc_toupper((int32_t)key.code)
                                          : unshifted(key);
}

static bool types_text(struct key key)
{
    return key.name == KEY_CHARACTER && !(key.modifiers & NOT_FOR_TEXT);
}

static void write_kitty_event(struct key key, unsigned flags, bool is_release, struct buf *out)
{
    struct spelling spelling = key.name == KEY_CHARACTER  ? (struct spelling){unshifted(key), 'u'}
                               : key.name == KEY_FUNCTION ? function_keys[key.code - 1]
                                                          : named[key.name];
    bool has_text = flags & KITTY_TEXT && types_text(key) && !is_release;
    bool has_modifiers = modifiers_of(key) || is_release;
    buf_add_string(out, "\033[");
    if (spelling.number != 1 || has_modifiers)
        buf_printf(out, "%u", spelling.number);
    if (flags & KITTY_SHIFTED_KEYS && key.name == KEY_CHARACTER &&
        character_of(key) != spelling.number)
        buf_printf(out, ":%u", character_of(key));
    if (has_modifiers)
        buf_printf(out, ";%u%s", 1 + modifiers_of(key), is_release ? ":3" : "");
    if (has_text)
        buf_printf(out, "%s;%u", has_modifiers ? "" : ";", character_of(key));
    buf_add_char(out, spelling.final);
}

bool key_spell_for_kitty(struct key key, unsigned flags, struct buf *out)
{
    bool spells_all = flags & KITTY_ALL_KEYS;
    /* These stay as they were, so that one can type `reset` after a program has crashed. */
    bool edits_line = key.name == KEY_ENTER || key.name == KEY_TAB || key.name == KEY_BACKSPACE;
    if (!spells_all && (!(flags & KITTY_DISAMBIGUATES) || (edits_line && !key.modifiers)))
        return false;
    if (!spells_all && types_text(key))
        text_add_code(out, character_of(key));
    else
        write_kitty_event(key, flags, false, out);
    if (flags & KITTY_RELEASES)
        write_kitty_event(key, flags, true, out);
    return true;
}

bool key_spell_as_other_key(struct key key, int level, struct buf *out)
{
    bool is_back_tab = key.name == KEY_TAB && key.modifiers == WITH_SHIFT;
    if (level == 0 || !key.modifiers || key.modifiers & WITH_SUPER || key.name >= KEY_UP ||
        types_text(key) || is_back_tab)
        return false;
    bool is_well_known = key.name == KEY_CHARACTER
                             ? !(key.modifiers & WITH_CTRL) || key_control_code(key.code) >= 0
                             : key.modifiers == WITH_ALT || key.name > KEY_TAB;
    if (level == 1 && is_well_known)
        return false;
    buf_printf(out, "\033[27;%u;%u~", 1 + modifiers_of(key),
               key.name == KEY_CHARACTER ? character_of(key) : named[key.name].number);
    return true;
}
