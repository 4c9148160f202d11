#include "record/session/new_output.h"

enum { MAX_OUTPUT = 64000000, TAB_WIDTH = 8 };

/* Cells that were jumped over up to a tab stop are given as the tab that they were. */
static void write_with_tabs(const struct transcript_row *piece, struct buf *out)
{
    const struct row *row = piece->row;
    int from = piece->from;
    for (int stop = from - from % TAB_WIDTH + TAB_WIDTH; stop < MIN(piece->to, row->length);
         stop += TAB_WIDTH) {
        int gap = stop;
        while (gap > MAX(from, stop - TAB_WIDTH) && !row->cells[gap - 1].char_id &&
               row_text(row, gap - 1) == ' ')
            gap--;
        int next = stop;
        while (next < row->length && !row->cells[next].char_id)
            next++;
        if (gap == stop || next % TAB_WIDTH != 0)
            continue;
        row_write_text(row, from, gap, out);
        buf_add_char(out, '\t');
        from = stop;
    }
    row_write_text(row, from, piece->to, out);
}

static void take_piece(void *user, const struct transcript_row *piece)
{
    struct new_output *output = user;
    struct buf *text = &output->text;
    if (output->is_truncated)
        return;
    output->is_truncated = text->length + piece->blank_lines > MAX_OUTPUT;
    buf_add_repeated(text, '\n', MIN(piece->blank_lines, MAX_OUTPUT));
    if (piece->row) {
        output->has_redrawn |= piece->row->id < output->transcriber.first_row;
        write_with_tabs(piece, text);
    }
    if (piece->ends || output->is_truncated)
        buf_add_char(text, '\n');
}

void new_output_begin(struct new_output *output, struct term *term, uint64_t char_count)
{
    new_output_free(output);
    output->transcriber =
        (struct transcriber){take_piece, output,     .is_narrowed = true,
                             char_count, UINT64_MAX, .keeps_leading_blanks = true};
    transcriber_begin(&output->transcriber, term);
}

void new_output_end(struct new_output *output)
{
    if (output->transcriber.term)
        transcriber_end(&output->transcriber);
    buf_string(&output->text);
}

void new_output_drop_echo(struct new_output *output, const char *typed)
{
    const char *line = buf_string(&output->text);
    for (const char *end; typed && (end = strchr(line, '\n')); line = end + 1) {
        size_t length = strcspn(typed, "\n");
        const char *next = typed[length] ? typed + length + 1 : NULL;
        while (length > 0 && typed[length - 1] == ' ')
            length--;
        if (length == 0 || (size_t)(end - line) < length ||
            memcmp(end - length, typed, length) != 0)
            break;
        typed = next;
    }
    buf_drop(&output->text, line - output->text.data);
}

void new_output_free(struct new_output *output)
{
    if (output->transcriber.term)
        term_unobserve(output->transcriber.term, &output->transcriber.observer);
    buf_free(&output->text);
    *output = (struct new_output){0};
}
