#include "record/capture.h"

#include <stdlib.h>
#include <unistd.h>

#include "formats/base/paths.h"
#include "formats/base/text.h"
#include "record/prompt/prompt_watch.h"
#include "record/script/quoting.h"
#include "replay/term/input.h"

/* Most people have these as aliases, and expect their colours. */
#define COLOURED_COMMANDS                                                                          \
    "ls() { command ls --color=auto \"$@\"; }; grep() { command grep --color=auto \"$@\"; }; "     \
    "diff() { command diff --color=auto \"$@\"; }; "

/* How long a screen must stay as it is. */
#define WHEN_BLOCKED (100 * MILLISECOND)
#define WHEN_LISTENING (400 * MILLISECOND)
#define WHEN_UNSURE (1400 * MILLISECOND)
#define WHEN_WORKING (4 * SECOND)

/* A full screen that keeps changing is pictured after this long. */
#define LONGEST_SETTLING (5 * SECOND)
#define POLL_INTERVAL (20 * MILLISECOND)

struct capture_state {
    struct capture *capture;
    struct prompt_watch prompt;
    micros deadline, changed_at, drawn_at, worked_at;
    uint64_t hash;
    uint64_t first_row; /* its id at the start */
};

char *capture_join(const struct words *command)
{
    bool is_line = command->count == 1 && access(command->items[0], X_OK) != 0;
    return is_line ? mem_string(command->items[0]) : quoting_join(command->items);
}

void capture_forbid_pagers(struct words *env)
{
    static const char *const settings[] = {
        "PAGER=cat",       "GIT_PAGER=cat",  "MANPAGER=cat", "GH_PAGER=cat",
        "DELTA_PAGER=cat", "PSQL_PAGER=cat", "BAT_PAGER=",   "AWS_PAGER=",
        "SYSTEMD_PAGER=",  "CLICOLOR=1",     "GROFF_SGR=1",  "MAN_KEEP_FORMATTING=1"};
    struct words all = {0};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        words_add(&all, settings[i]);
    for (size_t i = 0; i < env->count; i++)
        words_add(&all, env->items[i]);
    words_free(env);
    *env = all;
}

/* top and dialog stay on the main screen, but clear it and set the keys up as curses does. */
static bool shows_full_screen(const struct capture_state *state, const struct session *session)
{
    const struct screen *screen = term_screen(session->term);
    const struct grid *grid = screen->grid;
    struct buf up = {0};
    term_encode_key(session->term, (struct key){.name = KEY_UP}, &up);
    bool has_application_keys = strcmp(buf_string(&up), "\033OA") == 0;
    bool was_cleared = grid->history_count == 0 && grid->screen[0]->id != state->first_row;
    buf_free(&up);
    return screen->alternate || (has_application_keys && (was_cleared || !screen->cursor_visible));
}

static bool is_blank(const struct grid *grid)
{
    for (int y = 0; y < grid->rows; y++)
        if (row_text_end(grid->screen[y]) > 0)
            return false;
    return true;
}

static micros rest_needed(struct capture_state *state, const struct session *session, micros now)
{
    bool is_full = state->capture->shows_full_screen;
    if (state->prompt.is_asking && state->prompt.readers == READERS_BLOCK)
        return WHEN_BLOCKED;
    if (is_full && !state->drawn_at)
        return NEVER;
    if (state->prompt.is_asking)
        return is_full ? WHEN_LISTENING : WHEN_UNSURE;
    if (!is_full)
        return NEVER;
    /* A program that has just stopped working is about to draw its result. */
    if (readers_probe(&session->child) == READERS_WORK)
        state->worked_at = now;
    return now - state->worked_at < WHEN_UNSURE ? WHEN_WORKING : WHEN_UNSURE;
}

static bool has_settled(struct capture_state *state, struct session *session, micros now)
{
    const struct screen *screen = term_screen(session->term);
    uint64_t hash = screen_hash(screen);
    state->changed_at = hash == state->hash ? state->changed_at : now;
    state->hash = hash;
    if (!state->capture->shows_full_screen || is_blank(screen->grid))
        state->drawn_at = 0;
    else if (!state->drawn_at)
        state->drawn_at = now;
    prompt_watch_update(&state->prompt, session);
    bool is_between_frames =
        !term_is_updating(session->term) && now - session->last_output >= MILLISECOND;
    if (state->drawn_at && now - state->drawn_at >= LONGEST_SETTLING && is_between_frames)
        return true;
    return now - state->changed_at >= WHEN_BLOCKED &&
           now - state->changed_at >= rest_needed(state, session, now);
}

static micros advance(struct task *task)
{
    struct capture_state *state = task->state;
    struct capture *capture = state->capture;
    struct session *session = task->session;
    micros now = monotonic_now();
    capture->shows_full_screen = session->child.alive ? shows_full_screen(state, session)
                                                      : term_screen(session->term)->alternate;
    capture->exit_code = session->child.exit_code;
    if (!session->child.alive)
        capture->end = CAPTURE_EXITED;
    else if (has_settled(state, session, now))
        capture->end = capture->shows_full_screen ? CAPTURE_FULL_SCREEN : CAPTURE_WAITING;
    else if (now >= state->deadline)
        capture->end = CAPTURE_TIMED_OUT;
    else if (!capture->shows_full_screen && term_char_count(session->term) > MAX_CAPTURED_CHARS)
        capture->end = CAPTURE_TOO_LONG;
    else
        return MIN(now + (state->drawn_at ? 2 * MILLISECOND : POLL_INTERVAL), state->deadline);
    /* The recorder reads once more before it ends the command, which could tear a frame. */
    run_files_freeze(&session->files);
    return 0;
}

static bool begin(struct task *task)
{
    struct capture *capture = ((const struct script *)task->caller->user)->user;
    struct capture_state *state = mem_alloc(1, sizeof *state);
    *state = (struct capture_state){
        capture, {.is_awaited = true}, .deadline = monotonic_now() + capture->timeout};
    if (capture->heading)
        session_print(task->session, capture->heading);
    state->first_row = term_screen(task->session->term)->grid->screen[0]->id;
    task->state = state;
    task->advance = advance;
    return true;
}

void capture_prepare(struct capture *capture, struct launch_options *launch, struct script *script)
{
    static const struct op capture_op = {"capture", .begin = begin};
    bool is_posix = text_choice("bash|zsh|sh|dash|ksh", path_file_name(capture->shell)) >= 0;
    capture->shell_text = format_string("%s%s", is_posix ? COLOURED_COMMANDS : "", capture->line);
    words_add(&launch->command, capture->shell);
    words_add(&launch->command, "-c");
    words_add(&launch->command, capture->shell_text);
    capture_forbid_pagers(&launch->env);
    capture->timeout = launch->timeout ? launch->timeout : CAPTURE_TIMEOUT;
    launch->timeout = 0;
    launch->command_line = capture->line;
    launch->size = launch->size.cols ? launch->size : CAPTURE_SIZE;
    launch->images = launch->no_shell_marks = true;
    script->user = capture;
    script_add_op(script, capture->line, &capture_op);
}

void capture_free(struct capture *capture)
{
    free(capture->shell_text);
}
