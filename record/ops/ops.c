#include "record/ops/ops.h"

#include "record/ops/op_input.h"
#include "record/ops/op_screen.h"

#define COMMAND_HAS_ENDED "the command has ended"

static struct size requested_size(const cJSON *request)
{
    return (struct size){json_integer(request, "cols", 0), json_integer(request, "rows", 0)};
}

static bool check_resize(const cJSON *request, struct error *err)
{
    return size_is_allowed(requested_size(request)) ||
           fail(err, "columns and rows must each be from 1 to %d", MAX_SCREEN_SIDE);
}

static bool op_resize(const struct call *call)
{
    session_resize(call->session, requested_size(call->request), call->caller->source);
    return true;
}

static bool op_mark(const struct call *call)
{
    if (call->session->tape.finished)
        return fail(call->err, COMMAND_HAS_ENDED);
    session_catch_up(call->session);
    tape_mark(&call->session->tape, json_text(call->request, "label"), call->caller->source);
    return true;
}

static bool op_pause(const struct call *call)
{
    session_catch_up(call->session);
    tape_pause(&call->session->tape, call->caller->source);
    return true;
}

static bool op_resume(const struct call *call)
{
    struct session *session = call->session;
    struct buf screen = {0};
    session_catch_up(session);
    term_write_state(session->term, &screen);
    term_write_unfinished(session->term, &screen);
    tape_resume(&session->tape, term_size(session->term), &screen, call->caller->source);
    buf_free(&screen);
    return true;
}

static bool op_kill(const struct call *call)
{
    call->session->keep = false;
    session_kill(call->session, call->caller->source, "kill");
    call_start_task(call, TASK_KILL);
    return true;
}

static bool op_sleep(const struct call *call)
{
    call_start_task(call, TASK_SLEEP);
    call->caller->due =
        monotonic_now() + micros_from_seconds(json_number(call->request, "ms", 0) / 1000);
    return true;
}

/* clang-format off */
#define DATA {"data", FIELD_TEXT, "the text", "TEXT", true}
#define SECRET {"secret", FIELD_FLAG, "keep it out of the event log", "--secret", false}
#define BUTTON {"button", FIELD_TEXT, "left (default), middle or right", "--button", false}
#define CELL(key, usage, required) {key, FIELD_COUNT, "a cell, counted from 0", usage, required}
#define DIRECTION(required) {"direction", FIELD_TEXT, "to scroll: up or down", "up|down", required}
#define NOTCHES {"count", FIELD_COUNT, "notches of the wheel (1)", "[N]", false}

enum { EVERYWHERE = OP_IS_VERB | OP_IS_TOOL };

const struct field screen_fields[] = {
    {"scrollback", FIELD_FLAG, "also the lines that have scrolled away", "--scrollback", false},
    {"format", FIELD_TEXT, "text (default), ansi, json or attrs", "--format", false},
    {"redact", FIELD_WORDS, "regular expressions whose matches are masked", "--redact", false},
    {"redactSecrets", FIELD_FLAG, "mask well-known kinds of credentials", "--redact-secrets", false},
    {0}};

static const struct field wait_fields[] = {
    {"pattern", FIELD_TEXT, "until a line matches this regular expression", "--for", false},
    {"new", FIELD_FLAG, "ignore matches that are already on the screen", "--new", false},
    {"gone", FIELD_TEXT, "until no line matches this regular expression", "--gone", false},
    {"flags", FIELD_TEXT, "i ignores case", "--flags", false},
    {"stableMs", FIELD_MILLIS, "until the screen is unchanged this long", "--stable", false},
    {"idleMs", FIELD_MILLIS, "until there is no output this long", "--idle", false},
    {"prompt", FIELD_FLAG, "until the program asks for input", "--prompt", false},
    {"exit", FIELD_FLAG, "until the command exits", "--exit", false},
    {"all", FIELD_FLAG, "until all conditions hold, not the first", "--all", false},
    {"timeoutMs", FIELD_MILLIS, "give up after this long (60 s)", "--timeout", false},
    {0}};

const struct op ops[] = {
    {"info", "Describe the session", NO_FIELDS, OP_IS_VERB, op_info, NULL},
    {"send", "Send text, then Enter",
     FIELDS(DATA, {"enter", FIELD_FLAG, "whether Enter follows (it does)", "--no-enter", false}, SECRET),
     EVERYWHERE | OP_NEEDS_COMMAND, op_send, NULL},
    {"paste", "Paste text, bracketed if the program asked for that", FIELDS(DATA, SECRET),
     EVERYWHERE | OP_NEEDS_COMMAND, op_paste, NULL},
    {"type", "Type text at a person's pace, with no Enter",
     FIELDS(DATA, {"delayMs", FIELD_MILLIS, "the mean time between keys (70 ms)", "--delay", false}, SECRET),
     EVERYWHERE | OP_NEEDS_COMMAND, op_type, NULL},
    {"keys", "Press keys: enter, down, f5, ctrl-c, shift-tab, alt-x, q, ...",
     FIELDS({"keys", FIELD_WORDS, "the names of the keys", "KEY...", true}, SECRET),
     EVERYWHERE | OP_NEEDS_COMMAND, op_keys, check_keys},
    {"click", "Click a cell", FIELDS(CELL("x", "X", true), CELL("y", "Y", true), BUTTON),
     OP_IS_VERB | OP_NEEDS_COMMAND, op_mouse, check_mouse},
    {"drag", "Drag from one cell to another",
     FIELDS(CELL("x", "X", true), CELL("y", "Y", true), CELL("toX", "X", true), CELL("toY", "Y", true), BUTTON),
     OP_IS_VERB | OP_NEEDS_COMMAND, op_mouse, check_mouse},
    {"scroll", "Turn the mouse wheel, by default in the middle of the screen",
     FIELDS(DIRECTION(true), NOTCHES, CELL("x", "--x", false), CELL("y", "--y", false)),
     OP_IS_VERB | OP_NEEDS_COMMAND, op_mouse, check_mouse},
    {"mouse", "Click, drag or scroll with the mouse",
     FIELDS({"action", FIELD_TEXT, "click, drag or scroll", NULL, true}, CELL("x", NULL, false),
            CELL("y", NULL, false), CELL("toX", NULL, false), CELL("toY", NULL, false), BUTTON,
            DIRECTION(false), NOTCHES),
     OP_IS_TOOL | OP_NEEDS_COMMAND, op_mouse, check_mouse},
    {"read", "Read the screen", NO_FIELDS, EVERYWHERE | OP_SHOWS_SCREEN, op_read, NULL},
    {"wait", "Wait for a condition (by default 2 s without output), then read the screen",
     wait_fields, EVERYWHERE | OP_SHOWS_SCREEN, op_wait, check_wait},
    {"resize", "Resize the terminal",
     FIELDS({"cols", FIELD_COUNT, "columns", "COLSxROWS", true}, {"rows", FIELD_COUNT, "rows", NULL, true}),
     EVERYWHERE | OP_NEEDS_COMMAND, op_resize, check_resize},
    {"mark", "Put a marker in the recording", FIELDS({"label", FIELD_TEXT, "its label", "LABEL", true}),
     EVERYWHERE, op_mark, NULL},
    {"pause", "Stop recording, and the recording's clock", NO_FIELDS,
     OP_IS_VERB | OP_NEEDS_COMMAND, op_pause, NULL},
    {"resume", "Record again, starting with the screen as it is", NO_FIELDS,
     OP_IS_VERB | OP_NEEDS_COMMAND, op_resume, NULL},
    {"attach", "Show the session here and type into it; Ctrl+] detaches", NO_FIELDS,
     OP_IS_VERB | OP_NEEDS_COMMAND, op_attach, NULL},
    {"kill", "End the command's process group, and the session", NO_FIELDS, EVERYWHERE, op_kill, NULL},
    {"sleep", "Let time pass, in a script", FIELDS({"ms", FIELD_MILLIS, "how long", "TIME", true}),
     OP_IS_VERB, op_sleep, NULL},
    {0}};
/* clang-format on */

const struct op *op_named(const char *name)
{
    for (const struct op *op = ops; op->name; op++)
        if (strcmp(op->name, name) == 0)
            return op;
    return NULL;
}

const struct op *request_check(const cJSON *request, struct error *err)
{
    const char *name = json_text(request, "op");
    const struct op *op = name ? op_named(name) : NULL;
    if (!op) {
        if (name)
            error_set(err, STATUS_ERROR, "unknown op '%s'", name);
        else
            error_set(err, STATUS_ERROR, "a request is one line of JSON: an object with \"op\"");
        return NULL;
    }
    bool ok = fields_check(op->fields, request, err) && (!op->check || op->check(request, err));
    if (ok && op->traits & OP_SHOWS_SCREEN)
        ok = fields_check(screen_fields, request, err) && check_screen_request(request, err);
    return ok ? op : NULL;
}

void call_start_task(const struct call *call, enum task task)
{
    call->caller->task = task;
    call->caller->request = cJSON_Duplicate(call->request, true);
}

void ops_refuse(struct caller *caller, const char *why)
{
    cJSON *reply = cJSON_CreateObject();
    cJSON_AddFalseToObject(reply, "ok");
    json_add_text(reply, "error", why);
    json_write_line(&caller->replies.queue, reply);
    cJSON_Delete(reply);
    caller_end_task(caller);
}

/* Runs a handler, and replies unless it has left a task. */
static void answer(struct session *session, struct caller *caller, const cJSON *request,
                   bool (*handler)(const struct call *))
{
    struct error err;
    enum task before = caller->task;
    struct call call = {session, caller, request, cJSON_CreateObject(), &err};
    cJSON_AddTrueToObject(call.reply, "ok");
    if (!handler(&call)) {
        ops_refuse(caller, err.message);
    } else if (caller->task == before) {
        json_write_line(&caller->replies.queue, call.reply);
        caller_end_task(caller);
    }
    cJSON_Delete(call.reply);
}

void ops_run(struct session *session, struct caller *caller, const cJSON *request)
{
    struct error err;
    const struct op *op = request_check(request, &err);
    if (!op)
        ops_refuse(caller, err.message);
    else if (op->traits & OP_NEEDS_COMMAND && !session->child.alive)
        ops_refuse(caller, COMMAND_HAS_ENDED);
    else
        answer(session, caller, request, op->run);
}

/* cJSON would silently cut a string there. */
static bool has_escaped_nul(const char *line, size_t length)
{
    for (size_t at = 0; at + 6 <= length; at += line[at] == '\\' ? 2 : 1)
        if (line[at] == '\\' && memcmp(line + at, "\\u0000", 6) == 0)
            return true;
    return memchr(line, '\0', length);
}

void ops_run_line(struct session *session, struct caller *caller, const char *line, size_t length)
{
    if (has_escaped_nul(line, length)) {
        ops_refuse(caller, "a request cannot hold NUL; the key ctrl-space sends one");
        return;
    }
    static const char *const sources[] = {"socket", "cli", "mcp"};
    cJSON *request = json_parse(line, length);
    const char *source = json_text(request, "source");
    caller->source = sources[source ? GREATER(text_choice("socket|cli|mcp", source), 0) : 0];
    ops_run(session, caller, request);
    cJSON_Delete(request);
}

static bool acknowledge(const struct call *call)
{
    (void)call;
    return true;
}

static micros advance_task(struct session *session, struct caller *caller)
{
    micros next = NEVER;
    if (caller->task == TASK_TYPE && !session->child.alive &&
        json_text(caller->request, "data")[caller->typed]) {
        ops_refuse(caller, COMMAND_HAS_ENDED);
        return 0;
    }
    if (caller->task == TASK_TYPE)
        next = typing_advance(session, caller);
    else if (caller->task == TASK_WAIT)
        next = waiting_advance(session, caller);
    else if (caller->task == TASK_SLEEP)
        next = monotonic_now() >= caller->due ? 0 : caller->due;
    if (next > 0)
        return next;
    answer(session, caller, caller->request,
           caller->task == TASK_WAIT ? waiting_conclude : acknowledge);
    return 0;
}

micros ops_advance(struct session *session)
{
    micros next = NEVER;
    for (struct caller *caller = session->callers; caller; caller = caller->next) {
        micros due = advance_task(session, caller);
        next = LESSER(next, due);
    }
    return next;
}

void ops_conclude(struct session *session)
{
    for (struct caller *caller = session->callers; caller; caller = caller->next)
        if (caller->task == TASK_KILL)
            answer(session, caller, caller->request, op_info);
}
