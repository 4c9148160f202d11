/*
 * The marks of shells: OSC 133 and VS Code's 633 (A before the prompt, B after it, C when a command
 * is entered, D when it ends), and OSC 7 for the folder. Two integrations often mark one shell, so
 * a mark that says nothing new is dropped here.
 */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "replay/term/state.h"

struct boundary marks_here(const struct term *term)
{
    return (struct boundary){term->stamps.now, term->bytes + term->resizes, term->char_count,
                             term->stamps.log_line};
}

uint64_t marks_widen_char_id(const struct term *term, uint32_t char_id)
{
    return term->char_count - (uint32_t)((uint32_t)term->char_count - char_id);
}

void marks_tell(struct term *term, struct mark mark)
{
    mark.text = mark.text ? mark.text : "";
    mark.prompt = mark.prompt ? mark.prompt : "";
    mark.folder = term->shell.folder;
    mark.shell = term->shell.number;
    observers_tell(&term->watch.observers,
                   &(struct term_event){TERM_MARK, term->stamps.now, .mark = &mark});
}

static void tell_plainly(struct term *term, enum mark_kind kind)
{
    marks_tell(term, (struct mark){kind, marks_here(term), .status = -1});
}

void marks_tee(struct term *term, const char *start, const char *text, bool is_encoded)
{
    if (!term->tee || !term->audience.gets_marks)
        return;
    struct buf masked = {0};
    buf_add_string(&masked, text);
    if (term->mask.text && *text)
        term->mask.text(term->mask.user, &masked);
    buf_printf(term->tee, "\033]%s", start);
    /* A longer one would not be read back. */
    size_t end = term->tee->length + MAX_STRING - strlen(start) - UTF8_MAX -
                 sizeof NESTED_SHELL_OPTION "1000000";
    for (size_t i = 0; i < masked.length && term->tee->length < end; i++) {
        unsigned char byte = masked.data[i];
        if (is_encoded && (!is_printable(byte) || is_among((char)byte, "%; ")))
            buf_printf(term->tee, "%%%02X", byte);
        else
            buf_add_char(term->tee, (char)byte);
    }
    if (term->shell.number && text_starts_with(start, "133;"))
        buf_printf(term->tee, NESTED_SHELL_OPTION "%d", term->shell.number);
    buf_add_char(term->tee, '\a');
    buf_free(&masked);
}

static bool is_hex_pair(const char *text)
{
    return isxdigit((unsigned char)text[0]) && isxdigit((unsigned char)text[1]);
}

/* Decodes up to one of `ends`, with two hexadecimal digits after `escape` as a byte. */
static void store_text(char *store, size_t size, const char *text, const char *escape,
                       const char *ends)
{
    struct buf bytes = {0};
    struct buf valid = {0};
    while (*text && !is_among(*text, ends)) {
        const char *digits = *escape ? text_after(text, escape) : NULL;
        bool is_escaped = digits && is_hex_pair(digits);
        char byte =
            (char)(is_escaped ? strtol((char[]){digits[0], digits[1], 0}, NULL, 16) : *text);
        bool is_backslash = *escape == '\\' && text_starts_with(text, "\\\\");
        if (byte != '\0')
            buf_add(&bytes, &byte, 1);
        text = is_escaped ? digits + 2 : text + (is_backslash ? 2 : 1);
    }
    text_add_valid(&valid, bytes.data, bytes.length);
    size_t length =
        valid.length < size ? valid.length : size - 1 - text_unfinished(valid.data, size - 1);
    memset(store, 0, size);
    memcpy(store, valid.data, length);
    buf_free(&bytes);
    buf_free(&valid);
}

/* For a word as the shells' printf %q writes it: with backslashes, or in '...' or $'...'. */
static void store_quoted(char *store, size_t size, const char *word)
{
    struct buf text = {0};
    bool is_quoted = false;
    bool has_escapes = true;
    for (const char *at = word; *at; at++) {
        if (*at == '\'' || (!is_quoted && text_starts_with(at, "$'"))) {
            is_quoted = !is_quoted;
            has_escapes = !is_quoted || *at == '$';
            at += *at == '$';
        } else if (*at != '\\' || !has_escapes || !at[1]) {
            buf_add_char(&text, *at);
        } else if (is_quoted && strspn(at + 1, "01234567") >= 3) {
            buf_add_char(&text, (char)strtol((char[]){at[1], at[2], at[3], 0}, NULL, 8));
            at += 3;
        } else {
            at++;
            buf_add_char(&text, (char)(is_quoted && *at == 'n'   ? '\n'
                                       : is_quoted && *at == 't' ? '\t'
                                                                 : *at));
        }
    }
    /* A space that nothing quotes shows that the line was sent as it is. */
    const char *space = strchr(word, ' ');
    bool is_plain = space && (space == word || space[-1] != '\\') && !is_among(*word, "$'");
    store_text(store, size, is_plain ? word : buf_string(&text), "", "");
    buf_free(&text);
}

/* What follows ";KEY" in the options, or NULL. */
static const char *option(const char *options, const char *key)
{
    return text_after(strstr(options, key), key);
}

static void begin_prompt(struct term *term, const char *options)
{
    struct shell *shell = &term->shell;
    const char *kind = option(options, ";k=");
    shell->in_right_prompt = kind && *kind == 'r';
    shell->in_continuation = kind && is_among(*kind, "sc");
    if (shell->in_right_prompt)
        return;
    marks_tee(term, shell->in_continuation ? "133;A;k=s" : "133;A", "", false);
    if (shell->in_continuation)
        return;
    /* Where two integrations mark one prompt, the first has its beginning. */
    if (shell->phase != SHELL_PROMPTING)
        shell->prompt = marks_here(term);
    shell->phase = SHELL_PROMPTING;
    shell->typed.count = 0;
    tell_plainly(term, MARK_PROMPT);
}

static struct input_start input_start_here(const struct term *term)
{
    struct point cursor = term->screen.cursor;
    cursor.x += term->wrap_pending;
    return input_start_at(term->screen.grid, cursor);
}

static void begin_input(struct term *term)
{
    struct shell *shell = &term->shell;
    if (shell->in_right_prompt) {
        shell->in_right_prompt = false;
        return;
    }
    if (shell->phase != SHELL_PROMPTING && shell->phase != SHELL_READING)
        begin_prompt(term, "");
    if (!shell->in_continuation)
        shell->typed.count = 0;
    typed_line_add(&shell->typed, input_start_here(term));
    shell->phase = SHELL_READING;
    shell->marks_input = true;
    marks_tee(term, "133;B", "", false);
    if (shell->in_continuation)
        tell_plainly(term, MARK_CONTINUATION);
}

/* A file URL cannot hold a path such as ~/src, which the mask may make of it. */
static void tee_folder(struct term *term)
{
    struct buf folder = {0};
    buf_add_string(&folder, term->shell.folder);
    if (term->tee && term->mask.text)
        term->mask.text(term->mask.user, &folder);
    bool is_absolute = *buf_string(&folder) == '/';
    bool is_plain = !is_absolute && text_is_one_line(folder.data, folder.length);
    marks_tee(term, is_plain ? "1337;CurrentDir=" : "7;file://", term->shell.folder, !is_plain);
    buf_free(&folder);
}

static void announce(struct term *term, struct mark mark)
{
    if (*term->shell.folder && mark.kind == MARK_COMMAND)
        tee_folder(term);
    marks_tee(term, *mark.text ? "133;C;cmdline_url=" : "133;C", mark.text, true);
    marks_tell(term, mark);
    term->shell.was_told = *term->shell.told;
    memset(term->shell.told, 0, sizeof term->shell.told);
}

enum entry { ENTRY_MAYBE_EMPTY, ENTRY_CERTAIN, ENTRY_REFUSED };

/* The command begins just before its mark, so that a clip from there includes the mark. */
static void enter_command(struct term *term, int last_row, enum entry entry)
{
    bool is_refused = entry == ENTRY_REFUSED;
    struct shell *shell = &term->shell;
    struct buf typed = {0};
    struct mark mark = {MARK_COMMAND, marks_here(term), shell->prompt, -1,
                        .is_refused = is_refused};
    mark.at.step--;
    bool is_reading = shell->phase == SHELL_READING;
    uint32_t last_char_id =
        is_reading ? typed_line_read(&shell->typed, term->screen.grid, last_row, &typed) : 0;
    if (is_refused && last_char_id)
        mark.at.char_count = marks_widen_char_id(term, last_char_id);
    if (is_reading)
        typed_line_flag_rows(&shell->typed, term->screen.grid, last_row);
    if (!is_reading && shell->phase != SHELL_PROMPTING)
        mark.line = mark.at;
    /* bash's history has a command's lines joined. */
    bool has_lost_lines = is_reading && shell->typed.count > 1 && !strchr(shell->told, '\n');
    mark.text =
        *shell->told && !(has_lost_lines && last_char_id) ? shell->told : buf_string(&typed);
    mark.text += strspn(mark.text, " ");
    bool is_empty = entry != ENTRY_CERTAIN && last_char_id && !*mark.text;
    shell->phase = is_empty ? SHELL_BETWEEN : SHELL_RUNNING;
    shell->in_continuation = false;
    shell->chars_at_command = term->char_count;
    if (!is_empty)
        announce(term, mark);
    buf_free(&typed);
}

static bool has_just_begun(const struct term *term)
{
    return term->shell.phase == SHELL_RUNNING && term->shell.chars_at_command == term->char_count;
}

static void take_late_text(struct term *term)
{
    struct shell *shell = &term->shell;
    if (*shell->told && !shell->was_told)
        announce(term, (struct mark){MARK_COMMAND_TEXT, marks_here(term), .text = shell->told});
    memset(shell->told, 0, sizeof shell->told);
}

static void begin_command(struct term *term, const char *options)
{
    struct shell *shell = &term->shell;
    struct point cursor = term->screen.cursor;
    const char *encoded = option(options, ";cmdline_url=");
    const char *quoted = shell->marks_input ? NULL : option(options, ";cmdline=");
    if (encoded)
        store_text(shell->told, sizeof shell->told, encoded, "%", ";");
    else if (quoted)
        store_quoted(shell->told, sizeof shell->told, quoted);
    /* A DEBUG trap marks every simple command, and the prompt's own too. */
    bool is_expected =
        shell->marks_input ? shell->phase == SHELL_READING : shell->phase != SHELL_RUNNING;
    if (has_just_begun(term))
        take_late_text(term);
    else if (*shell->told || encoded || is_expected)
        enter_command(term, cursor.y - (cursor.x == 0),
                      encoded ? ENTRY_CERTAIN : ENTRY_MAYBE_EMPTY);
}

static void end_command(struct term *term, const char *options)
{
    struct shell *shell = &term->shell;
    struct mark mark = {MARK_COMMAND_END, marks_here(term),
                        .is_refused = option(options, ";err=syntax")};
    int64_t status;
    bool is_known = scan_count(text_after(options, ";"), &status) && status <= INT_MAX;
    mark.status = is_known ? (int)status : -1;
    if (mark.is_refused && shell->phase == SHELL_READING)
        enter_command(term, typed_line_last_row(&shell->typed, term->screen.grid), ENTRY_REFUSED);
    if (shell->phase == SHELL_BETWEEN && !mark.is_refused)
        return;
    shell->phase = SHELL_BETWEEN;
    shell->in_continuation = false;
    marks_tee(term, is_known ? "133;D;" : "133;D", is_known ? format_count(status).text : "",
              false);
    marks_tell(term, mark);
}

static void handle_mark(struct term *term, const char *mark)
{
    const char *options = *mark ? mark + 1 : mark;
    if (*options && *options != ';')
        return;
    int64_t number;
    bool is_nested = scan_count(option(options, NESTED_SHELL_OPTION), &number) && number < 1000000;
    /* An outer shell was running a command all along. */
    if (*mark == 'D' && term->shell.number > (is_nested ? number : 0))
        term->shell.phase = SHELL_RUNNING;
    term->shell.number = is_nested ? (int)number : 0;
    term->shell.enters_at_line_feed = is_nested && *mark == 'I';
    term->shell.breaks_full_rows = option(options, ";breaks");
    if (is_among(*mark, "ANP"))
        begin_prompt(term, options);
    else if (is_among(*mark, "BI"))
        begin_input(term);
    else if (*mark == 'C')
        begin_command(term, options);
    else if (*mark == 'D')
        end_command(term, options);
}

static void handle_vs_code(struct term *term, const char *mark)
{
    struct shell *shell = &term->shell;
    if (text_starts_with(mark, "E;")) {
        store_text(shell->told, sizeof shell->told, mark + strlen("E;"), "\\x", ";");
        if (has_just_begun(term))
            take_late_text(term);
    } else if (text_starts_with(mark, "P;Cwd=")) {
        store_text(shell->folder, sizeof shell->folder, mark + strlen("P;Cwd="), "\\x", ";");
    } else if (is_among(*mark, "ABCD")) {
        handle_mark(term, mark);
    } else if (is_among(*mark, "FG")) {
        handle_mark(term, *mark == 'F' ? "A;k=s" : "B");
    }
}

static void take_folder(struct term *term, const char *url)
{
    const char *host = text_after(strstr(url, "://"), "://");
    const char *path = host ? strchr(host, '/') : NULL;
    if (path)
        store_text(term->shell.folder, sizeof term->shell.folder, path,
                   text_starts_with(url, "file:") ? "%" : "", "");
}

void marks_handle(struct term *term, struct string_piece piece)
{
    const char *text = piece.text;
    struct shell *shell = &term->shell;
    /* If a command's text is too long for its mark, it is read from the screen. */
    if (!piece.last && text_starts_with(text, "133;C;"))
        handle_mark(term, "C");
    else if (!piece.last)
        return;
    else if (text_starts_with(text, "133;"))
        handle_mark(term, text + strlen("133;"));
    else if (text_starts_with(text, "633;"))
        handle_vs_code(term, text + strlen("633;"));
    else if (text_starts_with(text, "7;"))
        take_folder(term, text + strlen("7;"));
    else if (text_starts_with(text, "1337;CurrentDir="))
        store_text(shell->folder, sizeof shell->folder, strchr(text, '=') + 1, "", "");
}

void marks_see_line_feed(struct term *term)
{
    const struct grid *grid = term->screen.grid;
    int y = term->screen.cursor.y;
    bool is_wrap = term->shell.breaks_full_rows && grid->screen[y]->length == grid->cols;
    if (term->shell.phase == SHELL_READING && !is_wrap)
        enter_command(term, y, ENTRY_MAYBE_EMPTY);
}

bool marks_line_is_empty(const struct term *term)
{
    const struct shell *shell = &term->shell;
    struct input_start here = input_start_here(term);
    return shell->typed.count == 1 && here.line == shell->typed.starts[0].line &&
           here.offset == shell->typed.starts[0].offset;
}
