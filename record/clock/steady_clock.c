#include "record/clock/steady_clock.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "replay/term/input.h"
#include "replay/term/line_watch.h"

/*
 * A program that sleeps for less than this is polling, and may show input only a few polls later.
 */
#define TICK (35 * MILLISECOND)
#define QUIET_OF_A_TICKER (60 * MILLISECOND)
#define QUIET_OF_THE_UNSEEN (100 * MILLISECOND)

/* Output that keeps coming: this many bursts, over this long or with this much sleep between. */
enum { MANY_BURSTS = 4 };
#define BETWEEN_BURSTS (8 * MILLISECOND)
#define LONG_WORK SECOND
#define LONG_SLEEP (400 * MILLISECOND)
#define LONGEST_HOLD (5 * SECOND)

/* Work that redraws a line this often, over this long, is shown at one length on every run. */
enum { MANY_REDRAWS = 3 };
#define SLOW_REDRAWS (150 * MILLISECOND)
#define LENGTH_OF_REDRAWS (500 * MILLISECOND)

/* Input that is due before a sleep ends is sent at least this early, so it cannot come late. */
#define LEAD (40 * MILLISECOND)

#define SOON MILLISECOND
#define LATER (10 * MILLISECOND)

enum activity { WORKING, RESTING, TICKING };

static micros recorded_time(const struct steady_clock *clock, micros steady)
{
    return (clock->paused_at < 0 ? steady : clock->paused_at) - clock->hidden;
}

/* Records that the steady clock read `steady` at the monotonic time `real`. */
static void set(struct steady_clock *clock, micros real, micros steady)
{
    const struct run_files *files = &clock->session->files;
    clock->now = MAX(steady, clock->now);
    clock->since = real;
    if (!files->paused_at)
        time_map_add(&clock->map, real - files->origin, recorded_time(clock, clock->now));
}

static void hold(struct steady_clock *clock)
{
    clock->mode = CLOCK_HELD;
    clock->hold = (struct hold){.began = monotonic_now()};
}

/*
 * Probes twice: a thread can wake during a probe, and two equal ones prove that none did. Polling
 * the terminal first makes the kernel deliver input that is still on its way.
 */
static enum activity check(struct steady_clock *clock, struct thread_probe *threads)
{
    struct session *session = clock->session;
    struct thread_probe again;
    *threads = (struct thread_probe){0};
    session_check_child(session);
    if (!session->child.alive)
        return RESTING;
    (void)child_has_unread_input(&session->child);
    clock->probe(&session->child, threads);
    if (threads->any_runs || session_queued_input(session) > 0)
        return WORKING;
    clock->probe(&session->child, &again);
    if (again.any_runs || again.fingerprint != threads->fingerprint ||
        child_has_output(&session->child))
        return WORKING;
    session_check_child(session);
    return threads->may_wake_unseen ? TICKING : RESTING;
}

static void note_drawing(struct steady_clock *clock)
{
    const struct session *session = clock->session;
    const struct grid *grid = term_screen(session->term)->grid;
    for (int y = 0; y < grid->rows && !clock->has_drawn && !session->files.paused_at; y++) {
        clock->has_drawn = row_styled_end(grid->screen[y], grid->cols) > 0;
        if (clock->has_drawn)
            clock->map.opening = run_files_time(&session->files);
    }
}

/* The program woke. If a known sleep ended, jump to its end; else add the real time. */
static void wake(struct steady_clock *clock, micros until)
{
    micros real = monotonic_now();
    micros time = alarms_first_due(&clock->alarms, real + SOON);
    if (time == NEVER && clock->session->inputs != clock->inputs)
        time = clock->now;
    if (time == NEVER)
        time = MAX(clock->now + real - clock->since,
                   real < clock->really_due ? clock->due - (clock->really_due - real) : 0);
    set(clock, clock->since, MIN(time, until));
    hold(clock);
}

static void count_output(struct steady_clock *clock)
{
    struct hold *hold = &clock->hold;
    micros output = clock->session->last_output;
    hold->bursts += hold->bursts == 0 || output - clock->last_output > BETWEEN_BURSTS;
    if (!hold->first_burst_end || (hold->bursts == 1 && output < hold->began + LONG_SLEEP))
        hold->first_burst_end = output;
    hold->quiet = 0;
}

static bool keeps_coming(const struct steady_clock *clock, micros real)
{
    const struct hold *hold = &clock->hold;
    micros printing = hold->bursts ? clock->session->last_output - hold->first_burst_end : 0;
    bool is_flood =
        hold->bursts < MANY_BURSTS && real - clock->session->last_output < BETWEEN_BURSTS;
    if (is_flood && printing >= 2 * LONG_WORK)
        return true;
    return hold->bursts >= MANY_BURSTS && (printing >= LONG_WORK || hold->asleep >= LONG_SLEEP);
}

/* Line editors and full-screen programs redraw too, but not to show progress. */
static void note_redraw(void *user, const struct term_event *event)
{
    struct steady_clock *clock = user;
    const struct term *term = clock->session->term;
    size_t *count = &clock->hold.redraws;
    line_event_recall(event->line, RECALL_WHEN_DESTROYED);
    if (event->line->end_reason != LINE_BEING_DESTROYED || clock->mode != CLOCK_HELD ||
        term_brackets_pastes(term) || term_screen(term)->alternate ||
        clock->session->files.paused_at ||
        (*count > 0 && clock->redraws[*count - 1] == event->time))
        return;
    clock->redraws = mem_grow(clock->redraws, &clock->redraw_capacity, *count + 1, sizeof(micros));
    clock->redraws[(*count)++] = event->time;
}

/* At the end of a hold. Otherwise a progress bar would show only its last state. */
static void spread_redraws(struct steady_clock *clock)
{
    const micros *redraws = clock->redraws;
    micros count = (micros)clock->hold.redraws;
    if (clock->is_real || count < MANY_REDRAWS || redraws[count - 1] - redraws[0] < SLOW_REDRAWS)
        return;
    micros start = recorded_time(clock, clock->now);
    for (micros i = 0; i < count; i++) {
        time_map_add(&clock->map, redraws[i] - 1, start + LENGTH_OF_REDRAWS * i / count);
        time_map_add(&clock->map, redraws[i], start + LENGTH_OF_REDRAWS * (i + 1) / count);
    }
    clock->output_time = clock->now += LENGTH_OF_REDRAWS;
    clock->due += LENGTH_OF_REDRAWS;
    alarms_bring_forward(&clock->alarms, -LENGTH_OF_REDRAWS);
}

static void go_on_holding(struct steady_clock *clock, enum activity activity, micros quiet_needed,
                          micros real)
{
    struct hold *hold = &clock->hold;
    /* The rest of an escape sequence cannot wait. */
    if (clock->session->pacer.is_in_sequence)
        quiet_needed = MIN(quiet_needed, clock->pace);
    if (activity == RESTING) {
        spread_redraws(clock);
        clock->mode = CLOCK_JUMPING;
    } else if (activity == TICKING && hold->quiet >= quiet_needed) {
        spread_redraws(clock);
        /* The quiet time that we waited was real time for the program too, so count it. */
        set(clock, MAX(real - hold->quiet, clock->since), clock->now);
        clock->mode = CLOCK_FLOWING;
    } else if (keeps_coming(clock, real) || real - hold->began >= LONGEST_HOLD) {
        set(clock, MAX(hold->bursts ? hold->first_burst_end : real, clock->since), clock->now);
        clock->mode = CLOCK_FLOWING;
        clock->is_busy = true;
    }
}

static void flow(struct steady_clock *clock, micros real, micros until)
{
    set(clock, real, MIN(clock->now + (real - clock->since), until));
}

/* Catches up with the program, but not past the steady time `until`. */
static void observe(struct steady_clock *clock, micros until)
{
    struct session *session = clock->session;
    struct thread_probe threads;
    session_catch_up(session);
    micros real = monotonic_now();
    enum activity activity = check(clock, &threads);
    bool has_output = session->last_output != clock->last_output;
    if (has_output)
        real = MAX(real, session->last_output + 1);
    note_drawing(clock);

    if (clock->mode == CLOCK_JUMPING &&
        (activity != RESTING || has_output || threads.fingerprint != clock->fingerprint))
        wake(clock, until);
    if (clock->mode == CLOCK_FLOWING)
        flow(clock, real, until);
    if (activity != WORKING) {
        alarms_update(&clock->alarms, &threads, clock->now, real, clock->checked_at);
        activity = alarms_shortest(&clock->alarms) < TICK ? TICKING : activity;
        clock->hold.quiet += real - clock->checked_at;
        clock->hold.asleep += real - clock->checked_at;
    }
    if (has_output)
        count_output(clock);
    clock->is_busy &= activity != RESTING && clock->hold.quiet < LONG_SLEEP;

    if (clock->mode == CLOCK_HELD)
        go_on_holding(clock, activity,
                      threads.may_wake_unseen ? QUIET_OF_THE_UNSEEN : QUIET_OF_A_TICKER, real);
    else if (activity == RESTING && !(clock->is_real && clock->has_acted))
        clock->mode = CLOCK_JUMPING;
    if (has_output)
        clock->output_time = clock->now;
    if (clock->mode == CLOCK_FLOWING) {
        flow(clock, real, until);
        clock->output_time = has_output && clock->is_busy ? clock->now : clock->output_time;
    } else if (clock->mode == CLOCK_JUMPING) {
        set(clock, real, clock->now);
    }
    clock->fingerprint = threads.fingerprint;
    clock->inputs = session->inputs;
    clock->last_output = session->last_output;
    clock->checked_at = real;
}

static micros next_check(const struct steady_clock *clock, micros until)
{
    micros real = monotonic_now();
    micros next = real + SOON;
    if (clock->mode == CLOCK_JUMPING)
        next = alarms_first_ring(&clock->alarms) - SOON;
    else if (clock->mode == CLOCK_FLOWING)
        next = real + MIN(until - clock->now, LATER);
    return MAX(MIN(next, real + LATER), real + 1);
}

void steady_clock_start(struct steady_clock *clock, struct session *session, micros launched)
{
    clock->session = session;
    clock->probe = thread_probe_read;
    clock->paused_at = -1;
    clock->since = clock->checked_at = session->files.origin;
    clock->alarms.updated_at = launched;
    hold(clock);
    session->clock = clock;
    clock->observer = (struct observer){TERM_LINE, note_redraw, clock, NULL};
    term_observe(session->term, &clock->observer);
}

void steady_clock_delay(struct steady_clock *clock, micros delay)
{
    clock->due = MIN(clock->due + delay, LONGEST_TIME);
    clock->really_due = MAX(clock->really_due, monotonic_now()) + MIN(delay, LONGEST_TIME);
}

void steady_clock_pace(struct steady_clock *clock, micros delay)
{
    steady_clock_delay(clock, delay);
    clock->pace += delay;
}

/* No program can tell how fast keys come if only the shell's line editor waits for them. */
static bool may_skip_pace(const struct steady_clock *clock)
{
    const struct session *session = clock->session;
    return clock->drives_shell && clock->alarms.count == 0 && term_brackets_pastes(session->term) &&
           tcgetpgrp(session->child.master) == session->child.pid;
}

/* Monotonic: when the clock may jump to the action. */
static micros jumps_at(const struct steady_clock *clock)
{
    if (!clock->session->child.alive)
        return 0;
    micros due = clock->really_due - (may_skip_pace(clock) ? clock->pace : 0);
    return MIN(due, alarms_first_ring(&clock->alarms) - LEAD);
}

/* Waits for the next microsecond, or output caused by the action would be dated before it. */
static void leave_this_instant(const struct steady_clock *clock)
{
    micros instant = MAX(monotonic_now(), clock->since);
    while (monotonic_now() <= instant)
        sched_yield();
}

micros steady_clock_await(struct steady_clock *clock)
{
    observe(clock, clock->due);
    if (clock->is_real && clock->mode == CLOCK_JUMPING)
        clock->mode = CLOCK_FLOWING;
    clock->has_acted |= clock->mode != CLOCK_HELD;
    bool jumps =
        clock->mode == CLOCK_JUMPING && alarms_first_due(&clock->alarms, NEVER) > clock->due;
    if (jumps && monotonic_now() < jumps_at(clock))
        return MIN(jumps_at(clock), next_check(clock, clock->due));
    if (jumps)
        set(clock, clock->since, clock->due);
    else if (clock->mode != CLOCK_FLOWING || clock->now < clock->due)
        return next_check(clock, clock->due);
    clock->really_due = clock->pace = 0;
    leave_this_instant(clock);
    return 0;
}

void steady_clock_note_action(struct steady_clock *clock, bool was_input)
{
    bool is_paused = clock->session->files.paused_at;
    if (is_paused && clock->paused_at < 0) {
        clock->paused_at = clock->now;
        time_map_add(&clock->map, run_files_time(&clock->session->files),
                     recorded_time(clock, clock->now));
    } else if (!is_paused && clock->paused_at >= 0) {
        clock->hidden += clock->now - clock->paused_at;
        clock->paused_at = -1;
    }
    note_drawing(clock);
    set(clock, monotonic_now(), clock->now);
    if (was_input && !clock->is_busy && !clock->is_real)
        hold(clock);
}

static void set_back_to_due(struct steady_clock *clock)
{
    if (clock->now <= clock->due)
        return;
    alarms_bring_forward(&clock->alarms, clock->now - clock->due);
    clock->now = clock->due;
    clock->output_time = MIN(clock->output_time, clock->now);
    time_map_limit(&clock->map, recorded_time(clock, clock->now));
}

/* Time spent waiting for the first visible output is left out of the clip. */
static void observe_wait(struct steady_clock *clock)
{
    bool had_drawn = clock->has_drawn;
    observe(clock, NEVER);
    if (clock->has_drawn && !had_drawn)
        set_back_to_due(clock);
}

micros steady_clock_follow_wait(struct steady_clock *clock)
{
    observe_wait(clock);
    return next_check(clock, NEVER);
}

void steady_clock_end_wait(struct steady_clock *clock)
{
    observe_wait(clock);
    clock->due = MAX(clock->due, clock->is_real ? clock->now : clock->output_time);
    set_back_to_due(clock);
}

micros steady_clock_take_moment(struct steady_clock *clock)
{
    return recorded_time(clock, clock->due++);
}

void steady_clock_free(struct steady_clock *clock)
{
    time_map_free(&clock->map);
    free(clock->redraws);
}
