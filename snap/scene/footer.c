#include "snap/scene/footer.h"

#include <stdlib.h>

enum { CAP_TINT = 36, CAP_EDGE_TINT = 96, CAPTION_CONTRAST = 7 };

/* Takes the first line off the phrase. It ends between words where it can. */
static struct phrase take_line(struct phrase *rest, int cols)
{
    size_t fitting = 0;
    for (int cells = 0; fitting < rest->count && cells + rest->letters[fitting].cells <= cols;)
        cells += rest->letters[fitting++].cells;
    size_t end = fitting;
    while (end > 0 && end < rest->count && rest->letters[end].text != ' ')
        end--;
    struct phrase line = {rest->letters, end > 0 ? end : MAX(fitting, 1)};
    size_t next = line.count;
    while (next < rest->count && rest->letters[next].text == ' ')
        next++;
    *rest = (struct phrase){rest->letters + next, rest->count - next};
    return line;
}

static int count_lines(struct phrase phrase, int cols)
{
    int lines = 0;
    for (; phrase.count > 0; lines++)
        take_line(&phrase, cols);
    return lines;
}

int footer_count_lines(struct look *look, const char *caption, int cols)
{
    struct phrase phrase = phrase_set(look, caption);
    int lines = count_lines(phrase, cols);
    free(phrase.letters);
    return MIN(lines, MAX_CAPTION_LINES);
}

/* Lines of about one length read better than a full one and a stub. */
static int balanced_width(struct phrase phrase, int cols)
{
    int lines = count_lines(phrase, cols);
    int width = lines > 1 ? MAX(phrase_cells(phrase) / lines, 1) : cols;
    while (width < cols && count_lines(phrase, width) > lines)
        width++;
    return width;
}

static void add_caption(struct decor *footer, struct look *look, struct rect area, int cols,
                        struct ink ink, const char *caption)
{
    const struct metrics *cell = &look->glyphs.cell;
    struct phrase whole = phrase_set(look, caption);
    int room = (area.bottom - area.top) / cell->height;
    int needed = count_lines(whole, cols);
    int lines = MIN(needed, room);
    int width = needed > room ? cols : balanced_width(whole, cols);
    int top = area.top + (room - lines) * cell->height / 2;
    struct phrase rest = whole;
    for (int i = 0; i < lines; i++) {
        struct phrase line = i == lines - 1 ? rest : take_line(&rest, width);
        int length = MIN(phrase_cells(line), cols) * cell->width;
        struct point at = {(area.left + area.right - length) / 2, top + i * cell->height};
        decor_add_text(footer, look, line, at, (struct text_style){ink, FACE_BOLD, cols});
    }
    free(whole.letters);
}

static struct phrase label_of(struct look *look, const struct keycap *key)
{
    char *label = key->presses > 1 ? format_string("%s ×%d", key->label, key->presses)
                                   : mem_string(key->label);
    struct phrase phrase = phrase_set(look, label);
    free(label);
    return phrase;
}

/* The lower edge is thicker, as a key's front is. */
static void add_cap(struct decor *footer, const struct look *look, struct rect area,
                    struct inks plain)
{
    int edge = layout_measure(look, 1);
    int radius = MIN(layout_measure(look, 5), (area.bottom - area.top) / 3);
    int inner = MAX(radius - edge, 0);
    struct rect face = {area.left + edge, area.top + edge, area.right - edge,
                        area.bottom - 3 * edge};
    decor_add_panel(
        footer, (struct panel){area, radius, radius, ink_mix(plain.bg, plain.fg, CAP_EDGE_TINT)});
    decor_add_panel(footer,
                    (struct panel){face, inner, inner, ink_mix(plain.bg, plain.fg, CAP_TINT)});
}

/* The oldest keys give way to the latest. */
static void add_keys(struct decor *footer, struct look *look, struct rect area, int cols,
                     struct inks plain, const struct footer_text *text)
{
    const struct metrics *cell = &look->glyphs.cell;
    int max_cells = MAX(cols - 2, 1);
    int gap = layout_measure(look, 6);
    struct phrase labels[MAX_KEYCAPS];
    int widths[MAX_KEYCAPS];
    int total = -gap;
    for (int i = 0; i < text->key_count; i++) {
        labels[i] = label_of(look, &text->keys[i]);
        widths[i] = (MIN(phrase_cells(labels[i]), max_cells) + 2) * cell->width;
        total += widths[i] + gap;
    }
    struct ink ink =
        ink_readable(plain.fg, ink_mix(plain.bg, plain.fg, CAP_TINT), CAPTION_CONTRAST);
    int top = area.top + layout_measure(look, 3);
    for (int i = 0, x = 0; i < text->key_count; i++) {
        if (total > cols * cell->width && i < text->key_count - 1) {
            total -= widths[i] + gap;
        } else {
            int left = (area.left + area.right - total) / 2 + x;
            add_cap(footer, look, (struct rect){left, top, left + widths[i], area.bottom}, plain);
            decor_add_text(footer, look, labels[i],
                           (struct point){left + cell->width, top + layout_measure(look, 2)},
                           (struct text_style){ink, FACE_REGULAR, max_cells});
            x += widths[i] + gap;
        }
        free(labels[i].letters);
    }
}

static void add_progress(struct decor *footer, const struct look *look, const struct layout *layout,
                         double progress)
{
    enum { BLUE = 4 };
    struct rect area = layout->footer;
    int inset = MAX(layout->padding, layout->bottom_radius);
    area.left += inset;
    area.right = area.left + (int)((area.right - inset - area.left) * progress);
    area.bottom -= layout_measure(look, 3);
    area.top = area.bottom - layout_measure(look, 3);
    struct ink ink = {{look->themes[0].palette[BLUE], look->themes[1].palette[BLUE]}};
    if (area.right > area.left)
        decor_add_panel(footer, (struct panel){area, 0, 0, ink});
}

static uint64_t hash_of(const struct footer_text *text, struct inks plain)
{
    struct buf all = {0};
    buf_add(&all, &plain, sizeof plain);
    buf_add(&all, &text->progress, sizeof text->progress);
    buf_printf(&all, "%s%c", text->caption ? text->caption : "", 0);
    for (int i = 0; i < text->key_count; i++)
        buf_printf(&all, "%s%c%d%c", text->keys[i].label, 0, text->keys[i].presses, 0);
    uint64_t hash = mem_hash(all.data, all.length);
    buf_free(&all);
    return hash;
}

void footer_update(struct decor *footer, struct look *look, const struct layout *layout, int cols,
                   struct inks plain, const struct footer_text *text)
{
    struct rect area = layout->footer;
    if (area.top == area.bottom || !decor_renew(footer, hash_of(text, plain)))
        return;
    if (layout->footer_plan.has_progress)
        add_progress(footer, look, layout, text->progress);
    int for_caption = layout->footer_plan.caption_lines * look->glyphs.cell.height;
    int for_keys = layout->footer_plan.has_keys ? layout_keys_height(look) : 0;
    area.top += (area.bottom - area.top - for_caption - for_keys) / 2;
    area.bottom = area.top + for_caption;
    struct ink band = ink_mix(plain.bg, plain.fg, BAR_TINT);
    if (text->caption)
        add_caption(footer, look, area, cols, ink_readable(plain.fg, band, CAPTION_CONTRAST),
                    text->caption);
    area.top = area.bottom;
    area.bottom += for_keys;
    if (for_keys)
        add_keys(footer, look, area, cols, plain, text);
}
