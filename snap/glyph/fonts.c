#include "snap/glyph/fonts.h"

#include <strings.h>
#include <unistd.h>

#include "formats/base/text.h"
#include "formats/os/linked_file.h"

/* The fonts that the build took from the system's packages. Each is a whole TrueType file. */

extern const unsigned char text_regular[], text_bold[], text_italic[], text_bold_italic[];
extern const unsigned char symbols_regular[], symbols_bold[];
extern const unsigned char icons_regular[];

LINK_FILE(text_regular, JETBRAINS_DIR "/JetBrainsMono-Regular." JETBRAINS_TYPE);
LINK_FILE(text_bold, JETBRAINS_DIR "/JetBrainsMono-Bold." JETBRAINS_TYPE);
LINK_FILE(text_italic, JETBRAINS_DIR "/JetBrainsMono-Italic." JETBRAINS_TYPE);
LINK_FILE(text_bold_italic, JETBRAINS_DIR "/JetBrainsMono-BoldItalic." JETBRAINS_TYPE);
LINK_FILE(symbols_regular, DEJAVU_DIR "/DejaVuSansMono.ttf");
LINK_FILE(symbols_bold, DEJAVU_DIR "/DejaVuSansMono-Bold.ttf");
LINK_FILE(icons_regular, AWESOME_DIR "/fontawesome-webfont.ttf");

enum { BRANCH_ICON = 0xe0a0, LAST_CODE = 0x10ffff };

/* Past these, Font Awesome has leftovers where Nerd Fonts have other icons. */
enum { FIRST_AWESOME = 0xf000, LAST_AWESOME = 0xf2e0 };

static struct font *own(struct fonts *fonts, struct font *font)
{
    fonts->owned[fonts->owned_count++] = font;
    return font;
}

/*
 * Many fonts keep odds and ends in private use. One for terminals has powerline's, or no letters.
 */
static void note_icons(struct family *family)
{
    const struct font *font = family->faces[FACE_REGULAR];
    family->last_icon = font_has(font, BRANCH_ICON) || !font_has(font, 'a') ? LAST_CODE : 0;
}

static struct family *add_linked(struct fonts *fonts, const unsigned char *const files[FACES])
{
    struct family *family = &fonts->families[fonts->family_count++];
    for (int face = 0; face < FACES && files[face]; face++)
        family->faces[face] = own(fonts, font_from_memory(files[face]));
    note_icons(family);
    return family;
}

static bool open_chosen(struct fonts *fonts, struct font **faces, const char *chosen,
                        struct error *err)
{
    if (strchr(chosen, '/') || access(chosen, F_OK) == 0 || text_ends_with(chosen, ".ttf") ||
        text_ends_with(chosen, ".otf")) {
        faces[FACE_REGULAR] = own(fonts, font_open(chosen, 0, true, err));
        return faces[FACE_REGULAR] != NULL;
    }
    if (!fonts->use_system)
        return fail(err, "with --no-system-fonts, --font '%s' must be a file", chosen);
    for (int face = 0; face < FACES; face++)
        faces[face] = system_font_named(&fonts->system, chosen, face);
    return faces[FACE_REGULAR] ||
           fail(err, "no usable font or file named '%s' is installed", chosen);
}

static bool add_chosen(struct fonts *fonts, const char *chosen, struct error *err)
{
    struct family *family = &fonts->families[fonts->family_count++];
    if (!open_chosen(fonts, family->faces, chosen, err))
        return false;
    note_icons(family);
    return true;
}

bool fonts_open(struct fonts *fonts, const struct texts *chosen, bool use_system, struct error *err)
{
    const unsigned char *const text[FACES] = {text_regular, text_bold, text_italic,
                                              text_bold_italic};
    const unsigned char *const symbols[FACES] = {symbols_regular, symbols_bold};
    const unsigned char *const icons[FACES] = {icons_regular};
    *fonts = (struct fonts){.use_system = use_system};
    for (int i = 0; i < chosen->count; i++) {
        const char *name = chosen->items[i];
        if (strcasecmp(name, "JetBrains Mono") == 0)
            add_linked(fonts, text);
        else if (!use_system && strcasecmp(name, "DejaVu Sans Mono") == 0)
            add_linked(fonts, symbols);
        else if (!add_chosen(fonts, name, err))
            return false;
    }
    add_linked(fonts, text);
    add_linked(fonts, symbols);
    struct family *awesome = add_linked(fonts, icons);
    awesome->first_icon = FIRST_AWESOME;
    awesome->last_icon = LAST_AWESOME;
    return true;
}

void fonts_close(struct fonts *fonts)
{
    while (fonts->owned_count > 0)
        font_close(fonts->owned[--fonts->owned_count]);
    system_fonts_free(&fonts->system);
}

static bool may_draw(const struct family *family, uint32_t code)
{
    return code >= family->first_icon && (!code_is_icon(code) || code <= family->last_icon);
}

static struct font_choice find(struct fonts *fonts, const struct cluster *text, enum face face)
{
    /* Italic gives way first, then bold, and only then the family. */
    const unsigned tried[] = {face, face & FACE_BOLD, FACE_REGULAR};
    bool is_first_with_letters = true;
    for (const struct family *family = fonts->families;
         family < fonts->families + fonts->family_count; family++) {
        struct font *const *faces = family->faces;
        bool is_text_font = is_first_with_letters && font_has(faces[FACE_REGULAR], '0');
        is_first_with_letters &= !is_text_font;
        for (size_t i = 0; i < COUNT_OF(tried) && may_draw(family, text->codes[0]); i++)
            if (font_covers(faces[tried[i]], text))
                return (struct font_choice){faces[tried[i]], !is_text_font,
                                            is_text_font && !faces[face] ? face & ~tried[i] : 0};
    }
    struct font *font =
        fonts->use_system ? system_font_covering(&fonts->system, text, face & FACE_BOLD) : NULL;
    return (struct font_choice){font, true, FACE_REGULAR};
}

struct font_choice fonts_choose(struct fonts *fonts, const struct cluster *text, enum face face)
{
    struct font_choice choice = find(fonts, text, face);
    if (choice.font && !choice.font->is_stamped) {
        choice.font->is_stamped = true;
        fonts->stamp += font_checksum(choice.font);
    }
    return choice;
}
