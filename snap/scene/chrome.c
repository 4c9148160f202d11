#include "snap/scene/chrome.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/term/term.h"

/* In 255ths of the way from the background to the text colour. */
enum { BAR_TINT = 16, BORDER_TINT = 48, TITLE_TINT = 175 };

bool picture_size_check(int64_t width, int64_t height, struct error *err)
{
    return (width <= MAX_PICTURE_SIDE && height <= MAX_PICTURE_SIDE &&
            width * height <= MAX_PICTURE_PIXELS) ||
           fail(err,
                "a picture of %" PRId64 "x%" PRId64 " is over the limit of %d pixels a side or "
                "100 megapixels; try --crop or a smaller --font-size",
                width, height, MAX_PICTURE_SIDE);
}

/* A measure of the window, given for the default font size. */
static int measure(const struct look *look, double pixels)
{
    const struct type_size *type = &look->options.type;
    return (int)fmax(round(round(pixels * type->font_size / 16) * type->scale), 1);
}

bool layout_plan(struct layout *layout, const struct look *look, struct size cells,
                 struct error *err)
{
    const struct metrics *cell = &look->glyphs.cell;
    int padding = (int)lround(look->options.padding * look->options.type.scale);
    int bar = look->options.window ? GREATER(measure(look, 36), cell->height) : 0;
    *layout = (struct layout){cells.cols * cell->width + 2 * padding,
                              cells.rows * cell->height + 2 * padding + bar,
                              {padding, padding + bar},
                              padding,
                              bar};
    return picture_size_check(layout->width, layout->height, err);
}

static void add_window(struct chrome *chrome, const struct look *look, const struct layout *layout,
                       struct inks plain)
{
    static const rgb buttons[] = {0xff5f57, 0xfebc2e, 0x28c840};
    int edge = measure(look, 1);
    int radius = LESSER(measure(look, 10), layout->width / 2);
    int lower = LESSER(radius, layout->padding); /* a corner never cuts into the grid */
    int right = layout->width - edge;
    struct panel *next = chrome->panels;
    *next++ = (struct panel){{0, 0, layout->width, layout->height},
                             radius,
                             lower,
                             ink_mix(plain.bg, plain.fg, BORDER_TINT)};
    *next++ = (struct panel){{edge, edge, right, layout->bar_height},
                             GREATER(radius - edge, 0),
                             0,
                             ink_mix(plain.bg, plain.fg, BAR_TINT)};
    *next++ = (struct panel){{edge, layout->bar_height, right, layout->height - edge},
                             0,
                             GREATER(lower - edge, 0),
                             plain.bg};
    int size = measure(look, 6);
    int y = layout->bar_height / 2;
    for (int i = 0; i < 3; i++) {
        int x = measure(look, 22) + i * measure(look, 20);
        if (x + size < right)
            *next++ = (struct panel){
                {x - size, y - size, x + size, y + size}, size, size, {{buttons[i], buttons[i]}}};
    }
    chrome->panel_count = (int)(next - chrome->panels);
}

/* A one-row terminal cuts the title into clusters, exactly as it would any text. */
static struct term *typeset(const char *title)
{
    struct buf printable = {0};
    text_add_printable(&printable, title);
    struct term *term = term_new((struct size){MAX_SCREEN_SIDE, 1});
    term_write(term, 0, "\033[?7l", 5);
    term_write(term, 0, printable.data, printable.length);
    buf_free(&printable);
    return term;
}

static void add_letter(struct chrome *chrome, struct look *look, uint32_t text, int cells)
{
    const struct glyph *glyph = glyph_for_text(&look->glyphs, text, FACE_REGULAR, cells);
    chrome->letters = mem_grow(chrome->letters, &chrome->letter_capacity, chrome->letter_count + 1,
                               sizeof *chrome->letters);
    if (glyph)
        chrome->letters[chrome->letter_count++] =
            (struct title_letter){glyph, chrome->title_area.right};
    chrome->title_area.right += cells * look->glyphs.cell.width;
    struct cluster letter = glyphs_text(&look->glyphs, text);
    cluster_write(&chrome->title, &letter);
}

static void add_title(struct chrome *chrome, struct look *look, const struct layout *layout,
                      const char *title)
{
    const struct metrics *cell = &look->glyphs.cell;
    int after_buttons = measure(look, 80);
    int room = (layout->width - after_buttons - measure(look, 10)) / cell->width;
    struct term *term = typeset(title);
    const struct row *row = term_screen(term)->grid->screen[0];
    int length = row_text_end(row);
    int shown = length <= room ? length : room - 1;
    int left = GREATER((layout->width - LESSER(length, room) * cell->width) / 2, after_buttons);
    int top = (layout->bar_height - cell->height + 1) / 2;
    chrome->title_area = (struct rect){left, top, left, top + cell->height};
    for (int x = 0; x < shown && x + row_cell_width(row, x) <= shown; x += row_cell_width(row, x))
        add_letter(chrome, look, glyphs_number_text(&look->glyphs, row, x), row_cell_width(row, x));
    if (shown > 0 && shown < length)
        add_letter(chrome, look, u'…', 1);
    term_free(term);
}

void chrome_update(struct chrome *chrome, struct look *look, const struct layout *layout,
                   struct inks plain, const char *title)
{
    uint64_t hash =
        mem_hash(&plain, sizeof plain) + (layout->bar_height ? mem_hash(title, strlen(title)) : 0);
    if (chrome->revision && hash == chrome->source_hash)
        return;
    chrome->source_hash = hash;
    chrome->revision++;
    chrome->background = plain.bg;
    chrome->title_ink = ink_mix(plain.bg, plain.fg, TITLE_TINT);
    chrome->title.length = chrome->letter_count = 0;
    chrome->panels[0] = (struct panel){{0, 0, layout->width, layout->height}, 0, 0, plain.bg};
    chrome->panel_count = 1;
    if (layout->bar_height) {
        add_window(chrome, look, layout, plain);
        add_title(chrome, look, layout, title);
    }
}

void chrome_free(struct chrome *chrome)
{
    buf_free(&chrome->title);
    free(chrome->letters);
}
