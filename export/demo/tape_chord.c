#include "export/demo/tape_chord.h"

#include <ctype.h>
#include <stdlib.h>

#include "replay/term/input.h"
#include "replay/term/key.h"

static bool can_be_pressed(const char *name)
{
    struct term *term = term_new((struct size){1, 1});
    struct buf bytes = {0};
    struct error ignored;
    struct key key;
    bool ok = key_parse(&key, name, &ignored) && term_encode_key(term, key, &bytes);
    buf_free(&bytes);
    term_free(term);
    return ok;
}

static char *spell(unsigned modifiers, const char *key)
{
    bool is_letter = key[0] && !key[1];
    char letter[] = {key[0], '\0'};
    if (modifiers & WITH_CTRL)
        letter[0] = key[0] == '-' ? '_' : (char)tolower((unsigned char)key[0]);
    else if (modifiers & WITH_SHIFT)
        letter[0] = (char)toupper((unsigned char)key[0]);
    return mem_string(is_letter ? letter : key);
}

char *tape_chord_name(unsigned modifiers, const char *key)
{
    const unsigned kept[] = {modifiers, modifiers & ~WITH_SHIFT, modifiers & WITH_ALT};
    char *spelled = spell(modifiers, key);
    char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(kept) && !name; i++) {
        name = format_string("%s%s%s%s", kept[i] & WITH_CTRL ? "ctrl-" : "",
                             kept[i] & WITH_ALT ? "alt-" : "", kept[i] & WITH_SHIFT ? "shift-" : "",
                             spelled);
        if (!can_be_pressed(name)) {
            free(name);
            name = NULL;
        }
    }
    free(spelled);
    return name;
}
