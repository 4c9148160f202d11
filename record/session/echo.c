#include "record/session/echo.h"

#include <ctype.h>

#include "formats/base/text.h"

enum { LONGEST_PROMPT = 256, MAX_RESULT_TEXT = 1 << 20 };

void echo_expect(struct echo *echo, const struct term *term, const char *text, enum echoer echoer)
{
    const struct screen *screen = term_screen(term);
    if (echo->is_submitted || echo->text.length == 0 || echo->text.length > MAX_RESULT_TEXT) {
        *echo = (struct echo){.text = {echo->text.data, 0, echo->text.capacity},
                              .cursor_row = screen->grid->screen[screen->cursor.y]->id};
    }
    echo->echoer = echoer;
    echo->owns_row = *text && term_shell_phase(term) == SHELL_READING;
    echo->is_submitted = echo->has_run = false;
    for (const char *at = text; *at; at++)
        buf_add_char(&echo->text, (char)(*at == '\r' ? '\n' : *at));
    buf_string(&echo->text);
}

static size_t common_length(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

struct overlap {
    size_t start, length;
    bool is_whole;
};

/* Where the line has the rest of a typed line, or ends in the first part of that. */
static struct overlap find_overlap(struct line *line, const char *typed, uint32_t chars_before)
{
    const char *text = line->text.data;
    const uint32_t *char_ids = line_char_ids(line);
    for (size_t start = 0; start < line->text.length; start++) {
        size_t length = common_length(text + start, typed);
        if (length == 0 || !char_id_is_after(char_ids[start + length - 1], chars_before))
            continue;
        const char *rest = typed + length + strspn(typed + length, " \t");
        bool is_whole = !*rest || *rest == '\n';
        if (is_whole || start + length == line->text.length)
            return (struct overlap){start, length, is_whole};
    }
    return (struct overlap){0};
}

/* What follows a prompt on the line, or NULL. A program may well quote its input after "> ". */
static const char *after_prompt(const char *text, bool is_edited)
{
    for (size_t at = 0; at < LONGEST_PROMPT && text[at]; at++) {
        if (text_starts_with(text + at, "❯ ") || text_starts_with(text + at, "... "))
            return strchr(text + at, ' ') + 1;
        bool is_sign = is_among(text[at], "$#%") || (text[at] == '>' && (at > 0 || is_edited));
        if (is_sign && text[at + 1] == ' ')
            return text + at + 2;
    }
    return NULL;
}

/* A line editor draws what was typed ahead a second time, after its prompt. */
static const char *find_redrawn(const struct echo *echo, const char *text)
{
    const char *shown = after_prompt(text, echo->echoer == ECHO_BY_PROGRAM);
    if (!shown || !*shown)
        return NULL;
    const char *found = strstr(echo->text.data, shown);
    return found && (found == echo->text.data || found[-1] == '\n') ? found : NULL;
}

static struct echo_row *known_row(struct echo *echo, uint64_t id)
{
    for (size_t i = 0; i < MIN(echo->row_count, MAX_ECHO_ROWS); i++)
        if (echo->rows[i].id == id)
            return &echo->rows[i];
    return NULL;
}

static bool has_cursor_row(const struct echo *echo, const struct line *line)
{
    for (int y = line->first_row; y <= line->last_row; y++)
        if (grid_row(line->grid, y)->id == echo->cursor_row)
            return true;
    return false;
}

static bool is_next_echo(const struct echo *echo, const struct line *line, struct overlap overlap)
{
    bool goes_on = echo->shown_to > 0 && overlap.start == 0;
    const char *text = line->text.data;
    bool stands_alone = overlap.is_whole &&
                        (overlap.start == 0 || !isalnum((unsigned char)text[overlap.start - 1])) &&
                        !isalnum((unsigned char)text[overlap.start + overlap.length]);
    bool can_be_anywhere = echo->echoer == ECHO_BY_KERNEL || !echo->is_submitted;
    return overlap.length > 0 && echo->echoer != ECHO_NONE &&
           (has_cursor_row(echo, line) || goes_on || (can_be_anywhere && stands_alone));
}

/* Just after Enter, the cursor is below the line. */
static bool is_being_edited(const struct echo *echo, const struct term *term,
                            const struct line *line)
{
    struct point cursor = term_screen(term)->cursor;
    int lowest = cursor.x == 0 ? line->last_row + 1 : line->last_row;
    return !echo->has_run && term_shell_phase(term) == SHELL_READING &&
           !term_is_at_empty_prompt(term) && cursor.y >= line->first_row && cursor.y <= lowest;
}

size_t echo_measure(struct echo *echo, const struct term *term, struct line *line,
                    uint32_t chars_before)
{
    if (echo->text.length == 0)
        return 0;
    const struct row *first = grid_row(line->grid, line->first_row);
    const struct echo_row *known = known_row(echo, first->id);
    size_t from =
        known ? known->from : echo->shown_to + strspn(echo->text.data + echo->shown_to, " \t\n");
    struct overlap overlap = from < echo->text.length
                                 ? find_overlap(line, echo->text.data + from, chars_before)
                                 : (struct overlap){0};
    bool is_command_line = first->is_typed || (echo->owns_row && has_cursor_row(echo, line)) ||
                           is_being_edited(echo, term, line);
    const char *redrawn = NULL;
    if (known || is_next_echo(echo, line, overlap)) {
        echo->shown_to = MAX(echo->shown_to, from + overlap.length);
        /* With no Enter yet, the prompt and the second drawing follow on the same row. */
        redrawn = find_redrawn(echo, line->text.data + overlap.start + overlap.length);
    } else if ((redrawn = find_redrawn(echo, line->text.data))) {
        from = redrawn - echo->text.data;
    } else {
        return is_command_line ? line->text.length : 0;
    }
    if (!known)
        echo->rows[echo->row_count++ % MAX_ECHO_ROWS] = (struct echo_row){first->id, from};
    return is_command_line || redrawn ? line->text.length : overlap.start + overlap.length;
}

void echo_free(struct echo *echo)
{
    buf_free(&echo->text);
}
