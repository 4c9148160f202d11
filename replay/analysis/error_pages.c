#include "replay/analysis/error_pages.h"

void error_pages_raise(struct error_pages *pages, uint64_t page, int weight)
{
    if (page >= pages->weights.length)
        buf_add_repeated(&pages->weights, 0, page + 1 - pages->weights.length);
    pages->weights.data[page] = (char)MAX(pages->weights.data[page], weight);
}

static bool may_be_error(struct error_pages *pages, const struct row *row)
{
    char sketch[MAX_SCREEN_SIDE + 1];
    row_sketch(row, sketch);
    return rule_matcher_may_be_error(pages->matcher, (struct slice){sketch, row->length});
}

/* A line is looked at as its first row leaves the screen, while all of it is still there. */
int error_pages_weigh(struct error_pages *pages, const struct term *term, struct departure left,
                      uint64_t *page)
{
    if (!pages->matcher)
        pages->matcher = rule_matcher_new();
    if (left.from > 0 || left.to == 0 || !left.grid ||
        (!left.row->wrapped && !may_be_error(pages, left.row)) ||
        (left.y > -left.grid->history_count && grid_row(left.grid, left.y - 1)->wrapped))
        return 0;
    line_read(&pages->line, left.grid, left.y);
    struct slice text = {pages->line.text.data, pages->line.text.length};
    const struct rule *rule = rule_matcher_may_be_error(pages->matcher, text)
                                  ? rule_matcher_find(pages->matcher, text).rule
                                  : NULL;
    uint32_t char_id = left.row->cells[left.to - 1].char_id;
    *page = term_widen_char_id(term, char_id) / PAGE_CHARS;
    return rule && char_id && rule->weight >= ERROR_WEIGHT ? rule->weight : 0;
}

void error_pages_free(struct error_pages *pages)
{
    buf_free(&pages->weights);
    rule_matcher_free(pages->matcher);
    line_free(&pages->line);
}
