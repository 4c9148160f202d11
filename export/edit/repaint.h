/*
 * Makes a copy show the screen of its original, with text replaced. It writes only the cells that
 * differ, in the order of reading, so that lines scroll away whole.
 */
#ifndef EXPORT_EDIT_REPAINT_H
#define EXPORT_EDIT_REPAINT_H

#include "export/edit/copier.h"
#include "export/edit/replacements.h"
#include "replay/term/ansi.h"

enum { PAINTED_LINES = 2048 };

/* Zero it, then set the first two members. */
struct repainter {
    struct copier *copier;
    struct replacements *rules;

    struct buf text;
    struct ansi_writer writer;
    bool is_at_edge; /* the last thing written was the end of a row that wraps */

    /*
     * The line at the top of the original's main screen, and the row where it begins in the copy.
     */
    uint64_t top_id, copy_top_id;
    int copy_top;

    /* By the id of a line's first row. */
    struct painted_line {
        uint64_t revisions, copy_revision;
        int rows;
    } painted[PAINTED_LINES];
};

/* Call before more lines have scrolled than the history holds. */
void repaint(struct repainter *repainter);

/* Call once both screens were cleared or resized, so that their cursors stand alike. */
void repaint_anew(struct repainter *repainter);

#endif
