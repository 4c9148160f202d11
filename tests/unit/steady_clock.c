/* The steady clock, with scripted probes in place of the kernel's. */
#include "record/clock/steady_clock.h"

#include <signal.h>
#include <unistd.h>

#include "formats/base/process.h"
#include "tests/unit/unit.h"

#define SLEEP (50 * MILLISECOND)

static struct thread_probe probes[2];
static size_t probes_read;

static void scripted_probe(const struct child *child, struct thread_probe *result)
{
    (void)child;
    *result = probes[probes_read++];
}

static struct thread_probe in_sleep(uint64_t id)
{
    return (struct thread_probe){
        .fingerprint = id, .alarms = {{id, SLEEP, false}}, .alarm_count = 1};
}

/* Its thread waits, but for nothing that has a time limit. */
static struct thread_probe blocked(uint64_t id)
{
    return (struct thread_probe){.fingerprint = id};
}

static void check(struct steady_clock *clock, struct thread_probe first, struct thread_probe second)
{
    probes[0] = first;
    probes[1] = second;
    probes_read = 0;
    steady_clock_follow_wait(clock);
}

static void a_sleep_that_ends_during_a_probe_keeps_its_length(void **unused)
{
    (void)unused;
    struct loop loop = {0};
    struct session session;
    struct steady_clock clock = {0};
    const struct child_plan plan = {(const char *[]){"sleep", "600", NULL}, .size = {20, 2},
                                    .modes_from = -1};
    session_init(&session, &loop);
    assert_true(child_start(&session.child, &plan, &(struct error){0}));
    session_start(&session, plan.size);
    session.files.origin = monotonic_now();
    steady_clock_start(&clock, &session, session.files.origin);
    clock.probe = scripted_probe;

    check(&clock, in_sleep(1), in_sleep(1));
    usleep(SLEEP + 7 * MILLISECOND);
    /* The thread wakes while it is read, so the first probe has its old stamp and no sleep. */
    check(&clock, blocked(1), in_sleep(2));
    assert_int_equal(clock.now, SLEEP);
    check(&clock, in_sleep(2), in_sleep(2));
    usleep(SLEEP + 7 * MILLISECOND);
    check(&clock, blocked(3), blocked(3));
    assert_int_equal(clock.now, 2 * SLEEP);

    kill(session.child.pid, SIGKILL);
    process_wait(session.child.pid);
    steady_clock_free(&clock);
    session_free(&session);
    loop_free(&loop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sleep_that_ends_during_a_probe_keeps_its_length)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
