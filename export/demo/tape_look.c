#include "export/demo/tape_look.h"

#include <math.h>
#include <stdlib.h>

#include "formats/base/text.h"
#include "snap/scene/look.h"

/* vhs's terminal is a web page, which keeps this much for its own padding and scroll bar. */
enum { PAGE_WIDTH = 25, PAGE_HEIGHT = 10 };

/* The measures of vhs's font, in ems. Its page rounds each separately. */
#define ADVANCE 0.6
#define ASCENT 1.02
#define DESCENT 0.3

void tape_look_begin(struct demo *demo)
{
    struct export_options *clip = &demo->clip;
    clip->fps = 50;
    clip->blinks = true;
    clip->default_hold = 0;
    clip->look.no_config = true;
    clip->look.padding = 60;
    clip->look.type = (struct type_size){22, 1, 1, 1};
    clip->look.frame = (struct frame_options){
        .background = "#171717", .bar_style = -1, .width = 1200, .height = 600, .bar_height = 30};
    clip->look.bold_is_bright = true;
    demo->has_theme = true;
    demo->theme = *theme_named("vhs");
}

static bool set_theme(struct demo *demo, const char *value, struct error *err)
{
    const struct theme *named = theme_named(*value && *value != '{' ? value : "vhs");
    char *installed = named ? NULL : theme_find_installed(value);
    if (installed)
        return theme_load(&demo->theme, demo_own(demo, installed), err);
    if (!named && theme_name_near(value))
        return fail(err, "there is no theme '%s' here; did you mean %s?", value,
                    theme_name_near(value));
    if (!named)
        return fail(err,
                    "there is no theme '%s' here (see reel-snap --list-themes); its JSON would do",
                    value);
    struct theme theme = *named;
    cJSON *scheme = *value == '{' ? json_parse(value, strlen(value)) : cJSON_CreateObject();
    bool ok =
        scheme ? theme_change_by_scheme(&theme, scheme, err) : fail(err, "it is not valid JSON");
    if (ok)
        demo->theme = theme;
    cJSON_Delete(scheme);
    return ok;
}

/* The first of a list, as in CSS, that is installed. */
static bool set_font(struct demo *demo, const char *families, struct error *err)
{
    for (const char *rest = families; *(rest += strspn(rest, ", "));) {
        char *family = demo_own(demo, mem_string_until(rest, ","));
        rest += strlen(family);
        const struct texts chosen = {{family}, 1};
        struct fonts fonts;
        bool is_installed = fonts_open(&fonts, &chosen, true, err);
        fonts_close(&fonts);
        if (is_installed) {
            demo->clip.look.fonts = chosen;
            return true;
        }
    }
    return fail(err, "the font '%s' is not installed, so JetBrains Mono stands in", families);
}

static bool set_bar(struct demo *demo, const char *value, struct error *err)
{
    int style = text_choice("Colorful|ColorfulRight|Rings|RingsRight", value);
    demo->clip.look.frame.bar_style = style;
    demo->clip.look.title = style < 0 ? NULL : "";
    return style >= 0 || !*value || fail(err, "there is no bar '%s'", value);
}

bool tape_look_set(struct demo *demo, const char *setting, const char *value, struct error *err)
{
    static const char *const options[][2] = {
        {"FontSize", "font-size"},     {"Framerate", "fps"},
        {"Height", "height"},          {"LetterSpacing", "letter-spacing"},
        {"LineHeight", "line-height"}, {"PlaybackSpeed", "speed"},
        {"Padding", "padding"},        {"Width", "width"},
        {"Margin", "margin"},          {"WindowBarSize", "bar-height"},
        {"BorderRadius", "radius"},    {"CursorBlink", "cursor-blink"},
        {"MarginFill", "background"},  {"LoopOffset", "loop-offset"}};
    if (strcmp(setting, "Theme") == 0)
        return set_theme(demo, value, err);
    if (strcmp(setting, "FontFamily") == 0)
        return set_font(demo, value, err);
    if (strcmp(setting, "WindowBar") == 0)
        return set_bar(demo, value, err);
    if (strcmp(setting, "MarginFill") == 0 && !rgb_parse(value, &(rgb){0}))
        return fail(err, "a margin takes a colour here, and not the picture '%s'", value);
    if (strcmp(setting, "LoopOffset") == 0)
        value = demo_own(demo, format_string("%g%%", fmod(fabs(strtod(value, NULL)), 100)));
    size_t i = 0;
    while (strcmp(options[i][0], setting) != 0)
        i++;
    return demo_set(demo, options[i][1], &value, 1, err);
}

/* Without letter spacing. */
static bool measure_cell_width(const struct look_options *options, double font_size, int *width,
                               struct error *err)
{
    struct glyphs glyphs;
    bool ok =
        glyphs_open(&glyphs, &options->fonts, true, (struct type_size){font_size, 1, 1, 0}, err);
    *width = glyphs.cell.width;
    glyphs_close(&glyphs);
    return ok;
}

bool tape_look_finish(struct demo *demo, struct error *err)
{
    struct look_options *look = &demo->clip.look;
    struct type_size *type = &look->type;
    const struct frame_options *frame = &look->frame;
    int sides = 2 * (look->padding + frame->margin);
    struct point room = {frame->width - sides,
                         frame->height - sides - (frame->bar_style < 0 ? 0 : frame->bar_height)};
    int advance = (int)(type->font_size * ADVANCE);
    if (look->fonts.count && !measure_cell_width(look, type->font_size, &advance, err))
        return false;
    double line = round(type->font_size * ASCENT) + round(type->font_size * DESCENT);
    struct point cell = {MAX(advance + (int)lround(type->letter_spacing), 1),
                         MAX((int)(line * type->line_height), 1)};
    struct size *size = &demo->launch.size;
    *size = (struct size){clamp((room.x - PAGE_WIDTH) / cell.x, 2, MAX_SCREEN_SIDE),
                          clamp((room.y - PAGE_HEIGHT) / cell.y, 1, MAX_SCREEN_SIDE)};
    if (room.x < size->cols || room.y < size->rows)
        return fail(err, "Width and Height leave no room inside the Padding and the Margin");

    double zoom =
        fmin((double)room.x / (size->cols * cell.x), (double)room.y / (size->rows * cell.y));
    type->font_size = fmin(type->font_size * zoom, LARGEST_EM);
    type->line_height = floor(cell.y * zoom) / type->font_size;
    if (!measure_cell_width(look, type->font_size, &advance, err))
        return false;
    type->letter_spacing = floor(cell.x * zoom) - advance;
    return true;
}
