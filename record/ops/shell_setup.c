#include "record/ops/shell_setup.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/term/input.h"
#include "replay/term/snapshot.h"

/* How long the output must rest for a prompt to be complete, and for an answer not to come. */
#define REST (60 * MILLISECOND)
#define TIMEOUT (5 * SECOND)

enum { MAX_HIDDEN = 1 << 22 };

static void enter(struct session *session, struct buf *line)
{
    pacer_add(&session->pacer, PIECE_LINE_TEXT, line->data, line->length);
    pacer_add_key(&session->pacer, (struct key){.name = KEY_ENTER});
    session_feed(session);
    buf_free(line);
}

void shell_skip_history(struct session *session, enum shell_kind kind)
{
    if (kind > SHELL_KIND_SH)
        pacer_add(&session->pacer, PIECE_LINE_TEXT, " ", 1);
}

void shell_setup_begin(struct shell_setup *setup, struct session *session)
{
    struct buf line = {0};
    *setup = (struct shell_setup){session, .hidden.term = term_copy(session->term)};
    session->hidden = &setup->hidden;
    setup_write_probe(&line, session->shells.editor == EDITOR_ZSH);
    enter(session, &line);
}

static void type_marks(struct shell_setup *setup)
{
    struct session *session = setup->session;
    struct buf line = {0};
    struct buf paste = {0};
    buf_add_char(&session->nested_shells, (char)setup->kind);
    setup_write_marks(&line, setup->kind, (int)session->nested_shells.length);
    term_encode_paste(setup->hidden.term, buf_string(&line), &paste);
    shell_skip_history(session, setup->kind);
    enter(session, &paste);
    buf_free(&line);
}

/* The prompt that is on the screen gets the marks of the hidden one, and its cursor. */
static void keep_only_marks(struct shell_setup *setup)
{
    struct buf *bytes = &setup->hidden.bytes;
    struct buf marks = {0};
    const char *end = buf_string(bytes) + bytes->length;
    int column = term_screen(setup->hidden.term)->cursor.x;
    if (column != term_screen(setup->session->term)->cursor.x)
        buf_printf(&marks, "\033[%dG", column + 1);
    for (const char *at = bytes->data; (at = memmem(at, end - at, "\033]", 2)); at++) {
        const char *kind = at + 2;
        if (text_starts_with(kind, "133;") || text_starts_with(kind, "7;") ||
            text_starts_with(kind, "1337;CurrentDir="))
            buf_printf(&marks, "\033]%.*s\a", (int)strcspn(kind, "\a\033"), kind);
    }
    buf_free(bytes);
    *bytes = marks;
}

bool shell_setup_advance(struct shell_setup *setup, struct error *err)
{
    struct session *session = setup->session;
    const struct term *term = setup->hidden.term;
    micros quiet = monotonic_now() - MAX(session->last_output, session->input.last_fed);
    bool prompts = quiet >= REST && !session_has_unread_input(session) &&
                   term_screen(term)->cursor.x > 0 &&
                   term_brackets_pastes(term) == term_brackets_pastes(session->term);
    if (prompts && setup->kind && term_shell_phase(term) == SHELL_READING) {
        keep_only_marks(setup);
        shell_setup_end(setup);
    } else if (prompts && !setup->kind && (setup->kind = setup_read_answer(&setup->hidden.bytes))) {
        type_marks(setup);
    } else if (quiet > TIMEOUT || setup->hidden.bytes.length > MAX_HIDDEN) {
        return fail(err, "the shell could not be made to mark its commands, so their end cannot be "
                         "told; use send and wait");
    }
    return true;
}

void shell_setup_end(struct shell_setup *setup)
{
    if (!setup->session)
        return;
    setup->session->hidden = NULL;
    session_print(setup->session, buf_string(&setup->hidden.bytes));
    buf_free(&setup->hidden.bytes);
    term_free(setup->hidden.term);
    setup->session = NULL;
}
