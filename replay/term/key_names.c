#include "replay/term/key_names.h"

#include <ctype.h>
#include <strings.h>

#include "formats/base/text.h"

static const struct {
    const char *names;
    enum key_name name;
    uint32_t code;
} named_keys[] = {
    {"enter|return", KEY_ENTER, 0},
    {"tab", KEY_TAB, 0},
    {"backspace|bspace", KEY_BACKSPACE, 0},
    {"escape|esc", KEY_ESCAPE, 0},
    {"up", KEY_UP, 0},
    {"down", KEY_DOWN, 0},
    {"left", KEY_LEFT, 0},
    {"right", KEY_RIGHT, 0},
    {"insert|ins", KEY_INSERT, 0},
    {"delete|del", KEY_DELETE, 0},
    {"home", KEY_HOME, 0},
    {"end", KEY_END, 0},
    {"pageup|page-up|pgup", KEY_PAGE_UP, 0},
    {"pagedown|page-down|pgdn", KEY_PAGE_DOWN, 0},
    {"space", KEY_CHARACTER, ' '},
};

static bool take_modifier(const char **name, unsigned *modifiers)
{
    static const struct {
        const char *name;
        enum key_modifier modifier;
    } known[] = {{"ctrl", WITH_CTRL}, {"c", WITH_CTRL}, {"alt", WITH_ALT},     {"meta", WITH_ALT},
                 {"m", WITH_ALT},     {"a", WITH_ALT},  {"shift", WITH_SHIFT}, {"s", WITH_SHIFT}};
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
