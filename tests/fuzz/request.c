/* Control requests, one a line, to a session that has a screen but no process. */
#include "record/ops/ops.h"
#include "tests/fuzz/fuzz.h"

static void check_reply(void *user, uint64_t id, cJSON *reply)
{
    uint64_t *answered = user;
    require(id > *answered && cJSON_IsBool(json_get(reply, "ok")));
    *answered = id;
    cJSON_Delete(reply);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char output[] = "\033[?1002h\033[?2004htoken=abc \033[31mred\r\n$ ";
    struct loop loop = {0};
    struct session session;
    struct tasks tasks;
    uint64_t answered = 0;
    struct caller caller = {"socket", check_reply, .user = &answered};
    session_init(&session, &loop);
    session_start(&session, (struct size){20, 4});
    session.child.alive = true;
    term_write(session.term, 0, output, sizeof output - 1);
    tasks_open(&tasks, &session);
    for (const char *line = (const char *)data, *end = line + size; line < end;) {
        const char *newline = memchr(line, '\n', end - line);
        const char *next = newline ? newline + 1 : end;
        struct error err;
        cJSON *request = request_parse(line, next - line, &err);
        uint64_t id = ops_run(&tasks, &caller, request);
        tasks_advance(&tasks);
        require(tasks_cancel(&tasks, id) != (answered == id));
        cJSON_Delete(request);
        line = next;
    }
    tasks_close(&tasks);
    session_free(&session);
    loop_free(&loop);
    return 0;
}
