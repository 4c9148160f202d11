#include "record/autopilot/autopilot.h"

#include <stdlib.h>

#define AFTER_PERSON (2 * SECOND)
#define AFTER_INTERRUPT (2 * SECOND)
/* A question that is redrawn stays the same one; after a longer break it is asked anew. */
#define LONGEST_REDRAW (2 * SECOND)

enum { MAX_ANSWERS_IN_A_ROW = 3, MAX_DECIDERS_ASKED = 3 };

static void give_up(struct autopilot *pilot, const char *why)
{
    struct session *session = pilot->tasks->session;
    decider_free(&pilot->decider);
    cJSON *entry = run_files_entry(&session->files, "cancel", AUTOPILOT);
    json_add_text(entry, "reason", why);
    run_files_log(&session->files, entry);
    session_press(session, (struct key){KEY_CHARACTER, 'c', WITH_CTRL});
    pilot->gave_up = why;
    pilot->kill_at = monotonic_now() + AFTER_INTERRUPT;
}

static void log_question(struct autopilot *pilot)
{
    struct session *session = pilot->tasks->session;
    struct buf line = {0};
    struct error ignored;
    size_t count;
    buf_printf(&line, "%s\n",
               pilot->prompt_text.line.data + strspn(pilot->prompt_text.line.data, " "));
    live_redaction_mask_lines(session->redaction, &(struct redact_options){.secrets = true}, &line,
                              &count, &ignored);
    line.length--;
    free(pilot->line);
    pilot->line = buf_string(&line);
    cJSON *entry = run_files_entry(&session->files, "prompt", AUTOPILOT);
    json_add_text(entry, "line", pilot->line);
    json_add_text(entry, "class", question_class_name(pilot->prompt_text.class));
    run_files_log(&session->files, entry);
}

/* The autopilot leaves alone an editor or a pager that a person has opened or typed into. */
static bool belongs_to_person(const struct autopilot *pilot)
{
    const struct session *session = pilot->tasks->session;
    enum question_class class = pilot->prompt_text.class;
    bool fills_screen = class == CLASS_PAGER || class == CLASS_SCREEN ||
                        (class == CLASS_TEXT && term_screen(session->term)->alternate);
    const struct rule *rule = pilot->result.rule;
    bool has_own_rule = rule && rule->layer != &pilot->policy.built_in;
    return fills_screen && session->typing_state.is_person && !has_own_rule;
}

static void open_question(struct autopilot *pilot, struct prompt_text prompt_text, uint64_t row)
{
    const struct session *session = pilot->tasks->session;
    bool had_input = session->inputs != pilot->inputs;
    bool is_same_line = pilot->handling != NO_QUESTION &&
                        strcmp(prompt_text.line.data, pilot->prompt_text.line.data) == 0;
    /* A countdown in the question must not restart the timeout. */
    if (had_input || (row != pilot->row && !pilot->is_outdated) || pilot->handling <= IGNORED) {
        pilot->asked_at = monotonic_now();
        pilot->deciders_asked = 0;
    }
    pilot->repeats = is_same_line && pilot->handling == ANSWERED ? pilot->repeats + 1 : 0;
    if (!is_same_line || had_input)
        pilot->serial++;
    pilot->row = row;
    pilot->inputs = session->inputs;
    if (pilot->handling == DECIDING)
        answer_nothing(pilot->tasks->session, "the screen changed while the decider thought");
    decider_free(&pilot->decider);
    prompt_text_free(&pilot->prompt_text);
    pilot->prompt_text = prompt_text;
    pilot->result = rule_result_for(&pilot->policy, &prompt_text);
    pilot->handling =
        pilot->result.action == ACTION_IGNORE || belongs_to_person(pilot) ? IGNORED : UNDECIDED;
    if (pilot->handling != IGNORED && !(pilot->is_outdated && is_same_line && !had_input))
        log_question(pilot);
    pilot->is_outdated = false;
}

static bool has_open_line(const struct session *session)
{
    return typing_state_has_open_line(&session->typing_state, term_screen(session->term));
}

static void notice_question(struct autopilot *pilot)
{
    const struct session *session = pilot->tasks->session;
    const struct screen *screen = term_screen(session->term);
    struct question question = pilot->prompt.question;
    uint64_t row = grid_row(screen->grid, line_first_row(screen->grid, question.row))->id;
    bool had_input = session->inputs != pilot->inputs;
    if (had_input && pilot->handling > IGNORED)
        pilot->answered_row = pilot->row;
    struct prompt_text prompt_text = {0};
    prompt_text_read(&prompt_text, screen, question, pilot->answered_row);
    bool is_current = !pilot->is_outdated && pilot->handling != NO_QUESTION &&
                      pilot->handling != ANSWERED &&
                      (!pilot->paused_at || monotonic_now() - pilot->paused_at < LONGEST_REDRAW);
    bool is_being_answered = pilot->handling > IGNORED && pilot->handling != ANSWERED &&
                             row == pilot->row && has_open_line(session);
    if (is_being_answered || (is_current && !had_input &&
                              strcmp(prompt_text.line.data, pilot->prompt_text.line.data) == 0))
        prompt_text_free(&prompt_text);
    else
        open_question(pilot, prompt_text, row);
    pilot->paused_at = 0;
}

static void leave_open(struct autopilot *pilot, const char *why)
{
    answer_nothing(pilot->tasks->session, why);
    free(pilot->why_open);
    pilot->why_open = mem_string(why);
    pilot->handling = LEFT_OPEN;
}

static void leave_to_person(struct autopilot *pilot)
{
    const struct rule_result *result = &pilot->result;
    char *why =
        *result->danger
            ? format_string("it looks dangerous (\"%s\"), and no rule for it has allowDanger",
                            result->danger)
        : result->rule && !rule_answers(result->rule)
            ? format_string("the rule %s leaves it to a person", result->rule->name)
            : mem_string("no rule or decider is for it");
    leave_open(pilot, why);
    free(why);
}

static void decide(struct autopilot *pilot)
{
    struct session *session = pilot->tasks->session;
    if (has_open_line(session)) {
        leave_open(pilot, "someone has begun to type");
    } else if (pilot->result.action >= ACTION_CONFIRM) {
        leave_to_person(pilot);
    } else if (pilot->repeats >= MAX_ANSWERS_IN_A_ROW && policy_cancels(&pilot->policy)) {
        give_up(pilot, "repeated");
    } else if (pilot->repeats >= MAX_ANSWERS_IN_A_ROW) {
        leave_open(pilot, "it was answered three times already");
    } else if (pilot->result.action == ACTION_DECIDER &&
               pilot->deciders_asked >= MAX_DECIDERS_ASKED) {
        leave_open(pilot, "the screen changes too often for the decider");
    } else if (pilot->result.action == ACTION_DECIDER) {
        decider_begin(&pilot->decider, session, &pilot->policy, &pilot->result,
                      pilot->prompt.question);
        pilot->deciders_asked++;
        pilot->revision = session_revision(session);
        pilot->handling = DECIDING;
    } else {
        pilot->handling = ANSWERED;
        answer_by_rule(&pilot->answerer, pilot->result.rule, &pilot->prompt_text);
    }
}

static bool is_as_decider_saw_it(struct autopilot *pilot)
{
    struct session *session = pilot->tasks->session;
    session_catch_up(session);
    struct prompt_watch prompt = {0};
    prompt_watch_update(&prompt, session);
    return session_revision(session) == pilot->revision && session->inputs == pilot->inputs &&
           prompt.is_asking;
}

static void handle_decider(struct autopilot *pilot)
{
    const struct decider *decider = &pilot->decider;
    if (decider->decision == DECIDED_NOTHING) {
        leave_open(pilot, decider->err.message);
    } else if (!is_as_decider_saw_it(pilot)) {
        leave_open(pilot, "the screen changed while the decider thought");
        /* Apply the rules again, as the new text may be a warning. */
        pilot->is_outdated = true;
        pilot->prompt = (struct prompt_watch){0};
    } else if (decider->decision == DECIDED_WAIT) {
        leave_open(pilot, "the decider chose to wait");
    } else if (decider->decision == DECIDED_CANCEL) {
        give_up(pilot, "decider");
    } else {
        pilot->handling = ANSWERED;
        answer_by_decider(&pilot->answerer, decider->text ? decider->text : "");
    }
}

/* Returns 0 if it has acted, so that the loop runs again at once. */
static micros handle_question(struct autopilot *pilot)
{
    if (pilot->handling == UNDECIDED) {
        decide(pilot);
        return 0;
    }
    if (pilot->handling <= IGNORED || !policy_cancels(&pilot->policy))
        return NEVER;
    micros last_input = pilot->tasks->session->input.last_typed;
    micros deadline = MAX(pilot->asked_at, last_input) + policy_timeout(&pilot->policy);
    if (monotonic_now() < deadline)
        return deadline;
    give_up(pilot, "unanswered");
    return 0;
}

static micros watch(struct autopilot *pilot)
{
    struct session *session = pilot->tasks->session;
    micros hands_off_until =
        session->typing_state.last_key ? session->typing_state.last_key + AFTER_PERSON : 0;
    if (monotonic_now() < hands_off_until)
        return hands_off_until;
    bool was_asking = pilot->prompt.is_asking;
    micros quiet_since = pilot->prompt.quiet_since;
    micros due = prompt_watch_update(&pilot->prompt, session);
    if (!pilot->prompt.is_asking) {
        pilot->paused_at = pilot->paused_at ? pilot->paused_at : monotonic_now();
        return due;
    }
    if (!was_asking || quiet_since != pilot->prompt.quiet_since)
        notice_question(pilot);
    pilot->judged_output = session->last_output;
    return handle_question(pilot);
}

static micros steer(void *user)
{
    struct autopilot *pilot = user;
    struct session *session = pilot->tasks->session;
    if (!session->child.alive)
        decider_free(&pilot->decider);
    if (!session->child.alive || session->child.ending_since)
        return NEVER;
    if (pilot->gave_up && monotonic_now() < pilot->kill_at)
        return pilot->kill_at;
    if (pilot->gave_up)
        session_kill(session, AUTOPILOT, pilot->gave_up);
    if (pilot->gave_up || !pilot->tasks->pilot.is_on)
        return NEVER;
    if (pilot->answerer.is_typing && session->typing_state.last_key > pilot->answerer.began)
        answerer_stop(&pilot->answerer);
    if (pilot->answerer.is_typing)
        return NEVER;
    micros decider_due = pilot->handling == DECIDING ? decider_advance(&pilot->decider) : NEVER;
    if (decider_due == 0) {
        handle_decider(pilot);
        return 0;
    }
    micros due = watch(pilot);
    return MIN(due, decider_due);
}

bool autopilot_prepare(struct autopilot *pilot, struct error *err)
{
    if (pilot->policy.merged || policy_load(&pilot->policy, &pilot->plan, err))
        return true;
    policy_free(&pilot->policy);
    return false;
}

static bool switch_to(void *user, bool on, const char *source, struct error *err)
{
    struct autopilot *pilot = user;
    struct run_files *files = &pilot->tasks->session->files;
    if (on == pilot->tasks->pilot.is_on)
        return true;
    if (on && !autopilot_prepare(pilot, err))
        return false;
    answerer_stop(&pilot->answerer);
    decider_free(&pilot->decider);
    pilot->handling = NO_QUESTION;
    pilot->prompt = (struct prompt_watch){0};
    pilot->tasks->pilot.is_on = on;
    cJSON *entry = run_files_entry(files, "auto", source);
    json_add_text(entry, "state", on ? "on" : "off");
    run_files_log(files, entry);
    return true;
}

/* False after any input, after output that the rules have not seen, or once nothing reads. */
static bool has_question(void *user, struct open_question *question)
{
    const struct autopilot *pilot = user;
    struct session *session = pilot->tasks->session;
    if (!pilot->tasks->pilot.is_on || pilot->handling != LEFT_OPEN || pilot->gave_up ||
        !session->child.alive)
        return false;
    session_catch_up(session);
    struct prompt_watch prompt = {0};
    prompt_watch_update(&prompt, session);
    *question = (struct open_question){
        pilot->serial, pilot->line, question_class_name(pilot->prompt_text.class), pilot->why_open};
    return prompt.is_asking && session->inputs == pilot->inputs &&
           session->last_output == pilot->judged_output;
}

static bool leaves_question(void *user)
{
    const struct autopilot *pilot = user;
    const struct session *session = pilot->tasks->session;
    return (pilot->handling == IGNORED || pilot->handling == LEFT_OPEN) &&
           session->last_output == pilot->judged_output;
}

void autopilot_open(struct autopilot *pilot, struct tasks *tasks)
{
    pilot->tasks = tasks;
    pilot->hook = (struct loop_hook){STAGE_ACT, steer, pilot};
    tasks->pilot = (struct autopilot_switch){switch_to, has_question, leaves_question, pilot,
                                             pilot->policy.merged != NULL};
    answerer_open(&pilot->answerer, tasks);
    loop_add_hook(tasks->session->loop, &pilot->hook);
}

void autopilot_close(struct autopilot *pilot)
{
    answerer_stop(&pilot->answerer);
    decider_free(&pilot->decider);
    prompt_text_free(&pilot->prompt_text);
    free(pilot->why_open);
    policy_free(&pilot->policy);
}
