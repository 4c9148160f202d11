/* Control requests, one a line, to a session that has a screen but no process. */
#include "record/ops/ops.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char output[] = "\033[?1002h\033[?2004htoken=abc \033[31mred\r\n$ ";
    struct session session;
    struct caller caller;
    session_init(&session);
    session.term = term_new((struct size){20, 4});
    session.child.alive = true;
    term_write(session.term, 0, output, sizeof output - 1);
    session_add_caller(&session, &caller, -1, "socket");
    for (const char *line = (const char *)data, *end = line + size; line < end;) {
        const char *newline = memchr(line, '\n', end - line);
        const char *next = newline ? newline + 1 : end;
        struct buf *replies = &caller.replies.queue;
        replies->length = 0;
        ops_run_line(&session, &caller, line, next - line);
        ops_advance(&session);
        cJSON *reply = json_parse(replies->data, replies->length);
        require(caller.task != TASK_NONE || cJSON_IsBool(json_get(reply, "ok")));
        cJSON_Delete(reply);
        caller_end_task(&caller);
        line = next;
    }
    session_remove_caller(&session, &caller);
    session_free(&session);
    return 0;
}
