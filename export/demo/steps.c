#include "export/demo/steps.h"

#include <stdlib.h>

#include "record/clock/steady_clock.h"
#include "record/ops/op_handlers.h"
#include "record/script/script.h"
#include "replay/pattern.h"

#define PAUSE_BEFORE_ENTER (400 * MILLISECOND)

static struct demo *demo_of(const struct task *task)
{
    return ((const struct script *)task->caller->user)->user;
}

static void add_cue(const struct task *task, struct cue cue)
{
    cue.time = steady_clock_take_moment(task->session->clock);
    cues_add(&demo_of(task)->cues, cue);
}

static bool set_caption(struct task *task)
{
    const char *text = json_text(task->request, "text");
    add_cue(task, (struct cue){.kind = CUE_CAPTION, .text = *text ? mem_string(text) : NULL});
    return true;
}

static bool set_speed(struct task *task)
{
    add_cue(task, (struct cue){.kind = CUE_SPEED, .speed = json_number(task->request, "speed", 1)});
    return true;
}

static bool scroll_view(struct task *task)
{
    struct demo *demo = demo_of(task);
    int history = term_screen(task->session->term)->grid->history_count;
    demo->scrolled_back =
        clamp(demo->scrolled_back + (int)json_number(task->request, "rows", 0), 0, history);
    add_cue(task, (struct cue){.kind = CUE_SCROLL, .count = demo->scrolled_back});
    return true;
}

/* Earlier commands scroll away in any session, but the last one is what a screenshot is of. */
static bool has_lost_top(const struct session *session)
{
    const struct grid *grid = term_screen(session->term)->grid;
    for (int y = -1; y >= -grid->history_count; y--) {
        const struct row *row = grid_row(grid, y);
        if (row_text_end(row) > 0)
            return term_widen_char_id(session->term, row->cells[row_text_end(row) - 1].char_id) >=
                   session->chars_at_enter;
    }
    return false;
}

static bool take_shot(struct task *task)
{
    struct demo *demo = demo_of(task);
    int index = json_integer(task->request, "plan", -1);
    if (index < 0 && task->session->files.paused_at)
        return true;
    demo->screenshots = mem_grow(demo->screenshots, &demo->screenshot_capacity,
                                 demo->screenshot_count + 1, sizeof *demo->screenshots);
    demo->screenshots[demo->screenshot_count++] = (struct screenshot){
        index < 0 ? NULL : &demo->plans[index], steady_clock_take_moment(task->session->clock),
        demo->scrolled_back, has_lost_top(task->session)};
    return true;
}

void step_note_end(const struct script *script, const struct session *session)
{
    struct demo *demo = script->user;
    const struct steady_clock *clock = session->clock;
    if (session->files.paused_at)
        return;
    demo->step_ends = mem_grow(demo->step_ends, &demo->step_end_capacity, demo->step_end_count + 1,
                               sizeof *demo->step_ends);
    demo->step_ends[demo->step_end_count++] = (struct step_end){
        script->steps[script->started - 1].where, run_files_time(&session->files),
        .is_at_rest = (clock->mode == CLOCK_JUMPING && clock->alarms.count == 0) ||
                      !session->child.alive || term_is_at_prompt(session->term)};
}

struct matching {
    struct pattern *pattern;
    micros deadline;
};

static bool screen_matches(struct pattern *pattern, const struct screen *screen, bool is_whole)
{
    struct buf text = {0};
    int first = is_whole ? 0 : screen->cursor.y;
    int end = is_whole ? screen->grid->rows : first + 1;
    for (int y = first; y < end; y++) {
        if (y > first)
            buf_add_char(&text, '\n');
        row_write_text(screen->grid->screen[y], 0, row_text_end(screen->grid->screen[y]), &text);
    }
    bool found = pattern_find(pattern, buf_string(&text), text.length, 0, NULL);
    buf_free(&text);
    return found;
}

static micros look_for_match(struct task *task)
{
    const struct matching *matching = task->state;
    bool is_alive = task->session->child.alive;
    if (screen_matches(matching->pattern, term_screen(task->session->term),
                       json_flag(task->request, "screen")))
        return 0;
    if (is_alive && monotonic_now() < matching->deadline)
        return matching->deadline;
    return task_fail(task, "%s waiting for /%s/", is_alive ? "timed out" : "the shell exited while",
                     json_text(task->request, "pattern"));
}

static void release_match(struct task *task)
{
    pattern_free(((struct matching *)task->state)->pattern);
}

static bool begin_match(struct task *task)
{
    struct matching *matching = mem_alloc(1, sizeof *matching);
    matching->pattern = pattern_new(json_text(task->request, "pattern"), 0, &task->err);
    matching->deadline = monotonic_now() + request_millis(task->request, "timeoutMs", 0);
    task->state = matching;
    task->advance = look_for_match;
    task->release = release_match;
    return matching->pattern != NULL;
}

static const struct op caption_op = {"caption", .traits = OP_TAKES_NO_TIME, .begin = set_caption};
static const struct op speed_op = {"speed", .traits = OP_TAKES_NO_TIME, .begin = set_speed};
static const struct op text_shot_op = {"text", .traits = OP_TAKES_NO_TIME, .begin = take_shot};
static const struct op screenshot_op = {"screenshot", .traits = OP_MARKS_RESULT,
                                        .begin = take_shot};
static const struct op enter_op = {"enter", .traits = OP_WAITS | OP_RUNS, .begin = op_enter};
static const struct op scroll_op = {"view", .begin = scroll_view};
static const struct op match_op = {"match", .traits = OP_WAITS, .begin = begin_match};

void step_add_caption(struct demo *demo, const char *where, const char *text)
{
    json_add_text(script_add_op(&demo->script, where, &caption_op), "text", text);
}

void step_add_speed(struct demo *demo, const char *where, double speed)
{
    cJSON_AddNumberToObject(script_add_op(&demo->script, where, &speed_op), "speed", speed);
}

struct screenshot_plan *step_add_screenshot(struct demo *demo, const char *where, const char *path)
{
    json_add_count(script_add_op(&demo->script, where, &screenshot_op), "plan",
                   (int64_t)demo->plan_count);
    return demo_add_screenshot(demo, where, path);
}

void step_add_typed_command(struct demo *demo, const char *where, const char *line)
{
    json_add_text(step_add_request(demo, where, "type"), "data", line);
    step_add_sleep(demo, where, PAUSE_BEFORE_ENTER);
    script_add_op(&demo->script, where, &enter_op);
}

void step_add_text_shot(struct demo *demo, const char *where)
{
    script_add_op(&demo->script, where, &text_shot_op);
}

void step_add_scroll(struct demo *demo, const char *where, int rows)
{
    cJSON_AddNumberToObject(script_add_op(&demo->script, where, &scroll_op), "rows", rows);
}

bool step_add_match(struct demo *demo, const char *where, const char *pattern, bool is_of_screen,
                    micros timeout, struct error *err)
{
    struct pattern *trial = pattern_new(pattern, PATTERN_USED_ONCE, err);
    if (!trial)
        return false;
    pattern_free(trial);
    cJSON *request = script_add_op(&demo->script, where, &match_op);
    json_add_text(request, "pattern", pattern);
    cJSON_AddBoolToObject(request, "screen", is_of_screen);
    cJSON_AddNumberToObject(request, "timeoutMs", (double)timeout / MILLISECOND);
    return true;
}

cJSON *step_add_request(struct demo *demo, const char *where, const char *op)
{
    return script_add_op(&demo->script, where, op_named(op));
}

void step_add_sleep(struct demo *demo, const char *where, micros time)
{
    cJSON_AddNumberToObject(step_add_request(demo, where, "sleep"), "ms",
                            (double)time / MILLISECOND);
}
