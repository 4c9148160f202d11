#include "formats/config/look_options.h"

#include "formats/base/text.h"

#define FIELD(name) .offset = offsetof(struct look_options, name)

const struct field look_fields[] = {
    {"theme", "NAME|FILE", "colours (the recording's, else dark); SVG: auto[:LIGHT,DARK]",
     FIELD_TEXT, FIELD(theme)},
    {"list-themes", NULL, "print the names of the themes", FIELD_FLAG, FIELD(list_themes)},
    {"window", NULL, "draw a title bar and rounded corners", FIELD_FLAG, FIELD(window)},
    {"title", "TEXT", "the window's title (the program's); implies --window", FIELD_TEXT,
     FIELD(title)},
    {"font-size", "PX", "(16)", FIELD_NUMBER, FIELD(type.font_size), 0, 4, LARGEST_EM},
    {"scale", "X", "multiplies every measure (1)", FIELD_NUMBER, FIELD(type.scale), 0, 0.1, 100},
    {"trim", NULL, "leave out blank rows and columns at the edges", FIELD_FLAG, FIELD(trim)},
    {"crop", "X,Y,COLSxROWS", "only these cells, counted from 0", FIELD_TEXT, FIELD(crop)},
    {"highlight", "REGEX", "mark the matches, and dim the rest", FIELD_TEXT, FIELD(highlight)},
    {"show-command", NULL, "put the recording's command above the screen", FIELD_FLAG,
     FIELD(shows_command)},
    {"margin", "PX", "around the window (0; with the next two: 40)", FIELD_INTEGER,
     FIELD(frame.margin), 0, 0, 16384},
    {"background", "COLOUR[,COLOUR]", "of the margin (none); two make a gradient", FIELD_TEXT,
     FIELD(frame.background)},
    {"shadow", NULL, "under the window", FIELD_FLAG, FIELD(frame.shadow)},
    {"padding", "PX", "around the grid (16)", FIELD_INTEGER, FIELD(padding), 0, 0, 16384},
    {"width", "PX", "the picture's exact width", FIELD_INTEGER, FIELD(frame.width), 0, 1, 16384},
    {"height", "PX", "and its height", FIELD_INTEGER, FIELD(frame.height), 0, 1, 16384},
    {"alt", "TEXT", "what an SVG or PNG shows, for screen readers", FIELD_TEXT, FIELD(alt)},
    {"no-cursor", NULL, "leave the cursor out", FIELD_UNSET, FIELD(cursor)},
    {"font", "FAMILY|FILE", "the text font (JetBrains Mono); again for fallbacks", FIELD_TEXTS,
     FIELD(fonts)},
    {"no-system-fonts", NULL, "use only linked-in fonts and files", FIELD_UNSET,
     FIELD(system_fonts)},
    {"ligatures", NULL, "join what the font joins, such as -> and !=", FIELD_FLAG,
     FIELD(ligatures)},
    {"line-height", "X", "as a multiple of the font size (1.3)", FIELD_NUMBER,
     FIELD(type.line_height), 0, 0.5, 4},
    {"letter-spacing", "PX", "added to a cell's width (0)", FIELD_NUMBER,
     FIELD(type.letter_spacing), 0, -100, 100},
    {"window-bar", BAR_STYLES, "its buttons; implies --window", FIELD_CHOICE,
     FIELD(frame.bar_style)},
    {"bar-height", "PX", "of the window's bar (36)", FIELD_INTEGER, FIELD(frame.bar_height), 0, 1,
     16384},
    {"radius", "PX", "of the corners (0; a window's: 10)", FIELD_INTEGER, FIELD(frame.radius), 0, 0,
     16384},
    {"no-bidi", NULL, "leave right-to-left text in the order of its cells", FIELD_UNSET,
     FIELD(bidi)},
    {"no-images", NULL, "leave inline images out", FIELD_UNSET, FIELD(images)},
    {"bold-is-bright", NULL, "bold text takes the bright colours", FIELD_FLAG,
     FIELD(bold_is_bright)},
    {"min-contrast", "RATIO", "lift text to this WCAG contrast; 1 adjusts no colour", FIELD_NUMBER,
     FIELD(min_contrast), 0, 1, 21},
    {"antialias", "LEVELS", "shades at the edges of text (256; GIF: 6)", FIELD_INTEGER,
     FIELD(antialias), 0, 2, 256},
    {"no-config", NULL, "take no defaults from files of configuration", FIELD_FLAG,
     FIELD(no_config)},
    {0}};

static bool apply_member(struct look_options *look, const cJSON *member, struct error *err)
{
    const struct field *field = fields_find_name(look_fields, member->string);
    if (!field || text_choice("list-themes|no-config", field->name) >= 0)
        return fail(err, "unknown look option \"%s\"", member->string);
    look->has_font_size |= strcmp(field->name, "font-size") == 0;
    return field_read_json(field, (char *)look + field->offset, member, err);
}

bool look_options_apply(struct look_options *look, const struct config_layer *layer,
                        const struct words *given, struct error *err)
{
    const cJSON *member;
    cJSON_ArrayForEach (member, json_get(layer->root, "look"))
        if (!(given && words_have(given, member->string)) && !apply_member(look, member, err))
            return layer_blame(layer, member, err);
    return true;
}

bool look_options_configure(struct look_options *look, struct config *config,
                            const struct words *given, struct error *err)
{
    look->has_font_size |= given && words_have(given, "font-size");
    bool ok = config_load(config, &(struct config_plan){.skips_files = look->no_config}, err);
    for (size_t i = 0; ok && i < config->count; i++)
        ok = look_options_apply(look, &config->layers[i], given, err);
    return ok;
}
