/* Cells as text with SGR. */
#ifndef REPLAY_TERM_ANSI_H
#define REPLAY_TERM_ANSI_H

#include "replay/term/grid.h"

struct ansi_writer {
    struct buf *out;
    bool blanks_concealed, writes_links;
    struct style pen; /* what the reading terminal has now */
};

void ansi_set_pen(struct ansi_writer *writer, const struct style *pen);
/* "" ends a link. */
void ansi_write_link(struct buf *out, const char *target);

/* Leaves no link open. */
void ansi_write_cells(struct ansi_writer *writer, const struct row *row, int from, int to);

#endif
