#include "record/ops/op_handlers.h"
#include "record/prompt/prompt_watch.h"

/* Events within this time are sent together. */
#define COALESCING (20 * MILLISECOND)

enum { MAX_UNSENT = 1 << 18 };

struct subscription {
    struct observer observer;
    struct buf lines;
    size_t last_line; /* where it begins */
    uint64_t last_row;
    int64_t missed;
    uint64_t revision, state_changes;
    bool has_told_screen;
    struct prompt_watch prompt;
    micros prompt_told; /* the time of the output that it followed */
    micros next_turn;
};

static void drop_older_half(struct subscription *subscription)
{
    struct buf *lines = &subscription->lines;
    size_t cut = 0;
    for (; cut < lines->length / 2; subscription->missed++)
        cut = (char *)memchr(lines->data + cut, '\n', lines->length - cut) + 1 - lines->data;
    buf_drop(lines, cut);
    subscription->last_row = 0;
}

/* Whole lines can be masked, as pieces of output cannot. One that grows replaces itself. */
static void add_line(struct subscription *subscription, const struct line *line)
{
    struct buf *lines = &subscription->lines;
    uint64_t row = grid_row(line->grid, line->first_row)->id;
    size_t untold = lines->length - subscription->last_line;
    if (line->text.length == 0)
        return;
    if (row == subscription->last_row && untold - 1 <= line->text.length &&
        memcmp(lines->data + subscription->last_line, line->text.data, untold - 1) == 0)
        lines->length = subscription->last_line;
    if (lines->length > MAX_UNSENT)
        drop_older_half(subscription);
    subscription->last_row = row;
    subscription->last_line = lines->length;
    buf_add(lines, line->text.data, line->text.length);
    buf_add_char(lines, '\n');
}

static void see_line(void *user, const struct term_event *event)
{
    if (event->line->first_changed <= event->line->last_changed)
        add_line(user, line_event_line(event->line));
}

static cJSON *event_new(const char *name)
{
    cJSON *event = cJSON_CreateObject();
    json_add_text(event, "event", name);
    return event;
}

static void tell(struct task *task, cJSON *event)
{
    json_write_line(&task->caller->stream->queue, event);
    cJSON_Delete(event);
}

static void tell_output(struct task *task, struct subscription *subscription)
{
    if (subscription->lines.length == 0)
        return;
    cJSON *event = event_new("output");
    json_add_text(event, "data",
                  task_mask_lines(task, &subscription->lines) ? buf_string(&subscription->lines)
                                                              : "");
    json_add_count(event, "missed", subscription->missed);
    tell(task, event);
    subscription->lines.length = subscription->last_line = subscription->last_row =
        subscription->missed = 0;
}

static void tell_changes(struct task *task, struct subscription *subscription, uint64_t revision)
{
    const struct state_watch *states = task->tasks->states;
    if (revision != subscription->revision || !subscription->has_told_screen) {
        cJSON *event = event_new("changed");
        json_add_count(event, "revision", (int64_t)revision);
        tell(task, event);
    }
    subscription->revision = revision;
    subscription->has_told_screen = true;
    if (!states || !states->state || states->changes == subscription->state_changes)
        return;
    cJSON *event = event_new("state");
    state_add_to(event, states->state);
    subscription->state_changes = states->changes;
    if (task_mask_json(task, event))
        tell(task, event);
    else
        cJSON_Delete(event);
}

static void tell_prompt(struct task *task, struct subscription *subscription)
{
    const struct prompt_watch *prompt = &subscription->prompt;
    if (!prompt->is_asking || subscription->prompt_told == task->session->last_output + 1)
        return;
    subscription->prompt_told = task->session->last_output + 1;
    struct line line = {0};
    line_read(&line, term_screen(task->session->term)->grid, prompt->question.row);
    buf_add_char(&line.text, '\n');
    line.text.length = task_mask_lines(task, &line.text) ? line.text.length - 1 : 0;
    cJSON *event = event_new("prompt");
    json_add_text(event, "line", buf_string(&line.text));
    json_add_text(event, "class", question_class_name(prompt->question.class));
    tell(task, event);
    line_free(&line);
}

static bool has_news(const struct task *task, const struct subscription *subscription)
{
    const struct state_watch *states = task->tasks->states;
    const struct revision *revision = &task->session->revision;
    return subscription->lines.length > 0 || !subscription->has_told_screen ||
           revision->may_be_stale || revision->count != subscription->revision ||
           (states && states->state && states->changes != subscription->state_changes);
}

static micros advance(struct task *task)
{
    struct subscription *subscription = task->state;
    struct session *session = task->session;
    if (!session->child.alive) {
        tell_output(task, subscription);
        tell_changes(task, subscription, session_revision(session));
        cJSON *event = event_new("exited");
        json_add_count(event, "exitCode", session->child.exit_code);
        json_add_text(event, "signal", signal_name(session->child.signal));
        tell(task, event);
        return 0;
    }
    /* Nothing more is queued until the reader has taken the last. */
    if (write_queue_pending(task->caller->stream) > 0)
        return monotonic_now() + COALESCING;
    micros prompt_due = prompt_watch_update(&subscription->prompt, session);
    if (has_news(task, subscription)) {
        if (monotonic_now() < subscription->next_turn)
            return subscription->next_turn;
        tell_output(task, subscription);
        tell_changes(task, subscription, session->revision.count);
        subscription->next_turn = monotonic_now() + COALESCING;
    }
    tell_prompt(task, subscription);
    return has_news(task, subscription) ? MIN(prompt_due, subscription->next_turn) : prompt_due;
}

static void release(struct task *task)
{
    struct subscription *subscription = task->state;
    term_unobserve(task->session->term, &subscription->observer);
    buf_free(&subscription->lines);
}

bool op_subscribe(struct task *task)
{
    if (!task->caller->stream)
        return fail(&task->err, "only a connection can subscribe");
    struct subscription *subscription = mem_alloc(1, sizeof *subscription);
    const struct grid *grid = term_screen(task->session->term)->grid;
    struct line line = {0};
    for (int y = 0; y < grid->rows; y = line.last_row + 1) {
        line_read(&line, grid, y);
        add_line(subscription, &line);
    }
    line_free(&line);
    subscription->observer = (struct observer){TERM_LINE, see_line, subscription, NULL};
    term_observe(task->session->term, &subscription->observer);
    task->state = subscription;
    task->advance = advance;
    task->release = release;
    task_reply(task);
    return true;
}
