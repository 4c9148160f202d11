#include "snap/scene/look.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "snap/scene/ink.h"

#include <limits.h>
#include <stdlib.h>

/* A trimmed window still has room for its buttons and a few letters of title. */
enum { NARROWEST_WINDOW = 24 };

static bool load_themes(struct look *look, const struct cast_header *header, bool is_for_browsers,
                        struct error *err)
{
    const char *name = look->options.theme;
    if (name && theme_choice_is_pair(name) && !is_for_browsers && !look->options.has_svg_beside)
        return fail(err, "--theme auto needs SVG or HTML output; other formats have fixed colours");
    if (name || !header->has_theme)
        return theme_load_choice(look->themes, look->is_built_in, name ? name : "dark", err);
    look->themes[0] = look->themes[1] = header->theme;
    return true;
}

static bool take_coordinate(const char **text, int *value)
{
    size_t digits = strspn(*text, "0123456789");
    if (digits < 1 || digits > 4 || (*text)[digits] != ',')
        return false;
    *value = (int)strtol(*text, NULL, 10);
    *text += digits + 1;
    return true;
}

bool look_parse_crop(const char *text, struct rect *crop, struct error *err)
{
    struct size size = {MAX_SCREEN_SIDE, INT_MAX};
    const char *rest = text;
    if (text && !(take_coordinate(&rest, &crop->left) && take_coordinate(&rest, &crop->top) &&
                  parse_size(rest, &size) && size_is_allowed(size)))
        return fail(err, "invalid --crop '%s': expected X,Y,COLSxROWS, such as 0,2,40x10", text);
    crop->right = crop->left + size.cols;
    crop->bottom = crop->top + size.rows;
    return true;
}

static bool parse_backdrop(const char *text, rgb ends[2], struct error *err)
{
    if (!text)
        return true;
    char *first = mem_string_until(text, ",");
    const char *second = strchr(text, ',') ? strchr(text, ',') + 1 : first;
    bool ok = rgb_parse(first, &ends[0]) && rgb_parse(second + strspn(second, " "), &ends[1]);
    free(first);
    return ok || fail(err,
                      "invalid --background '%s': expected a colour such as '#334155', or two with "
                      "a comma",
                      text);
}

bool look_open(struct look *look, const struct look_options *options,
               const struct cast_header *header, bool is_for_browsers, struct error *err)
{
    *look = (struct look){.options = *options,
                          .default_title = header->title,
                          .command = options->shows_command ? header->command : NULL,
                          .asked_font_size = options->type.font_size,
                          .has_command = header->command != NULL,
                          .recorded_scheme = header->has_theme && theme_is_light(&header->theme),
                          .keeps_links = is_for_browsers};
    look->options.window |= options->title || options->frame.bar_style >= 0;
    if (options->type.font_size * options->type.scale > LARGEST_EM)
        return fail(err, "--font-size times --scale is over the limit of %d pixels", LARGEST_EM);
    if (options->highlight && !(look->highlight.pattern = pattern_new(options->highlight, 0, err)))
        return error_prefix(err, "--highlight");
    return load_themes(look, header, is_for_browsers, err) &&
           look_parse_crop(options->crop, &look->crop, err) &&
           parse_backdrop(options->frame.background, look->backdrop, err) &&
           glyphs_open(&look->glyphs, &options->fonts, options->system_fonts, options->type, err);
}

void look_close(struct look *look)
{
    glyphs_close(&look->glyphs);
    images_free(&look->images);
    links_free(&look->links);
    highlight_free(&look->highlight);
}

void look_warn(struct look *look, bool was_redacted)
{
    enum { REGULAR_WEIGHT = 400 };
    const struct look_options *options = &look->options;
    for (int i = 0; i < options->fonts.count; i++) {
        int weight = font_default_weight(look->glyphs.fonts.families[i].faces[FACE_REGULAR]);
        if (weight && weight != REGULAR_WEIGHT)
            warn("%s is a variable font, of which only the default weight (%d) can be drawn; give "
                 "its static Regular file",
                 options->fonts.items[i], weight);
    }
    glyphs_warn_of_missing(&look->glyphs);
    images_warn(&look->images, was_redacted);
    struct error gave_up;
    if (options->highlight && !pattern_check(look->highlight.pattern, &gave_up))
        warn("--highlight: %s", gave_up.message);
    else if (options->highlight && !look->highlight.has_matched)
        warn("--highlight '%s' matches nothing that is shown", options->highlight);
    if (options->shows_command && !look->has_command)
        warn("the recording names no command for --show-command");
}

static bool leaves_a_mark(const struct row *row, int x)
{
    const unsigned drawn = ATTR_REVERSE | ATTR_UNDERLINE | ATTR_STRIKE | ATTR_OVERLINE;
    struct style style = row_style(row, x);
    return (row_text(row, x) != ' ' && !(style.attrs & ATTR_CONCEAL)) || style.bg ||
           style.attrs & drawn;
}

static void include(struct rect *used, int x, int y)
{
    struct rect cell = {x, y, x + 1, y + 1};
    *used = used->right == 0 ? cell : rect_union(*used, cell);
}

static void include_images(const struct row *row, int y, struct rect crop, struct rect *used)
{
    for (size_t i = 0; i < row_slice_count(row); i++) {
        int from = MAX(row->extras->slices[i].from, crop.left);
        int to = MIN(row->extras->slices[i].to, crop.right);
        if (from < to) {
            include(used, from, y);
            include(used, to - 1, y);
        }
    }
}

void look_note_used(const struct look *look, const struct screen *screen, struct rect *used)
{
    const struct grid *grid = screen->grid;
    struct rect crop = look->crop;
    for (int y = crop.top; y < MIN(crop.bottom, grid->rows); y++) {
        const struct row *row =
            grid_row(grid, y - MIN(look->options.scrolled_back, grid->history_count));
        int first = crop.left;
        int last = MIN(crop.right, row_styled_end(row, grid->cols)) - 1;
        while (last >= first && !leaves_a_mark(row, last))
            last--;
        while (first < last && !leaves_a_mark(row, first))
            first++;
        bool any = first <= last;
        if (any) {
            include(used, first, y);
            include(used, last, y);
        }
        if (look->options.images)
            include_images(row, y, crop, used);
        /* After a prompt the cursor belongs to the picture; alone on a row it is a leftover. */
        if (any && y == screen->cursor.y && screen->cursor_visible && look->options.cursor)
            include(used, clamp(screen->cursor.x, crop.left, crop.right - 1), y);
    }
}

bool look_choose_view(const struct look *look, struct size size, struct rect used,
                      struct rect *view, struct error *err)
{
    struct rect crop = look->crop;
    if (crop.left >= size.cols || crop.top >= size.rows)
        return fail(err, "--crop %s lies outside the screen of %dx%d", look->options.crop,
                    size.cols, size.rows);
    *view =
        (struct rect){crop.left, crop.top, MIN(crop.right, size.cols), MIN(crop.bottom, size.rows)};
    if (!look->options.trim)
        return true;
    if (used.right == 0)
        include(&used, crop.left, crop.top);
    int narrowest = look->options.window ? NARROWEST_WINDOW : 0;
    if (look->command)
        narrowest = MAX(narrowest,
                        (int)strnlen(look->command, MAX_SCREEN_SIDE) + (int)strlen(HEADING_PROMPT));
    used.right = MAX(used.right, MIN(used.left + narrowest, view->right));
    *view = used;
    return true;
}
