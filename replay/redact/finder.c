#include "replay/redact/finder.h"

#include <stdlib.h>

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

static void read_passage(void *user, struct line *passage)
{
    struct finder *finder = user;
    const struct match *matches;
    size_t count = matcher_find(finder->matcher, &passage->text, &matches);
    for (size_t i = 0; i < count; i++) {
        write_set_add_text(&finder->findings.writes, passage, matches[i].span.start,
                           matches[i].span.end);
        note(&finder->findings, &passage->text, matches[i], ON_SCREEN, passage->grid->stamps->now);
    }
    if (matcher_saw_anchor(finder->matcher))
        key_finder_see_edges(&finder->keys, passage);
}

static void read_rows(void *user, const struct grid *grid, int first, int last)
{
    struct finder *finder = user;
    passages_read(&finder->passages, grid, first, last);
    for (int y = first; y <= last && key_is_near(&finder->keys.state); y++)
        key_finder_see_row(&finder->keys, grid, y);
}

static void read_mark(struct finder *finder, const struct mark *mark)
{
    if (*mark->text)
        find_in_text(finder->matcher, mark->text, IN_MARK, mark->at.time, &finder->findings);
    if (mark->kind == MARK_COMMAND && *mark->folder)
        find_in_text(finder->matcher, mark->folder, IN_MARK, mark->at.time, &finder->findings);
}

static void notify(void *user, const struct term_event *event)
{
    struct finder *finder = user;
    if (event->kind == TERM_TITLE)
        find_in_text(finder->matcher, event->title, IN_TITLE, event->time, &finder->findings);
    else if (event->kind == TERM_LINK)
        find_in_text(finder->matcher, event->title, IN_LINK, event->time, &finder->findings);
    else if (event->kind == TERM_MARK)
        read_mark(finder, event->mark);
    else if (event->line->first_changed <= event->line->last_changed)
        read_rows(finder, event->line->grid, event->line->first_changed, event->line->last_changed);
}

struct finder *finder_new(struct matcher *matcher)
{
    struct finder *finder = mem_alloc(1, sizeof *finder);
    finder->observer =
        (struct observer){TERM_LINE | TERM_TITLE | TERM_LINK | TERM_MARK, notify, finder, NULL};
    finder->matcher = finder->keys.matcher = matcher;
    finder->keys.findings = &finder->findings;
    finder->passages.matcher = matcher;
    finder->passages.read = read_passage;
    finder->passages.user = finder;
    return finder;
}

void finder_free(struct finder *finder)
{
    if (!finder)
        return;
    findings_free(&finder->findings);
    key_finder_free(&finder->keys);
    passages_free(&finder->passages);
    free(finder);
}

void finder_review(struct finder *finder, const struct grid *grid)
{
    grid_each_line(grid, read_rows, finder);
}
