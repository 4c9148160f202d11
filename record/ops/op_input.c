#include "record/ops/op_input.h"

#include <stdlib.h>

#include "record/ops/keys.h"
#include "record/ops/replies.h"

enum { MAX_UNREAD_INPUT = 64000000, MAX_SCROLL = 1000, DEFAULT_KEY_MILLIS = 70 };

#define MOUSE_ACTIONS "click|drag|scroll"
#define MOUSE_BUTTONS "left|middle|right"
enum mouse_action { MOUSE_CLICK, MOUSE_DRAG, MOUSE_SCROLL };

static struct buf *queued_input(struct task *task)
{
    return &task->session->input.outlet.queue;
}

/* Logs the request's `key` as `logged_as`, unless it is secret or `shown` never shows. */
static bool admit(struct task *task, const char *type, const char *key, const char *logged_as,
                  const char *shown)
{
    struct session *session = task->session;
    if (outlet_pending(&session->input.outlet) > MAX_UNREAD_INPUT)
        return fail(&task->err, "the command has over 64 MB of input that it has not read");
    session_catch_up(session);
    cJSON *entry = run_files_entry(&session->files, type, task->source);
    if (json_flag(task->request, "secret") || child_at_password_prompt(&session->child) ||
        screen_asks_for_secret(term_screen(session->term))) {
        cJSON_AddTrueToObject(entry, "secret");
        shown = NULL;
    } else {
        cJSON_AddItemToObject(entry, logged_as,
                              cJSON_Duplicate(json_get(task->request, key), true));
    }
    run_files_log_if_shown(&session->files, entry, logged_as, shown);
    return true;
}

static bool admit_text(struct task *task)
{
    const char *text = json_text(task->request, "data");
    live_redaction_learn(task->session->redaction, text);
    return admit(task, "send", "data", "text", text);
}

bool op_send(struct task *task)
{
    if (!admit_text(task))
        return false;
    buf_add_string(queued_input(task), json_text(task->request, "data"));
    if (!cJSON_IsFalse(json_get(task->request, "enter")))
        term_encode_key(task->session->term, (struct key){.name = KEY_ENTER}, queued_input(task));
    return true;
}

bool op_paste(struct task *task)
{
    const char *text = json_text(task->request, "data");
    if (strstr(text, "\033[201~"))
        return fail(&task->err, "the text holds the sequence that ends a paste; use send for it");
    if (!admit_text(task))
        return false;
    term_encode_paste(task->session->term, text, queued_input(task));
    return true;
}

struct typing {
    size_t typed; /* bytes */
    uint64_t keystrokes;
    micros due;
};

static double seconds_a_key(const cJSON *request)
{
    return json_number(request, "delayMs", DEFAULT_KEY_MILLIS) / 1000;
}

micros longest_typing(const cJSON *request)
{
    const char *text = json_text(request, "data");
    bool types = text && strcmp(json_text(request, "op"), "type") == 0;
    return types ? micros_from_seconds(2 * seconds_a_key(request) * (double)strlen(text)) : 0;
}

static micros advance_typing(struct task *task)
{
    struct typing *typing = task->state;
    const char *text = json_text(task->request, "data");
    double seconds = seconds_a_key(task->request);
    if (!task->session->child.alive && text[typing->typed]) {
        task->has_failed = !fail(&task->err, COMMAND_HAS_ENDED);
        return 0;
    }
    for (micros now = monotonic_now(); typing->due <= now;) {
        const char *next = text + typing->typed;
        if (!*next)
            return 0;
        uint32_t code;
        size_t length = text_decode(next, strnlen(next, UTF8_MAX), &code);
        input_queue_add(&task->session->input, code == '\n' ? "\r" : next, length);
        typing->typed += length;
        /* The rhythm depends on the count alone: the same on every run, and telling no secret. */
        uint64_t count = ++typing->keystrokes;
        double pace = 0.7 + 0.6 * (double)(mem_hash(&count, sizeof count) % 1000) / 1000;
        typing->due += micros_from_seconds(seconds * pace);
    }
    return typing->due;
}

bool op_type(struct task *task)
{
    struct typing *typing = mem_alloc(1, sizeof *typing);
    typing->due = monotonic_now();
    task->state = typing;
    task->advance = advance_typing;
    return admit_text(task);
}

bool check_keys(const cJSON *request, struct error *err)
{
    const cJSON *name;
    struct key key;
    cJSON_ArrayForEach (name, json_get(request, "keys"))
        if (!key_parse(&key, name->valuestring, err))
            return false;
    return true;
}

/* A few keys, or the same again and again, are commands. More are text like any other. */
static char *text_of_keys(const cJSON *names, struct error *err)
{
    enum { FEWEST_DIFFERENT = 4 };
    struct buf text = {0};
    int different = 0;
    const cJSON *name;
    struct key key;
    cJSON_ArrayForEach (name, names) {
        bool is_text = key_parse(&key, name->valuestring, err) && key.name == KEY_CHARACTER &&
                       !(key.modifiers & (WITH_CTRL | WITH_ALT));
        const char *spelled =
            is_text && key.code != ' '
                ? name->valuestring + strlen(name->valuestring) - text_code_length(key.code)
                : " ";
        different +=
            different < FEWEST_DIFFERENT && *spelled != ' ' && !strstr(buf_string(&text), spelled);
        buf_add_string(&text, spelled);
    }
    if (different == FEWEST_DIFFERENT)
        return buf_string(&text);
    buf_free(&text);
    return NULL;
}

bool op_keys(struct task *task)
{
    const cJSON *names = json_get(task->request, "keys");
    char *text = text_of_keys(names, &task->err);
    bool ok = admit(task, "keys", "keys", "keys", text);
    free(text);
    const cJSON *name;
    struct key key;
    cJSON_ArrayForEach (name, names)
        if (ok && key_parse(&key, name->valuestring, &task->err))
            term_encode_key(task->session->term, key, queued_input(task));
    return ok;
}

static const char *text_or(const cJSON *request, const char *key, const char *fallback)
{
    return json_text(request, key) ? json_text(request, key) : fallback;
}

static const char *action_name(const cJSON *request)
{
    return text_or(request, "action", json_text(request, "op"));
}

bool check_mouse(const cJSON *request, struct error *err)
{
    int action = text_choice(MOUSE_ACTIONS, action_name(request));
    if (action < 0)
        return fail(err, "the action must be one of " MOUSE_ACTIONS);
    if (text_choice(MOUSE_BUTTONS, text_or(request, "button", "left")) < 0)
        return fail(err, "the button must be one of " MOUSE_BUTTONS);
    if (action == MOUSE_SCROLL && text_choice("up|down", text_or(request, "direction", "")) < 0)
        return fail(err, "the direction must be up or down");
    if (json_integer(request, "count", 1) > MAX_SCROLL)
        return fail(err, "the count must be at most %d", MAX_SCROLL);
    if (action != MOUSE_SCROLL &&
        (json_integer(request, "x", -1) < 0 || json_integer(request, "y", -1) < 0))
        return fail(err, "\"x\" and \"y\" are needed");
    if (action == MOUSE_DRAG &&
        (json_integer(request, "toX", -1) < 0 || json_integer(request, "toY", -1) < 0))
        return fail(err, "\"toX\" and \"toY\" are needed");
    return true;
}

static void log_mouse(struct task *task)
{
    static const char *const keys[] = {"x", "y", "toX", "toY", "button", "direction", "count"};
    cJSON *entry = run_files_entry(&task->session->files, "mouse", task->source);
    json_add_text(entry, "action", action_name(task->request));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_get(task->request, keys[i]))
            cJSON_AddItemToObject(entry, keys[i],
                                  cJSON_Duplicate(json_get(task->request, keys[i]), false));
    run_files_log(&task->session->files, entry);
}

bool op_mouse(struct task *task)
{
    const cJSON *request = task->request;
    struct term *term = task->session->term;
    struct size size = term_size(term);
    struct point at = {json_integer(request, "x", size.cols / 2),
                       json_integer(request, "y", size.rows / 2)};
    struct point to = {json_integer(request, "toX", at.x), json_integer(request, "toY", at.y)};
    if (GREATER(at.x, to.x) >= size.cols || GREATER(at.y, to.y) >= size.rows)
        return fail(&task->err, "that cell is outside the screen of %dx%d", size.cols, size.rows);
    if (!term_wants_mouse(term))
        return fail(&task->err, "the program has not asked for the mouse; nothing was sent");
    log_mouse(task);
    bool scrolls = text_choice(MOUSE_ACTIONS, action_name(request)) == MOUSE_SCROLL;
    enum mouse_button button =
        scrolls ? WHEEL_UP + text_choice("up|down", json_text(request, "direction"))
                : BUTTON_LEFT + text_choice(MOUSE_BUTTONS, text_or(request, "button", "left"));
    for (int i = scrolls ? json_integer(request, "count", 1) : 1; i > 0; i--)
        term_encode_mouse(term, button, at, to, queued_input(task));
    return true;
}
