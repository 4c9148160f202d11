/* The recorder's loop and its tasks, used as a new actor would use them. */
#include "tests/unit/unit.h"

#include <unistd.h>

#include "record/ops/ops.h"

struct fixture {
    struct loop loop;
    struct descriptor descriptor;
    struct timer timer;
    struct loop_hook store, reply;
    int pipe[2];
    struct buf calls;
};

static void fire(void *user)
{
    struct fixture *fixture = user;
    buf_add_string(&fixture->calls, "timer ");
    assert_int_equal(write(fixture->pipe[1], "x", 1), 1);
}

static struct pollfd wanted(void *user)
{
    return (struct pollfd){((struct fixture *)user)->pipe[0], POLLIN, 0};
}

static micros store(void *user)
{
    struct fixture *fixture = user;
    buf_add_string(&fixture->calls, "store ");
    loop_remove(&fixture->loop, &fixture->store);
    return NEVER;
}

static micros reply(void *user)
{
    struct fixture *fixture = user;
    buf_add_string(&fixture->calls, "reply");
    loop_stop(&fixture->loop);
    return NEVER;
}

static void ready(void *user, struct pollfd result)
{
    struct fixture *fixture = user;
    assert_true(result.revents & POLLIN);
    buf_add_string(&fixture->calls, "read ");
    loop_remove(&fixture->loop, &fixture->descriptor);
    loop_add_hook(&fixture->loop, &fixture->reply);
    loop_add_hook(&fixture->loop, &fixture->store);
}

static void members_join_and_leave_from_inside_calls(void **unused)
{
    (void)unused;
    struct fixture fixture = {.descriptor = {wanted, ready, &fixture},
                              .timer = {1, fire, &fixture},
                              .store = {STAGE_STORE, store, &fixture},
                              .reply = {STAGE_REPLY, reply, &fixture}};
    assert_int_equal(pipe(fixture.pipe), 0);
    loop_add_descriptor(&fixture.loop, &fixture.descriptor);
    loop_add_timer(&fixture.loop, &fixture.timer);
    loop_run(&fixture.loop);
    assert_string_equal(buf_string(&fixture.calls), "timer read store reply");
    buf_free(&fixture.calls);
    loop_free(&fixture.loop);
}

static void note_reply(void *user, uint64_t id, cJSON *value)
{
    buf_printf(user, "%d:%d ", (int)id, cJSON_IsTrue(cJSON_GetObjectItem(value, "ok")));
    cJSON_Delete(value);
}

static uint64_t ask(struct tasks *tasks, struct caller *caller, const char *text)
{
    cJSON *request = cJSON_Parse(text);
    uint64_t id = ops_run(tasks, caller, request);
    cJSON_Delete(request);
    return id;
}

static void requests_overlap_and_can_be_cancelled(void **unused)
{
    (void)unused;
    struct loop loop = {0};
    struct session session;
    struct tasks tasks;
    struct buf replies = {0};
    struct caller caller = {"test", note_reply, .user = &replies};
    session_init(&session, &loop);
    session.child.alive = true;
    session_start(&session, (struct size){20, 2});
    tasks_open(&tasks, &session);

    ask(&tasks, &caller, "{\"op\":\"wait\",\"pattern\":\"done\"}");
    uint64_t second = ask(&tasks, &caller, "{\"op\":\"wait\",\"pattern\":\"done\"}");
    ask(&tasks, &caller, "{\"op\":\"read\"}");
    ask(&tasks, &caller, "{\"op\":\"no-such\"}");
    tasks_advance(&tasks);
    assert_true(tasks_cancel(&tasks, second));
    assert_false(tasks_cancel(&tasks, second));
    term_write(session.term, 0, "done", 4);
    tasks_advance(&tasks);
    assert_string_equal(buf_string(&replies), "3:1 4:0 1:1 ");

    tasks_close(&tasks);
    session_free(&session);
    loop_free(&loop);
    buf_free(&replies);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_join_and_leave_from_inside_calls),
        cmocka_unit_test(requests_overlap_and_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
