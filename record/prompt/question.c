#include "record/prompt/question.h"

#include <pthread.h>

#include "formats/base/text.h"
#include "replay/pattern.h"
#include "replay/term/input.h"

#define SECRET_WORDS                                                                                 \
    "(?:pass(?:word|phrase|code|wd| phrase)|passwort|mot de passe|contraseña|пароль|pin|otp|" \
    "secret|token|credentials?|(?:api|access|secret|private)[ _-]?key|"                              \
    "(?:verification|security|authentication|2fa|mfa) code)"
#define SECRET_WORD "(?i)(?:^|[\\s_'\"(\\[])" SECRET_WORDS "(?![\\w/@-])"
#define ARROW "[>›»❯❱➜➤→▶λ]"
#define COLON "[:?：？]"
#define BRACKETS "(?:\\(.*\\)|\\[.*\\])"

enum shape {
    SECRET_BEFORE_CURSOR,
    SECRET_ASKED,
    SECRET_NAMED,
    YES_NO,
    DEFAULT_YES,
    PRESS_ENTER,
    PROGRESS,
    SHELL_PROMPT,
    REPL_PROMPT,
    LONE_ARROW,
    FIELD,
    PROMPT_ENDING,
    QUESTION_ENDING,
    PAGER_STATUS,
    LIBRARY_QUESTION,
    CHOSEN_ITEM,
    CLACK_QUESTION,
    CLACK_YES_NO,
    BUTTONS,
    FINDER_COUNT,
    SHAPES,
};

static const char *const sources[SHAPES] = {
    [SECRET_BEFORE_CURSOR] = SECRET_WORD "(?:.*[:?›»=]|\\s*>)[\\s*•●▪]*$",
    [SECRET_ASKED] = SECRET_WORD ".*[:?]$",
    [SECRET_NAMED] = SECRET_WORD,
    [DEFAULT_YES] =
        "(?:[\\[(] *Y(?:es|ES)? *[/,|] *no?\\b|\\bno? *[/|] *Y(?:es|ES)?\\b|\\bY/?n\\b|"
        "(?i:\\[y(?:es)?\\] *(?:[/,|]|or) *no?\\b|\\bno? */ *\\[y(?:es)?\\]))"
        "(?!.*(?i:[\\[(]no?[\\])]))|(?i:[\\[(](?:default:? )?y(?:es)?[\\])])[\\s:?›>]*$|"
        "^│ +● Yes / ○ No",
    [YES_NO] = "(?i)(?:[\\[(]\\s*(?:\\[?y(?:es)?\\]?\\s*(?:[/,|]|or)\\s*\\[?no?|no?\\s*[/"
               "|]\\s*\\[?y(?:es)?)\\b"
               "(?:[^\\])]|\\[\\w+\\])*\\]?[\\])]|\\by(?:es)?/no?|\\? "
               "\\((?:y|yes|n|no)\\)|\\[(?:yn|yes|no)\\])"
               "(?:\\s*[\\[(]\\w*[\\])])?[\\s:?›>]*$",
    [PRESS_ENTER] = "(?i)\\b(?:press|hit)\\s+(?:the\\s+)?[\\[<]?(?:enter|return|any key)\\b"
                    "(?:(?=\\S* to (?:continue|proceed)\\b)|(?!.*\\bto "
                    "(?:stop|quit|exit|abort|cancel|restart|show)\\b))",
    [PROGRESS] = "^\\s*[\\x{2801}-\\x{28ff}◐-◓◴-◷|/\\\\-]\\s|\\d ?%(?:\\s*[\\]|]| "
                 "*$)|\\bETA\\b|[█-▏░-▓━]{3}|"
                 "\\[[=#]+>?[ .-]*\\]|\\[[> .-]{4,}\\]|\\w(?:\\.\\.\\.+|…) *$",
    [SHELL_PROMPT] = "^(?:\\(\\S+\\) )?(?:\\S*|\\[.*\\]|\\S+@\\S+.*?|/\\S* )(?:[$#]|(?<!\\d)%) "
                     "|^\\S+@\\S+ .*> |^➜ ",
    [REPL_PROMPT] = "^(?:>>>|\\.\\.\\.|\\((?:gdb|lldb|i?[Pp]db)\\)|In \\[\\d+\\]:|\\w+[=-][#>]|"
                    "(?:irb|pry|iex)\\(.*[>*]|[a-z]\\w*>|MariaDB \\[.*\\]>|[\\d.]+:\\d+>)(?: |$)",
    [LONE_ARROW] = "^\\s*" ARROW " ?$",
    [FIELD] = "(?:" COLON "|" ARROW "|" COLON " +" BRACKETS ") +$|^\\s*" ARROW " ",
    [PROMPT_ENDING] = "(?:[$#%*]|" COLON "|" ARROW "|(?:^|\\s)" BRACKETS ") *$",
    [QUESTION_ENDING] = COLON "(?: +" BRACKETS ")? *$",
    [PAGER_STATUS] = "^(?::|.*\\(END\\).*|--More--.*|.*\\blines \\d+-\\d+.*| *Manual page .*)$",
    [LIBRARY_QUESTION] = "^(?:\\?|\\[\\?\\]) +\\S",
    [CHOSEN_ITEM] = "^[│ ]*(?:[❯›»>] ?\\S|[●◉◼◻] )",
    [CLACK_QUESTION] = "^[◆▲] +\\S",
    [CLACK_YES_NO] = "^│ +[●○] Yes / [●○] No",
    [BUTTONS] = "[│|x] .*< *(?:OK|Ok|Yes|EXIT|Cancel|Select) *>",
    [FINDER_COUNT] = "^[ \\x{2801}-\\x{28ff}] \\d+/\\d+",
};

static bool has_shape(enum shape shape, const char *text, size_t length)
{
    static struct pattern *patterns[SHAPES];
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct error ignored;
    pthread_mutex_lock(&lock);
    if (!patterns[shape])
        patterns[shape] = mem_checked(pattern_new(sources[shape], PATTERN_USED_ONCE, &ignored));
    /* A question is at a line's end, and some of the patterns are slow on an endless line. */
    enum { LONGEST = 1024 };
    size_t from = length > LONGEST ? length - LONGEST : 0;
    while (from < length && is_continuation_byte(text[from]))
        from++;
    bool matches = pattern_find(patterns[shape], text + from, length - from, 0, NULL);
    if (!pattern_check(patterns[shape], &ignored)) {
        pattern_free(patterns[shape]);
        patterns[shape] = NULL;
    }
    pthread_mutex_unlock(&lock);
    return matches;
}

static bool line_has(const struct grid *grid, int y, enum shape shape)
{
    if (y < 0 || y >= grid->rows)
        return false;
    struct line line = {0};
    line_read(&line, grid, y);
    bool matches = has_shape(shape, line.text.data, line.text.length);
    line_free(&line);
    return matches;
}

/* The nearest such row from y upward, or -1. */
static int find_upward(const struct grid *grid, int y, enum shape shape)
{
    while (y >= 0 && !line_has(grid, y, shape))
        y = line_first_row(grid, y) - 1;
    return MAX(y, -1);
}

/* The answer may be typed after the question, on the line below it, or in a box below it. */
bool screen_asks_for_secret(const struct screen *screen)
{
    const struct grid *grid = screen->grid;
    int y = screen->cursor.y;
    if (line_has(grid, y, SECRET_BEFORE_CURSOR))
        return true;
    if (row_text_end(grid->screen[y]) == 0)
        return line_has(grid, y - 1, SECRET_ASKED);
    return y > 0 && row_text(grid->screen[y], 0) == u'│' &&
           row_text(grid->screen[y - 1], 0) != u'│' && line_has(grid, y - 1, SECRET_NAMED);
}

bool question_defaults_to_yes(const struct screen *screen, struct question question)
{
    const struct grid *grid = screen->grid;
    int below = line_last_row(grid, question.row) + 1;
    return question.class == CLASS_YES_NO &&
           line_has(grid, line_has(grid, below, CLACK_YES_NO) ? below : question.row, DEFAULT_YES);
}

const char *question_class_name(enum question_class class)
{
    static const char *const names[] = {"text",  "password", "yes-no", "enter", "menu",
                                        "pager", "screen",   "shell",  "repl"};
    return names[class];
}

static int last_used_row(const struct grid *grid)
{
    int y = grid->rows - 1;
    while (y > 0 && row_text_end(grid->screen[y]) == 0)
        y--;
    return y;
}

/* A frame from ◆ down to └, with the cursor hidden somewhere below. */
static bool read_clack(const struct grid *grid, struct question *question)
{
    int bottom = last_used_row(grid);
    int y =
        row_text(grid->screen[bottom], 0) == u'└' ? find_upward(grid, bottom, CLACK_QUESTION) : -1;
    for (int below = y + 1; y >= 0 && below < bottom; below++)
        if (row_text(grid->screen[below], 0) == u'◇' || row_text_end(grid->screen[below]) == 0)
            return false;
    if (y < 0)
        return false;
    *question = (struct question){LOOKS_CERTAIN, CLASS_TEXT, y};
    if (line_has(grid, line_last_row(grid, y) + 1, CLACK_YES_NO))
        question->class = CLASS_YES_NO;
    else if (find_upward(grid, bottom, CHOSEN_ITEM) > y)
        question->class = CLASS_MENU;
    else if (line_has(grid, y, SECRET_NAMED))
        question->class = CLASS_PASSWORD;
    return true;
}

/* Inquirer and its kin: "? Question", and a list with one item marked. */
static bool read_list(const struct screen *screen, struct question *question)
{
    enum { LONGEST_LIST = 24 };
    const struct grid *grid = screen->grid;
    int bottom = last_used_row(grid);
    int y = find_upward(grid, bottom, LIBRARY_QUESTION);
    bool is_in_use = !screen->cursor_visible || screen->cursor.y <= bottom;
    if (y < 0 || bottom - y > LONGEST_LIST || !is_in_use ||
        find_upward(grid, bottom, CHOSEN_ITEM) <= y)
        return false;
    *question = (struct question){LOOKS_CERTAIN, CLASS_MENU, y};
    return true;
}

/* The first row with words inside the box that has these buttons. */
static int dialog_text_row(const struct grid *grid, int buttons)
{
    int found = buttons;
    for (int y = buttons - 1; y >= 0; y--) {
        const struct row *row = grid->screen[y];
        for (int x = 0; x < row->length; x++) {
            if (row_text(row, x) == u'┌')
                return found;
            found = is_graphic_ascii(row_text(row, x)) ? y : found;
        }
    }
    return found;
}

static bool read_widget(const struct screen *screen, struct question *question)
{
    const struct grid *grid = screen->grid;
    int y = screen->cursor.y;
    const struct row *row = grid->screen[y];
    int buttons = find_upward(grid, grid->rows - 1, BUTTONS);
    bool is_status =
        y >= grid->rows - 2 && (line_has(grid, y, PAGER_STATUS) ||
                                (screen->alternate && row_style(row, 0).attrs & ATTR_REVERSE &&
                                 screen->cursor.x == row_text_end(row)));
    if (buttons >= y) {
        int text = dialog_text_row(grid, buttons);
        bool is_secret = line_has(grid, text, SECRET_NAMED) && buttons > y;
        *question = (struct question){LOOKS_CERTAIN, is_secret ? CLASS_PASSWORD : CLASS_MENU, text};
    } else if (line_has(grid, y - 1, FINDER_COUNT) || line_has(grid, y + 1, FINDER_COUNT)) {
        *question = (struct question){LOOKS_LIKELY, CLASS_MENU, y};
    } else if (is_status) {
        *question = (struct question){LOOKS_CERTAIN, CLASS_PAGER, y};
    } else {
        return read_clack(grid, question) || read_list(screen, question);
    }
    return true;
}

static void write_before_cursor(const struct screen *screen, struct buf *out)
{
    const struct grid *grid = screen->grid;
    struct point cursor = screen->cursor;
    for (int y = MAX(line_first_row(grid, cursor.y), cursor.y - 8); y < cursor.y; y++)
        row_write_text(grid_row(grid, y), 0, grid_row(grid, y)->length, out);
    const struct row *row = grid->screen[cursor.y];
    int end = cursor.x == grid->cols - 1 ? grid->cols : cursor.x;
    row_write_text(row, 0, MIN(end, row->length), out);
    if (end > row->length && row->length > 0)
        buf_add_char(out, ' ');
    buf_string(out);
}

/* The first that fits what stands before the cursor. */
static const struct {
    enum shape shape;
    enum likelihood likelihood;
    enum question_class class;
} line_kinds[] = {
    {YES_NO, LOOKS_CERTAIN, CLASS_YES_NO},       {PRESS_ENTER, LOOKS_CERTAIN, CLASS_ENTER},
    {REPL_PROMPT, LOOKS_LIKELY, CLASS_REPL},     {LIBRARY_QUESTION, LOOKS_CERTAIN, CLASS_TEXT},
    {PROGRESS, LOOKS_BUSY, CLASS_TEXT},          {SHELL_PROMPT, LOOKS_LIKELY, CLASS_SHELL},
    {LONE_ARROW, LOOKS_LIKELY, CLASS_REPL},      {FIELD, LOOKS_LIKELY, CLASS_TEXT},
    {PROMPT_ENDING, LOOKS_POSSIBLE, CLASS_TEXT},
};

static struct question read_cursor_line(const struct screen *screen, const struct buf *text,
                                        bool is_raw)
{
    struct question question = {LOOKS_SILENT, CLASS_TEXT, screen->cursor.y};
    for (size_t i = 0; i < COUNT_OF(line_kinds); i++) {
        if (has_shape(line_kinds[i].shape, text->data, text->length)) {
            question.likelihood = line_kinds[i].likelihood;
            question.class = line_kinds[i].class;
            break;
        }
    }
    /* Shells and REPLs edit their own lines, except for sh, whose prompt is plain. */
    if (question.class == CLASS_REPL && !is_raw && has_shape(LONE_ARROW, text->data, text->length))
        question.class = CLASS_TEXT;
    return question;
}

static void read_line_above(const struct grid *grid, struct question *question)
{
    int y = question->row - 1;
    if (line_has(grid, y, YES_NO))
        *question = (struct question){LOOKS_LIKELY, CLASS_YES_NO, y};
    else if (line_has(grid, y, PRESS_ENTER))
        *question = (struct question){LOOKS_LIKELY, CLASS_ENTER, y};
    else if (line_has(grid, y, QUESTION_ENDING))
        *question = (struct question){MAX(question->likelihood, LOOKS_POSSIBLE), CLASS_TEXT, y};
}

/* A hidden answer leaves no trace, so the question looks as it did before. */
static bool was_answered(const struct screen *screen, uint64_t chars_at_enter)
{
    const struct grid *grid = screen->grid;
    int y = screen->cursor.y -
            (screen->cursor.y > 0 && row_text_end(grid->screen[screen->cursor.y]) == 0);
    const struct row *row = grid->screen[y];
    for (int x = 0; x < row->length; x++)
        if (char_id_is_after(row->cells[x].char_id, (uint32_t)chars_at_enter))
            return false;
    return chars_at_enter > 0;
}

static struct question read_lines(const struct screen *screen, struct tty_state tty)
{
    struct buf text = {0};
    write_before_cursor(screen, &text);
    struct question question = read_cursor_line(screen, &text, tty.is_raw);
    /* Some installers read their answers at a prompt like Python's. */
    int above = screen->cursor.y - 1;
    bool is_installer =
        question.class == CLASS_REPL && !tty.is_raw &&
        (line_has(screen->grid, above, PRESS_ENTER) || line_has(screen->grid, above, YES_NO));
    if (tty.has_printed &&
        (text.length == 0 || is_installer || has_shape(LONE_ARROW, text.data, text.length)))
        read_line_above(screen->grid, &question);
    buf_free(&text);

    bool is_yes_no = question.class == CLASS_YES_NO;
    bool may_be_secret = tty.hides_input || (!is_yes_no && question.class != CLASS_SHELL &&
                                             question.likelihood != LOOKS_BUSY);
    bool asks_for_secret = may_be_secret && screen_asks_for_secret(screen);
    if (asks_for_secret && was_answered(screen, tty.chars_at_enter))
        return (struct question){LOOKS_SILENT, tty.hides_input ? CLASS_PASSWORD : CLASS_TEXT,
                                 screen->cursor.y};
    if (asks_for_secret) {
        question.class = CLASS_PASSWORD;
        question.likelihood =
            MAX(question.likelihood, tty.hides_input ? LOOKS_CERTAIN : LOOKS_LIKELY);
    } else if (tty.hides_input && question.class != CLASS_ENTER && !is_yes_no) {
        question.class = CLASS_PASSWORD;
        question.likelihood = MAX(question.likelihood, LOOKS_POSSIBLE);
    } else if (question.class == CLASS_TEXT && line_has(screen->grid, question.row, SECRET_NAMED)) {
        question.class = CLASS_PASSWORD;
    }
    return question;
}

struct question question_read(const struct term *term, struct tty_state tty)
{
    const struct screen *screen = term_screen(term);
    struct question question;
    if (tty.is_raw && read_widget(screen, &question))
        return question;
    if (term_shell_phase(term) == SHELL_READING && !tty.hides_input)
        return (struct question){LOOKS_CERTAIN, CLASS_SHELL, screen->cursor.y};
    question = read_lines(screen, tty);
    /* A line editor turns bracketed paste on while it reads; tmux has it on all the time. */
    bool edits_line = !screen->alternate && tty.is_raw && term_brackets_pastes(term);
    bool follows_prompt = screen->cursor_visible && screen->cursor.x > 0;
    if (edits_line && follows_prompt && question.likelihood != LOOKS_BUSY)
        question.likelihood = MAX(question.likelihood, LOOKS_LIKELY);
    if (screen->alternate && tty.is_raw && question.class == CLASS_TEXT &&
        question.likelihood != LOOKS_BUSY && question.likelihood < LOOKS_LIKELY)
        question = (struct question){question.likelihood, CLASS_SCREEN, screen->cursor.y};
    return question;
}
