#include "snap/glyph/system_fonts.h"

#include <string.h>

#include "formats/base/mem.h"

/* Stands in the table for a file that could not be used. */
static struct font unusable;

/* Where fontconfig is not installed, the library would complain on stderr that it has no file. */
static FcConfig *load_config(void)
{
    static const char usual[] =
        "<fontconfig><dir>/usr/share/fonts</dir><dir>/usr/local/share/fonts</dir>"
        "<dir prefix=\"xdg\">fonts</dir><cachedir "
        "prefix=\"xdg\">fontconfig</cachedir></fontconfig>";
    FcConfig *config = mem_checked(FcConfigCreate());
    FcChar8 *file = FcConfigGetFilename(config, NULL);
    if (file) {
        FcStrFree(file);
        FcConfigDestroy(config);
        return mem_checked(FcInitLoadConfigAndFonts());
    }
    FcConfigParseAndLoadFromMemory(config, (const FcChar8 *)usual, FcFalse);
    FcConfigBuildFonts(config);
    return config;
}

static FcPattern *make_query(struct system_fonts *system, const char *family, enum face face)
{
    if (!system->config)
        system->config = load_config();
    FcPattern *query = mem_checked(FcPatternCreate());
    FcPatternAddString(query, FC_FAMILY, (const FcChar8 *)family);
    /* So that the user's locale does not change a picture. */
    FcPatternAddString(query, FC_LANG, (const FcChar8 *)"en");
    FcPatternAddInteger(query, FC_WEIGHT, face & FACE_BOLD ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR);
    FcPatternAddInteger(query, FC_SLANT, face & FACE_ITALIC ? FC_SLANT_ITALIC : FC_SLANT_ROMAN);
    FcConfigSubstitute(system->config, query, FcMatchPattern);
    FcDefaultSubstitute(query);
    return query;
}

static const char *text_of(const FcPattern *font, const char *property, int nth)
{
    FcChar8 *text;
    return FcPatternGetString(font, property, nth, &text) == FcResultMatch ? (char *)text : NULL;
}

static int number_of(const FcPattern *font, const char *property)
{
    int number = 0;
    FcPatternGetInteger(font, property, 0, &number);
    return number;
}

static bool is_color(const FcPattern *font)
{
    FcBool color = FcFalse;
    FcPatternGetBool(font, FC_COLOR, 0, &color);
    return color;
}

static struct font *open_font(struct system_fonts *system, const FcPattern *found)
{
    const char *path = text_of(found, FC_FILE, 0);
    int index = number_of(found, FC_INDEX);
    /* stb draws only the default instance of a variable font. */
    if (!path || index >> 16)
        return NULL;
    uint64_t key = mem_hash(path, strlen(path)) + index;
    struct font *font = map_get(&system->opened, key);
    if (!font) {
        struct error ignored;
        font = font_open(path, index, false, &ignored);
        map_put(&system->opened, key, font ? font : &unusable);
    }
    return font == &unusable ? NULL : font;
}

static FcFontSet *sort_fonts(struct system_fonts *system, const char *family, enum face face)
{
    FcResult result;
    FcPattern *query = make_query(system, family, face);
    FcFontSet *fonts = FcFontSort(system->config, query, FcFalse, NULL, &result);
    FcPatternDestroy(query);
    return fonts ? fonts : mem_checked(FcFontSetCreate());
}

static bool is_face_of(const FcPattern *font, const char *family, enum face face)
{
    bool named = strcmp(family, "monospace") == 0;
    for (int nth = 0; !named && text_of(font, FC_FAMILY, nth); nth++)
        named = FcStrCmpIgnoreCase((const FcChar8 *)text_of(font, FC_FAMILY, nth),
                                   (const FcChar8 *)family) == 0;
    bool bold = number_of(font, FC_WEIGHT) >= FC_WEIGHT_DEMIBOLD;
    bool italic = number_of(font, FC_SLANT) != FC_SLANT_ROMAN;
    return named && (int)face == (bold ? FACE_BOLD : 0) + (italic ? FACE_ITALIC : 0);
}

struct font *system_font_named(struct system_fonts *system, const char *family, enum face face)
{
    FcFontSet *fonts = sort_fonts(system, family, face);
    struct font *font = NULL;
    for (int i = 0; i < fonts->nfont && !font; i++)
        if (is_face_of(fonts->fonts[i], family, face))
            font = open_font(system, fonts->fonts[i]);
    FcFontSetDestroy(fonts);
    return font;
}

static const FcFontSet *preferred(struct system_fonts *system, bool bold)
{
    if (!system->by_preference[bold])
        system->by_preference[bold] =
            sort_fonts(system, "monospace", bold ? FACE_BOLD : FACE_REGULAR);
    return system->by_preference[bold];
}

/* Many fonts keep odds and ends in private use; in a terminal, a Nerd Font's icons are meant. */
static bool is_nerd_font(const FcPattern *font)
{
    for (int nth = 0; text_of(font, FC_FAMILY, nth); nth++)
        if (strstr(text_of(font, FC_FAMILY, nth), "Nerd") ||
            strstr(text_of(font, FC_FAMILY, nth), " NF"))
            return true;
    return false;
}

static bool lists(const FcPattern *font, const struct cluster *text)
{
    FcCharSet *coverage;
    bool has_all = FcPatternGetCharSet(font, FC_CHARSET, 0, &coverage) == FcResultMatch;
    for (uint32_t i = 0; has_all && i < text->count; i++)
        has_all = FcCharSetHasChar(coverage, text->codes[i]) || code_has_no_ink(text->codes[i]);
    return has_all;
}

struct font *system_font_covering(struct system_fonts *system, const struct cluster *text,
                                  bool bold)
{
    const FcFontSet *fonts = preferred(system, bold);
    for (int i = 0; i < fonts->nfont; i++) {
        const FcPattern *found = fonts->fonts[i];
        if (is_color(found) || !lists(found, text) ||
            (code_is_icon(text->codes[0]) && !is_nerd_font(found)))
            continue;
        struct font *font = open_font(system, found);
        if (font_covers(font, text))
            return font;
    }
    return NULL;
}

const char *system_color_font(struct system_fonts *system, int nth)
{
    const FcFontSet *fonts = preferred(system, false);
    for (int i = 0; i < fonts->nfont; i++)
        if (is_color(fonts->fonts[i]) && nth-- == 0)
            return text_of(fonts->fonts[i], FC_FILE, 0);
    return NULL;
}

static void close_opened(void *font)
{
    if (font != &unusable)
        font_close(font);
}

void system_fonts_free(struct system_fonts *system)
{
    map_free(&system->opened, close_opened);
    for (size_t i = 0; i < COUNT_OF(system->by_preference); i++)
        if (system->by_preference[i])
            FcFontSetDestroy(system->by_preference[i]);
    if (system->config)
        FcConfigDestroy(system->config);
}
