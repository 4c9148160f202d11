/*
 * A demo's clock, which makes its times the same on every run. The session is recorded in real
 * time, and the clock notes which steady time each real time maps to.
 *
 * Delays and sleeps set when the next action is due, and they really pass; only the pace of typing
 * at an idle shell is skipped. The clock gets to that time in one of three modes.
 *
 * Held: while the program works, so all output of an action has the action's time. If a line is
 * redrawn again and again, a fixed time is inserted to show that.
 *
 * Jumping: once every thread sleeps, to the end of the first timed sleep when that really ends, or
 * else straight to the action.
 *
 * Flowing: as real time does, for a program that never rests, polls quickly, or waits for something
 * that we cannot see. Only then can times differ from run to run.
 */
#ifndef RECORD_CLOCK_STEADY_CLOCK_H
#define RECORD_CLOCK_STEADY_CLOCK_H

#include "record/clock/thread_probe.h"
#include "record/clock/time_map.h"
#include "record/session/session.h"

enum clock_mode { CLOCK_HELD, CLOCK_JUMPING, CLOCK_FLOWING };

/* What has been seen since the clock was stopped. Times are monotonic. */
struct hold {
    micros began, first_burst_end;
    micros quiet;  /* with no output and no thread running */
    micros asleep; /* with no thread running */
    int bursts;
    size_t redraws; /* how many of the clock's are of this hold */
};

struct steady_clock {
    struct session *session;
    bool is_real;      /* it flows from the first action on */
    bool drives_shell; /* the command is a shell's line editor */
    void (*probe)(const struct child *child, struct thread_probe *result); /* tests replace it */
    struct time_map map;

    enum clock_mode mode;
    micros now, due;
    micros really_due;        /* monotonic: when the delays so far will have passed */
    micros pace;              /* how much of them is the pace of typing */
    micros since;             /* monotonic: when it was last known to read `now` */
    micros hidden, paused_at; /* how long the recording was paused; since when, or -1 */
    struct hold hold;
    bool is_busy; /* the program never rested in the last hold, so the next is skipped */
    bool has_acted, has_drawn;

    struct alarms alarms;
    struct observer observer;
    micros *redraws; /* when a line was overwritten, in the recording's real time */
    size_t redraw_capacity;
    uint64_t fingerprint, inputs;
    micros checked_at, last_output; /* monotonic */
    micros output_time;             /* steady */
};

/*
 * Becomes the clock of a session whose command started after the monotonic time `launched`, and may
 * be asleep already. The two settings at the top are the caller's.
 */
void steady_clock_start(struct steady_clock *clock, struct session *session, micros launched);

/* Makes the next action due this much later. */
void steady_clock_delay(struct steady_clock *clock, micros delay);

/* The same for the time between two keys. */
void steady_clock_pace(struct steady_clock *clock, micros delay);

/* Returns 0 once the next action is due, else when to ask again. */
micros steady_clock_await(struct steady_clock *clock);

/* Call right after the action. */
void steady_clock_note_action(struct steady_clock *clock, bool was_input);

/* Call in every turn of a wait, from its first; returns when to call again at the latest. */
micros steady_clock_follow_wait(struct steady_clock *clock);

/* A wait takes until the last output in it. */
void steady_clock_end_wait(struct steady_clock *clock);

/* The recording's time at which the next action is due. Whatever that does comes after it. */
micros steady_clock_take_moment(struct steady_clock *clock);

void steady_clock_free(struct steady_clock *clock);

#endif
