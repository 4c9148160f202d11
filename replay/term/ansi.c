#include "replay/term/ansi.h"

#include "replay/term/cluster.h"
#include "replay/term/pen.h"

void ansi_set_pen(struct ansi_writer *writer, const struct style *pen)
{
    if (!style_equal(pen, &writer->pen))
        pen_write(pen, writer->out);
    writer->pen = *pen;
}

static bool would_join(cluster before, cluster text)
{
    uint32_t codes[MAX_CLUSTER_CODES];
    cluster_codes(text, codes);
    return codes[0] > 0x7f && cluster_absorbs(before, codes[0]);
}

void ansi_write_cells(struct ansi_writer *writer, const struct row *row, int from, int to)
{
    cluster before = ' ';
    for (int x = from; x < to; x += row_cell_width(row, x)) {
        struct cell cell = row_cell(row, x);
        /* Any sequence keeps two neighbours from becoming one cluster. */
        if (would_join(before, cell.text))
            pen_write(&writer->pen, writer->out);
        ansi_set_pen(writer, &cell.style);
        if (writer->blanks_concealed && cell.style.attrs & ATTR_CONCEAL)
            buf_add_repeated(writer->out, ' ', row_cell_width(row, x));
        else
            cluster_write(writer->out, cell.text);
        before = cell.text;
    }
}
