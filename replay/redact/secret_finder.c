#include "replay/redact/secret_finder.h"

#include <stdlib.h>
#include <strings.h>

#include "formats/base/text.h"

static void note(struct findings *findings, const struct buf *text, struct match match,
                 enum secret_origin origin, micros time)
{
    const struct finding finding = {time, match.span.end - match.span.start, match.kind, origin,
                                    false};
    findings_add(findings, finding, text->data + match.span.start);
}

void find_in_text(struct matcher *matcher, const char *text, enum secret_origin origin, micros time,
                  struct findings *findings)
{
    struct buf valid = {0};
    text_add_valid(&valid, text, strlen(text));
    const struct match *matches;
    for (size_t i = 0, count = matcher_find(matcher, &valid, &matches); i < count; i++)
        note(findings, &valid, matches[i], origin, time);
    buf_free(&valid);
}

static bool begins_with_value(const struct row *row)
{
    char start[sizeof "<string>"] = {0};
    int x = 0;
    while (x < row->length && is_among((char)MIN(row_text(row, x), 0x7f), " +-~\"<"))
        x++;
    for (size_t i = 0; i < sizeof start - 1; i++)
        start[i] = (char)MIN(row_text(row, x + (int)i), 0x7f);
    return strncasecmp(start, "value", strlen("value")) == 0 || text_starts_with(start, "string>");
}

/* Kubernetes, Terraform and others put a name on one line, and its value on the next. */
static void read_value_below_name(struct secret_finder *finder, const struct grid *grid, int y)
{
    if (y <= -grid->history_count || y >= grid->rows || grid_row(grid, y - 1)->wrapped ||
        !begins_with_value(grid_row(grid, y)))
        return;
    struct line line = {0};
    struct buf both = {0};
    line_read(&line, grid, y - 1);
    buf_printf(&both, "%s\n", line.text.data);
    line_read(&line, grid, y);
    size_t indent = strspn(line.text.data, " +-~");
    size_t start = both.length;
    buf_printf(&both, "%s", line.text.data + indent);
    const struct match *matches;
    for (size_t i = 0, count = matcher_find(finder->matcher, &both, &matches); i < count; i++) {
        struct span span = matches[i].span;
        if (span.start < start || matches[i].kind == KIND_OWN)
            continue;
        char_set_add_text(&finder->findings.char_ids, &line, span.start - start + indent,
                          span.end - start + indent);
        note(&finder->findings, &both, matches[i], ON_SCREEN, grid->stamps->now);
    }
    buf_free(&both);
    line_free(&line);
}

static void read_passage(void *user, struct line *scan_text)
{
    struct secret_finder *finder = user;
    const struct match *matches;
    size_t count = matcher_find(finder->matcher, &scan_text->text, &matches);
    for (size_t i = 0; i < count; i++) {
        char_set_add_text(&finder->findings.char_ids, scan_text, matches[i].span.start,
                          matches[i].span.end);
        note(&finder->findings, &scan_text->text, matches[i], ON_SCREEN,
             scan_text->grid->stamps->now);
    }
    if (!matcher_saw_keyword(finder->matcher))
        return;
    key_finder_see_edges(&finder->keys, scan_text);
    read_value_below_name(finder, scan_text->grid, scan_text->first_row);
    read_value_below_name(finder, scan_text->grid, scan_text->last_row + 1);
}

static void read_rows(void *user, const struct grid *grid, int first, int last)
{
    struct secret_finder *finder = user;
    scan_texts_read(&finder->scan_texts, grid, first, last);
    for (int y = first; y <= last && key_is_near(&finder->keys.state); y++)
        key_finder_see_row(&finder->keys, grid, y);
}

static void read_mark(struct secret_finder *finder, const struct mark *mark)
{
    if (*mark->text)
        find_in_text(finder->matcher, mark->text, IN_MARK, mark->at.time, &finder->findings);
    if (mark->kind == MARK_COMMAND && *mark->folder)
        find_in_text(finder->matcher, mark->folder, IN_MARK, mark->at.time, &finder->findings);
}

static void notify(void *user, const struct term_event *event)
{
    struct secret_finder *finder = user;
    if (event->kind == TERM_TITLE)
        find_in_text(finder->matcher, event->title, IN_TITLE, event->time, &finder->findings);
    else if (event->kind == TERM_LINK)
        find_in_text(finder->matcher, event->title, IN_LINK, event->time, &finder->findings);
    else if (event->kind == TERM_MARK)
        read_mark(finder, event->mark);
    else if (event->line->first_changed <= event->line->last_changed)
        read_rows(finder, event->line->grid, event->line->first_changed, event->line->last_changed);
}

struct secret_finder *secret_finder_new(struct matcher *matcher)
{
    struct secret_finder *finder = mem_alloc(1, sizeof *finder);
    finder->observer =
        (struct observer){TERM_LINE | TERM_TITLE | TERM_LINK | TERM_MARK, notify, finder, NULL};
    finder->matcher = finder->keys.matcher = matcher;
    finder->keys.findings = &finder->findings;
    finder->scan_texts.matcher = matcher;
    finder->scan_texts.read = read_passage;
    finder->scan_texts.user = finder;
    return finder;
}

void secret_finder_free(struct secret_finder *finder)
{
    if (!finder)
        return;
    findings_free(&finder->findings);
    key_finder_free(&finder->keys);
    scan_texts_free(&finder->scan_texts);
    free(finder);
}

void secret_finder_review(struct secret_finder *finder, const struct grid *grid)
{
    grid_each_line(grid, read_rows, finder);
}
