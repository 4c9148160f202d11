#include "replay/term/ansi.h"

#include "formats/base/text.h"
#include "replay/term/pen.h"

void ansi_set_pen(struct ansi_writer *writer, const struct style *pen)
{
    if (!style_equal(pen, &writer->pen))
        pen_write(pen, writer->out);
    writer->pen = *pen;
}

static void write_without_widening(struct ansi_writer *writer, const struct cluster *text)
{
    for (uint32_t i = 0; i < text->count; i++) {
        if (i == 1)
            pen_write(&writer->pen, writer->out);
        text_add_code(writer->out, text->codes[i]);
    }
}

void ansi_write_link(struct buf *out, const char *target)
{
    buf_printf(out, "\033]8;;%s\033\\", target);
}

void ansi_write_cells(struct ansi_writer *writer, const struct row *row, int from, int to)
{
    struct cluster before = {1, {' '}};
    const char *open = NULL;
    for (int x = from; x < to; x += row_cell_width(row, x)) {
        struct cluster text = {0};
        struct style style = row_style(row, x);
        row_read_cluster(row, x, &text);
        /* Any sequence keeps two neighbours from becoming one cluster. */
        if (text.codes[0] > 0x7f && before.count > 0 && cluster_absorbs(&before, text.codes[0]))
            pen_write(&writer->pen, writer->out);
        ansi_set_pen(writer, &style);
        const char *link =
            writer->writes_links && !(style.attrs & ATTR_CONCEAL) ? row_link(row, x) : NULL;
        if (link != open)
            ansi_write_link(writer->out, link ? link : "");
        open = link;
        if (writer->blanks_concealed && style.attrs & ATTR_CONCEAL)
            buf_add_repeated(writer->out, ' ', row_cell_width(row, x));
        else if (text.count > 1 && cluster_width(&text) > row_cell_width(row, x))
            write_without_widening(writer, &text);
        else
            cluster_write(writer->out, &text);
        before = text;
    }
    if (open)
        ansi_write_link(writer->out, "");
}
