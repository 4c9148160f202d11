/* The rows that a picture shows, so that a check can say which of them have changed. */
#ifndef SNAP_SCENE_SHOWN_ROWS_H
#define SNAP_SCENE_SHOWN_ROWS_H

#include "replay/term/screen.h"

/* A checksum in a file has this many hex digits. */
enum { ROW_CHECKSUM_DIGITS = 6 };

/* A file tells either the text of its rows or their checksums. */
struct shown_row {
    int number;        /* on the screen */
    char *text;        /* NULL if it is not known */
    uint32_t checksum; /* of its cells and their styles; 0 if it is blank or not known */
};

/* Zeroed is empty. */
struct shown_rows {
    struct shown_row *items;
    size_t count, capacity;
};

/* Takes over the text. */
void shown_rows_add(struct shown_rows *rows, struct shown_row row);

/* Adds the part of a row that lies in the view. Concealed text is blank. */
void shown_rows_add_cells(struct shown_rows *rows, int number, const struct row *row,
                          struct rect view, int cols);

/* Appends a line for each row but the blank ones at the end. */
void shown_rows_write_text(const struct shown_rows *rows, struct buf *out);

/* Appends the checksums of the first rows. A dot stands for a blank one. */
void shown_rows_write_checksums(const struct shown_rows *rows, size_t count, struct buf *out);

/* Adds what that wrote, and returns what follows it. */
const char *shown_rows_read_checksums(struct shown_rows *rows, const char *text);

/* Appends a few lines that say how the rows differ; nothing if only blank rows do. */
void shown_rows_write_difference(const struct shown_rows *before, const struct shown_rows *now,
                                 struct buf *out);

void shown_rows_free(struct shown_rows *rows);

#endif
