/*
 * A row of cells, with the styles and the long clusters that they use. It depends
 * on no table outside itself, so it can be moved, stored and read on any thread.
 *
 * A row stores only its first `length` cells, so that erasing costs the same on
 * any width. A wide character always has both halves. Ranges exclude their end.
 */
#ifndef REPLAY_TERM_ROW_H
#define REPLAY_TERM_ROW_H

#include "formats/base/units.h"
#include "replay/term/cluster.h"
#include "replay/term/row_extras.h"
#include "replay/term/style.h"

enum {
    CELL_TAIL = 0, /* the right half of a wide character */
    CELL_TEXT_BITS = 21,
    CELL_MASK = '*',
    FIRST_LONG_CLUSTER = 0x110000,
};

struct cell {
    uint32_t text
        : CELL_TEXT_BITS; /* a code point, or FIRST_LONG_CLUSTER and a place in the row's `codes` */
    uint32_t style : 11;  /* 0 for the default, else a place in the row's `styles`, from 1 */
    uint32_t char_id;     /* which printed character this is, counted from 1; 0 if erased */
};

_Static_assert(sizeof(struct cell) == 8, "printing a character is one store");

struct row {
    struct cell *cells;
    struct style *styles;
    uint32_t *codes; /* of each long cluster, the count and then the code points */
    int length, capacity;
    int style_count, style_capacity;
    int code_count, code_capacity;
    struct row_extras *extras; /* NULL in most */

    color fill;        /* the background past length */
    bool wrapped;      /* the text goes on in the next row */
    bool is_typed;     /* it was part of a shell's command line */
    int departed;      /* leading cells that have already left the screen once */
    micros time;       /* when text was last written */
    long log_line;     /* the line of a log that wrote it; else 0 */
    uint64_t id;       /* kept through changes and reflow; new once it is scrolled in or cleared */
    uint64_t revision; /* new with every change, and never that of another row of its terminal */
    uint64_t aligned_at; /* the revision at which it was the alignment pattern */

    /* See line_watch.h. */
    bool unseen;
    bool report_departure;
    int exposed_to;
};

static inline bool is_graphic_ascii(uint32_t text)
{
    return text >= '!' && text <= '~';
}

/* These read any column: past the stored cells there are blanks. */
static inline uint32_t row_text(const struct row *row, int x)
{
    return x < row->length ? row->cells[x].text : ' ';
}

static inline struct style row_whole_style(const struct row *row, int x)
{
    if (x >= row->length)
        return (struct style){.bg = row->fill};
    return row->cells[x].style ? row->styles[row->cells[x].style - 1] : (struct style){0};
}

static inline struct style row_style(const struct row *row, int x)
{
    struct style style = row_whole_style(row, x);
    style.protection = style.link = 0;
    return style;
}

/* The target, borrowed until the row changes; or NULL. */
static inline const char *row_link(const struct row *row, int x)
{
    uint32_t link = row->extras ? row_whole_style(row, x).link : 0;
    return link ? row->extras->links.data + link - 1 : NULL;
}

static inline size_t row_slice_count(const struct row *row)
{
    return row->extras ? row->extras->slice_count : 0;
}

/* A right half has no text. */
void row_read_cluster(const struct row *row, int x, struct cluster *text);

/* Of the text and the style, and the same in every row. 0 for a blank in the default style. */
uint64_t row_hash_cell(const struct row *row, int x);

static inline int row_cell_width(const struct row *row, int x)
{
    return row_text(row, x + 1) == CELL_TAIL ? 2 : 1;
}

/* A masked wide character shows as two stars, but is still erased and wrapped as one. */
static inline bool row_is_right_half(const struct row *row, int x)
{
    if (x == 0 || x >= row->length)
        return false;
    struct cell cell = row->cells[x];
    return cell.text == CELL_TAIL ||
           (cell.text == CELL_MASK && cell.char_id == row->cells[x - 1].char_id);
}

/* The column after the last character that is not a space. */
static inline int row_text_end(const struct row *row)
{
    int end = row->length;
    while (end > 0 && row->cells[end - 1].text == ' ')
        end--;
    return end;
}

/* The column after the last cell that is not a space in the default style. */
int row_styled_end(const struct row *row, int cols);

/* Where the row's share of its line ends: spaces count only if the line goes on. */
static inline int row_line_end(const struct row *row)
{
    return row->wrapped ? row->length : row_text_end(row);
}

void row_write_text(const struct row *row, int from, int to, struct buf *out);

/* How many that writes for one stored cell. */
size_t row_bytes_of_cell(const struct row *row, int x);

/*
 * A byte for each stored cell, for a quick look: its text if that is ASCII, else 0x80 or more.
 * Tells if all of it was ASCII.
 */
bool row_sketch(const struct row *row, char *sketch);

struct row *row_new(void);

/* Accepts NULL. */
void row_free(struct row *row);

/* Makes it like a new row, but keeps its memory. */
void row_empty(struct row *row, color fill);

/* Makes room for this many cells, styles and codes. */
void row_reserve(struct row *row, int cells, int styles, int codes);

/* Makes the row at least `length` long, with blanks in its fill colour. */
void row_extend(struct row *row, int length);

/* These overwrite from x on, which must not be past the length, and split nothing. */
void row_put_ascii(struct row *row, int x, const char *text, int count, uint32_t first_char_id,
                   const struct style *style);
void row_put(struct row *row, int x, const struct cluster *text, uint32_t char_id,
             const struct style *style);
void row_put_code(struct row *row, int x, uint32_t code, int count, uint32_t first_char_id,
                  const struct style *style);
void row_fill(struct row *row, int from, int to, char text, color bg);
void row_copy_cell(struct row *row, int x, const struct row *source, int source_x);

/* Appends up to `max` cells of ASCII that have one style, and returns how many there were. */
int row_append_ascii(struct row *row, const struct row *source, int source_x, int max);

/* Blanks a wide character that lies across the edge before x, as it cannot be kept in half. */
static inline void row_split(struct row *row, int x)
{
    if (row_is_right_half(row, x))
        row_fill(row, x - 1, x + 1, ' ', row_style(row, x).bg);
}

#endif
