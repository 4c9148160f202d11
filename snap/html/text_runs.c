#include "snap/html/text_runs.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/json/json_string.h"
#include "snap/scene/typeset.h"

struct run_builder {
    struct row_runs *runs;
    struct style_table *table;
    const struct screen *screen;
    const struct row *row;
    int end;
    const int8_t *levels; /* NULL unless some of it is read from the right */
    const int *columns;
};

static void add_run(struct row_runs *runs, size_t start, bool is_ascii, uint32_t style)
{
    struct text_run run = {runs->text.length - start, 0, style};
    const char *bytes = runs->text.data;
    if (is_ascii)
        run.units = runs->text.length - start;
    for (size_t i = start; !is_ascii && i < runs->text.length; i++) {
        bool needs_surrogates = (uint8_t)bytes[i] >= 0xf0;
        if (!is_continuation_byte(bytes[i]))
            run.units += needs_surrogates ? 2 : 1;
    }
    runs->runs = mem_grow(runs->runs, &runs->capacity, runs->count + 1, sizeof run);
    runs->runs[runs->count++] = run;
}

static bool is_styled_alike(const struct row *row, int a, int b)
{
    if (b < row->length && row->cells[a].style == row->cells[b].style)
        return true;
    struct style first = row_whole_style(row, a);
    struct style second = row_whole_style(row, b);
    return style_equal(&first, &second);
}

static uint32_t first_code(const struct row *row, int x)
{
    struct cluster text = {1, {row_text(row, x)}};
    if (text.codes[0] >= FIRST_LONG_CLUSTER)
        row_read_cluster(row, x, &text);
    return text.codes[0];
}

/* A browser joins and orders these only if it gets whole words. */
static bool is_of_script(const struct row *row, int x)
{
    return first_code(row, x) >= 0x590 && first_code(row, x) < 0x1100;
}

static const struct glyph *shape_at(const struct run_builder *run_builder, int x)
{
    uint32_t code = row_text(run_builder->row, x);
    return code_is_icon(code) || shape_is_ours(code)
               ? glyph_for_text(&run_builder->table->look->glyphs, code, FACE_REGULAR, 1)
               : NULL;
}

static bool continues(const struct run_builder *run_builder, const struct run_plan *plan, int first,
                      int x)
{
    const struct row *row = run_builder->row;
    uint32_t text = row_text(row, x);
    if (x == run_builder->end || !is_styled_alike(row, first, x))
        return false;
    if (run_builder->levels && run_builder->levels[x] != plan->level)
        return false;
    if (plan->level > 0 && plan->kind == RUN_BOX)
        return !shape_at(run_builder, x);
    if (plan->kind == RUN_TEXT)
        return (text >= ' ' && text < 0x7f) || plan->style.attrs & ATTR_CONCEAL;
    if (plan->kind == RUN_SHAPE)
        return text == plan->shape && shape_at(run_builder, x)->stretches;
    int next_letter = text == ' ' ? x + 1 : x;
    return text == CELL_TAIL || (is_of_script(row, first) && is_of_script(row, next_letter));
}

/* A faster way through the common cells for which `continues` holds. */
static int skip_ascii(const struct run_builder *run_builder, int first)
{
    const struct cell *cells = run_builder->row->cells;
    int limit = MIN(run_builder->end, run_builder->row->length);
    int x = first + 1;
    while (x < limit && cells[x].style == cells[first].style && cells[x].text >= ' ' &&
           cells[x].text < 0x7f)
        x++;
    return x;
}

/* Returns the column after it. */
static int cut_run(const struct run_builder *run_builder, int first)
{
    struct buf *text = &run_builder->runs->text;
    struct run_plan plan = {row_style(run_builder->row, first), .kind = RUN_TEXT};
    bool is_blank =
        plan.style.attrs & ATTR_CONCEAL || row_text(run_builder->row, first) == CELL_TAIL;
    if (!is_blank && row_text(run_builder->row, first) > 0x7f)
        plan.kind = shape_at(run_builder, first) ? RUN_SHAPE : RUN_BOX;
    plan.level = run_builder->levels ? run_builder->levels[first] : 0;
    plan.kind = plan.level > 0 && plan.kind == RUN_TEXT ? RUN_BOX : plan.kind;
    plan.shape = plan.kind == RUN_SHAPE ? row_text(run_builder->row, first) : 0;
    plan.link = is_blank ? 0
                         : links_number(&run_builder->table->look->links,
                                        row_link(run_builder->row, first));
    int end = first + 1;
    if (plan.kind == RUN_TEXT && !is_blank && !run_builder->levels)
        end = skip_ascii(run_builder, first);
    while ((!is_blank || plan.style.attrs & ATTR_CONCEAL) &&
           continues(run_builder, &plan, first, end))
        end++;
    plan.cells = plan.kind == RUN_TEXT ? 0 : end - first;
    if (plan.level > 0)
        plan.shift = MIN(run_builder->columns[first], run_builder->columns[end - 1]) - first;
    size_t start = text->length;
    int stored = is_blank ? first : clamp(run_builder->row->length, first, end);
    if (stored > first)
        row_write_text(run_builder->row, first, stored, text);
    buf_add_repeated(text, ' ', end - stored);
    add_run(run_builder->runs, start, plan.kind == RUN_TEXT,
            style_table_text(run_builder->table, run_builder->screen, plan));
    return end;
}

/* The text stays in the order of reading, and each run is moved to where a picture has it. */
static bool find_columns(const struct row *row, int cols, int8_t *levels, int *columns)
{
    uint32_t codes[MAX_SCREEN_SIDE];
    bool has_any = false;
    char sketch[MAX_SCREEN_SIDE];
    if (row->length <= MAX_SCREEN_SIDE && row_sketch(row, sketch))
        return false;
    for (int x = 0; x < MIN(cols, row->length); x++)
        has_any |= row->cells[x].text >= 0x590 &&
                   (row->cells[x].text < 0x2000 || row->cells[x].text >= 0xfb00);
    for (int x = 0; has_any && x < cols; x++)
        codes[x] = first_code(row, x);
    return has_any && typeset_find_columns(codes, cols, levels, columns);
}

void row_runs_fill(struct row_runs *runs, struct style_table *table, const struct screen *screen,
                   const struct row *row, int left, int right)
{
    /* The spaces at the end of a row that wraps are a part of its line. */
    int used = MAX(row_styled_end(row, right), row->wrapped ? row->length : 0);
    int end = MIN(used, right);
    int8_t levels[MAX_SCREEN_SIDE];
    int columns[MAX_SCREEN_SIDE];
    bool is_reordered = table->look->options.bidi && end <= MAX_SCREEN_SIDE &&
                        find_columns(row, end, levels, columns);
    const struct run_builder run_builder = {
        runs, table, screen, row, end, is_reordered ? levels : NULL, columns};
    runs->wraps = row->wrapped;
    runs->text.length = runs->count = 0;
    for (int x = left; x < run_builder.end;)
        x = cut_run(&run_builder, x);
    for (size_t i = 0; table->look->options.images && i < row_slice_count(row); i++) {
        uint32_t style = style_table_image(table, screen, row->extras->slices[i], left, right);
        if (style)
            add_run(runs, runs->text.length, true, style);
    }
}

void row_runs_write_json(const struct row_runs *runs, struct buf *out)
{
    bool ends_plain = runs->count > 0 && runs->runs[runs->count - 1].style == 0;
    size_t count = ends_plain ? runs->count - 1 : runs->count;
    buf_add_string(out, count || runs->wraps ? "[" : "");
    json_string_write(out, runs->text.length ? runs->text.data : "", runs->text.length);
    for (size_t i = 0; i < count; i++) {
        buf_add_char(out, ',');
        buf_add_integer(out, runs->runs[i].units);
        buf_add_char(out, ',');
        buf_add_integer(out, runs->runs[i].style);
    }
    buf_add_string(out, runs->wraps ? ",1]" : count ? "]" : "");
}

void row_runs_free(struct row_runs *runs)
{
    buf_free(&runs->text);
    free(runs->runs);
}
