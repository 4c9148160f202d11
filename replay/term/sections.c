/* The sections of a log: as a source marks them, and as lines that a CI service would fold. */
#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/cast.h"
#include "formats/source/section_line.h"
#include "replay/term/state.h"

/* Appends the cursor's line as far as the cursor, and returns where that began. */
static struct boundary read_heading(const struct term *term, struct buf *out)
{
    const struct grid *grid = term->screen.grid;
    struct point cursor = term->screen.cursor;
    struct boundary start = marks_here(term);
    int first = line_first_row(grid, cursor.y);
    const struct row *row = grid_row(grid, first);
    if (row->length > 0 && row->cells[0].char_id && (first < cursor.y || cursor.x > 0))
        start.char_count = marks_widen_char_id(term, row->cells[0].char_id) - 1;
    for (int y = first; out && y <= cursor.y; y++) {
        row = grid_row(grid, y);
        row_write_text(row, 0, y < cursor.y ? row->length : cursor.x + term->wrap_pending, out);
    }
    return start;
}

/* Reads "STATUS;OUTCOME;NAME", of which `close` has only the outcome and `fail` only the status. */
static void read_result(const char *fields, struct mark *mark)
{
    int64_t status;
    const char *rest = scan_count(fields, &status);
    if (rest && status <= INT32_MAX)
        mark->status = (int)status;
    rest = rest ? rest : fields;
    rest += *rest == ';';
    char *word = mem_string_until(rest, ";");
    int outcome = text_choice(OUTCOMES, word);
    mark->outcome = outcome < 0 ? outcome_of_status(mark->status) : (enum outcome)outcome;
    mark->text = text_after(rest + strlen(word), ";");
    free(word);
}

void sections_handle(struct term *term, const char *text)
{
    static const struct {
        const char *verb;
        enum mark_kind kind;
    } verbs[] = {{"begin;", MARK_SECTION}, {"branch;", MARK_BRANCH}, {"end;", MARK_SECTION_END},
                 {"spare;", MARK_SPARE},   {"result;", MARK_RESULT}, {"fail;", MARK_RESULT},
                 {"close;", MARK_CLOSE}};
    text = text_after(text, SECTION_OSC ";");
    for (size_t i = 0; text && i < COUNT_OF(verbs); i++) {
        const char *argument = text_after(text, verbs[i].verb);
        if (!argument)
            continue;
        struct buf name = {0};
        struct buf start = {0};
        text_add_valid(&name, argument, strlen(argument));
        struct mark mark = {verbs[i].kind, marks_here(term), read_heading(term, NULL), -1,
                            .text = name.data};
        if (mark.kind == MARK_RESULT || mark.kind == MARK_CLOSE)
            read_result(name.data, &mark);
        mark.at.step -= mark.kind == MARK_SECTION || mark.kind == MARK_BRANCH;
        mark.line.step = mark.at.step;
        buf_printf(&start, SECTION_OSC ";%s", verbs[i].verb);
        marks_tee(term, buf_string(&start), name.data, false);
        marks_tell(term, mark);
        buf_free(&name);
        buf_free(&start);
    }
}

static bool parse_heading(char *text, struct mark *mark)
{
    struct section_line section;
    const char *group =
        text_after(text, "::group::") ? text + strlen("::group::") : text_after(text, "##[group]");
    mark->is_group =
        group || strcmp(text, "::endgroup::") == 0 || strcmp(text, "##[endgroup]") == 0;
    if (mark->is_group) {
        mark->kind = group ? MARK_SECTION : MARK_SECTION_END;
        mark->text = group;
        return true;
    }
    if (!section_line_parse(text, &section) || *section.end)
        return false;
    text[section.name + section.name_length - text] = '\0';
    mark->kind = section.begins ? MARK_SECTION : MARK_SECTION_END;
    mark->text = section.name;
    return true;
}

void sections_read_line(struct term *term)
{
    const struct grid *grid = term->screen.grid;
    if (!row_may_be_heading(grid_row(grid, line_first_row(grid, term->screen.cursor.y))))
        return;
    struct buf *text = &term->scratch;
    text->length = 0;
    struct mark mark = {.at = marks_here(term), .line = read_heading(term, text), .status = -1};
    text_trim_end(text, " ");
    if (!parse_heading(buf_string(text), &mark))
        return;
    if (mark.kind == MARK_SECTION_END)
        mark.at.char_count = mark.line.char_count;
    marks_tell(term, mark);
}
