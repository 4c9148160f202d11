/* Colour themes: the built-in ones, asciicast's fg/bg/palette form, and Windows Terminal's. */
#ifndef FORMATS_THEME_H
#define FORMATS_THEME_H

#include "formats/base/words.h"
#include "formats/json/json.h"

/* 0xRRGGBB */
typedef uint32_t rgb;

struct theme {
    rgb fg, bg;
    rgb palette[16];
    bool has_cursor;
    rgb cursor;
};

/* The built-in names, then NULL. */
const char *theme_name(size_t index);

/* NULL if no built-in theme has that name, whatever its case, spaces and hyphens. */
const struct theme *theme_named(const char *name);

/* The built-in name that was probably meant, or NULL. */
const char *theme_name_near(const char *name);

/* Whether two names differ only in case, spaces, hyphens and underscores. */
bool theme_names_match(const char *a, const char *b);

/* The file of Ghostty's or kitty's theme of that name, for the caller to free; or NULL. */
char *theme_find_installed(const char *name);

/* Adds the names of those themes, but none that is built in. The list owns its strings. */
void theme_list_installed(struct words *names);

/*
 * A built-in name; else a file of asciicast, Windows Terminal, kitty or Ghostty; else the name of
 * an installed theme.
 */
bool theme_load(struct theme *theme, const char *name_or_path, struct error *err);

/* What --theme takes: one theme, "auto" or "auto:LIGHT,DARK". */
bool theme_choice_is_pair(const char *choice);

/* The dark one first. Without a pair, both are the same. */
bool theme_load_choice(struct theme themes[2], bool is_built_in[2], const char *choice,
                       struct error *err);

/* Loads it only to see that it can be. */
bool theme_check_choice(const char *choice, struct error *err);

bool theme_from_json(struct theme *theme, const cJSON *object, struct error *err);
cJSON *theme_to_json(const struct theme *theme);

/* Takes the colours that a scheme of Windows Terminal has, and keeps the others. */
bool theme_change_by_scheme(struct theme *theme, const cJSON *scheme, struct error *err);

/* Colours 16 to 255 are xterm's cube and greys in every theme. */
rgb theme_color(const struct theme *theme, int index);

/* X11's "#rrggbb" and "rgb:r/g/b" forms. */
bool rgb_parse(const char *text, rgb *color);

/* "#rrggbb" */
struct label rgb_format(rgb color);

#endif
