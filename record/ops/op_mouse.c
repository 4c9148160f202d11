#include "record/ops/op_handlers.h"

#include "formats/base/text.h"
#include "record/ops/input_task.h"
#include "replay/pattern.h"
#include "replay/term/input.h"
#include "replay/widgets/selector.h"

enum { MAX_SCROLL = 1000 };

#define MOUSE_ACTIONS "click|drag|scroll|move|press|release"
#define MOUSE_BUTTONS "left|middle|right"
#define DIRECTIONS "up|down|left|right"
enum mouse_action { MOUSE_CLICK, MOUSE_DRAG, MOUSE_SCROLL, MOUSE_MOVE, MOUSE_PRESS, MOUSE_RELEASE };

static const char *text_or(const cJSON *request, const char *key, const char *fallback)
{
    return json_text(request, key) ? json_text(request, key) : fallback;
}

static const char *action_name(const cJSON *request)
{
    return text_or(request, "action", json_text(request, "op"));
}

static bool read_modifiers(const cJSON *request, unsigned *modifiers, struct error *err)
{
    const cJSON *mods = json_get(request, "mods");
    for (const cJSON *item = cJSON_IsArray(mods) ? mods->child : mods; item && cJSON_IsString(item);
         item = item == mods ? NULL : item->next)
        if (!key_parse_modifiers(item->valuestring, modifiers) || *modifiers & WITH_SUPER)
            return fail(err, "invalid mods '%s': expected ctrl, alt or shift, joined by +",
                        item->valuestring);
    return true;
}

bool check_mouse(const cJSON *request, struct error *err)
{
    int action = text_choice(MOUSE_ACTIONS, action_name(request));
    if (action < 0)
        return fail(err, "the action must be one of " MOUSE_ACTIONS);
    if (text_choice(MOUSE_BUTTONS, text_or(request, "button", "left")) < 0)
        return fail(err, "the button must be one of " MOUSE_BUTTONS);
    if (action == MOUSE_SCROLL && text_choice(DIRECTIONS, text_or(request, "direction", "")) < 0)
        return fail(err, "the direction must be one of " DIRECTIONS);
    if (json_integer(request, "count", 1) > MAX_SCROLL)
        return fail(err, "the count must be at most %d", MAX_SCROLL);
    const char *widget = json_text(request, "widget");
    int coordinates = (json_integer(request, "x", -1) >= 0) + (json_integer(request, "y", -1) >= 0);
    const char *text = json_text(request, "text");
    int aims = (widget != NULL) + (text != NULL) + (coordinates > 0);
    if (aims > 1)
        return fail(err, "give either a cell or a widget or a text");
    if ((widget && !selector_check(widget, err)) || !read_modifiers(request, &(unsigned){0}, err))
        return false;
    struct pattern *pattern = text ? pattern_new(text, PATTERN_USED_ONCE, err) : NULL;
    pattern_free(pattern);
    if (text && !pattern)
        return false;
    if (action != MOUSE_SCROLL && !widget && !text && coordinates < 2)
        return fail(err, "\"x\" and \"y\" are needed, or a widget or a text");
    if (action == MOUSE_DRAG &&
        (json_integer(request, "toX", -1) < 0 || json_integer(request, "toY", -1) < 0))
        return fail(err, "\"toX\" and \"toY\" are needed");
    return true;
}

static void log_mouse(struct task *task)
{
    static const char *const keys[] = {"x",         "y",     "toX",    "toY", "button",
                                       "direction", "count", "widget", "mods"};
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

/* The column of a byte of the row's text. */
static int column_of(const struct row *row, size_t offset)
{
    struct buf text = {0};
    int x = 0;
    for (; x < row->length; x++) {
        row_write_text(row, x, x + 1, &text);
        if (text.length > offset)
            break;
    }
    buf_free(&text);
    return x;
}

static bool aim_at_text(struct task *task)
{
    session_catch_up(task->session);
    const struct grid *grid = term_screen(task->session->term)->grid;
    struct pattern *pattern =
        mem_checked(pattern_new(json_text(task->request, "text"), 0, &task->err));
    struct buf text = {0};
    int count = 0;
    for (int y = 0; y < grid->rows; y++) {
        struct span match;
        text.length = 0;
        row_write_text(grid->screen[y], 0, row_text_end(grid->screen[y]), &text);
        for (bool found = pattern_find(pattern, buf_string(&text), text.length, 0, &match); found;
             found = pattern_next(pattern, text.data, text.length, &match)) {
            if (match.end == match.start || count++ > 0)
                continue;
            json_set(
                task->request, "x",
                cJSON_CreateNumber(column_of(grid->screen[y], (match.start + match.end - 1) / 2)));
            json_set(task->request, "y", cJSON_CreateNumber(y));
        }
    }
    buf_free(&text);
    pattern_free(pattern);
    return count == 1 ||
           (count == 0 ? fail(&task->err, "the screen has no such text; nothing was sent")
                       : fail(&task->err,
                              "the text is ambiguous: the screen has it %d times; nothing was sent",
                              count));
}

static void encode(struct term *term, const cJSON *request, struct point at, struct point to,
                   struct buf *out)
{
    enum mouse_action action = text_choice(MOUSE_ACTIONS, action_name(request));
    struct mouse_event event = {
        at, .button =
                action == MOUSE_SCROLL
                    ? WHEEL_UP + text_choice(DIRECTIONS, json_text(request, "direction"))
                    : BUTTON_LEFT + text_choice(MOUSE_BUTTONS, text_or(request, "button", "left"))};
    read_modifiers(request, &event.modifiers, &(struct error){0});
    if (action != MOUSE_MOVE && action != MOUSE_RELEASE)
        term_encode_button(term, event, true, out);
    event.cell = to;
    if (action == MOUSE_MOVE || at.x != to.x || at.y != to.y)
        term_encode_motion(term, event, out);
    if (action == MOUSE_CLICK || action == MOUSE_DRAG || action == MOUSE_RELEASE)
        term_encode_button(term, event, false, out);
}

bool op_mouse(struct task *task)
{
    const cJSON *request = task->request;
    if ((json_text(request, "widget") && !aim_at_widget(task)) ||
        (json_text(request, "text") && !aim_at_text(task)))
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
    struct buf event = {0};
    encode(term, request, at, to, &event);
    if (event.length == 0)
        return fail(&task->err,
                    "the program has not asked for such an event of the mouse; nothing was sent");
    input_task_begin(task, NULL);
    log_mouse(task);
    session_expect_echo(task->session, "");
    bool scrolls = text_choice(MOUSE_ACTIONS, action_name(request)) == MOUSE_SCROLL;
    for (int i = scrolls ? json_integer(request, "count", 1) : 1; i > 0; i--)
        pacer_add(&task->session->pacer, PIECE_KEY, event.data, event.length);
    buf_free(&event);
    return true;
}
