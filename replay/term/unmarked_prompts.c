/*
 * Finds prompts that have no marks, and the lines that are entered at them. Whether one is a
 * shell's is decided later, in analysis/inferred_commands.c.
 *
 * Most line editors switch bracketed paste on for a prompt, and off beside the line feed that Enter
 * echoes. Older ones do not, and tmux hides it. There a prompt is text that ends like one, and
 * after which the output pauses; the next line feed enters the line.
 */
#include "formats/base/text.h"
#include "replay/term/prompt_cells.h"
#include "replay/term/state.h"

enum {
    MAX_INPUT_ROWS = 100,
    LONGEST_ZSH_PROMPT = 2000,
    SHORTEST_TELLING_PROMPT = 6,
};

/* A shorter pause may be one between two writes of a program. */
#define SHORTEST_PAUSE (2 * MILLISECOND)

/* Where the parts of a prompt come over a network, they come sooner than a person's first key. */
#define LONGEST_GAP_IN_PROMPT (30 * MILLISECOND)

static bool starts_with_prompt(const struct unmarked_shell *shell, struct cells cells)
{
    for (int i = 0; i < shell->prompt_length; i++)
        if (cells_text_at(cells, cells.from + i) != shell->prompt[i])
            return false;
    return shell->prompt_length > 0;
}

static void tell(struct term *term, struct mark mark)
{
    const struct unmarked_shell *shell = &term->unmarked;
    struct buf prompt = {0};
    for (int i = 0; i < shell->prompt_length; i++)
        if (shell->prompt[i] != CELL_TAIL)
            text_add_code(&prompt, shell->prompt[i] < FIRST_LONG_CLUSTER ? shell->prompt[i]
                                                                         : REPLACEMENT_CHARACTER);
    mark.line = shell->start;
    mark.status = -1;
    mark.prompt = buf_string(&prompt);
    mark.editor = shell->editor;
    mark.on_alternate = shell->on_alternate;
    marks_tell(term, mark);
    buf_free(&prompt);
}

static void take_prompt(struct term *term, struct cells prompt)
{
    struct unmarked_shell *shell = &term->unmarked;
    shell->phase = UNMARKED_READING;
    shell->on_alternate = term->screen.alternate;
    shell->input = (struct input_start){grid_row(prompt.grid, prompt.first_row)->id, prompt.to};
    shell->first_char_id = cells_at(prompt, prompt.from).char_id;
    shell->prompt_length = cells_count(prompt);
    for (int i = 0; i < shell->prompt_length; i++)
        shell->prompt[i] = cells_text_at(prompt, prompt.from + i);
    shell->repeats_prompt = shell->editor == EDITOR_UNKNOWN && !shell->on_alternate &&
                            shell->prompt_length >= SHORTEST_TELLING_PROMPT;
    *shell->typed = '\0';
    shell->cursor_in_input = 0;
    shell->located_at = marks_here(term).step;
}

static void begin_reading(struct term *term, struct cells prompt)
{
    take_prompt(term, prompt);
    tell(term, (struct mark){MARK_INFERRED_PROMPT, .at = term->unmarked.start});
}

static void begin_without_editor(struct term *term, struct cells prompt)
{
    struct unmarked_shell *shell = &term->unmarked;
    uint32_t first = cells_at(prompt, prompt.from).char_id;
    shell->editor = EDITOR_UNKNOWN;
    shell->start = marks_here(term);
    if (first)
        shell->start.char_count = MAX(marks_widen_char_id(term, first) - 1, shell->chars_at_entry);
    begin_reading(term, prompt);
}

/* The prompt of the line at `first_row`, if that is the one being edited; else empty. */
static struct cells prompt_in_line(const struct term *term, int first_row)
{
    const struct unmarked_shell *shell = &term->unmarked;
    struct cells cells = {term->screen.grid, first_row, 0, shell->prompt_length};
    bool is_same_row = grid_row(cells.grid, first_row)->id == shell->input.line;
    if (is_same_row || shell->on_alternate) {
        cells.to = (int)shell->input.offset;
        cells.from = cells.to - shell->prompt_length;
    }
    if (!starts_with_prompt(shell, cells))
        cells.to = cells.from;
    return cells;
}

/* An editor draws its prompt again after a list of completions, and some shorten it at the end. */
static struct cells find_prompt(const struct term *term, int last_row)
{
    const struct grid *grid = term->screen.grid;
    int top = MAX(last_row - MAX_INPUT_ROWS, -grid->history_count);
    for (int y = last_row; term->unmarked.phase == UNMARKED_READING && y >= top; y--) {
        y = line_first_row(grid, y);
        struct cells prompt = prompt_in_line(term, y);
        if (cells_count(prompt) > 0 && char_id_is_after(cells_at(prompt, prompt.from).char_id,
                                                        (uint32_t)term->unmarked.start.char_count))
            return prompt;
        if (grid_row(grid, y)->id == term->unmarked.input.line)
            break;
    }
    struct cells line = {grid, line_first_row(grid, last_row), 0, MAX_PROMPT};
    return cells_up_to_sign(cells_newer_than(line, term->unmarked.start.char_count));
}

/* Returns the count of characters at the end of the input. */
static uint64_t read_input(const struct term *term, struct cells prompt, int last_row,
                           struct buf *out)
{
    const struct typed_line typed = {{{grid_row(prompt.grid, prompt.first_row)->id, prompt.to}}, 1};
    uint32_t last_char_id = typed_line_read(&typed, prompt.grid, last_row, out);
    buf_string(out);
    const char *border = term->screen.alternate ? strstr(out->data, "│") : NULL;
    out->length = border ? (size_t)(border - out->data) : out->length;
    text_trim_end(out, " ");
    buf_string(out);
    return marks_widen_char_id(term, last_char_id);
}

static void remember_input(struct unmarked_shell *shell, const struct buf *text)
{
    memset(shell->typed, 0, sizeof shell->typed);
    if (text->length < sizeof shell->typed)
        memcpy(shell->typed, text->data, text->length);
}

static void tell_line(struct term *term, const char *text, struct boundary end)
{
    struct mark mark = {MARK_INFERRED_LINE, end, .text = text + strspn(text, " ")};
    mark.at.time = term->stamps.now;
    term->unmarked.chars_at_entry = end.char_count;
    term->unmarked.phase = UNMARKED_IDLE;
    /* The terminal shows a line that was given up with Ctrl-C so. */
    if (!text_ends_with(text, "^C"))
        tell(term, mark);
}

/* tmux may have painted over the line by now, so its text is the one that was last noted. */
static void tell_line_left_in_tmux(struct term *term)
{
    const struct unmarked_shell *shell = &term->unmarked;
    if (shell->on_alternate && *shell->typed)
        tell_line(term, shell->typed, shell->typed_end);
}

static void enter_line(struct term *term, struct cells prompt, int last_row)
{
    struct buf text = {0};
    if (cells_count(prompt) > 0) {
        take_prompt(term, prompt);
        read_input(term, prompt, last_row, &text);
        if (term->unmarked.chars_at_suggestion == term->char_count)
            text.length -= MIN(term->unmarked.suggestion_length, text.length);
        text_trim_end(&text, " ");
        remember_input(&term->unmarked, &text);
        tell_line(term, buf_string(&text), marks_here(term));
    }
    term->unmarked.phase = UNMARKED_IDLE;
    buf_free(&text);
}

/* Marks win where there are any. */
static bool may_infer(struct term *term)
{
    bool is_marked = term->shell.phase != SHELL_UNMARKED && term->shell.phase != SHELL_RUNNING;
    if (is_marked)
        term->unmarked.phase = UNMARKED_IDLE;
    return !is_marked;
}

static struct cells prompt_at_cursor(const struct term *term)
{
    return prompt_in_line(term, line_first_row(term->screen.grid, term->screen.cursor.y));
}

static bool is_on_input_line(const struct term *term)
{
    const struct grid *grid = term->screen.grid;
    struct cells prompt = prompt_at_cursor(term);
    return cells_count(prompt) > 0 &&
           grid_row(grid, prompt.first_row)->id == term->unmarked.input.line &&
           (!term->screen.alternate || is_too_long_for_prompt(grid, term->screen.cursor.y) ||
            cells_before_cursor(&term->screen, 0).from == prompt.from);
}

void unmarked_see_paste_mode(struct term *term, bool on)
{
    struct unmarked_shell *shell = &term->unmarked;
    struct point cursor = term->screen.cursor;
    if (term->screen.alternate || !may_infer(term))
        return;
    bool is_editing = shell->phase != UNMARKED_IDLE && shell->editor != EDITOR_UNKNOWN;
    if (!on && is_editing && shell->chars_at_line_feed == term->char_count && cursor.y > 0)
        enter_line(term, find_prompt(term, cursor.y - 1), cursor.y - 1);
    /* Some editors switch it off and on around every key. */
    if (!on || (is_editing && shell->phase == UNMARKED_READING && is_on_input_line(term)))
        return;
    struct cells before =
        cells_before_cursor(&term->screen, MAX(shell->erased.char_count, shell->chars_at_entry));
    bool is_zsh = cells_count(before) > 0 && shell->erased.step &&
                  shell->erased.char_count >= shell->chars_at_entry &&
                  shell->erased.char_count < term->char_count &&
                  term->char_count - shell->erased.char_count < LONGEST_ZSH_PROMPT &&
                  term->stamps.now - shell->erased.time < SECOND;
    shell->phase = UNMARKED_PROMPTING;
    shell->editor = is_zsh ? EDITOR_ZSH : EDITOR_PASTE;
    shell->start = is_zsh ? shell->erased : marks_here(term);
    shell->chars_at_line_feed = 0;
    shell->on_alternate = false;
    if (!is_zsh && cells_end_like_prompt(before))
        shell->start.char_count -= MIN(shell->start.char_count, (uint64_t)cells_count(before));
    if (is_zsh || cells_end_like_prompt(before))
        begin_reading(term, before);
}

/* Reads the line being edited, if it is still on the screen. */
static void note_typing(struct term *term)
{
    struct unmarked_shell *shell = &term->unmarked;
    const struct grid *grid = term->screen.grid;
    int y = grid->rows - 1;
    while (y > 0 && grid->screen[y]->id != shell->input.line)
        y--;
    struct cells prompt = prompt_in_line(term, y);
    if (grid->screen[y]->id != shell->input.line || cells_count(prompt) == 0 ||
        cells_at(prompt, prompt.from).char_id != shell->first_char_id)
        return;
    struct buf text = {0};
    uint64_t char_count = read_input(term, prompt, line_last_row(grid, y), &text);
    if (strcmp(text.data, shell->typed) != 0) {
        shell->typed_end = marks_here(term);
        shell->typed_end.char_count = char_count;
    }
    remember_input(shell, &text);
    buf_free(&text);
}

void unmarked_see_return(struct term *term)
{
    if (term->unmarked.editor != EDITOR_PASTE || term->screen.cursor.x == 0)
        return;
    term->unmarked.suggestion_length =
        typed_line_measure_suggestion(term->screen.grid, term->screen.cursor);
    term->unmarked.chars_at_suggestion = term->char_count;
}

void unmarked_see_line_feed(struct term *term)
{
    struct unmarked_shell *shell = &term->unmarked;
    int y = term->screen.cursor.y;
    if (!may_infer(term))
        return;
    shell->chars_at_line_feed = term->char_count;
    if (shell->editor != EDITOR_UNKNOWN) {
        if (!(term->modes & MODE_PASTE) && !term->screen.alternate)
            enter_line(term, find_prompt(term, y), y);
    } else if (term->screen.alternate) {
        /*
         * tmux moves by line feeds as it paints, so there a line is entered once the cursor has
         * left it.
         */
        if (shell->phase == UNMARKED_READING)
            note_typing(term);
    } else if (shell->phase == UNMARKED_READING && is_on_input_line(term)) {
        enter_line(term, prompt_at_cursor(term), line_last_row(term->screen.grid, y));
    } else {
        /* A line that was typed ahead comes in one write with its prompt. */
        struct cells prompt = prompt_at_cursor(term);
        shell->phase = UNMARKED_IDLE;
        if (cells_count(prompt) > 0 && shell->repeats_prompt) {
            begin_without_editor(term, prompt);
            enter_line(term, prompt, y);
        }
    }
}

/* zsh draws its prompt again, often longer, once it knows more: the state of git, for example. */
static void follow_zsh(struct term *term)
{
    struct unmarked_shell *shell = &term->unmarked;
    struct cells prompt = cells_before_cursor(&term->screen, shell->erased.char_count);
    prompt.to -= (int)shell->cursor_in_input;
    if (shell->erased.step > shell->located_at && cells_count(prompt) > 0 &&
        char_id_is_after(cells_at(prompt, prompt.from).char_id,
                         (uint32_t)shell->erased.char_count) &&
        cells_text_at(prompt, prompt.to - 1) == ' ')
        take_prompt(term, prompt);
    shell->located_at = marks_here(term).step;
    if (is_on_input_line(term))
        shell->cursor_in_input = MAX(
            input_start_at(term->screen.grid, term->screen.cursor).offset - shell->input.offset, 0);
}

/* After a list of completions, or after tmux has painted elsewhere, the same line is edited on. */
static bool shows_line_again(const struct term *term)
{
    const struct unmarked_shell *shell = &term->unmarked;
    if (shell->editor != EDITOR_UNKNOWN || !*shell->typed || term->screen.cursor.x == 0)
        return false;
    struct cells prompt = prompt_at_cursor(term);
    if (cells_count(prompt) == 0)
        return false;
    struct buf text = {0};
    read_input(term, prompt, term->screen.cursor.y, &text);
    bool is_same = strcmp(text.data, shell->typed) == 0;
    buf_free(&text);
    return is_same;
}

/* Tests the cheapest sign first, as this runs for most events. */
static bool may_be_at_prompt(const struct term *term)
{
    struct point cursor = term->screen.cursor;
    return cursor.x > 0 && !term->log.implies_returns &&
           is_among((char)row_text(term->screen.grid->screen[cursor.y], cursor.x - 1), " $#") &&
           term->screen.cursor_visible &&
           cells_end_like_prompt(cells_before_cursor(&term->screen, 0));
}

static void look_for_prompt(struct term *term, micros pause)
{
    struct unmarked_shell *shell = &term->unmarked;
    if (shell->phase == UNMARKED_IDLE && may_be_at_prompt(term)) {
        struct cells prompt = cells_before_cursor(&term->screen, 0);
        if (pause >= SHORTEST_PAUSE || starts_with_prompt(shell, prompt))
            begin_without_editor(term, prompt);
    } else if (shell->phase == UNMARKED_PROMPTING && !term->screen.alternate) {
        struct cells prompt = cells_before_cursor(&term->screen, shell->start.char_count);
        struct cells shape = cells_up_to_sign(prompt);
        bool has_sign = cells_count(shape) > 0 && shape.to < prompt.to;
        if (cells_end_like_prompt(prompt) ||
            (cells_count(prompt) > 0 && pause > LONGEST_GAP_IN_PROMPT && !has_sign))
            begin_reading(term, prompt);
        else if (has_sign && pause > LONGEST_GAP_IN_PROMPT)
            begin_reading(term, starts_with_prompt(shell, prompt) ? prompt_at_cursor(term) : shape);
    }
}

void unmarked_see_pause(struct term *term, micros length)
{
    struct unmarked_shell *shell = &term->unmarked;
    if (!may_infer(term))
        return;
    /* tmux or a full-screen program has started or ended. */
    if (shell->phase != UNMARKED_IDLE && term->screen.alternate != shell->on_alternate &&
        (shell->editor == EDITOR_UNKNOWN || shell->phase == UNMARKED_PROMPTING) &&
        may_be_at_prompt(term))
        shell->phase = UNMARKED_IDLE;
    if (shell->phase == UNMARKED_READING && shell->editor == EDITOR_UNKNOWN) {
        struct cells prompt = prompt_at_cursor(term);
        uint32_t first_char_id = cells_at(prompt, prompt.from).char_id;
        /* After much output, tmux paints the next prompt over the same row. */
        bool is_new =
            first_char_id != shell->first_char_id && cells_text_at(prompt, prompt.to) == ' ';
        if (is_on_input_line(term) && !is_new) {
            shell->first_char_id = first_char_id;
            note_typing(term);
            return;
        }
        note_typing(term);
        tell_line_left_in_tmux(term);
        shell->phase = UNMARKED_IDLE;
    }
    if (shell->phase == UNMARKED_READING && shell->editor == EDITOR_ZSH && !term->screen.alternate)
        follow_zsh(term);
    if (shell->phase == UNMARKED_IDLE && shows_line_again(term)) {
        tell(term, (struct mark){MARK_INFERRED_UNDO, .at = marks_here(term)});
        take_prompt(term, prompt_at_cursor(term));
        note_typing(term);
    }
    look_for_prompt(term, length);
}

/* The `exit` that ends tmux may come in one write with the next prompt, so no pause tells of it. */
void unmarked_see_leaving_alternate(struct term *term)
{
    struct unmarked_shell *shell = &term->unmarked;
    if (shell->phase == UNMARKED_READING && shell->editor == EDITOR_UNKNOWN &&
        shell->chars_at_line_feed >= shell->typed_end.char_count)
        tell_line_left_in_tmux(term);
}

void unmarked_report_prompt(struct term *term)
{
    struct unmarked_shell before = term->unmarked;
    if (may_infer(term))
        look_for_prompt(term, SECOND);
    term->unmarked = before;
}

bool unmarked_is_at_prompt(const struct term *term)
{
    const struct unmarked_shell *shell = &term->unmarked;
    if (shell->phase == UNMARKED_READING && shell->editor != EDITOR_PASTE)
        return true;
    /* A program that works may have switched bracketed paste on, too. */
    struct cells prompt = prompt_at_cursor(term);
    return may_be_at_prompt(term) || (shell->phase == UNMARKED_READING && cells_count(prompt) > 0 &&
                                      cells_end_like_prompt(prompt));
}

bool unmarked_is_between_commands(const struct term *term, struct buf *prompt)
{
    const struct unmarked_shell *shell = &term->unmarked;
    const struct grid *grid = term->screen.grid;
    prompt->length = 0;
    if ((term->shell.phase != SHELL_UNMARKED && term->shell.phase != SHELL_RUNNING) ||
        shell->phase != UNMARKED_IDLE)
        return false;
    if (shell->prompt_length == 0)
        return true;
    for (int i = 0; i < shell->prompt_length && shell->prompt[i] < FIRST_LONG_CLUSTER; i++)
        if (shell->prompt[i] != CELL_TAIL)
            text_add_code(prompt, shell->prompt[i]);
    text_trim_end(prompt, " ");
    return prompt->length > 0 && !shell->on_alternate &&
           grid_row(grid, line_first_row(grid, term->screen.cursor.y))->id != shell->input.line;
}

bool unmarked_may_be_prompt(const struct term *term, struct buf *line)
{
    const char *text = buf_string(line);
    size_t end = line->length;
    if (end == 0 || term->log.implies_returns || !is_among(text[end - 1], " $#"))
        return false;
    size_t at = end - 1;
    while (at > 0 && (text[at] == ' ' || is_continuation_byte(text[at])))
        at--;
    uint32_t sign;
    text_decode(text + at, end - at, &sign);
    return is_prompt_sign(sign) || text_starts_with(text, "➜");
}
