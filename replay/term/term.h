/*
 * The terminal emulator: bytes in, a screen and events out, and no I/O of its own.
 * Any input is safe, and how it is split between writes makes no difference.
 * Terminals share nothing, so each may run on a thread of its own.
 *
 * snapshot.h stores one exactly, dump.h writes it as output, and input.h encodes keys for it.
 */
#ifndef REPLAY_TERM_TERM_H
#define REPLAY_TERM_TERM_H

#include "formats/cast.h"
#include "replay/term/char_set.h"
#include "replay/term/line_watch.h"
#include "replay/term/screen.h"

struct term;

struct term *term_new(struct size size);

/* Before any output. */
void term_set_traits(struct term *term, struct terminal_traits traits);

/* Accepts NULL. */
void term_free(struct term *term);

/* The first observer of lines sees those now on the screen as new. */
void term_observe(struct term *term, struct observer *observer);
void term_unobserve(struct term *term, struct observer *observer);
bool term_has_observers(const struct term *term);

/* Gives `replies` the answers to the program's queries from now on. NULL ends that. */
void term_reply_to(struct term *term, struct buf *replies);

/* The theme in which pictures will show the program, if not the default one. It is borrowed. */
void term_answer_colors_from(struct term *term, const struct theme *theme);

/* Makes the answers say that sixel and kitty images work. They are kept either way. */
void term_offer_images(struct term *term);

/* Who reads the tee. A viewer's terminal must keep its own input modes and scrollback. */
struct audience {
    bool keeps_input_modes;
    bool keeps_scrollback;
    bool gets_marks; /* a recording does; a terminal would take them for its own shell's */
    bool gets_links, gets_images;
};

#define CAST_AUDIENCE                                                                              \
    ((struct audience){.gets_marks = true, .gets_links = true, .gets_images = true})

/*
 * Gives `tee` a cleaned copy of the output from now on, which draws the same screens: masks
 * applied, concealed text blank, and no queries or clipboard writes. NULL ends that.
 */
void term_tee_to(struct term *term, struct buf *tee, struct audience audience);

struct masking {
    const struct char_set *char_ids;            /* these characters show as '*' */
    void (*text)(void *user, struct buf *text); /* for titles and links; may be NULL */
    void *user;
};

/* Masks what the terminal holds and what it prints from now on, until it is restored. */
void term_mask(struct term *term, struct masking mask);

/*
 * For output that no terminal driver has seen: a line feed also returns, and ends a control string.
 * Unless the size is known to be that of its screen, no line is lost to a move of the cursor.
 */
void term_read_as_log(struct term *term, bool has_screen);

/* The number of the log's line that the next write begins in. */
void term_set_log_line(struct term *term, long number);

/* One event's output, which is stamped on the rows that it writes. */
void term_write(struct term *term, micros time, const char *bytes, size_t length);
void term_resize(struct term *term, struct size size);

/* Shows observers the lines that changed. Every write and resize ends with this. */
void term_report_changes(struct term *term);

/* See watch_review. */
void term_review_lines(struct term *term);

/* Tells observers that every line still there is going. */
void term_finish(struct term *term);

/* Shows one observer the rows that have not left, as if they did now. */
void term_show_remaining_rows(const struct term *term, struct observer observer);

/* The main screen's lines above the cursor leave now, and not again unless they change. */
void term_retire_finished_rows(struct term *term);

const struct screen *term_screen(const struct term *term);

/* Either screen, whether it shows or not. */
const struct grid *term_grid(const struct term *term, bool alternate);
struct size term_size(const struct term *term);

/* Bytes written so far; inside an observer, those before the acting token, or after a string. */
uint64_t term_bytes(const struct term *term);

/* The same, with one more for each resize. */
uint64_t term_steps(const struct term *term);

/* Characters printed so far. */
uint64_t term_char_count(const struct term *term);

/* The count of characters at a cell's, of which its `char_id` has only the low bits. */
uint64_t term_widen_char_id(const struct term *term, uint32_t char_id);

/* Whether the program is in the middle of a synchronized update (mode 2026). */
bool term_is_updating(const struct term *term);

bool term_has_scrolled_alternate(const struct term *term);

/* Whether a log has tried to redraw more rows than the screen that it is read on has. */
bool term_is_too_short_for_log(const struct term *term);

/* Lines that were swallowed by control strings which nothing ended in time. */
uint64_t term_hidden_lines(const struct term *term);

/* For when no more output is to come: tells observers of a prompt without marks, if one shows. */
void term_report_prompt(struct term *term);

/* Whether a shell or a REPL seems to wait for a line. */
bool term_is_at_prompt(const struct term *term);

enum shell_phase term_shell_phase(const struct term *term);

/* Of the shell whose mark came last, as in struct mark. */
int term_shell_number(const struct term *term);
bool term_is_at_empty_prompt(const struct term *term);

#endif
