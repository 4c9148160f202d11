#include "formats/base/text.h"
#include "formats/os/os.h"
#include "record/ops/op_handlers.h"
#include "record/ops/output_reply.h"
#include "record/ops/shell_setup.h"

/* How long a shell has to be quiet before we conclude that what we wait for will not come. */
#define TIMEOUT (2 * SECOND)
#define SHORT_TIMEOUT (300 * MILLISECOND)
/* The terminal's modes change without an event. */
#define POLL_INTERVAL (20 * MILLISECOND)
#define RUNNING_POLL_INTERVAL (50 * MILLISECOND)

/* How long a question must stand, by how sure it is. */
#define WHEN_SURE (150 * MILLISECOND)
#define WHEN_LIKELY (1500 * MILLISECOND)

struct run_state {
    micros began, deadline;
    micros left_main_screen; /* NEVER while that shows */
    bool is_sent;
    bool owns_line; /* so it may cancel one that the shell did not take */
    struct prompt_watch prompt;
    struct shell_setup setup;
};

static micros quiet_for(const struct session *session)
{
    micros since = MAX(session->last_output, session->input.last_fed);
    return session_has_unread_input(session) ? 0
                                             : monotonic_now() - MAX(since, session->started_at);
}

/* A job in the background may have printed lines after the prompt. */
static bool is_at_empty_prompt(const struct session *session)
{
    return term_is_at_empty_prompt(session->term) ||
           (term_shell_phase(session->term) == SHELL_READING &&
            term_screen(session->term)->cursor.x == 0 &&
            session->input.last_typed < session->shells.prompted_at);
}

static enum shell_kind nested_kind(const struct session *session)
{
    size_t number = term_shell_number(session->term);
    return number > 0 && number <= session->nested_shells.length
               ? (enum shell_kind)session->nested_shells.data[number - 1]
               : SHELL_KIND_NONE;
}

/* Input that came after the prompt was drawn may not have shown yet. */
static bool is_ready(const struct session *session)
{
    bool is_settled =
        session->input.last_typed < session->shells.prompted_at &&
        (!child_reads_lines(&session->child) || nested_kind(session) == SHELL_KIND_SH);
    return !session->runner && !session_has_unread_input(session) && is_at_empty_prompt(session) &&
           (is_settled || quiet_for(session) > SHORT_TIMEOUT);
}

/* Unless the kernel confirms a question, a line that is only slow to end must not pass for one. */
static micros time_to_believe(const struct prompt_watch *prompt, const struct session *session)
{
    struct question question = prompt->question;
    if (prompt->readers == READERS_BLOCK)
        return child_reads_lines(&session->child) ? 0 : WHEN_SURE;
    if (question.likelihood == LOOKS_CERTAIN || question.class != CLASS_TEXT)
        return WHEN_SURE;
    return term_screen(session->term)->cursor.x > 0 ? WHEN_LIKELY : NEVER;
}

/* Whether the command asks something that only the caller can answer. */
static bool asks_caller(struct task *task)
{
    struct run_state *running = task->state;
    struct session *session = task->session;
    const struct autopilot_switch *pilot = &task->tasks->pilot;
    enum shell_phase phase = term_shell_phase(session->term);
    prompt_watch_update(&running->prompt, session);
    bool has_person =
        console_is_interactive(&session->console) && strcmp(task->source, "script") == 0;
    return phase == SHELL_RUNNING && running->prompt.is_asking && !has_person &&
           quiet_for(session) >= time_to_believe(&running->prompt, session) &&
           (!pilot->is_on || pilot->leaves_question(pilot->user));
}

/* Why the shell will not show a prompt, or NULL if it still may. */
static const char *why_no_prompt(struct task *task)
{
    const struct session *session = task->session;
    enum shell_phase phase = term_shell_phase(session->term);
    bool reads_keys = !child_reads_lines(&session->child);
    bool is_stuck = !session->runner && quiet_for(session) > TIMEOUT;
    if (!is_stuck)
        return NULL;
    /* Behind ssh the terminal is always raw, and a connection can take its time. */
    bool is_far = readers_probe(&session->child) == READERS_UNKNOWN;
    if (phase == SHELL_UNMARKED && session->expects_marks && reads_keys)
        return "the shell does not mark its commands (OSC 133), so their end cannot be told: that "
               "happens in a bash before 4.4, and if its start-up files make PROMPT_COMMAND, PS0 "
               "or PS1 read-only, set -v, or start another program; use send and wait";
    if (phase == SHELL_UNMARKED && session->refuses_marks)
        return "the program does not mark its commands (OSC 133), so their end cannot be told, "
               "and --no-shell-marks was given; use send and wait";
    if (phase == SHELL_UNMARKED && !session->expects_marks &&
        (term_char_count(session->term) > 0 || !is_far))
        return "the program does not mark its commands (OSC 133), and is not known to be a shell "
               "at an empty prompt; use send and wait";
    if (phase == SHELL_RUNNING && (asks_caller(task) || (reads_keys && !is_far)))
        return "the shell is running a program that reads keys; use send and wait, or end it";
    if (phase == SHELL_READING)
        return "there is text at the prompt already; clear it with the key ctrl-c";
    return NULL;
}

enum run_ending { HAS_ENDED, IS_ASKING, TIMED_OUT };

static bool conclude(struct task *task, enum run_ending ending)
{
    static const char *const reasons[] = {"command", "prompt", "timeout"};
    const struct run_state *running = task->state;
    struct session *session = task->session;
    struct sent_command *sent = &session->shells.sent;
    bool has_begun = running->is_sent && sent->has_begun;
    bool has_ended = has_begun && sent->has_ended;
    int status = has_ended ? sent->status : ending == HAS_ENDED ? session->child.exit_code : -1;
    micros duration = has_begun ? (has_ended ? sent->end : session_time(session)) - sent->start : 0;
    ending = has_ended ? HAS_ENDED : ending;
    if (ending == IS_ASKING && !task_add_question(task, running->prompt.question))
        return false;
    struct new_output none = {0};
    bool ok = task_add_output(task, has_begun ? &sent->output : &none, SIZE_MAX / 2, status > 0);
    new_output_free(has_begun ? &sent->output : &none);
    if (has_begun && !sent->is_back_at_prompt)
        new_output_begin(&sent->output, session->term, term_char_count(session->term));
    if (has_ended)
        sent->output.transcriber.chars_to = term_char_count(session->term);
    json_add_count(task->reply, "status", status);
    json_add_count(task->reply, "durationMs", duration / MILLISECOND);
    if (ending == TIMED_OUT) {
        cJSON_AddTrueToObject(task->reply, "timedOut");
        cJSON_AddBoolToObject(task->reply, "sent", running->is_sent);
    }
    if (json_is(task->request, "op", "wait")) {
        json_add_text(task->reply, "reason", reasons[ending]);
        json_add_count(task->reply, "waitedMs", (monotonic_now() - running->began) / MILLISECOND);
        cJSON_AddBoolToObject(task->reply, "met", ending == HAS_ENDED);
    }
    return ok;
}

static void enter_line(struct task *task, struct run_state *running)
{
    shell_watch_expect(&task->session->shells);
    session_press(task->session, (struct key){.name = KEY_ENTER});
    running->is_sent = running->owns_line = true;
    task->session->runner = task->id;
}

static bool is_fish(const struct session *session)
{
    struct process_facts facts;
    return os_process_facts(session->shells.prompter, &facts) &&
           strcmp(facts.name.text, "fish") == 0;
}

static bool send_line(struct task *task)
{
    enum shell_kind kind = nested_kind(task->session);
    if (!kind && strchr(json_text(task->request, "data"), '\t') && is_fish(task->session))
        kind = SHELL_KIND_FISH;
    if (kind) {
        struct buf line = {0};
        setup_write_command(&line, kind, json_text(task->request, "data"));
        json_set(task->request, "data", cJSON_CreateString(buf_string(&line)));
        buf_free(&line);
    }
    shell_skip_history(task->session, nested_kind(task->session));
    if (!input_paste(task))
        return false;
    enter_line(task, task->state);
    return true;
}

static bool can_set_up_shell(struct task *task)
{
    struct run_state *running = task->state;
    struct session *session = task->session;
    enum shell_phase phase = term_shell_phase(session->term);
    prompt_watch_update(&running->prompt, session);
    return (phase == SHELL_RUNNING || (phase == SHELL_UNMARKED && !session->expects_marks)) &&
           !session->refuses_marks && !session->runner && running->prompt.is_asking &&
           quiet_for(session) >= WHEN_SURE &&
           !typing_state_has_open_line(&session->typing_state, term_screen(session->term)) &&
           shell_watch_sees_unmarked_shell(&session->shells);
}

static bool await_prompt(struct task *task)
{
    struct run_state *running = task->state;
    struct session *session = task->session;
    if (!session->child.alive)
        return fail(&task->err, COMMAND_HAS_ENDED);
    if (running->setup.session) {
        bool ok = shell_setup_advance(&running->setup, &task->err);
        session->runner = running->setup.session ? task->id : 0;
        return ok;
    }
    if (is_ready(session))
        return send_line(task);
    if (can_set_up_shell(task)) {
        shell_setup_begin(&running->setup, session);
        session->runner = task->id;
        return true;
    }
    const char *why = why_no_prompt(task);
    return !why || fail(&task->err, "%s", why);
}

static bool fail_with_message_of_shell(struct task *task)
{
    struct new_output *said = &task->session->shells.sent.output;
    new_output_end(said);
    new_output_drop_echo(said, json_text(task->request, "data"));
    if (!task_mask_lines(task, &said->text))
        return false;
    text_trim_end(&said->text, "\n");
    return fail(&task->err, "the shell ran nothing%s%s", said->text.length ? ": " : "",
                buf_string(&said->text));
}

/* The shell is left at an empty prompt. */
static bool check_line_was_taken(struct task *task)
{
    const struct run_state *running = task->state;
    struct session *session = task->session;
    enum shell_phase phase = term_shell_phase(session->term);
    bool is_empty = phase == SHELL_READING && term_is_at_empty_prompt(session->term);
    bool has_answered = session->shells.sent.is_continued ||
                        (is_empty && session->shells.prompted_at > session->input.last_typed);
    /* Far away, the echo may only be late. */
    if (phase == SHELL_RUNNING || phase == SHELL_BETWEEN ||
        (is_empty && !has_answered && nested_kind(session)) ||
        (child_reads_lines(&session->child) && !has_answered) ||
        quiet_for(session) < (has_answered ? SHORT_TIMEOUT : TIMEOUT))
        return true;
    if (is_empty)
        return fail_with_message_of_shell(task);
    if (!running->owns_line)
        return fail(&task->err, "no command runs: the shell waits for the rest of a line");
    session_press(session, (struct key){KEY_CHARACTER, 'c', WITH_CTRL});
    return fail(&task->err, "the shell did not take the line, which may have a syntax error, or a "
                            "quote or block that is not closed; it was cancelled");
}

/* Such as top and watch: they ask nothing and may never rest, but only a key ends them. */
static bool shows_live_screen(struct task *task)
{
    struct run_state *running = task->state;
    const struct session *session = task->session;
    const struct screen *screen = term_screen(session->term);
    bool rests_on_screen = running->prompt.readers == READERS_LISTEN && !screen->cursor_visible &&
                           !child_reads_lines(&session->child) && quiet_for(session) > WHEN_LIKELY;
    running->left_main_screen =
        !screen->alternate ? NEVER : MIN(running->left_main_screen, monotonic_now());
    if (!json_is(task->request, "op", "run") || strcmp(task->source, "script") == 0 ||
        task->tasks->pilot.is_on ||
        !(rests_on_screen || monotonic_now() - running->left_main_screen > TIMEOUT))
        return false;
    running->prompt.question = (struct question){.class = CLASS_SCREEN};
    return true;
}

/* A question that may be none is told once, so that the caller can go on waiting. */
static bool has_new_question(struct task *task)
{
    const struct run_state *running = task->state;
    const struct session *session = task->session;
    return asks_caller(task) && (running->prompt.readers == READERS_BLOCK ||
                                 running->prompt.question.class != CLASS_TEXT ||
                                 session->last_output != task->tasks->question_told_at);
}

static micros advance(struct task *task)
{
    struct run_state *running = task->state;
    struct session *session = task->session;
    micros now = monotonic_now();
    bool is_over =
        running->is_sent && (session->shells.sent.is_back_at_prompt || !session->child.alive);
    bool is_asking =
        !is_over && running->is_sent && (has_new_question(task) || shows_live_screen(task));
    if (is_asking)
        task->tasks->question_told_at = session->last_output;
    /* A set-up is short, and to break it off would leave it on the screen. */
    if (is_over || is_asking || (now >= running->deadline && !running->setup.session)) {
        task->has_failed = !conclude(task, is_over ? HAS_ENDED : is_asking ? IS_ASKING : TIMED_OUT);
        return 0;
    }
    task->has_failed = !(running->is_sent ? check_line_was_taken(task) : await_prompt(task));
    if (task->has_failed)
        return 0;
    bool only_waits = running->is_sent && term_shell_phase(session->term) == SHELL_RUNNING;
    return now + (only_waits ? RUNNING_POLL_INTERVAL : POLL_INTERVAL);
}

static void release(struct task *task)
{
    shell_setup_end(&((struct run_state *)task->state)->setup);
    if (task->session->runner == task->id)
        task->session->runner = 0;
}

bool op_run(struct task *task)
{
    struct run_state *running = mem_alloc(1, sizeof *running);
    micros now = monotonic_now();
    *running = (struct run_state){now, now + wait_timeout(task->request), NEVER,
                                  .prompt.is_awaited = true};
    task->state = running;
    task->advance = advance;
    task->release = release;
    return true;
}

bool op_enter(struct task *task)
{
    op_run(task);
    enter_line(task, task->state);
    return true;
}

bool op_wait_for_command(struct task *task)
{
    struct shell_watch *shells = &task->session->shells;
    session_catch_up(task->session);
    enum shell_phase phase = term_shell_phase(shells->term);
    if (phase == SHELL_UNMARKED)
        return fail(&task->err,
                    "no shell marks its commands here; wait for exit or a prompt instead");
    if (phase == SHELL_RUNNING && (!shells->sent.is_watched || shells->sent.is_back_at_prompt))
        shell_watch_expect(shells);
    if (!shells->sent.is_watched)
        return fail(&task->err, "no command has been sent to the shell");
    op_run(task);
    ((struct run_state *)task->state)->is_sent = true;
    return true;
}

bool check_run(const cJSON *request, struct error *err)
{
    const char *text = json_text(request, "data");
    return text[strspn(text, " \t\r\n")] || fail(err, "there is nothing to run");
}
