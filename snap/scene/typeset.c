#include "snap/scene/typeset.h"

#include <fribidi.h>
#include <stdlib.h>

#include "snap/glyph/shaping.h"

enum { FIRST_RIGHT_TO_LEFT = 0x590 };

struct typesetter {
    struct look *look;
    struct paint *paints;
    int cols, apart;
    FriBidiChar *codes; /* the first of each cell; 0 in a right half */
    FriBidiLevel *levels;
};

static bool runs_backwards(FriBidiLevel level)
{
    return level % 2 == 1;
}

/* A table's rule or a gap between columns ends a text, so that columns keep their order. */
static bool separates(const struct typesetter *setter, int x)
{
    const FriBidiChar *codes = setter->codes;
    return (codes[x] >= u'─' && codes[x] <= u'▟') || codes[x] == '|' ||
           (codes[x] == ' ' && x + 1 < setter->cols && codes[x + 1] == ' ');
}

/* Tells if anything is read from the right. The row itself is always read from the left. */
static bool find_levels(struct typesetter *setter)
{
    int cols = setter->cols;
    FriBidiCharType *types = mem_alloc(cols, sizeof *types);
    FriBidiBracketType *brackets = mem_alloc(cols, sizeof *brackets);
    fribidi_get_bidi_types(setter->codes, cols, types);
    fribidi_get_bracket_types(setter->codes, cols, types, brackets);
    for (int x = 0; x < cols; x++)
        if (separates(setter, x))
            types[x] = FRIBIDI_TYPE_LTR;
    FriBidiParType direction = FRIBIDI_PAR_LTR;
    /* It returns one more than the highest level. */
    bool any =
        fribidi_get_par_embedding_levels_ex(types, brackets, cols, &direction, setter->levels) > 1;
    for (int x = 1; x < cols; x++)
        if (setter->codes[x] == CELL_TAIL)
            setter->levels[x] = setter->levels[x - 1];
    free(types);
    free(brackets);
    return any;
}

static void mirror_brackets(struct typesetter *setter)
{
    for (int x = 0; x < setter->cols; x++) {
        struct layer *layer = &setter->paints[x].layers[LAYER_TEXT];
        FriBidiChar mirrored;
        if (layer->glyph && runs_backwards(setter->levels[x]) &&
            fribidi_get_mirror_char(setter->codes[x], &mirrored))
            *layer = make_layer(glyph_for_text(&setter->look->glyphs, mirrored, layer->glyph->face,
                                               layer->glyph->cells),
                                layer->ink);
    }
}

static bool can_join(const struct typesetter *setter, int x)
{
    const struct glyph *glyph = setter->paints[x].layers[LAYER_TEXT].glyph;
    if (!glyph || !glyph->font || glyph->cells != 1)
        return false;
    if (code_needs_shaping(setter->codes[x]))
        return !FRIBIDI_IS_NUMBER(fribidi_get_bidi_type(setter->codes[x]));
    return setter->look->options.ligatures && is_graphic_ascii(setter->paints[x].text) &&
           x != setter->apart && !runs_backwards(setter->levels[x]);
}

/* A change of colour ends a ligature, but not a word of a script that is always joined. */
static bool continues_word(const struct typesetter *setter, int first, int x)
{
    const struct layer *a = &setter->paints[first].layers[LAYER_TEXT];
    const struct layer *b = &setter->paints[x].layers[LAYER_TEXT];
    bool is_cursive = code_needs_shaping(setter->codes[first]);
    return can_join(setter, x) && a->glyph->font == b->glyph->font &&
           a->glyph->face == b->glyph->face && setter->levels[x] == setter->levels[first] &&
           is_cursive == code_needs_shaping(setter->codes[x]) &&
           (is_cursive || ink_equal(a->ink, b->ink));
}

static void join_word(struct typesetter *setter, int first, int count)
{
    struct paint *paints = setter->paints + first;
    uint32_t texts[LONGEST_WORD];
    for (int i = 0; i < count; i++)
        texts[i] = paints[i].text;
    const struct glyph *const *glyphs = glyphs_for_word(&setter->look->glyphs, texts, count,
                                                        paints->layers[LAYER_TEXT].glyph->face);
    /* The glyphs come from the left, and the cells are still in the order of reading. */
    bool is_backwards = runs_backwards(setter->levels[first]);
    for (int i = 0; i < count; i++) {
        struct layer *layer = &paints[is_backwards ? count - 1 - i : i].layers[LAYER_TEXT];
        *layer = make_layer(glyphs[i], layer->ink);
    }
}

static void join_words(struct typesetter *setter)
{
    for (int first = 0, end; first < setter->cols; first = end) {
        end = first + 1;
        /* A program that orders its own text has chosen the forms of its letters too. */
        if (!can_join(setter, first) ||
            (FRIBIDI_IS_RTL(fribidi_get_bidi_type(setter->codes[first])) &&
             !setter->look->options.bidi))
            continue;
        while (end < setter->cols && end - first < LONGEST_WORD &&
               continues_word(setter, first, end))
            end++;
        if (end - first > 1)
            join_word(setter, first, end - first);
    }
}

static void reverse(int *order, int from, int to)
{
    for (to--; from < to; from++, to--) {
        int swapped = order[from];
        order[from] = order[to];
        order[to] = swapped;
    }
}

/* For each column, the cell that shows there. The caller frees it. */
static int *find_order(const struct typesetter *setter)
{
    int cols = setter->cols;
    int *order = mem_alloc(cols, sizeof *order);
    int highest = 0;
    for (int x = 0; x < cols; x++) {
        order[x] = x;
        highest = MAX(highest, setter->levels[x]);
    }
    for (int level = highest; level > 0; level--) {
        for (int from = 0, to; from < cols; from = to + 1) {
            for (to = from; to < cols && setter->levels[order[to]] >= level;)
                to++;
            reverse(order, from, to);
        }
    }
    /* The halves of a wide character keep their order. */
    for (int x = 0; x + 1 < cols; x++)
        if (setter->codes[order[x]] == CELL_TAIL && order[x + 1] == order[x] - 1) {
            reverse(order, x, x + 2);
            x++;
        }
    return order;
}

static int reorder(struct typesetter *setter)
{
    int *order = find_order(setter);
    struct paint *read = mem_alloc(setter->cols, sizeof *read);
    memcpy(read, setter->paints, setter->cols * sizeof *read);
    int moved = -1;
    for (int x = 0; x < setter->cols; x++) {
        setter->paints[x] = read[order[x]];
        setter->paints[x].text = read[x].text;
        moved = order[x] == setter->apart ? x : moved;
    }
    free(read);
    free(order);
    return moved;
}

bool typeset_find_columns(uint32_t *codes, int cols, int8_t *levels, int *columns)
{
    struct typesetter setter = {.cols = cols};
    setter.codes = codes;
    setter.levels = levels;
    if (!find_levels(&setter))
        return false;
    int *order = find_order(&setter);
    for (int x = 0; x < cols; x++)
        columns[order[x]] = x;
    free(order);
    return true;
}

static bool may_depend_on_neighbours(uint32_t text)
{
    bool is_symbol_or_ideograph = text >= 0x2000 && text < 0xfb00;
    return text >= FIRST_RIGHT_TO_LEFT && !is_symbol_or_ideograph;
}

int typeset_row(struct look *look, struct paint *paints, int cols, int apart)
{
    bool is_needed = look->options.ligatures;
    for (int x = 0; x < cols; x++)
        is_needed |= may_depend_on_neighbours(paints[x].text);
    if (!is_needed)
        return apart;
    struct typesetter setter = {look,
                                paints,
                                cols,
                                apart,
                                mem_alloc(cols, sizeof(FriBidiChar)),
                                mem_alloc(cols, sizeof(FriBidiLevel))};
    for (int x = 0; x < cols; x++)
        setter.codes[x] = glyphs_text(&look->glyphs, paints[x].text).codes[0];
    bool has_backwards = look->options.bidi && find_levels(&setter);
    if (has_backwards)
        mirror_brackets(&setter);
    join_words(&setter);
    if (has_backwards)
        apart = reorder(&setter);
    free(setter.codes);
    free(setter.levels);
    return apart;
}
