#include "record/ops/op_handlers.h"

#include "record/ops/input_task.h"
#include "replay/term/input.h"
#include "replay/widgets/selector.h"

enum { MAX_SCROLL = 1000 };

#define MOUSE_ACTIONS "click|drag|scroll"
#define MOUSE_BUTTONS "left|middle|right"
enum mouse_action { MOUSE_CLICK, MOUSE_DRAG, MOUSE_SCROLL };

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
    const char *widget = json_text(request, "widget");
    int coordinates = (json_integer(request, "x", -1) >= 0) + (json_integer(request, "y", -1) >= 0);
    if (widget && coordinates > 0)
        return fail(err, "give either a cell or a widget");
    if (widget && !selector_check(widget, err))
        return false;
    if (action != MOUSE_SCROLL && !widget && coordinates < 2)
        return fail(err, "\"x\" and \"y\" are needed, or a widget");
    if (action == MOUSE_DRAG &&
        (json_integer(request, "toX", -1) < 0 || json_integer(request, "toY", -1) < 0))
        return fail(err, "\"toX\" and \"toY\" are needed");
    return true;
}

static void log_mouse(struct task *task)
{
    static const char *const keys[] = {"x",      "y",         "toX",   "toY",
                                       "button", "direction", "count", "widget"};
    cJSON *entry = run_files_entry(&task->session->files, "mouse", task->source);
    json_add_text(entry, "action", action_name(task->request));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_get(task->request, keys[i]))
            json_add_copy(entry, keys[i], json_get(task->request, keys[i]));
    run_files_log(&task->session->files, entry);
}

/* Puts the cell into the request, and so into the log. */
static bool aim_at_widget(struct task *task)
{
    session_catch_up(task->session);
    if (!task_check_semantic(task))
        return false;
    const struct tree_version *tree_version = receiver_current(task->tasks->widgets);
    struct point cell;
    if (!tree_version)
        return fail(&task->err, "no application is showing widgets; nothing was sent");
    if (!tree_version_aim(tree_version, json_text(task->request, "widget"), &cell, &task->err))
        return false;
    json_set(task->request, "x", cJSON_CreateNumber(cell.x));
    json_set(task->request, "y", cJSON_CreateNumber(cell.y));
    return true;
}

bool op_mouse(struct task *task)
{
    const cJSON *request = task->request;
    if (json_text(request, "widget") && !aim_at_widget(task))
        return false;
    struct term *term = task->session->term;
    struct size size = term_size(term);
    struct point at = {json_integer(request, "x", size.cols / 2),
                       json_integer(request, "y", size.rows / 2)};
    struct point to = {json_integer(request, "toX", at.x), json_integer(request, "toY", at.y)};
    if (MAX(at.x, to.x) >= size.cols || MAX(at.y, to.y) >= size.rows)
        return fail(&task->err, "that cell is outside the screen of %dx%d", size.cols, size.rows);
    if (!term_wants_mouse(term))
        return fail(&task->err, "the program has not asked for the mouse; nothing was sent");
    input_task_begin(task, NULL);
    log_mouse(task);
    session_expect_echo(task->session, "");
    bool scrolls = text_choice(MOUSE_ACTIONS, action_name(request)) == MOUSE_SCROLL;
    enum mouse_button button =
        scrolls ? WHEEL_UP + text_choice("up|down", json_text(request, "direction"))
                : BUTTON_LEFT + text_choice(MOUSE_BUTTONS, text_or(request, "button", "left"));
    struct buf event = {0};
    term_encode_mouse(term, button, at, to, &event);
    for (int i = scrolls ? json_integer(request, "count", 1) : 1; i > 0; i--)
        pacer_add(&task->session->pacer, PIECE_KEY, event.data, event.length);
    buf_free(&event);
    return true;
}
