/*
 * The emulator's state, shared by the files of this folder alone. Each file calls
 * only those that are listed before it below; term.c, which dispatches, calls all, and
 * backlog.c stands before that.
 */
#ifndef REPLAY_TERM_STATE_H
#define REPLAY_TERM_STATE_H

#include "replay/term/keyboard.h"
#include "replay/term/prompt_cells.h"
#include "replay/term/term.h"
#include "replay/term/tokenizer.h"
#include "replay/term/typed_line.h"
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
    MODE_REVERSE_WRAP = 1 << 18,
    MODE_REVERSE_WRAP_ANYWHERE = 1 << 19,
    MODE_ALLOWS_COLUMNS = 1 << 20,
    MODE_SIXEL_AT_HOME = 1 << 21,
    MODE_SIXEL_BEFORE_CURSOR = 1 << 22,
    FIRST_IDLE_MODE = 1 << 23, /* from here on, they are only kept to be reported */

    MODES_AT_START = MODE_AUTOWRAP | MODE_CURSOR_VISIBLE,
    /* The tee has what they do, and a viewer should not do it twice. */
    MODES_NOT_IN_TEE =
        MODE_ALLOWS_COLUMNS | MODE_SIXEL_AT_HOME | MODE_SIXEL_BEFORE_CURSOR | -FIRST_IDLE_MODE,
    MODES_OF_PRINTING =
        MODE_ORIGIN | MODE_SIDE_MARGINS | MODE_AUTOWRAP | MODE_INSERT | MODE_NEWLINE,
    MOUSE_TRACKING = MODE_MOUSE_CLICK | MODE_MOUSE_DRAG | MODE_MOUSE_MOVE,
    MOUSE_ENCODINGS = MODE_MOUSE_UTF8 | MODE_MOUSE_SGR | MODE_MOUSE_URXVT,
    INPUT_MODES =
        MODE_CURSOR_KEYS | MODE_KEYPAD | MOUSE_TRACKING | MOUSE_ENCODINGS | MODE_FOCUS | MODE_PASTE,
};

enum { MAX_TITLE_STACK = 10, MAX_FOLDER = 1024 };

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

struct shell {
    enum shell_phase phase;
    int number;       /* of the shell whose mark came last, as in struct mark */
    bool marks_input; /* it says where its prompts end */
    bool enters_at_line_feed, breaks_full_rows; /* the first if it cannot mark a command's start */
    bool in_continuation, in_right_prompt;
    bool was_told; /* the text of the command that runs */
    struct boundary prompt;
    uint64_t chars_at_command;
    struct typed_line typed;
    char told[MAX_STRING]; /* the text of the next command */
    char folder[MAX_FOLDER];
};

enum { MAX_REMEMBERED_LINE = 1024 };

/* See unmarked_prompts.c. */
struct unmarked_shell {
    enum { UNMARKED_IDLE, UNMARKED_PROMPTING, UNMARKED_READING } phase;
    enum line_editor editor;
    struct boundary start;  /* of the prompt */
    struct boundary erased; /* when the screen was last erased from the start of a row down */
    struct input_start input;
    uint32_t first_char_id; /* of the prompt */
    int prompt_length;
    uint32_t prompt[MAX_PROMPT]; /* the cells before the input; kept until the next prompt */
    bool repeats_prompt;         /* so it can be known without a pause after it */
    bool on_alternate;
    uint64_t chars_at_line_feed, chars_at_entry;
    char typed[MAX_REMEMBERED_LINE]; /* at the last pause, or as it was entered */
    struct boundary typed_end;
    int64_t cursor_in_input;  /* in cells, at the last pause */
    size_t suggestion_length; /* in bytes, at the last carriage return */
    uint64_t chars_at_suggestion;
    uint64_t located_at; /* the step at which the prompt was read */
};

struct log_mode {
    bool implies_returns;
    bool has_no_screen; /* see log_mode.c */
    bool has_returned, has_new_lines;
    bool has_hit_top;   /* it moved up to lines that had scrolled away */
    bool is_rearranged; /* in a way that the tee does not have */
    uint64_t chars_at_jump;
};

/* libvterm holds nothing that cannot be given to a new instance from here. */
struct term {
    /* Plain values, which a snapshot takes as they are. Only the screen's pointers are set anew. */
    struct screen screen;
    struct style pen;
    struct charsets charsets;
    unsigned modes, saved_modes;
    struct terminal_traits traits;
    struct keyboard keyboard;
    struct rect margins;
    bool wrap_pending; /* the last column was just written, and the cursor is still on it */
    bool just_homed;
    bool deleting_lines;
    bool has_protection; /* some cell may */
    unsigned spared;     /* the protection that the erasing in hand respects */
    bool has_steady_cursor;
    char link[MAX_LINK + 1]; /* of what is printed now; masked */
    int64_t next_collection; /* see placing_collect */
    struct log_mode log;
    struct shell shell;
    struct unmarked_shell unmarked;
    bool has_scrolled_alternate;
    int single_shift;
    uint64_t bytes, resizes, char_count;
    struct cluster last_printed; /* before masking; empty unless the last token printed it */
    struct saved_cursor saved[2];
    bool tab_stops[MAX_SCREEN_SIDE];
    struct title title_stack[MAX_TITLE_STACK];
    int title_depth;
    struct tokenizer tokenizer;

    struct grid grids[2]; /* main and alternate */
    struct stamps stamps;
    struct image_store image_store;
    struct buf image_string, image_chunks; /* that are not yet whole */
    struct vt *vt;

    /* Its ties to the outside. */
    struct line_watch watch;
    struct buf *replies, *tee;
    const struct theme *theme; /* for those; NULL for the default */
    bool offers_images;
    struct audience audience;
    struct masking mask;
    struct buf scratch;
};

static inline struct rect whole_screen(const struct term *term)
{
    return (struct rect){0, 0, term->screen.grid->cols, term->screen.grid->rows};
}

/* state.c */
void state_protect(struct term *term, enum protection kind, bool on);
void state_notify(struct term *term, enum term_event_kind kind);
void state_reply(struct term *term, const char *format, ...) PRINTF_LIKE(2, 3);
void state_tee(struct term *term, const char *format, ...) PRINTF_LIKE(2, 3);

/* edit.c: changes to the grid, each shown to observers first */
extern const struct vt_handlers edit_handlers;
void edit_erase(struct term *term, struct rect area);
void edit_erase_sparing(struct term *term, struct rect area, unsigned protection);
void edit_shift_columns(struct term *term, int from, int count);
void edit_clear_screen(struct term *term);
void edit_shift(struct term *term, int count);
void edit_retire_row(void *user, struct row *row);
void edit_show_rows(const struct term *term, const struct observers *observers, bool alternate);
void edit_retire_screen(struct term *term);
void edit_retire_alternate(struct term *term);
void edit_retire_finished_rows(struct term *term);
void edit_scroll_away(struct term *term, int bottom);

/* cursor.c. Any move cancels a pending wrap, even one that ends where it began. */
static inline void cursor_begin_move(struct term *term)
{
    term->wrap_pending = false;
    term->just_homed = false;
}

static inline void cursor_return(struct term *term)
{
    cursor_begin_move(term);
    term->screen.cursor.x = term->screen.cursor.x >= term->margins.left ? term->margins.left : 0;
}

static inline struct point cursor_origin(const struct term *term)
{
    return term->modes & MODE_ORIGIN ? (struct point){term->margins.left, term->margins.top}
                                     : (struct point){0, 0};
}

static inline bool cursor_is_between_sides(const struct term *term)
{
    return term->screen.cursor.x >= term->margins.left &&
           term->screen.cursor.x < term->margins.right;
}

void cursor_back(struct term *term, int count);
void cursor_index(struct term *term);
void cursor_tab(struct term *term, const char *control, size_t length);
void cursor_home(struct term *term);
void cursor_set_margins(struct term *term, struct rect margins);
void tabs_reset(struct term *term);
bool tabs_are_usual(const struct term *term);
void tabs_write(const struct term *term, struct buf *out);
void tabs_send(struct term *term);

/* marks.c. In the tee, a mark's text is masked, and percent-encoded if that is asked for. */
void marks_handle(struct term *term, struct string_piece piece);
void marks_tell(struct term *term, struct mark mark);
void marks_tee(struct term *term, const char *start, const char *text, bool is_encoded);
void marks_see_line_feed(struct term *term);
bool marks_line_is_empty(const struct term *term);
struct boundary marks_here(const struct term *term);
uint64_t marks_widen_char_id(const struct term *term, uint32_t char_id);

/* unmarked_prompts.c */
void unmarked_see_pause(struct term *term, micros length);
void unmarked_see_return(struct term *term);
void unmarked_see_line_feed(struct term *term);
void unmarked_see_paste_mode(struct term *term, bool on);
void unmarked_see_leaving_alternate(struct term *term);
void unmarked_report_prompt(struct term *term);
bool unmarked_is_at_prompt(const struct term *term);

/* If so, a line matters here only if it starts with `prompt`, or a pause ends it like one. */
bool unmarked_is_between_commands(const struct term *term, struct buf *prompt);
bool unmarked_may_be_prompt(const struct term *term, struct buf *line);

/* sections.c */
void sections_handle(struct term *term, const char *text);
void sections_read_line(struct term *term);

static inline bool row_may_be_heading(const struct row *row)
{
    uint32_t first = row_text(row, 0);
    return first == ':' || first == '#' ||
           (first == 's' && row_text(row, strlen("section")) == '_');
}

/* Call as the cursor is about to leave what it has printed. */
static inline void sections_see_line_end(struct term *term)
{
    struct point at = term->screen.cursor;
    const struct grid *grid = term->screen.grid;
    if (at.x > 0 && !term->screen.alternate &&
        (row_may_be_heading(grid->screen[at.y]) || (at.y > 0 && grid->screen[at.y - 1]->wrapped)))
        sections_read_line(term);
}

/*
 * log_mode.c. Making room for a line to wrap tells whether the cursor's row is already that room.
 */
void log_mode_prepare(struct term *term);
bool log_mode_make_room(struct term *term);

/* kitty_placeholders.c. Call when the last character is one, and again as its marks come. */
enum { KITTY_PLACEHOLDER = 0x10eeee };
void placeholder_show(struct term *term);

/* print.c */
void print_ascii(struct term *term, const char *text, size_t length);
void print_code(struct term *term, uint32_t code, size_t count);
void print_repeat(struct term *term, int count);
void print_alignment_pattern(struct term *term);
void print_end_cluster_in_tee(struct term *term);

static inline void print_end_cluster(struct term *term)
{
    if (term->tee)
        print_end_cluster_in_tee(term);
    term->last_printed.count = 0;
}

/* modes.c */
void modes_change(struct term *term, const struct sequence *csi);
void modes_set(struct term *term, unsigned mode, bool on);
void modes_report(struct term *term, const struct sequence *csi);
void modes_save_or_restore(struct term *term, const struct sequence *csi);
void modes_send(struct term *term);
void modes_write(struct audience audience, unsigned which, unsigned values, struct buf *out);
void modes_soft_reset(struct term *term);
void modes_save_cursor(struct term *term);
void modes_restore_cursor(struct term *term);

/* keyboard.c */
void keyboard_handle(struct term *term, const struct sequence *csi);
void keyboard_write_release(const struct term *term, bool alternate, struct buf *out);

/* rectangles.c */
struct rect rectangle_named(const struct term *term, const struct sequence *csi, int first);
bool rectangle_handle(struct term *term, const struct sequence *csi);

/* answers.c */
void answer_status(struct term *term, const struct sequence *csi);
void answer_checksum(struct term *term, const struct sequence *csi);
void answer_setting(struct term *term, const char *name);
void answer_graphics(struct term *term, const struct sequence *csi);

/* image_placement.c. Unless it is told otherwise, the cursor goes down to the image's last row. */
enum placing_manner {
    PLACED_IN_CELLS = 1 << 0,
    PLACED_INSTEAD_OF_TEXT = 1 << 1,
    PLACED_BEFORE_CURSOR = 1 << 2,
    PLACED_WITHOUT_MOVING = 1 << 3,
    PLACED_AT_HOME = 1 << 4,
    PLACED_ABOVE_CURSOR = 1 << 5,
};
void placing_show(struct term *term, struct placement placement, unsigned manner);
void placing_drop_gone(struct term *term);
void placing_collect(struct term *term);

/* kitty_images.c and image_strings.c */
bool kitty_goes_on(const char *text);
bool kitty_repeats_keys(const char *first, const char *later);
void kitty_handle(struct term *term, const char *text);
void image_strings_take_piece(struct term *term, struct string_piece piece);

/* control_strings.c. Taking a piece tells whether it was a whole string that can act. */
bool strings_take_piece(struct term *term, struct string_piece piece);
void strings_window(struct term *term, const struct sequence *csi);
void strings_mask_title(struct term *term, struct title *title);
void strings_set_link(struct term *term, const char *target);
void strings_write_color(int slot, color value, struct buf *out);

/* screens.c */
void screens_start(struct term *term);
void screens_start_vt(struct term *term);
void screens_reset(struct term *term);
void screens_resize(struct term *term, struct size size);

/* A sequence as one number, for a switch. */
#define SEQUENCE(prefix, final) ((prefix) << 8 | (final))

/* control.c and csi.c: each returns whether the token belongs in the tee as it is */
bool control_c0(struct term *term, char control);
bool control_escape(struct term *term, const struct sequence *escape);
bool csi_handle(struct term *term, const struct sequence *csi);

#endif
