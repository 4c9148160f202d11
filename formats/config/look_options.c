#include "formats/config/look_options.h"

#include "formats/base/text.h"

#define FIELD(name) .offset = offsetof(struct look_options, name)

const struct option_spec look_option_specs[] = {
    {"theme", "NAME|FILE", "colours (the recording's, else dark); SVG: auto[:LIGHT,DARK]",
     OPTION_TEXT, FIELD(theme)},
    {"list-themes", NULL, "print the names of the built-in themes", OPTION_FLAG,
     FIELD(list_themes)},
    {"window", NULL, "draw a title bar and rounded corners", OPTION_FLAG, FIELD(window)},
    {"title", "TEXT", "the window's title (the program's); implies --window", OPTION_TEXT,
     FIELD(title)},
    {"font-size", "PX", "(16)", OPTION_NUMBER, FIELD(type.font_size), 0, 4, LARGEST_EM},
    {"scale", "X", "multiplies every measure (1)", OPTION_NUMBER, FIELD(type.scale), 0, 0.1, 100},
    {"trim", NULL, "leave out blank rows and columns at the edges", OPTION_FLAG, FIELD(trim)},
    {"crop", "X,Y,COLSxROWS", "only these cells, counted from 0", OPTION_TEXT, FIELD(crop)},
    {"highlight", "REGEX", "mark the matches, and dim the rest", OPTION_TEXT, FIELD(highlight)},
    {"show-command", NULL, "put the recording's command above the screen", OPTION_FLAG,
     FIELD(shows_command)},
    {"margin", "PX", "around the window (0; with the next two: 40)", OPTION_INTEGER,
     FIELD(frame.margin), 0, 0, 16384},
    {"background", "COLOUR[,COLOUR]", "of the margin (none); two make a gradient", OPTION_TEXT,
     FIELD(frame.background)},
    {"shadow", NULL, "under the window", OPTION_FLAG, FIELD(frame.shadow)},
    {"padding", "PX", "around the grid (16)", OPTION_INTEGER, FIELD(padding), 0, 0, 16384},
    {"width", "PX", "the picture's exact width", OPTION_INTEGER, FIELD(frame.width), 0, 1, 16384},
    {"height", "PX", "and its height", OPTION_INTEGER, FIELD(frame.height), 0, 1, 16384},
    {"alt", "TEXT", "what an SVG or PNG shows, for screen readers", OPTION_TEXT, FIELD(alt)},
    {"no-cursor", NULL, "leave the cursor out", OPTION_UNSET, FIELD(cursor)},
    {"font", "FAMILY|FILE", "the text font (JetBrains Mono); again for fallbacks", OPTION_TEXTS,
     FIELD(fonts)},
    {"no-system-fonts", NULL, "use only linked-in fonts and files", OPTION_UNSET,
     FIELD(system_fonts)},
    {"ligatures", NULL, "join what the font joins, such as -> and !=", OPTION_FLAG,
     FIELD(ligatures)},
    {"line-height", "X", "as a multiple of the font size (1.3)", OPTION_NUMBER,
     FIELD(type.line_height), 0, 0.5, 4},
    {"letter-spacing", "PX", "added to a cell's width (0)", OPTION_NUMBER,
     FIELD(type.letter_spacing), 0, -100, 100},
    {"window-bar", BAR_STYLES, "its buttons; implies --window", OPTION_CHOICE,
     FIELD(frame.bar_style)},
    {"bar-height", "PX", "of the window's bar (36)", OPTION_INTEGER, FIELD(frame.bar_height), 0, 1,
     16384},
    {"radius", "PX", "of the corners (0; a window's: 10)", OPTION_INTEGER, FIELD(frame.radius), 0,
     0, 16384},
    {"no-bidi", NULL, "leave right-to-left text in the order of its cells", OPTION_UNSET,
     FIELD(bidi)},
    {"no-images", NULL, "leave inline images out", OPTION_UNSET, FIELD(images)},
    {"bold-is-bright", NULL, "bold text takes the bright colours", OPTION_FLAG,
     FIELD(bold_is_bright)},
    {"min-contrast", "RATIO", "lift text to this WCAG contrast; 1 adjusts no colour", OPTION_NUMBER,
     FIELD(min_contrast), 0, 1, 21},
    {"antialias", "LEVELS", "shades at the edges of text (256; GIF: 6)", OPTION_INTEGER,
     FIELD(antialias), 0, 2, 256},
    {"no-config", NULL, "take no defaults from files of configuration", OPTION_FLAG,
     FIELD(no_config)},
    {0}};

/* One string, or a list of them, in place of what an earlier layer said. */
static bool apply_texts(const struct option_spec *spec, struct texts *texts, const cJSON *member,
                        struct error *err)
{
    texts->count = 0;
    bool is_list = cJSON_IsArray(member);
    for (const cJSON *item = is_list ? member->child : member; item;
         item = is_list ? item->next : NULL) {
        if (!cJSON_IsString(item))
            return fail(err, "\"%s\" must be a string, or a list of them", spec->name);
        if (!option_store(spec, texts, item->valuestring, err))
            return error_prefix(err, "invalid \"%s\"", spec->name);
    }
    return true;
}

static bool apply_member(struct look_options *look, const cJSON *member, struct error *err)
{
    const struct option_spec *spec = look_option_specs;
    while (spec->name && strcmp(spec->name, member->string) != 0)
        spec++;
    if (!spec->name || text_choice("list-themes|no-config", spec->name) >= 0)
        return fail(err, "unknown look option \"%s\"", member->string);
    void *field = (char *)look + spec->offset;
    if (!spec->value) {
        *(bool *)field = cJSON_IsTrue(member) == (spec->kind == OPTION_FLAG);
        return cJSON_IsBool(member) || fail(err, "\"%s\" must be true or false", spec->name);
    }
    if (spec->kind == OPTION_TEXTS)
        return apply_texts(spec, field, member, err);
    bool is_text = spec->kind == OPTION_TEXT || spec->kind == OPTION_CHOICE;
    if (!cJSON_IsString(member) && (is_text || !cJSON_IsNumber(member)))
        return fail(err, "\"%s\" must be a %s", spec->name, is_text ? "string" : "number");
    struct label number;
    snprintf(number.text, sizeof number.text, "%.17g", member->valuedouble);
    return option_store(spec, field, cJSON_IsString(member) ? member->valuestring : number.text,
                        err) ||
           error_prefix(err, "invalid \"%s\"", spec->name);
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
    bool ok = config_load(config, &(struct config_plan){.skips_files = look->no_config}, err);
    for (size_t i = 0; ok && i < config->count; i++)
        ok = look_options_apply(look, &config->layers[i], given, err);
    return ok;
}
