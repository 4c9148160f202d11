#include "snap/scene/decor.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/term/term.h"
#include "snap/scene/typeset.h"

struct phrase phrase_set(struct look *look, const char *text)
{
    struct buf printable = {0};
    text_add_printable(&printable, text);
    struct term *term = term_new((struct size){MAX_SCREEN_SIDE, 1});
    term_write(term, 0, "\033[?7l", 5);
    term_write(term, 0, printable.data, printable.length);
    buf_free(&printable);

    const struct row *row = term_screen(term)->grid->screen[0];
    int end = row_text_end(row);
    struct phrase phrase = {mem_alloc(end, sizeof(struct letter)), 0};
    for (int x = 0; x < end; x += row_cell_width(row, x))
        phrase.letters[phrase.count++] =
            (struct letter){glyphs_number_text(&look->glyphs, row, x), row_cell_width(row, x)};
    term_free(term);
    return phrase;
}

int phrase_cells(struct phrase phrase)
{
    int cells = 0;
    for (size_t i = 0; i < phrase.count; i++)
        cells += phrase.letters[i].cells;
    return cells;
}

static void empty(struct decor *decor)
{
    for (size_t i = 0; i < decor->text_item_count; i++) {
        buf_free(&decor->text_items[i].text);
        free(decor->text_items[i].glyphs);
    }
    decor->panel_count = decor->text_item_count = 0;
}

bool decor_renew(struct decor *decor, uint64_t source_hash)
{
    if (decor->revision && source_hash == decor->source_hash)
        return false;
    decor->source_hash = source_hash;
    decor->revision++;
    empty(decor);
    return true;
}

void decor_add_panel(struct decor *decor, struct panel panel)
{
    decor->panels =
        mem_grow(decor->panels, &decor->panel_capacity, decor->panel_count + 1, sizeof panel);
    decor->panels[decor->panel_count++] = panel;
}

/* Returns the column after it. */
static int paint_letter(struct look *look, struct paint *paints, int x, struct letter letter,
                        struct text_style pen)
{
    paints[x].text = letter.text;
    paints[x].layers[LAYER_TEXT] =
        make_layer(glyph_for_text(&look->glyphs, letter.text, pen.face, letter.cells), pen.ink);
    return x + letter.cells;
}

void decor_add_text(struct decor *decor, struct look *look, struct phrase phrase, struct point at,
                    struct text_style pen)
{
    const struct metrics *cell = &look->glyphs.cell;
    struct paint *paints = mem_alloc(phrase_cells(phrase) + 1, sizeof *paints);
    bool is_cut = phrase_cells(phrase) > pen.max_cells;
    int room = is_cut ? pen.max_cells - 1 : pen.max_cells;
    int cols = 0;
    for (size_t i = 0; i < phrase.count && cols + phrase.letters[i].cells <= room; i++)
        cols = paint_letter(look, paints, cols, phrase.letters[i], pen);
    if (is_cut && pen.max_cells > 1)
        cols = paint_letter(look, paints, cols, (struct letter){u'…', 1}, pen);
    typeset_row(look, paints, cols, -1);

    struct text_item made = {{at.x, at.y, at.x + cols * cell->width, at.y + cell->height},
                             pen.ink,
                             .glyphs = mem_alloc(cols + 1, sizeof(struct placed_glyph))};
    for (int x = 0; x < cols; x++) {
        struct cluster text = glyphs_text(&look->glyphs, paints[x].text);
        cluster_write(&made.text, &text);
        if (paints[x].layers[LAYER_TEXT].glyph)
            made.glyphs[made.count++] =
                (struct placed_glyph){paints[x].layers[LAYER_TEXT].glyph, at.x + x * cell->width};
    }
    free(paints);
    decor->text_items = mem_grow(decor->text_items, &decor->text_item_capacity,
                                 decor->text_item_count + 1, sizeof made);
    decor->text_items[decor->text_item_count++] = made;
}

void decor_free(struct decor *decor)
{
    empty(decor);
    free(decor->panels);
    free(decor->text_items);
}
