#include "formats/theme.h"

#include <stdlib.h>

#include "formats/base/text.h"

rgb theme_color(const struct theme *theme, int index)
{
    static const rgb level[] = {0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff};
    if (index < 16)
        return theme->palette[index];
    if (index >= 232)
        return 0x010101U * (8 + 10 * (index - 232));
    index -= 16;
    return level[index / 36] << 16 | level[index / 6 % 6] << 8 | level[index % 6];
}

bool rgb_parse(const char *text, rgb *color)
{
    static const char hex[] = "0123456789abcdefABCDEF";
    bool slashes = text_starts_with(text, "rgb:");
    if (!slashes && text[0] != '#')
        return false;
    text += slashes ? 4 : 1;
    size_t digits = strlen(text) / 3;
    rgb parsed = 0;
    for (int channel = 0; channel < 3; channel++) {
        if (slashes && channel > 0 && *text++ != '/')
            return false;
        if (slashes)
            digits = strspn(text, hex);
        if (digits < 1 || digits > 4 || strspn(text, hex) < digits)
            return false;
        char field[5];
        snprintf(field, sizeof field, "%.*s", (int)digits, text);
        unsigned long max = (1UL << 4 * digits) - 1;
        parsed = parsed << 8 | (rgb)((strtoul(field, NULL, 16) * 255 + max / 2) / max);
        text += digits;
    }
    *color = parsed;
    return *text == '\0';
}

struct label rgb_format(rgb color)
{
    struct label label;
    snprintf(label.text, sizeof label.text, "#%06x", color & 0xffffff);
    return label;
}

static bool parse_palette(struct theme *theme, const char *text)
{
    size_t count = 0;
    for (; *text; count++) {
        char color[16];
        size_t length = strcspn(text, ":");
        snprintf(color, sizeof color, "%.*s", (int)MIN(length, sizeof color - 1), text);
        if (count == COUNT_OF(theme->palette) || !rgb_parse(color, &theme->palette[count]))
            return false;
        text += length + (text[length] == ':');
    }
    if (count == 8)
        memcpy(theme->palette + 8, theme->palette, 8 * sizeof(rgb));
    return count == 8 || count == 16;
}

bool theme_from_json(struct theme *theme, const cJSON *object, struct error *err)
{
    const char *fg = json_text(object, "fg");
    const char *bg = json_text(object, "bg");
    const char *palette = json_text(object, "palette");
    if (!fg || !rgb_parse(fg, &theme->fg))
        return fail(err, "\"fg\" must be a colour such as \"#d0d0d0\"");
    if (!bg || !rgb_parse(bg, &theme->bg))
        return fail(err, "\"bg\" must be a colour such as \"#101010\"");
    if (!palette || !parse_palette(theme, palette))
        return fail(err, "\"palette\" must be 8 or 16 colours joined by ':'");
    return true;
}

cJSON *theme_to_json(const struct theme *theme)
{
    struct buf palette = {0};
    for (size_t i = 0; i < COUNT_OF(theme->palette); i++)
        buf_printf(&palette, "%s%s", i ? ":" : "", rgb_format(theme->palette[i]).text);
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "fg", rgb_format(theme->fg).text);
    json_add_text(object, "bg", rgb_format(theme->bg).text);
    json_add_text(object, "palette", buf_string(&palette));
    buf_free(&palette);
    return object;
}

static bool take_color(const cJSON *object, const char *key, rgb *color, struct error *err)
{
    const char *text = json_text(object, key);
    return !json_get(object, key) || (text && rgb_parse(text, color)) ||
           fail(err, "\"%s\" must be a colour such as \"#d0d0d0\"", key);
}

bool theme_change_by_scheme(struct theme *theme, const cJSON *scheme, struct error *err)
{
    static const char *const keys[] = {"black",       "red",          "green",       "yellow",
                                       "blue",        "purple",       "cyan",        "white",
                                       "brightBlack", "brightRed",    "brightGreen", "brightYellow",
                                       "brightBlue",  "brightPurple", "brightCyan",  "brightWhite"};
    enum { MAGENTA = 5, BRIGHT_MAGENTA = 13 };
    theme->has_cursor = json_get(scheme, "cursor") || json_get(scheme, "cursorColor");
    bool ok = take_color(scheme, "foreground", &theme->fg, err) &&
              take_color(scheme, "background", &theme->bg, err) &&
              take_color(scheme, "cursor", &theme->cursor, err) &&
              take_color(scheme, "cursorColor", &theme->cursor, err) &&
              take_color(scheme, "magenta", &theme->palette[MAGENTA], err) &&
              take_color(scheme, "brightMagenta", &theme->palette[BRIGHT_MAGENTA], err);
    for (size_t i = 0; ok && i < COUNT_OF(keys); i++)
        ok = take_color(scheme, keys[i], &theme->palette[i], err);
    return ok;
}
