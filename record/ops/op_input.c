#include "record/ops/op_input.h"

#include "record/ops/keys.h"

enum { MAX_UNREAD_INPUT = 64000000, MAX_SCROLL = 1000, WHEEL_UP = 4, DEFAULT_KEY_MILLIS = 70 };

#define MOUSE_ACTIONS "click|drag|scroll"
#define MOUSE_BUTTONS "left|middle|right"
enum mouse_action { MOUSE_CLICK, MOUSE_DRAG, MOUSE_SCROLL };

static struct buf *input_queue(const struct call *call)
{
    return &call->session->feeder.outlet.queue;
}

/* Logs the request's `key` as `logged_as`, unless it is secret. */
static bool admit(const struct call *call, const char *type, const char *key, const char *logged_as)
{
    struct session *session = call->session;
    if (outlet_pending(&session->feeder.outlet) > MAX_UNREAD_INPUT)
        return fail(call->err, "the command has over 64 MB of input that it has not read");
    cJSON *entry = tape_entry(&session->tape, type, call->caller->source);
    if (json_flag(call->request, "secret") || child_at_password_prompt(&session->child))
        cJSON_AddTrueToObject(entry, "secret");
    else
        cJSON_AddItemToObject(entry, logged_as,
                              cJSON_Duplicate(json_get(call->request, key), true));
    tape_log(&session->tape, entry);
    return true;
}

bool op_send(const struct call *call)
{
    if (!admit(call, "send", "data", "text"))
        return false;
    buf_add_string(input_queue(call), json_text(call->request, "data"));
    if (!cJSON_IsFalse(json_get(call->request, "enter")))
        key_encode((struct key){.special = VTERM_KEY_ENTER}, call->session->term,
                   input_queue(call));
    return true;
}

bool op_paste(const struct call *call)
{
    struct term *term = call->session->term;
    const char *text = json_text(call->request, "data");
    if (strstr(text, "\033[201~"))
        return fail(call->err, "the text holds the sequence that ends a paste; use send for it");
    if (!admit(call, "send", "data", "text"))
        return false;
    term_hooks(term)->replies = input_queue(call);
    vt_bracket_paste(term_vt(term), true);
    buf_add_string(input_queue(call), text);
    vt_bracket_paste(term_vt(term), false);
    return true;
}

bool op_type(const struct call *call)
{
    if (!admit(call, "send", "data", "text"))
        return false;
    call_start_task(call, TASK_TYPE);
    call->caller->typed = call->caller->keystrokes = 0;
    call->caller->due = monotonic_now();
    return true;
}

micros typing_advance(struct session *session, struct caller *caller)
{
    const char *text = json_text(caller->request, "data");
    double seconds = json_number(caller->request, "delayMs", DEFAULT_KEY_MILLIS) / 1000;
    for (micros now = monotonic_now(); caller->due <= now;) {
        const char *next = text + caller->typed;
        if (!*next)
            return 0;
        uint32_t code;
        size_t length = text_decode(next, strnlen(next, UTF8_MAX), &code);
        feeder_add(&session->feeder, code == '\n' ? "\r" : next, length);
        caller->typed += length;
        /* The rhythm depends on the count alone: the same on every run, and telling no secret. */
        uint64_t count = ++caller->keystrokes;
        double pace = 0.7 + 0.6 * (double)(mem_hash(&count, sizeof count) % 1000) / 1000;
        caller->due += micros_from_seconds(seconds * pace);
    }
    return caller->due;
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

bool op_keys(const struct call *call)
{
    if (!admit(call, "keys", "keys", "keys"))
        return false;
    const cJSON *name;
    struct key key;
    cJSON_ArrayForEach (name, json_get(call->request, "keys"))
        if (key_parse(&key, name->valuestring, call->err))
            key_encode(key, call->session->term, input_queue(call));
    return true;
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

static void log_mouse(const struct call *call)
{
    static const char *const keys[] = {"x", "y", "toX", "toY", "button", "direction", "count"};
    cJSON *entry = tape_entry(&call->session->tape, "mouse", call->caller->source);
    json_add_text(entry, "action", action_name(call->request));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_get(call->request, keys[i]))
            cJSON_AddItemToObject(entry, keys[i],
                                  cJSON_Duplicate(json_get(call->request, keys[i]), false));
    tape_log(&call->session->tape, entry);
}

bool op_mouse(const struct call *call)
{
    const cJSON *request = call->request;
    struct term *term = call->session->term;
    struct vt *vt = term_vt(term);
    struct size size = term_size(term);
    struct point at = {json_integer(request, "x", size.cols / 2),
                       json_integer(request, "y", size.rows / 2)};
    struct point to = {json_integer(request, "toX", at.x), json_integer(request, "toY", at.y)};
    if (GREATER(at.x, to.x) >= size.cols || GREATER(at.y, to.y) >= size.rows)
        return fail(call->err, "that cell is outside the screen of %dx%d", size.cols, size.rows);
    if (!term_wants_mouse(term))
        return fail(call->err, "the program has not asked for the mouse; nothing was sent");
    log_mouse(call);
    term_hooks(term)->replies = NULL;
    vt_move_mouse(vt, at);
    term_hooks(term)->replies = input_queue(call);
    if (text_choice(MOUSE_ACTIONS, action_name(request)) == MOUSE_SCROLL) {
        int wheel = WHEEL_UP + text_choice("up|down", json_text(request, "direction"));
        for (int i = json_integer(request, "count", 1); i > 0; i--)
            vt_press_mouse(vt, wheel, true);
        return true;
    }
    int button = 1 + text_choice(MOUSE_BUTTONS, text_or(request, "button", "left"));
    vt_press_mouse(vt, button, true);
    vt_move_mouse(vt, to);
    vt_press_mouse(vt, button, false);
    return true;
}
