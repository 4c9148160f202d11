/* Themes from files: see theme.h. */
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/text.h"
#include "formats/theme.h"

enum { MAX_THEME_FILE = 1000000 };

#define BLANKS " \t\r"

/* Windows Terminal's settings hold a list of schemes, and may name the one in use. */
static const cJSON *choose_scheme(const cJSON *settings, const cJSON *schemes, struct error *err)
{
    const char *wanted =
        json_text(json_get(json_get(settings, "profiles"), "defaults"), "colorScheme");
    int count = cJSON_GetArraySize(schemes);
    const cJSON *scheme;
    cJSON_ArrayForEach (scheme, schemes) {
        const char *name = json_text(scheme, "name");
        if (count == 1 || (wanted && name && strcmp(name, wanted) == 0))
            return scheme;
    }
    error_set(err, STATUS_ERROR,
              "it has %d schemes, and none is its profiles' default; save the one that you want in "
              "a file of its own",
              count);
    return NULL;
}

static bool read_object(struct theme *theme, const cJSON *object, struct error *err)
{
    const cJSON *schemes = cJSON_IsArray(object) ? object : json_get(object, "schemes");
    if (cJSON_IsArray(schemes) && !(object = choose_scheme(object, schemes, err)))
        return false;
    if (cJSON_IsObject(json_get(object, "theme")))
        object = json_get(object, "theme");
    if (!json_get(object, "foreground") && !json_get(object, "background"))
        return theme_from_json(theme, object, err);
    return theme_change_by_scheme(theme, object, err);
}

static bool read_json(struct theme *theme, char *text, struct error *err)
{
    cJSON_Minify(text); /* for the comments that settings have */
    cJSON *object = json_parse(text, strlen(text));
    bool ok = object ? read_object(theme, object, err) : fail(err, "it is not valid JSON");
    cJSON_Delete(object);
    return ok;
}

/* Where a key of kitty's or Ghostty's puts its colour, or NULL. May move *value past an index. */
static rgb *color_for(struct theme *theme, const char *key, char **value)
{
    if (text_choice("foreground|background", key) >= 0)
        return *key == 'f' ? &theme->fg : &theme->bg;
    if (text_choice("cursor|cursor-color", key) >= 0)
        return &theme->cursor;
    const char *digits = strcmp(key, "palette") == 0 ? *value : text_after(key, "color");
    char *end = NULL;
    unsigned long index = digits ? strtoul(digits, &end, 10) : 0;
    if (!digits || end == digits || index >= COUNT_OF(theme->palette))
        return NULL;
    if (digits == *value)
        *value = end + strspn(end, BLANKS "=");
    return &theme->palette[index];
}

/* `key value` for kitty, and `key = value` for Ghostty, which may leave the # out. */
static bool read_setting(struct theme *theme, char *line, int *taken, struct error *err)
{
    char *key = line + strspn(line, BLANKS);
    char *key_end = key + strcspn(key, BLANKS "=");
    char *value = key_end + strspn(key_end, BLANKS "=\"");
    *key_end = '\0';
    rgb *target = color_for(theme, key, &value);
    if (!target)
        return true;
    value[strcspn(value, BLANKS "\"")] = '\0';
    char *color = format_string("%s%s", strpbrk(value, "#:") ? "" : "#", value);
    rgb parsed;
    bool is_color = rgb_parse(color, &parsed);
    free(color);
    if (is_color)
        *target = parsed;
    *taken += is_color;
    theme->has_cursor |= is_color && target == &theme->cursor;
    /* A cursor may be told to take the colours of its cell. */
    return is_color || target == &theme->cursor ||
           fail(err, "%s must be a colour such as #d0d0d0, and not '%s'", key, value);
}

static bool read_settings(struct theme *theme, char *text, struct error *err)
{
    int taken = 0;
    for (int number = 1; text; number++)
        if (!read_setting(theme, strsep(&text, "\n"), &taken, err))
            return error_prefix(err, "line %d", number);
    return taken > 0 || fail(err, "it is not a theme: expected JSON, or the settings of kitty or "
                                  "Ghostty, in UTF-8");
}

static bool refuse_name(const char *name, struct error *err)
{
    const char *near = theme_name_near(name);
    if (near)
        return fail(err, "no theme or file named %s; did you mean %s?", name, near);
    return fail(err, "no theme or file named %s (see --list-themes)", name);
}

static bool read_file(struct theme *theme, const char *path, struct error *err)
{
    struct buf file = {0};
    bool ok = buf_read_file(&file, path, MAX_THEME_FILE, err);
    text_take_file(&file); /* a comment in another encoding does no harm */
    char *text = file.data;
    bool is_json = is_among(text[strspn(text, BLANKS "\n")], "{[/");
    if (ok && !(is_json ? read_json : read_settings)(theme, text, err))
        ok = error_prefix(err, "%s", path);
    buf_free(&file);
    return ok;
}

bool theme_load(struct theme *theme, const char *name_or_path, struct error *err)
{
    const struct theme *named = theme_named(name_or_path);
    *theme = *(named ? named : theme_named("dark"));
    if (named)
        return true;
    if (access(name_or_path, F_OK) == 0)
        return read_file(theme, name_or_path, err);
    char *installed = theme_find_installed(name_or_path);
    bool ok = installed ? read_file(theme, installed, err) : refuse_name(name_or_path, err);
    free(installed);
    return ok;
}

bool theme_choice_is_pair(const char *choice)
{
    return strcmp(choice, "auto") == 0 || text_starts_with(choice, "auto:");
}

bool theme_load_choice(struct theme themes[2], bool is_built_in[2], const char *choice,
                       struct error *err)
{
    if (!theme_choice_is_pair(choice)) {
        bool ok = theme_load(&themes[0], choice, err);
        themes[1] = themes[0];
        is_built_in[0] = is_built_in[1] = theme_named(choice) != NULL;
        return ok;
    }
    const char *pair = strcmp(choice, "auto") == 0 ? "light,dark" : choice + strlen("auto:");
    const char *dark = text_after(strchr(pair, ','), ",");
    if (!dark)
        return fail(err, "invalid --theme '%s': expected auto:LIGHT,DARK", choice);
    char *light = mem_string_until(pair, ",");
    is_built_in[0] = theme_named(dark) != NULL;
    is_built_in[1] = theme_named(light) != NULL;
    bool ok = theme_load(&themes[1], light, err) && theme_load(&themes[0], dark, err);
    free(light);
    return ok;
}

bool theme_check_choice(const char *choice, struct error *err)
{
    struct theme themes[2];
    bool is_built_in[2];
    return theme_load_choice(themes, is_built_in, choice, err);
}
