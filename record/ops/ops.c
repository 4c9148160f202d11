#include "record/ops/ops.h"

#include <pthread.h>

#include "record/ops/op_handlers.h"
#include "replay/cause/shorten.h"

/* clang-format off */
#define OPTION(key_, name, value, type, help) {name, value, help, type, .key = (key_)}
/* With a NULL value, it is not on the command line. */
#define OPERAND(key_, value, type, help, required) {NULL, value, help, type, .key = (key_), required}
#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})
#define NO_FIELDS ((const struct field[]){{0}})

#define DATA OPERAND("data", "TEXT", FIELD_TEXT, "the text", true)
#define SECRET OPTION("secret", "secret", NULL, FIELD_FLAG, "do not record it")
#define BUTTON OPTION("button", "button", "TEXT", FIELD_TEXT, "left (default), middle or right")
#define MODS OPTION("mods", "mods", "TEXT", FIELD_TEXTS, "keys held, such as ctrl+shift")
#define AT_TEXT OPTION("text", "text", "REGEX", FIELD_TEXT, "aim at the match of this regex")
#define CELL(key, usage, required) OPERAND(key, usage, FIELD_INTEGER, "cell, from 0", required)
#define CELL_OPTION(key) OPTION(key, key, "N", FIELD_INTEGER, "cell, from 0")
#define MAX_BYTES {"max-bytes", "N", "of output; its start, end and causes stay", FIELD_INTEGER, .low = SHORTEST_OUTPUT, .key = "maxBytes"}
#define DIRECTION(required) OPERAND("direction", (required) ? "up|down|left|right" : NULL, FIELD_TEXT, "up, down, left or right", required)
#define NOTCHES(usage) OPERAND("count", usage, FIELD_INTEGER, "notches (1)", false)
#define TIMEOUT OPTION("timeoutMs", "timeout", "TIME", FIELD_MILLIS, "when to give up")
#define WIDGET(help) OPTION("widget", "widget", "TEXT", FIELD_TEXT, help)
#define RECORDING(required) OPERAND("name", "RECORDING", FIELD_TEXT, "a run, or a log's path", required)
#define POSITION(key) OPTION(key, key, "POS", FIELD_TEXT, "a moment")
#define RANGE POSITION("from"), POSITION("to")
#define OFFSET OPERAND("offset", NULL, FIELD_INTEGER, "to read on", false)
#define COMMAND OPTION("command", "command", "TEXT", FIELD_TEXT, "N, last or failed")
#define ADAPTER OPTION("adapter", "adapter", "TEXT", FIELD_TEXT, "python, gdb, vim, claude-code or FILE.lua")
#define LOOK OPTION("theme", "theme", "TEXT", FIELD_TEXT, "dark, light, ..."), OPTION("window", "window", NULL, FIELD_FLAG, "draw a title bar")
#define REDACTION \
    OPTION("redact", "redact", "REGEX", FIELD_LIST, "regular expressions whose matches are masked"), \
    OPTION("noRedact", "no-redact", "REGEX", FIELD_LIST, "regular expressions that spare a false match"), \
    OPTION("redactSecrets", "redact-secrets", NULL, FIELD_FLAG, "mask well-known kinds of credentials"), \
    OPTION("redactSecrets", "no-redact-secrets", NULL, FIELD_UNSET, "leave them as they are (default)")
#define SCREEN \
    OPTION("scrollback", "scrollback", NULL, FIELD_FLAG, "also what has scrolled away"), \
    OPTION("format", "format", "TEXT", FIELD_TEXT, "text (default), ansi, json, attrs or tree (of widgets)"), \
    REDACTION

enum { EVERYWHERE = OP_IS_VERB | OP_IS_TOOL, INPUT = OP_NEEDS_COMMAND | OP_SETTLES };
enum { QUERY = OP_IS_TOOL | OP_MASKS | OP_ONLY_READS, LOOKING = OP_SERVES_ENDED | OP_ONLY_READS };

const struct field session_name_fields[] = {OPERAND("name", NULL, FIELD_TEXT, "the session", true), {0}};

static const struct field redaction_fields[] = {REDACTION, {0}};

static const struct field screen_fields[] = {SCREEN, {0}};

static const struct field settle_fields[] = {
    OPTION("settle", "settle", NULL, FIELD_FLAG, "await and give the reaction"),
    OPTION("timeoutMs", "timeout", "TIME", FIELD_MILLIS, "stop settling after this long (5 s)"),
    MAX_BYTES,
    SCREEN,
    {0}};

static const struct field wait_fields[] = {
    OPTION("command", "command", NULL, FIELD_FLAG, "until the shell's command ends; gives the rest, and its status"),
    OPTION("pattern", "for", "REGEX", FIELD_TEXTS, "until a line matches this regex"),
    OPTION("failOn", "fail-on", "REGEX", FIELD_TEXTS, "fail once a line matches this regex"),
    OPTION("sinceInput", "since-input", NULL, FIELD_FLAG, "only what came after the last input"),
    OPTION("new", "new", NULL, FIELD_FLAG, "ignore matches that are already on the screen"),
    OPTION("gone", "gone", "REGEX", FIELD_TEXTS, "until no line matches this regex"),
    OPTION("cursor", "cursor", "TEXT", FIELD_TEXT, "until the cursor is at X,Y, counted from 0"),
    OPTION("state", "state", "TEXT", FIELD_TEXTS, "until the adapter names this state"),
    WIDGET("until this shows: ROLE:NAME, ROLE:/REGEX/[checked] or #TESTID"),
    OPTION("widgetGone", "widget-gone", "TEXT", FIELD_TEXT, "until this widget does not show"),
    OPTION("flags", "flags", "TEXT", FIELD_TEXT, "i ignores case"),
    OPTION("stableMs", "stable", "TIME", FIELD_MILLIS, "until the screen is unchanged this long"),
    OPTION("idleMs", "idle", "TIME", FIELD_MILLIS, "until there is no output this long"),
    OPTION("prompt", "prompt", NULL, FIELD_FLAG, "until the program asks for input"),
    OPTION("exit", "exit", NULL, FIELD_FLAG, "until the session's program exits"),
    OPTION("all", "all", NULL, FIELD_FLAG, "until all conditions hold, not the first"),
    TIMEOUT,
    MAX_BYTES,
    {0}};

static const struct op session_ops[] = {
    {"start", "Start a command in a recorded terminal; gives the session's name and first screen",
     FIELDS(OPERAND("command", "COMMAND...", FIELD_LIST, "the program and its arguments", true),
            OPTION("name", "name", "TEXT", FIELD_TEXT, "for the session"),
            OPTION("cwd", "cwd", "TEXT", FIELD_TEXT, "the working directory"),
            OPTION("env", "env", "TEXT", FIELD_LIST, "KEY=VALUE"),
            OPTION("size", "size", "TEXT", FIELD_TEXT, "COLSxROWS (120x30)"),
            OPTION("timeout", "timeout", "TEXT", FIELD_TEXT, "end it after this time, such as 10m"), ADAPTER,
            OPTION("semantic", "semantic", NULL, FIELD_FLAG, "take widget trees from termwright"),
            OPTION("keep", "keep", NULL, FIELD_FLAG, "stay reachable after the command ends"),
            OPTION("policy", "policy", "TEXT", FIELD_TEXT, "a file of rules for the autopilot")),
     OP_IS_TOOL, .check = check_start, .program = {"reel-record", {"--detach"}, .gives = GIVES_NAME, .takes_command = true}},
    {"list", "List the live sessions, then the newest finished runs",
     FIELDS(OPERAND("finished", NULL, FIELD_INTEGER, "how many (20)", false)), .traits = OP_IS_TOOL | OP_LISTS | OP_ONLY_READS},
    {"info", "Describe the session", NO_FIELDS, OP_IS_VERB | OP_DESCRIBES | LOOKING, .begin = op_info},
    {"run", "Run a shell line, also behind ssh; gives its output and status, or its question",
     FIELDS(OPERAND("data", "TEXT", FIELD_TEXT, "the command line", true), TIMEOUT, MAX_BYTES, SECRET),
     EVERYWHERE | OP_NEEDS_COMMAND | OP_WAITS | OP_RUNS | OP_MASKS, .begin = op_run, .check = check_run},
    {"send", "Send text, then Enter",
     FIELDS(OPERAND("data", "TEXT", FIELD_TEXT, "the text", false),
            OPTION("enter", "no-enter", NULL, FIELD_UNSET, "whether Enter follows (it does)"), SECRET,
            OPERAND("question", NULL, FIELD_INTEGER, "only if the question with this id is still open", false),
            OPTION("cred", "cred", "TEXT", FIELD_TEXT, "a credential to send instead: NAME, env:NAME or file:PATH")),
     EVERYWHERE | INPUT, .begin = op_send, .check = check_send},
    {"paste", "Paste text, bracketed if the program asked", FIELDS(DATA, SECRET),
     EVERYWHERE | INPUT, .begin = op_paste},
    {"type", "Type text at a person's pace, with no Enter",
     FIELDS(DATA, OPTION("delayMs", "delay", "TIME", FIELD_MILLIS, "the mean time between keys (70 ms)"), SECRET),
     EVERYWHERE | INPUT, .begin = op_type},
    {"keys", "Press keys: enter, down, f5, ctrl-c, shift-tab, alt-x, q, ...",
     FIELDS(OPERAND("keys", "KEY...", FIELD_LIST, "the names of the keys", true),
            OPTION("repeat", "repeat", "N", FIELD_INTEGER, "press them this many times (1)"),
            OPTION("delayMs", "delay", "TIME", FIELD_MILLIS, "the time between keys (0)"), SECRET),
     EVERYWHERE | INPUT, .begin = op_keys, .check = check_keys},
    {"click", "Click a cell, a text or a widget",
     FIELDS(CELL("x", "[X]", false), CELL("y", "[Y]", false), BUTTON, MODS, AT_TEXT, WIDGET("aim at this widget")),
     OP_IS_VERB | INPUT, .begin = op_mouse, .check = check_mouse},
    {"drag", "Drag from one cell to another",
     FIELDS(CELL("x", "X", true), CELL("y", "Y", true), CELL("toX", "X", true), CELL("toY", "Y", true), BUTTON, MODS),
     OP_IS_VERB | INPUT, .begin = op_mouse, .check = check_mouse},
    {"scroll", "Turn the mouse wheel, by default in the middle of the screen",
     FIELDS(DIRECTION(true), NOTCHES("[N]"), CELL_OPTION("x"), CELL_OPTION("y"), MODS),
     OP_IS_VERB | INPUT, .begin = op_mouse, .check = check_mouse},
    {"mouse", "Use the mouse",
     FIELDS(OPERAND("action", "move|press|release", FIELD_TEXT, "click, drag, scroll, move, press or release", true),
            CELL("x", "[X]", false), CELL("y", "[Y]", false), CELL("toX", NULL, false), CELL("toY", NULL, false),
            BUTTON, MODS, DIRECTION(false), NOTCHES(NULL), AT_TEXT, WIDGET("aim at this widget")),
     EVERYWHERE | INPUT, .begin = op_mouse, .check = check_mouse},
    {"read", "Read the screen", NO_FIELDS, EVERYWHERE | OP_SHOWS_SCREEN | LOOKING, .begin = op_read},
    {"wait", "Wait for a condition, or else 2 s of silence; gives the screen",
     wait_fields, EVERYWHERE | OP_SHOWS_SCREEN | OP_TAKES_PATTERNS | OP_WAITS | LOOKING, .begin = op_wait, .check = check_wait},
    {"state", "Tell which state the adapter sees", NO_FIELDS,
     EVERYWHERE | OP_DESCRIBES | OP_MASKS | LOOKING, .begin = op_state},
    {"do", "Carry out an intent of the adapter",
     FIELDS(OPERAND("intent", "INTENT", FIELD_TEXT, "such as eval; a wrong one lists them", true),
            OPERAND("args", "[ARG...]", FIELD_LIST, "its arguments", false), TIMEOUT, SECRET),
     EVERYWHERE | INPUT | OP_WAITS, .begin = op_do},
    {"subscribe", "Be told what happens", NO_FIELDS, OP_NOTIFIES | OP_MASKS | LOOKING, .begin = op_subscribe},
    {"resize", "Resize the terminal",
     FIELDS(OPERAND("cols", "COLSxROWS", FIELD_INTEGER, "columns", true), OPERAND("rows", NULL, FIELD_INTEGER, "rows", true)),
     EVERYWHERE | INPUT | OP_IS_HARMLESS, .begin = op_resize, .check = check_resize},
    {"mark", "Put a marker in the recording", FIELDS(OPERAND("label", "LABEL", FIELD_TEXT, "its label", true)),
     EVERYWHERE | OP_MARKS_RESULT | OP_IS_HARMLESS, .begin = op_mark},
    {"log", "Add a record to the event log",
     FIELDS(OPERAND("message", "TEXT", FIELD_TEXT, "the text", true),
            OPTION("level", "level", "TEXT", FIELD_TEXT, "trace, debug, info (default), warn, error or fatal")),
     OP_IS_VERB | OP_TAKES_NO_TIME, .begin = op_log, .check = check_log},
    {"pause", "Stop recording, and the recording's clock", NO_FIELDS,
     OP_IS_VERB | OP_NEEDS_COMMAND, .begin = op_pause},
    {"resume", "Record again, starting with the screen as it is", NO_FIELDS,
     OP_IS_VERB | OP_NEEDS_COMMAND, .begin = op_resume},
    {"auto", "Switch the autopilot on or off", FIELDS(OPERAND("state", "on|off", FIELD_TEXT, "on or off", true)),
     OP_IS_VERB | OP_NEEDS_COMMAND, .begin = op_auto, .check = check_auto},
    {"attach", "Show the session here and type into it; Ctrl+] detaches", NO_FIELDS,
     OP_IS_VERB | OP_NEEDS_COMMAND | OP_STREAMS, .begin = op_attach},
    {"kill", "End the command's process group, and the session", NO_FIELDS,
     EVERYWHERE | OP_ENDS_SESSION | OP_SERVES_ENDED, .begin = op_kill},
    {"sleep", "Let time pass, in a script", FIELDS(OPERAND("ms", "TIME", FIELD_MILLIS, "how long", true)),
     OP_IS_VERB | OP_NEEDS_NO_NAME | OP_TAKES_NO_TIME, .begin = op_sleep},
    {"snap", "Picture a run's screen as a PNG",
     FIELDS(RECORDING(true), POSITION("at"), COMMAND, LOOK, WIDGET("crop to it"),
            OPTION("crop", "crop", "TEXT", FIELD_TEXT, "X,Y,COLSxROWS"),
            OPTION("sheet", "sheet", "N", FIELD_INTEGER, "this many moments in one picture")),
     QUERY, .program = {"reel-snap", {"--format=png", "--output=-"}, .gives = GIVES_PNG}},
    {"export", "Write a clip of a run to a file",
     FIELDS(RECORDING(true), {"output", "TEXT", "a path: .gif, .svg, .cast, .mp4, .webm or .webp", FIELD_TEXT, .key = "output", true},
            RANGE, LOOK, OPTION("speed", "speed", "TEXT", FIELD_TEXT, "such as 1.5"),
            OPTION("maxSize", "max-size", "TEXT", FIELD_TEXT, "such as 5MB"),
            OPTION("clipFormat", "format", "TEXT", FIELD_TEXT, "where the name does not tell")),
     OP_IS_TOOL | OP_MASKS, .program = {"reel-export", .gives = GIVES_FILE}}};
/* clang-format on */

/* A query's own options are refused where they would be ignored. */
static bool check_query(const cJSON *request, struct error *err)
{
    const struct query *query = op_named(json_text(request, "op"))->query;
    for (const struct field *field = query_fields; field->type; field++)
        if (field->name && field->key && json_get(request, field->key) &&
            !query_takes(query, field->name))
            return fail(err, "\"%s\" does not apply to %s", field->key, query->name);
    return true;
}

static struct op make_op(const struct query *query)
{
    const struct field *const tables[] = {query_fields, recording_fields};
    struct buf fields = {0};
    buf_add(&fields, &(struct field)RECORDING(!query->run_on_many), sizeof(struct field));
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct field *field = tables[i]; field->type; field++)
            if (field->name && field->key && query_takes(query, field->name))
                buf_add(&fields, field, sizeof *field);
    if (query->list)
        buf_add(&fields, &(struct field)OFFSET, sizeof(struct field));
    buf_add(&fields, &(struct field){0}, sizeof(struct field));
    return (struct op){query->name, query->help,          (const struct field *)fields.data,
                       QUERY,       .check = check_query, .query = query};
}

static struct buf all;

static void list_all(void)
{
    buf_add(&all, session_ops, sizeof session_ops);
    for (const struct query *query = queries; query->name; query++) {
        struct op op = make_op(query);
        buf_add(&all, &op, sizeof op);
    }
    buf_add(&all, &(struct op){0}, sizeof(struct op));
}

const struct op *all_ops(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_all);
    return (const struct op *)all.data;
}

const struct op *op_named(const char *name)
{
    for (const struct op *op = all_ops(); name && op->name; op++)
        if (strcmp(op->name, name) == 0)
            return op;
    return NULL;
}

const struct field *op_shared_fields(const struct op *op)
{
    static const struct field none[] = {{0}};
    return op->traits & OP_SHOWS_SCREEN ? screen_fields
           : op->traits & OP_SETTLES    ? settle_fields
           : op->traits & OP_MASKS      ? redaction_fields
                                        : none;
}

bool request_runs(const cJSON *request)
{
    const struct op *op = op_named(json_text(request, "op"));
    return op->traits & OP_RUNS || (op->traits & OP_WAITS && json_flag(request, "command"));
}

bool request_shows_screen(const cJSON *request)
{
    unsigned traits = op_named(json_text(request, "op"))->traits;
    return traits & OP_SHOWS_SCREEN || (traits & OP_SETTLES && json_flag(request, "settle"));
}

const struct op *request_check(const cJSON *request, struct error *err)
{
    const char *name = json_text(request, "op");
    const struct op *op = op_named(name);
    if (!op) {
        if (name)
            error_set(err, STATUS_ERROR, "unknown op '%s'", name);
        else
            error_set(err, STATUS_ERROR, "a request is one line of JSON: an object with \"op\"");
        return NULL;
    }
    bool ok = fields_check(op->fields, request, err) && (!op->check || op->check(request, err));
    bool ignores_shared =
        (op->traits & (OP_SETTLES | OP_WAITS)) == OP_SETTLES && !json_get(request, "settle");
    if (ok && op_shared_fields(op)->type && !ignores_shared)
        ok = fields_check(op_shared_fields(op), request, err) && check_screen_request(request, err);
    return ok ? op : NULL;
}

bool op_knows_fields(const struct op *op, const cJSON *params, struct error *err)
{
    static const struct field of_all[] = {JSON_FIELD("redactSecrets", FIELD_FLAG), {0}};
    static const struct field of_input[] = {JSON_FIELD("unlogged", FIELD_FLAG), {0}};
    const struct field *const tables[] = {op->fields,
                                          op_shared_fields(op),
                                          of_all,
                                          op->begin ? session_name_fields : of_all,
                                          op->traits & OP_NEEDS_COMMAND ? of_input : of_all,
                                          op->query ? query_fields : of_all,
                                          NULL};
    return fields_check_known(tables, params, err);
}

cJSON *request_parse(const char *line, size_t length, struct error *err)
{
    if (json_has_nul(line, length)) {
        error_set(err, STATUS_ERROR, "a request cannot hold NUL; the key ctrl-space sends one");
        return NULL;
    }
    cJSON *request = json_parse(line, length);
    return request ? request : cJSON_CreateNull();
}

uint64_t ops_run(struct tasks *tasks, struct caller *caller, const cJSON *request)
{
    struct error err;
    const struct op *op = request_check(request, &err);
    if (!op)
        return tasks_refuse(tasks, caller, err.message);
    if (!op->begin)
        return tasks_refuse(tasks, caller, "that op is not a session's; reel-ctl serve has it");
    if (op->traits & OP_NEEDS_COMMAND && !tasks->session->child.alive)
        return tasks_refuse(tasks, caller, COMMAND_HAS_ENDED);
    return tasks_start(tasks, caller, request, op->begin);
}
