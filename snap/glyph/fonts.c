#include "snap/glyph/fonts.h"

#include <strings.h>
#include <unistd.h>

#include "formats/base/text.h"
#include "snap/glyph/linked_fonts.h"

static void add_linked(struct fonts *fonts, const unsigned char *const files[FACES])
{
    for (int face = 0; face < FACES && files[face]; face++) {
        fonts->owned[fonts->owned_count] = font_from_memory(files[face]);
        fonts->families[fonts->family_count][face] = fonts->owned[fonts->owned_count++];
    }
    fonts->family_count++;
}

static bool add_chosen(struct fonts *fonts, const char *chosen, struct error *err)
{
    const struct font **family = fonts->families[fonts->family_count++];
    if (strchr(chosen, '/') || access(chosen, F_OK) == 0 || text_ends_with(chosen, ".ttf") ||
        text_ends_with(chosen, ".otf")) {
        family[FACE_REGULAR] = fonts->owned[fonts->owned_count++] = font_open(chosen, 0, true, err);
        return family[FACE_REGULAR] != NULL;
    }
    if (!fonts->use_system)
        return fail(err, "with --no-system-fonts, --font '%s' must be a file", chosen);
    for (int face = 0; face < FACES; face++)
        family[face] = system_font_named(&fonts->system, chosen, face);
    return family[FACE_REGULAR] ||
           fail(err, "no usable font or file named '%s' is installed", chosen);
}

bool fonts_open(struct fonts *fonts, const char *chosen, bool use_system, struct error *err)
{
    const unsigned char *const text[FACES] = {text_regular, text_bold, text_italic,
                                              text_bold_italic};
    const unsigned char *const symbols[FACES] = {symbols_regular, symbols_bold};
    *fonts = (struct fonts){.use_system = use_system};
    bool symbols_first = chosen && !use_system && strcasecmp(chosen, "DejaVu Sans Mono") == 0;
    if (chosen && !symbols_first && strcasecmp(chosen, "JetBrains Mono") != 0 &&
        !add_chosen(fonts, chosen, err))
        return false;
    add_linked(fonts, symbols_first ? symbols : text);
    add_linked(fonts, symbols_first ? text : symbols);
    return true;
}

void fonts_close(struct fonts *fonts)
{
    while (fonts->owned_count > 0)
        font_close(fonts->owned[--fonts->owned_count]);
    system_fonts_free(&fonts->system);
}

struct font_choice fonts_choose(struct fonts *fonts, uint32_t code, enum face face)
{
    /* Italic gives way first, then bold, and only then the family. */
    const unsigned tried[] = {face, face & FACE_BOLD, FACE_REGULAR};
    for (int family = 0; family < fonts->family_count; family++) {
        const struct font *const *faces = fonts->families[family];
        for (size_t i = 0; i < COUNT_OF(tried); i++)
            if (font_has(faces[tried[i]], code))
                return (struct font_choice){faces[tried[i]], family > 0,
                                            family == 0 && !faces[face] ? face & ~tried[i] : 0};
    }
    const struct font *font =
        fonts->use_system ? system_font_covering(&fonts->system, code, face & FACE_BOLD) : NULL;
    return (struct font_choice){font, true, FACE_REGULAR};
}
