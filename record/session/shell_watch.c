#include "record/session/shell_watch.h"

#include <stdlib.h>
#include <unistd.h>

#include "formats/base/text.h"
#include "formats/os/os.h"
#include "record/prompt/tty_readers.h"
#include "replay/analysis/inferred_commands.h"
#include "replay/analysis/shell_lines.h"

static void follow_command(struct sent_command *sent, struct term *term, const struct mark *mark)
{
    uint64_t *chars_to = &sent->output.transcriber.chars_to;
    if (mark->kind == MARK_COMMAND && !sent->has_begun) {
        sent->has_begun = true;
        sent->start = mark->at.time;
        new_output_begin(&sent->output, term, mark->at.char_count);
    }
    if (mark->kind == MARK_COMMAND) {
        sent->has_ended = false;
        *chars_to = UINT64_MAX;
    }
    bool ends = mark->kind == MARK_COMMAND_END || mark->kind == MARK_PROMPT;
    if (ends && !sent->has_ended) {
        sent->has_ended = sent->has_begun;
        sent->end = mark->at.time;
        sent->status = mark->status;
        *chars_to = mark->at.char_count;
    }
    sent->is_continued = mark->kind == MARK_CONTINUATION;
    sent->is_back_at_prompt = mark->kind == MARK_PROMPT && sent->has_ended;
}

static void see_mark(void *user, const struct term_event *event)
{
    struct shell_watch *watch = user;
    const struct mark *mark = event->mark;
    free(watch->unmarked_prompt);
    watch->unmarked_prompt = NULL;
    if (mark_is_inferred(mark)) {
        if (inferred_commands_take(&watch->commands, mark))
            watch->unmarked_prompt = mem_string(mark->prompt);
        watch->editor = mark->editor;
        return;
    }
    commands_take(&watch->commands, mark);
    if (mark->kind == MARK_PROMPT) {
        watch->prompted_at = monotonic_now();
        watch->prompter = tcgetpgrp(watch->child->master);
    }
    if (watch->sent.is_watched && !watch->sent.is_back_at_prompt)
        follow_command(&watch->sent, watch->term, mark);
}

void shell_watch_open(struct shell_watch *watch, struct term *term, const struct child *child,
                      const char *command)
{
    *watch = (struct shell_watch){term, child, .observer = {TERM_MARK, see_mark, watch, NULL}};
    watch->commands.run.text = mem_string(command);
    term_observe(term, &watch->observer);
}

void shell_watch_expect(struct shell_watch *watch)
{
    struct sent_command *sent = &watch->sent;
    const struct command *last = commands_at(&watch->commands, watch->commands.count);
    new_output_free(&sent->output);
    *sent = (struct sent_command){true, term_shell_phase(watch->term) == SHELL_RUNNING,
                                  .start = last ? last->start.time : 0, .status = -1};
    new_output_begin(&sent->output, watch->term, term_char_count(watch->term));
}

static bool is_after_prompt(const struct screen *screen, const char *prompt)
{
    struct buf before = {0};
    row_write_text(screen->grid->screen[screen->cursor.y], 0, screen->cursor.x, &before);
    bool is_after = before.length > 0 && (text_ends_with(buf_string(&before), prompt) ||
                                          text_ends_with(prompt, before.data));
    buf_free(&before);
    return is_after;
}

/* A process on this machine can be looked at. Of one behind ssh, only the output is known. */
bool shell_watch_sees_unmarked_shell(struct shell_watch *watch)
{
    const struct screen *screen = term_screen(watch->term);
    term_report_prompt(watch->term);
    if (!watch->unmarked_prompt || screen->alternate ||
        !is_after_prompt(screen, watch->unmarked_prompt))
        return false;
    bool is_expected = inferred_commands_expect_shell(&watch->commands);
    if (readers_probe(watch->child) == READERS_UNKNOWN)
        return is_expected &&
               inferred_prompt_looks_like_shell(watch->unmarked_prompt, watch->editor);
    pid_t reader = tcgetpgrp(watch->child->master);
    char *line = os_command_line(reader);
    /* The shell that has prompted before may be asking with its own `read`. */
    bool is_shell = line && line_is_local_shell(line + (*line == '-')) &&
                    (is_expected || reader != watch->prompter);
    free(line);
    return is_shell;
}

void shell_watch_free(struct shell_watch *watch)
{
    if (watch->term)
        term_unobserve(watch->term, &watch->observer);
    new_output_free(&watch->sent.output);
    commands_free(&watch->commands);
    free(watch->unmarked_prompt);
}
