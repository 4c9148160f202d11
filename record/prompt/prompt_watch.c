#include "record/prompt/prompt_watch.h"

/* Long enough for a prompt that is drawn in pieces, short enough not to be felt. */
#define BRIEF (20 * MILLISECOND)
/* Longer than a spinner's frame, and than a clock's second. */
#define FRAME (300 * MILLISECOND)
#define LONG (1200 * MILLISECOND)
/* Behind ssh or tmux, an answered question stays on the screen until the remote program reacts. */
#define UNANSWERED (500 * MILLISECOND)
#define SOONEST_LOOK (10 * MILLISECOND)

/* clang-format off */
static const micros quiet_needed[READERS_STATES][LIKELIHOODS] = {
    /*                   busy   silent possible likely certain */
    [READERS_UNKNOWN] = {NEVER, NEVER, LONG,    BRIEF, BRIEF},
    [READERS_WORK]    = {NEVER, NEVER, NEVER,   NEVER, NEVER},
    [READERS_POLL]     = {NEVER, NEVER, NEVER,   NEVER, FRAME},
    [READERS_TICK]    = {NEVER, NEVER, LONG,    FRAME, BRIEF},
    [READERS_LISTEN]  = {NEVER, NEVER, LONG,    BRIEF, BRIEF},
    [READERS_BLOCK]   = {FRAME, BRIEF, BRIEF,   BRIEF, BRIEF},
};
/* clang-format on */

struct question session_question(const struct session *session)
{
    struct tty_state tty = {
        .is_raw = !child_reads_lines(&session->child),
        .hides_input = child_at_password_prompt(&session->child),
        .has_printed = term_char_count(session->term) > session->chars_at_input,
        .chars_at_enter = session->chars_at_enter,
    };
    return question_read(session->term, tty);
}

/* A program that polls for keys needs less evidence on the screen, unless it hides its cursor. */
static enum likelihood likelihood_of(const struct prompt_watch *watch,
                                     const struct session *session)
{
    const struct screen *screen = term_screen(session->term);
    enum likelihood likelihood = watch->question.likelihood;
    if (watch->readers != READERS_LISTEN || likelihood == LOOKS_BUSY ||
        child_reads_lines(&session->child))
        return likelihood;
    if (watch->question.class == CLASS_SCREEN)
        return screen->cursor_visible ? LOOKS_LIKELY : LOOKS_POSSIBLE;
    return screen->cursor_visible && screen->cursor.x > 0 ? MAX(likelihood, LOOKS_POSSIBLE)
                                                          : likelihood;
}

/*
 * A program can start reading without printing, but that gets less likely the longer it is silent.
 */
static micros check_interval(const struct prompt_watch *watch, micros quiet)
{
    if (watch->is_awaited)
        return MIN(MAX(quiet / 200, SOONEST_LOOK), FRAME);
    micros interval = quiet / (watch->question.likelihood >= LOOKS_POSSIBLE ? 20 : 2);
    return MIN(MAX(interval, SOONEST_LOOK), 5 * SECOND);
}

static micros check(struct prompt_watch *watch, const struct session *session, micros now)
{
    micros quiet = now - watch->quiet_since;
    micros next = now + check_interval(watch, quiet);
    /*
     * The order matters: a process then found blocked has read all input, and we have all its
     * output.
     */
    if (session_has_unread_input(session) || session->child.stopped)
        return next;
    watch->readers = readers_probe(&session->child);
    if (child_has_output(&session->child))
        return next;
    watch->question = session_question(session);
    micros needed = quiet_needed[watch->readers][likelihood_of(watch, session)];
    if (watch->readers != READERS_BLOCK && session->input.last_typed > session->last_output)
        needed = MAX(needed, UNANSWERED);
    watch->is_asking = quiet >= needed;
    if (watch->is_asking)
        return NEVER;
    return needed == NEVER ? next : watch->quiet_since + needed;
}

micros prompt_watch_update(struct prompt_watch *watch, const struct session *session)
{
    micros active = MAX(session->last_output, session->input.last_fed);
    active = MAX(active, session->started_at);
    if (active != watch->quiet_since || !session->child.alive) {
        watch->is_asking = false;
        watch->quiet_since = active;
        watch->due = session->child.alive ? active + BRIEF : NEVER;
    }
    micros now = monotonic_now();
    if (watch->is_asking && session_queued_input(session) > 0) {
        watch->is_asking = false;
        watch->due = now;
    }
    if (now >= watch->due)
        watch->due = check(watch, session, now);
    return watch->due;
}
