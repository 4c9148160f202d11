#include "snap/stamp.h"

#include <stdlib.h>

#include "formats/base/markup.h"
#include "formats/base/text.h"

#define OPENING "ttyreel content "
#define ROWS_OPENING "ttyreel rows "

enum { CONTENT_END = sizeof OPENING - 1 + 8, LARGEST_STILL = 1000000000 };

struct stamp stamp_of(const struct picture *picture)
{
    struct stamp stamp;
    snprintf(stamp.text, sizeof stamp.text, OPENING "%08x fonts %08x", picture->content,
             picture->scenes[0].scene.look->glyphs.fonts.stamp);
    return stamp;
}

enum stamp_match { UNREADABLE, UNSTAMPED, OTHER_CONTENT, OTHER_FONTS, SAME_STAMP };

static enum stamp_match compare(const struct picture *picture, const char *path, struct error *err)
{
    struct stamp ours = stamp_of(picture);
    struct buf file = {0};
    enum stamp_match stamp_match = UNREADABLE;
    if (buf_read_file(&file, path, LARGEST_STILL, err)) {
        buf_string(&file);
        /* The stamp comes after all recorded text, which could look like one. */
        const char *theirs = buf_find_last(&file, OPENING);
        if (!theirs)
            stamp_match = UNSTAMPED;
        else if (strncmp(theirs, ours.text, CONTENT_END) != 0)
            stamp_match = OTHER_CONTENT;
        else
            stamp_match = strncmp(theirs, ours.text, strlen(ours.text)) ? OTHER_FONTS : SAME_STAMP;
    }
    buf_free(&file);
    return stamp_match;
}

bool stamp_compare(const struct picture *picture, const char *path, struct error *err)
{
    enum stamp_match stamp_match = compare(picture, path, err);
    if (stamp_match == UNSTAMPED)
        return fail_with(err, STATUS_NO_MATCH,
                         "%s is out of date: it has no note of its content, which an optimiser may "
                         "have stripped; make it again",
                         path);
    if (stamp_match == OTHER_CONTENT)
        return fail_with(err, STATUS_NO_MATCH,
                         "%s is out of date: its cells, their styles or its look differ", path);
    return stamp_match != UNREADABLE;
}

void stamp_explain(const struct picture *picture, const char *path, struct error *err)
{
    struct error difference = *err;
    enum stamp_match stamp_match = compare(picture, path, &(struct error){0});
    if (stamp_match >= OTHER_FONTS)
        error_set(err, difference.status, "%s; it shows the same, but %s (--check-content passes)",
                  difference.message,
                  stamp_match == OTHER_FONTS
                      ? "was drawn with other fonts, or other versions of them"
                      : "was drawn otherwise, or changed since");
}

void stamp_write_rows(const struct picture *picture, struct buf *out)
{
    buf_add_string(out, ROWS_OPENING);
    shown_rows_write_checksums(&picture->rows, picture->rows.count, out);
    buf_add_char(out, '\n');
}

/* SVG and HTML have each row on a line of its own. */
static void read_markup(char *document, struct shown_rows *rows)
{
    for (char *line; (line = strsep(&document, "\n"));) {
        const char *svg_row = text_after(line, "<g data-row=\"");
        int number = svg_row ? (int)strtol(svg_row, NULL, 10) : (int)rows->count;
        if (number < 0 || !(svg_row || strstr(line, "<span class=\"tr-row")))
            continue;
        struct buf text = {0};
        markup_read_text(&text, line);
        text_trim_end(&text, " \r");
        shown_rows_add(rows, (struct shown_row){number, buf_string(&text), 0});
    }
}

void stamp_read_rows(const char *path, bool is_plain_text, struct shown_rows *rows)
{
    struct buf file = {0};
    buf_read_file(&file, path, LARGEST_STILL, &(struct error){0});
    char *rest = buf_string(&file);
    if (is_plain_text)
        for (char *line; (line = strsep(&rest, "\n"));)
            shown_rows_add(rows, (struct shown_row){(int)rows->count, mem_string(line), 0});
    else if (*rest == '<')
        read_markup(rest, rows);
    else if (buf_find_last(&file, ROWS_OPENING))
        shown_rows_read_checksums(rows, buf_find_last(&file, ROWS_OPENING) + strlen(ROWS_OPENING));
    buf_free(&file);
}
