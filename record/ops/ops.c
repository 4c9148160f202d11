#include "record/ops/ops.h"

#include "record/ops/op_handlers.h"

/* clang-format off */
#define DATA {"data", FIELD_TEXT, "the text", "TEXT", true}
#define SECRET {"secret", FIELD_FLAG, "keep it out of the log and the recording", "--secret", false}
#define BUTTON {"button", FIELD_TEXT, "left (default), middle or right", "--button", false}
#define CELL(key, usage, required) {key, FIELD_COUNT, "a cell, counted from 0", usage, required}
#define DIRECTION(required) {"direction", FIELD_TEXT, "to scroll: up or down", "up|down", required}
#define NOTCHES {"count", FIELD_COUNT, "notches of the wheel (1)", "[N]", false}
#define TIMEOUT {"timeoutMs", FIELD_MILLIS, "give up after this long", "--timeout", false}
#define WIDGET(help) {"widget", FIELD_TEXT, help, "--widget", false}
#define RECORDING(required) {"name", FIELD_TEXT, "a session, a run, or a cast's path", "RECORDING", required}
#define POSITION(key) {key, FIELD_TEXT, "a moment: 12.5, 50%, marker:LABEL, match:REGEX, command:N", "--" key, false}
#define RANGE POSITION("from"), POSITION("to")
#define OFFSET {"offset", FIELD_COUNT, "to page through a cut result", NULL, false}
#define COMMAND {"command", FIELD_TEXT, "just this one of a shell's: N, last or failed", "--command", false}
#define ADAPTER {"adapter", FIELD_TEXT, "names its states: python, gdb, vim or FILE.lua", "--adapter", false}
#define LOOK {"theme", FIELD_TEXT, "dark, light, ...", "--theme", false}, {"window", FIELD_FLAG, "draw a title bar", "--window", false}
#define REDACTION \
    {"redact", FIELD_WORDS, "regular expressions whose matches are masked", "--redact", false}, \
    {"noRedact", FIELD_WORDS, "regular expressions that spare a false match", "--no-redact", false}, \
    {"redactSecrets", FIELD_FLAG, "mask well-known kinds of credentials", "--redact-secrets", false}
#define SCREEN \
    {"scrollback", FIELD_FLAG, "also the lines that have scrolled away", "--scrollback", false}, \
    {"format", FIELD_TEXT, "text (default), ansi, json, attrs or tree (of widgets)", "--format", false}, \
    REDACTION

enum { EVERYWHERE = OP_IS_VERB | OP_IS_TOOL, INPUT = OP_NEEDS_COMMAND | OP_SETTLES };
enum { QUERY = OP_IS_TOOL | OP_MASKS | OP_ONLY_READS, LOOKING = OP_SERVES_ENDED | OP_ONLY_READS };

const struct field session_name_fields[] = {{"name", FIELD_TEXT, "the session", NULL, true}, {0}};

static const struct field redaction_fields[] = {REDACTION, {0}};

static const struct field screen_fields[] = {SCREEN, {0}};

static const struct field settle_fields[] = {
    {"settle", FIELD_FLAG, "then wait for the screen to rest, and read it", "--settle", false},
    {"timeoutMs", FIELD_MILLIS, "stop settling after this long (5 s)", "--timeout", false},
    SCREEN,
    {0}};

static const struct field wait_fields[] = {
    {"pattern", FIELD_TEXTS, "until a line matches this regular expression", "--for", false},
    {"failOn", FIELD_TEXTS, "fail once a line matches this regular expression", "--fail-on", false},
    {"sinceInput", FIELD_FLAG, "only what came after the last input, but for its echo", "--since-input", false},
    {"new", FIELD_FLAG, "ignore matches that are already on the screen", "--new", false},
    {"gone", FIELD_TEXTS, "until no line matches this regular expression", "--gone", false},
    {"cursor", FIELD_TEXT, "until the cursor is at X,Y, counted from 0", "--cursor", false},
    {"state", FIELD_TEXTS, "until the adapter names this state", "--state", false},
    WIDGET("until this shows: ROLE, ROLE:NAME or #TESTID"),
    {"flags", FIELD_TEXT, "i ignores case", "--flags", false},
    {"stableMs", FIELD_MILLIS, "until the screen is unchanged this long", "--stable", false},
    {"idleMs", FIELD_MILLIS, "until there is no output this long", "--idle", false},
    {"prompt", FIELD_FLAG, "until the program asks for input", "--prompt", false},
    {"exit", FIELD_FLAG, "until the command exits", "--exit", false},
    {"all", FIELD_FLAG, "until all conditions hold, not the first", "--all", false},
    TIMEOUT,
    {0}};

const struct op ops[] = {
    {"start", "Start a command in a recorded terminal; gives the session's name",
     FIELDS({"command", FIELD_WORDS, "the program and its arguments; no shell reads them", "COMMAND...", true},
            {"name", FIELD_TEXT, "for the session", "--name", false},
            {"cwd", FIELD_TEXT, "the working directory", "--cwd", false},
            {"env", FIELD_WORDS, "KEY=VALUE", "--env", false},
            {"size", FIELD_TEXT, "COLSxROWS (120x30)", "--size", false},
            {"timeout", FIELD_TEXT, "end it after this time, such as 10m", "--timeout", false}, ADAPTER,
            {"semantic", FIELD_FLAG, "take widget trees from termwright", "--semantic", false},
            {"keep", FIELD_FLAG, "stay reachable after the command ends", "--keep", false},
            {"policy", FIELD_TEXT, "a file of rules for the autopilot", "--policy", false}),
     OP_IS_TOOL, .check = check_start, .program = {"reel-record", {"--detach"}, .gives = GIVES_NAME}},
    {"list", "List the live sessions, then the newest finished runs",
     FIELDS({"finished", FIELD_COUNT, "how many (20)", NULL, false}), .traits = OP_IS_TOOL | OP_LISTS | OP_ONLY_READS},
    {"info", "Describe the session", NO_FIELDS, OP_IS_VERB | OP_DESCRIBES | LOOKING, .begin = op_info},
    {"run", "Run a line in the session's shell; gives just its output and status",
     FIELDS({"data", FIELD_TEXT, "the command line", "TEXT", true}, TIMEOUT, SECRET),
     EVERYWHERE | OP_NEEDS_COMMAND | OP_WAITS | OP_RUNS | OP_MASKS, .begin = op_run, .check = check_run},
    {"send", "Send text, then Enter",
     FIELDS({"data", FIELD_TEXT, "the text", "TEXT", false},
            {"enter", FIELD_FLAG, "whether Enter follows (it does)", "--no-enter", false}, SECRET,
            {"question", FIELD_COUNT, "only if the question with this id is still open", NULL, false},
            {"cred", FIELD_TEXT, "a credential to send instead: NAME, env:NAME or file:PATH", "--cred", false}),
     EVERYWHERE | INPUT, .begin = op_send, .check = check_send},
    {"paste", "Paste text, bracketed if the program asked for that", FIELDS(DATA, SECRET),
     EVERYWHERE | INPUT, .begin = op_paste},
    {"type", "Type text at a person's pace, with no Enter",
     FIELDS(DATA, {"delayMs", FIELD_MILLIS, "the mean time between keys (70 ms)", "--delay", false}, SECRET),
     EVERYWHERE | INPUT, .begin = op_type},
    {"keys", "Press keys: enter, down, f5, ctrl-c, shift-tab, alt-x, q, ...",
     FIELDS({"keys", FIELD_WORDS, "the names of the keys", "KEY...", true},
            {"repeat", FIELD_COUNT, "press them this many times (1)", "--repeat", false},
            {"delayMs", FIELD_MILLIS, "the time between keys (0)", "--delay", false}, SECRET),
     EVERYWHERE | INPUT, .begin = op_keys, .check = check_keys},
    {"click", "Click a cell, or a widget",
     FIELDS(CELL("x", "[X]", false), CELL("y", "[Y]", false), BUTTON, WIDGET("to click instead of a cell")),
     OP_IS_VERB | INPUT, .begin = op_mouse, .check = check_mouse},
    {"drag", "Drag from one cell to another",
     FIELDS(CELL("x", "X", true), CELL("y", "Y", true), CELL("toX", "X", true), CELL("toY", "Y", true), BUTTON),
     OP_IS_VERB | INPUT, .begin = op_mouse, .check = check_mouse},
    {"scroll", "Turn the mouse wheel, by default in the middle of the screen",
     FIELDS(DIRECTION(true), NOTCHES, CELL("x", "--x", false), CELL("y", "--y", false)),
     OP_IS_VERB | INPUT, .begin = op_mouse, .check = check_mouse},
    {"mouse", "Click, drag or scroll with the mouse",
     FIELDS({"action", FIELD_TEXT, "click, drag or scroll", NULL, true}, CELL("x", NULL, false),
            CELL("y", NULL, false), CELL("toX", NULL, false), CELL("toY", NULL, false), BUTTON,
            DIRECTION(false), NOTCHES, WIDGET("to click instead of a cell")),
     OP_IS_TOOL | INPUT, .begin = op_mouse, .check = check_mouse},
    {"read", "Read the screen", NO_FIELDS, EVERYWHERE | OP_SHOWS_SCREEN | LOOKING, .begin = op_read},
    {"wait", "Wait for a condition (by default 2 s without output), then read the screen",
     wait_fields, EVERYWHERE | OP_SHOWS_SCREEN | OP_TAKES_PATTERNS | OP_WAITS | LOOKING, .begin = op_wait, .check = check_wait},
    {"state", "Tell which state the adapter sees", NO_FIELDS,
     EVERYWHERE | OP_DESCRIBES | OP_MASKS | LOOKING, .begin = op_state},
    {"do", "Carry out an intent of the adapter",
     FIELDS({"intent", FIELD_TEXT, "such as eval; a wrong one lists them", "INTENT", true},
            {"args", FIELD_WORDS, "its arguments", "[ARG...]", false}, TIMEOUT, SECRET),
     EVERYWHERE | INPUT | OP_WAITS, .begin = op_do},
    {"subscribe", "Be told what happens", NO_FIELDS, OP_NOTIFIES | OP_MASKS | LOOKING, .begin = op_subscribe},
    {"resize", "Resize the terminal",
     FIELDS({"cols", FIELD_COUNT, "columns", "COLSxROWS", true}, {"rows", FIELD_COUNT, "rows", NULL, true}),
     EVERYWHERE | INPUT | OP_IS_HARMLESS, .begin = op_resize, .check = check_resize},
    {"mark", "Put a marker in the recording", FIELDS({"label", FIELD_TEXT, "its label", "LABEL", true}),
     EVERYWHERE | OP_MARKS_RESULT | OP_IS_HARMLESS, .begin = op_mark},
    {"log", "Add a record to the event log",
     FIELDS({"message", FIELD_TEXT, "the text", "TEXT", true},
            {"level", FIELD_TEXT, "trace, debug, info (default), warn, error or fatal", "--level", false}),
     OP_IS_VERB | OP_TAKES_NO_TIME, .begin = op_log, .check = check_log},
    {"pause", "Stop recording, and the recording's clock", NO_FIELDS,
     OP_IS_VERB | OP_NEEDS_COMMAND, .begin = op_pause},
    {"resume", "Record again, starting with the screen as it is", NO_FIELDS,
     OP_IS_VERB | OP_NEEDS_COMMAND, .begin = op_resume},
    {"auto", "Switch the autopilot on or off", FIELDS({"state", FIELD_TEXT, "on or off", "on|off", true}),
     OP_IS_VERB | OP_NEEDS_COMMAND, .begin = op_auto, .check = check_auto},
    {"attach", "Show the session here and type into it; Ctrl+] detaches", NO_FIELDS,
     OP_IS_VERB | OP_NEEDS_COMMAND | OP_STREAMS, .begin = op_attach},
    {"kill", "End the command's process group, and the session", NO_FIELDS,
     EVERYWHERE | OP_ENDS_SESSION | OP_SERVES_ENDED, .begin = op_kill},
    {"sleep", "Let time pass, in a script", FIELDS({"ms", FIELD_MILLIS, "how long", "TIME", true}),
     OP_IS_VERB | OP_NEEDS_NO_NAME | OP_TAKES_NO_TIME, .begin = op_sleep},
    {"report", "Report on a run: how it ended, what failed, and its last lines", FIELDS(RECORDING(true), ADAPTER), QUERY,
     .program = {"reel-replay", {"--info"}, .gives = GIVES_OBJECT}},
    {"commands", "List a shell's commands, with status and duration", FIELDS(RECORDING(true), OFFSET), QUERY,
     .program = {"reel-replay", {"--commands"}, GIVES_LIST, .list = "commands"}},
    {"transcript", "Give all that a run printed", FIELDS(RECORDING(true), COMMAND, RANGE, OFFSET), QUERY,
     .program = {"reel-replay", {"--transcript"}, GIVES_LIST, "lines", "command"}},
    {"grep", "Find every line that a run ever showed, with its time",
     FIELDS(RECORDING(false), {"pattern", FIELD_TEXT, "a regular expression", "--grep", true},
            {"all", FIELD_FLAG, "in every run, or all of that name", "--all", false},
            {"ignoreCase", FIELD_FLAG, "ignore case", "--ignore-case", false},
            {"context", FIELD_COUNT, "lines around each match", "--context", false},
            {"before", FIELD_COUNT, "lines before each", "--before-context", false},
            {"after", FIELD_COUNT, "lines after each", "--after-context", false}, RANGE, OFFSET),
     QUERY, .program = {"reel-replay", .gives = GIVES_MATCHES, .list = "matches"}},
    {"states", "List the states that a run was in", FIELDS(RECORDING(true), ADAPTER, OFFSET), QUERY,
     .program = {"reel-replay", {"--states"}, GIVES_LIST, .list = "states"}},
    {"snap", "Picture a run's screen as a PNG",
     FIELDS(RECORDING(true), POSITION("at"), COMMAND, LOOK, WIDGET("crop to it"),
            {"crop", FIELD_TEXT, "X,Y,COLSxROWS", "--crop", false},
            {"sheet", FIELD_COUNT, "this many moments in one picture", "--sheet", false}),
     QUERY, .program = {"reel-snap", {"--format=png", "--output=-"}, .gives = GIVES_PNG}},
    {"export", "Write a clip of a run to a file",
     FIELDS(RECORDING(true), {"output", FIELD_TEXT, "a path: .gif, .svg, .cast, .mp4, .webm or .webp", "--output", true},
            RANGE, LOOK, {"speed", FIELD_TEXT, "such as 1.5", "--speed", false},
            {"maxSize", FIELD_TEXT, "such as 5MB", "--max-size", false}),
     OP_IS_TOOL | OP_MASKS, .program = {"reel-export", .gives = GIVES_FILE}},
    {0}};
/* clang-format on */

const struct op *op_named(const char *name)
{
    for (const struct op *op = ops; name && op->name; op++)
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
    if (ok && op_shared_fields(op)->key && !ignores_shared)
        ok = fields_check(op_shared_fields(op), request, err) && check_screen_request(request, err);
    return ok ? op : NULL;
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
