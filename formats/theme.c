#include "formats/theme.h"

#include <stdlib.h>
#include <unistd.h>

#include "formats/base/text.h"

enum { MAX_THEME_FILE = 1000000 };

/* clang-format off */
static const struct {
    const char *name;
    struct theme theme;
} built_in[] = {
    {"dark", {0xd8dee9, 0x16181d,
     {0x1b1e24, 0xf0666e, 0x7ec87e, 0xe5c065, 0x3f7de0, 0xc585e0, 0x4fc1cc, 0xc5cbd6,
      0x6b7385, 0xff8a90, 0x9ee29a, 0xf7d98b, 0x82b4ff, 0xdda6f5, 0x7fdde5, 0xffffff}}},
    {"light", {0x24292f, 0xffffff,
     {0x1b1f24, 0xcf2e38, 0x1f883d, 0xa06e00, 0x1f66d6, 0x9048d0, 0x12899a, 0xd5d9df,
      0x656d78, 0xe0434c, 0x2a9a4a, 0xb88400, 0x3d82f0, 0xa765e6, 0x1b9db0, 0xf8f9fb}}},
    {"catppuccin-latte", {0x4c4f69, 0xeff1f5,
     {0x5c5f77, 0xd20f39, 0x40a02b, 0xdf8e1d, 0x1e66f5, 0xea76cb, 0x179299, 0xacb0be,
      0x6c6f85, 0xd20f39, 0x40a02b, 0xdf8e1d, 0x1e66f5, 0xea76cb, 0x179299, 0xbcc0cc}}},
    {"catppuccin-mocha", {0xcdd6f4, 0x1e1e2e,
     {0x45475a, 0xf38ba8, 0xa6e3a1, 0xf9e2af, 0x89b4fa, 0xf5c2e7, 0x94e2d5, 0xbac2de,
      0x585b70, 0xf38ba8, 0xa6e3a1, 0xf9e2af, 0x89b4fa, 0xf5c2e7, 0x94e2d5, 0xa6adc8}}},
    {"dracula", {0xf8f8f2, 0x282a36,
     {0x21222c, 0xff5555, 0x50fa7b, 0xf1fa8c, 0xbd93f9, 0xff79c6, 0x8be9fd, 0xf8f8f2,
      0x6272a4, 0xff6e6e, 0x69ff94, 0xffffa5, 0xd6acff, 0xff92df, 0xa4ffff, 0xffffff}}},
    {"github-dark", {0xe6edf3, 0x0d1117,
     {0x484f58, 0xff7b72, 0x3fb950, 0xd29922, 0x58a6ff, 0xbc8cff, 0x39c5cf, 0xb1bac4,
      0x6e7681, 0xffa198, 0x56d364, 0xe3b341, 0x79c0ff, 0xd2a8ff, 0x56d4dd, 0xffffff}}},
    {"github-light", {0x1f2328, 0xffffff,
     {0x24292f, 0xcf222e, 0x116329, 0x4d2d00, 0x0969da, 0x8250df, 0x1b7c83, 0x6e7781,
      0x57606a, 0xa40e26, 0x1a7f37, 0x633c01, 0x218bff, 0xa475f9, 0x3192aa, 0x8c959f}}},
    {"gruvbox-dark", {0xebdbb2, 0x282828,
     {0x282828, 0xcc241d, 0x98971a, 0xd79921, 0x458588, 0xb16286, 0x689d6a, 0xa89984,
      0x928374, 0xfb4934, 0xb8bb26, 0xfabd2f, 0x83a598, 0xd3869b, 0x8ec07c, 0xebdbb2}}},
    {"gruvbox-light", {0x3c3836, 0xfbf1c7,
     {0xfbf1c7, 0xcc241d, 0x98971a, 0xd79921, 0x458588, 0xb16286, 0x689d6a, 0x7c6f64,
      0x928374, 0x9d0006, 0x79740e, 0xb57614, 0x076678, 0x8f3f71, 0x427b58, 0x3c3836}}},
    {"monokai", {0xf8f8f2, 0x272822,
     {0x272822, 0xf92672, 0xa6e22e, 0xf4bf75, 0x66d9ef, 0xae81ff, 0xa1efe4, 0xf8f8f2,
      0x75715e, 0xf92672, 0xa6e22e, 0xf4bf75, 0x66d9ef, 0xae81ff, 0xa1efe4, 0xf9f8f5}}},
    {"nord", {0xd8dee9, 0x2e3440,
     {0x3b4252, 0xbf616a, 0xa3be8c, 0xebcb8b, 0x81a1c1, 0xb48ead, 0x88c0d0, 0xe5e9f0,
      0x4c566a, 0xbf616a, 0xa3be8c, 0xebcb8b, 0x81a1c1, 0xb48ead, 0x8fbcbb, 0xeceff4}}},
    {"one-dark", {0xabb2bf, 0x282c34,
     {0x282c34, 0xe06c75, 0x98c379, 0xe5c07b, 0x61afef, 0xc678dd, 0x56b6c2, 0xabb2bf,
      0x5c6370, 0xe06c75, 0x98c379, 0xe5c07b, 0x61afef, 0xc678dd, 0x56b6c2, 0xffffff}}},
    {"solarized-dark", {0x839496, 0x002b36,
     {0x073642, 0xdc322f, 0x859900, 0xb58900, 0x268bd2, 0xd33682, 0x2aa198, 0xeee8d5,
      0x586e75, 0xcb4b16, 0x586e75, 0x657b83, 0x839496, 0x6c71c4, 0x93a1a1, 0xfdf6e3}}},
    {"solarized-light", {0x657b83, 0xfdf6e3,
     {0x073642, 0xdc322f, 0x859900, 0xb58900, 0x268bd2, 0xd33682, 0x2aa198, 0xeee8d5,
      0x002b36, 0xcb4b16, 0x586e75, 0x657b83, 0x839496, 0x6c71c4, 0x93a1a1, 0xfdf6e3}}},
    {"tokyo-night", {0xc0caf5, 0x1a1b26,
     {0x15161e, 0xf7768e, 0x9ece6a, 0xe0af68, 0x7aa2f7, 0xbb9af7, 0x7dcfff, 0xa9b1d6,
      0x414868, 0xf7768e, 0x9ece6a, 0xe0af68, 0x7aa2f7, 0xbb9af7, 0x7dcfff, 0xc0caf5}}},
};
/* clang-format on */

const char *theme_name(size_t index)
{
    return index < COUNT_OF(built_in) ? built_in[index].name : NULL;
}

const struct theme *theme_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (strcmp(built_in[i].name, name) == 0)
            return &built_in[i].theme;
    return NULL;
}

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
        unsigned long most = (1UL << 4 * digits) - 1;
        parsed = parsed << 8 | (rgb)((strtoul(field, NULL, 16) * 255 + most / 2) / most);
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
        snprintf(color, sizeof color, "%.*s", (int)LESSER(length, sizeof color - 1), text);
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

bool theme_load(struct theme *theme, const char *name_or_path, struct error *err)
{
    const struct theme *named = theme_named(name_or_path);
    if (named) {
        *theme = *named;
        return true;
    }
    if (access(name_or_path, F_OK) != 0)
        return fail(err, "no theme or file named %s (see --list-themes)", name_or_path);
    struct buf text = {0};
    bool ok = buf_read_file(&text, name_or_path, MAX_THEME_FILE, err);
    cJSON *object = ok ? json_parse(text.data, text.length) : NULL;
    if (ok && !cJSON_IsObject(object))
        ok =
            fail(err, "%s is not a theme: expected a JSON object with fg, bg and palette, in UTF-8",
                 name_or_path);
    const cJSON *wrapped = json_get(object, "theme");
    if (ok && !theme_from_json(theme, wrapped ? wrapped : object, err))
        ok = error_prefix(err, "%s", name_or_path);
    cJSON_Delete(object);
    buf_free(&text);
    return ok;
}
