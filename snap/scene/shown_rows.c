#include "snap/scene/shown_rows.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "snap/scene/content.h"

/* After a difference, rows that match again are looked for this far ahead. */
enum { LOOKAHEAD = 60, MAX_LINES = 12 };

void shown_rows_add(struct shown_rows *rows, struct shown_row row)
{
    rows->items = mem_grow(rows->items, &rows->capacity, rows->count + 1, sizeof row);
    rows->items[rows->count++] = row;
}

void shown_rows_add_cells(struct shown_rows *rows, int number, const struct row *row,
                          struct rect view, int cols)
{
    struct buf text = {0};
    for (int x = view.left; x < MIN(view.right, row->length); x++) {
        if (row_style(row, x).attrs & ATTR_CONCEAL)
            buf_add_char(&text, ' ');
        else
            row_write_text(row, x, x + 1, &text);
    }
    text_trim_end(&text, " ");
    uint32_t checksum = content_of_row(row, view, cols) % (1U << 4 * ROW_CHECKSUM_DIGITS);
    shown_rows_add(rows, (struct shown_row){number, buf_string(&text), checksum});
}

void shown_rows_write_text(const struct shown_rows *rows, struct buf *out)
{
    size_t count = rows->count;
    while (count > 0 && !*rows->items[count - 1].text)
        count--;
    for (size_t i = 0; i < count; i++)
        buf_printf(out, "%s\n", rows->items[i].text);
}

void shown_rows_write_checksums(const struct shown_rows *rows, size_t count, struct buf *out)
{
    for (size_t i = 0; i < count; i++) {
        if (rows->items[i].checksum)
            buf_printf(out, "%0*x", ROW_CHECKSUM_DIGITS, rows->items[i].checksum);
        else
            buf_add_char(out, '.');
    }
}

const char *shown_rows_read_checksums(struct shown_rows *rows, const char *text)
{
    for (int number = 0;; number++) {
        char digits[ROW_CHECKSUM_DIGITS + 1] = "";
        if (*text != '.')
            memcpy(digits, text, strnlen(text, ROW_CHECKSUM_DIGITS));
        if (*text != '.' && strspn(digits, "0123456789abcdef") < ROW_CHECKSUM_DIGITS)
            return text;
        shown_rows_add(rows, (struct shown_row){number, NULL, strtoul(digits, NULL, 16)});
        text += *text == '.' ? 1 : ROW_CHECKSUM_DIGITS;
    }
}

/* The result borrows the texts. */
static struct shown_rows without_blanks(const struct shown_rows *rows, bool by_text)
{
    struct shown_rows kept = {0};
    for (size_t i = 0; i < rows->count; i++)
        if (by_text ? *rows->items[i].text != '\0' : rows->items[i].checksum != 0)
            shown_rows_add(&kept, rows->items[i]);
    return kept;
}

static bool is_same(const struct shown_row *before, const struct shown_row *now)
{
    return before->text ? strcmp(before->text, now->text) == 0 : before->checksum == now->checksum;
}

struct place {
    size_t before, now;
};

/* The nearest place from which both lists agree again. */
static struct place find_agreement(const struct shown_rows *before, const struct shown_rows *now,
                                   struct place from)
{
    for (size_t distance = 0; distance < LOOKAHEAD; distance++) {
        for (size_t gone = 0; gone <= distance; gone++) {
            struct place at = {from.before + gone, from.now + distance - gone};
            if (at.before < before->count && at.now < now->count &&
                is_same(&before->items[at.before], &now->items[at.now]))
                return at;
        }
    }
    return (struct place){MIN(from.before + LOOKAHEAD / 2, before->count),
                          MIN(from.now + LOOKAHEAD / 2, now->count)};
}

static void write_line(const struct shown_row *row, char sign, size_t *lines, struct buf *out)
{
    if (++*lines <= MAX_LINES)
        buf_printf(out, "  row %-3d %c %s\n", row->number, sign,
                   row->text ? row->text : "(it is gone)");
}

void shown_rows_write_difference(const struct shown_rows *before, const struct shown_rows *now,
                                 struct buf *out)
{
    bool by_text = before->count > 0 && before->items->text;
    struct shown_rows old = without_blanks(before, by_text);
    struct shown_rows new = without_blanks(now, by_text);
    size_t lines = 0;
    for (struct place at = {0, 0}; at.before < old.count || at.now < new.count;) {
        struct place next = find_agreement(&old, &new, at);
        bool agrees = next.before == at.before && next.now == at.now;
        /* A row of which only the checksum is known needs no line beside its successor. */
        for (size_t i = at.before + (by_text ? 0 : next.now - at.now);
             i < MIN(next.before, old.count); i++)
            write_line(&old.items[i], '-', &lines, out);
        for (size_t i = at.now; i < MIN(next.now, new.count); i++)
            write_line(&new.items[i], '+', &lines, out);
        at = (struct place){next.before + agrees, next.now + agrees};
    }
    if (lines > MAX_LINES)
        buf_printf(out, "  and %zu more\n", lines - MAX_LINES);
    free(old.items);
    free(new.items);
}

void shown_rows_free(struct shown_rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        free(rows->items[i].text);
    free(rows->items);
    *rows = (struct shown_rows){0};
}
