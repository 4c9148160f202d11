/* The emulator's state, shared by the files of this folder alone. */
#ifndef REPLAY_TERM_INTERNAL_H
#define REPLAY_TERM_INTERNAL_H

#include "replay/term/term.h"
#include "replay/term/tokenizer.h"
#include "replay/term/vt.h"

enum mode {
    MODE_CURSOR_KEYS = 1 << 0,
    MODE_REVERSE_VIDEO = 1 << 1,
    MODE_ORIGIN = 1 << 2,
    MODE_AUTOWRAP = 1 << 3,
    MODE_CURSOR_VISIBLE = 1 << 4,
    MODE_KEYPAD = 1 << 5,
    MODE_SIDE_MARGINS = 1 << 6,
    MODE_MOUSE_CLICK = 1 << 7,
    MODE_MOUSE_DRAG = 1 << 8,
    MODE_MOUSE_MOVE = 1 << 9,
    MODE_FOCUS = 1 << 10,
    MODE_MOUSE_UTF8 = 1 << 11,
    MODE_MOUSE_SGR = 1 << 12,
    MODE_MOUSE_URXVT = 1 << 13,
    MODE_PASTE = 1 << 14,
    MODE_UPDATING = 1 << 15,
    MODE_INSERT = 1 << 16,
    MODE_NEWLINE = 1 << 17,

    MODES_AT_START = MODE_AUTOWRAP | MODE_CURSOR_VISIBLE,
    MOUSE_TRACKING = MODE_MOUSE_CLICK | MODE_MOUSE_DRAG | MODE_MOUSE_MOVE,
    MOUSE_ENCODINGS = MODE_MOUSE_UTF8 | MODE_MOUSE_SGR | MODE_MOUSE_URXVT,
    INPUT_MODES =
        MODE_CURSOR_KEYS | MODE_KEYPAD | MOUSE_TRACKING | MOUSE_ENCODINGS | MODE_FOCUS | MODE_PASTE,
};

enum { MAX_TITLE = 1024, MAX_TITLE_STACK = 10 };

/* Zeroed is ASCII everywhere. */
struct charsets {
    char designated[4]; /* '0' for line drawing, 'A' for British, else 0 */
    int active;
};

/* Zeroed is what restoring gives when nothing was saved. */
struct saved_cursor {
    struct point at;
    struct style pen;
    struct charsets charsets;
    bool origin;
};

struct term {
    struct screen screen;
    struct grid grids[2]; /* main and alternate */
    struct saved_cursor saved[2];
    struct vt *vt;
    struct term_hooks hooks;
    struct watch watch;

    struct style pen;
    struct charsets charsets;
    unsigned modes;
    struct rect margins; /* libvterm's, which it cannot be asked for */
    bool wrap_pending;   /* the last column was just written, and the cursor is still on it */
    bool just_homed;
    bool deleting_lines;
    int single_shift;

    cluster last_printed; /* before masking; 0 unless the last token printed it */
    uint64_t bytes, writes;

    char *title_stack[MAX_TITLE_STACK];
    int title_depth;

    struct buf scratch;
    struct tokenizer tokenizer;
};

static inline struct rect whole_screen(const struct term *term)
{
    return (struct rect){0, 0, term->screen.grid->cols, term->screen.grid->rows};
}

/* term.c */
void term_notify(struct term *term, enum term_notice notice);
void term_reset(struct term *term);
void term_reply(struct term *term, const char *format, ...) PRINTF_LIKE(2, 3);
void term_echo(struct term *term, const char *format, ...) PRINTF_LIKE(2, 3);

/* edit.c: changes to the grid, each shown to the watcher first */
extern const struct vt_handlers edit_handlers;
void edit_erase(struct term *term, struct rect area);
void edit_clear_screen(struct term *term);
void edit_shift(struct term *term, int count);
void edit_retire_screen(struct term *term);

/* print.c */
void print_ascii(struct term *term, const char *text, size_t length);
void print_code(struct term *term, uint32_t code);
void print_end_cluster(struct term *term);
void print_repeat(struct term *term, cluster text, int count);
void print_alignment_pattern(struct term *term);

/* control.c: each returns whether the token belongs in the echo as it is */
bool control_c0(struct term *term, char control);
bool control_escape(struct term *term, const struct sequence *escape);
bool control_csi(struct term *term, const struct sequence *csi);
void control_return(struct term *term);
void control_index(struct term *term);

/* modes.c */
void modes_change(struct term *term, const struct sequence *csi);
void modes_set(struct term *term, unsigned mode, bool on);
void modes_report(struct term *term, const struct sequence *csi);
void modes_resend(struct term *term);
void modes_write(const struct term *term, unsigned which, unsigned values, struct buf *out);
void modes_soft_reset(struct term *term);
void margins_set(struct term *term, struct rect margins);
void cursor_save(struct term *term);
void cursor_restore(struct term *term);

/* strings.c */
void strings_osc(struct term *term, const char *text);
void strings_dcs(struct term *term, const char *text);
void strings_window(struct term *term, const struct sequence *csi);
void strings_write_color(int slot, color value, struct buf *out);

#endif
