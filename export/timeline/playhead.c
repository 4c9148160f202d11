#include "export/timeline/playhead.h"

#include <math.h>

void playhead_open(struct playhead *head, const struct timeline *timeline, bool with_screen)
{
    *head = (struct playhead){.timeline = timeline, .jumping = true, .speed = timeline->speed};
    player_open(&head->player, timeline->recording, with_screen ? PLAYER_MASKED : PLAYER_SKIMMING);
}

bool playhead_wraps(const struct playhead *head)
{
    return head->timeline->is_drawn && head->timeline->first_part > 0;
}

const struct range *playhead_part(const struct playhead *head)
{
    const struct timeline *timeline = head->timeline;
    size_t first = playhead_wraps(head) ? timeline->first_part : 0;
    return &timeline->parts[(first + head->parts_done) % timeline->count];
}

static void run_clock_until(struct playhead *head, micros position)
{
    micros passed = MAX(position - head->position, 0);
    if (head->timeline->idle_limit)
        passed = MIN(passed, head->timeline->idle_limit - head->idle);
    head->position = MAX(position, head->position);
    head->idle += passed;
    head->elapsed += passed;
    head->time =
        llround(fmin((double)head->speed_from + (double)head->elapsed / head->speed, LONGEST_TIME));
}

static void change_speed(struct playhead *head, double speed)
{
    head->speed = speed;
    head->speed_from = head->time;
    head->elapsed = 0;
}

/* A caption or a key is visible, so it ends an idle period. */
static void obey(struct playhead *head, const struct cue *cue)
{
    if (cue->kind == CUE_SPEED)
        change_speed(head, head->timeline->speed * cue->speed);
    else if (head->timeline->is_drawn)
        head->idle = 0;
    if (head->listener.passed)
        head->listener.passed(head->listener.user, cue, head->time);
}

static const struct cue *take_cue_until(struct playhead *head, micros position)
{
    const struct cues *cues = &head->timeline->cues;
    bool is_due = head->next_cue < cues->count && cues->items[head->next_cue].time <= position;
    return is_due ? &cues->items[head->next_cue++] : NULL;
}

static void pass_cues_until(struct playhead *head, micros position)
{
    for (const struct cue *cue; (cue = take_cue_until(head, position));) {
        run_clock_until(head, cue->time);
        obey(head, cue);
    }
}

static void pass_time_until(struct playhead *head, micros position)
{
    pass_cues_until(head, position);
    run_clock_until(head, position);
}

void playhead_pass_last_cues(struct playhead *head)
{
    pass_cues_until(head, playhead_part(head)->to.time - 1);
}

/* False if no part follows. */
static bool leave_part(struct playhead *head)
{
    const struct timeline *timeline = head->timeline;
    const struct range *part = playhead_part(head);
    bool is_last = head->parts_done + 1 == timeline->count;
    if (!playhead_wraps(head) && (is_last || head->player.at_end))
        return false;
    if (part == &timeline->parts[timeline->count - 1]) {
        head->time += timeline->hold;
        change_speed(head, head->speed);
    } else if (!head->player.at_end) {
        pass_time_until(head, part->to.time);
    }
    if (!is_last)
        head->parts_done++;
    return !is_last;
}

enum cast_step playhead_peek(struct playhead *head, struct error *err)
{
    if (head->jumping)
        return CAST_GOT_EVENT;
    enum cast_step step = player_peek(&head->player, playhead_part(head)->to, err);
    if (step == CAST_GOT_EVENT)
        pass_time_until(head, head->player.event.time);
    head->jumping = step == CAST_AT_END && leave_part(head);
    return head->jumping ? CAST_GOT_EVENT : step;
}

bool playhead_draws(const struct playhead *head)
{
    return head->jumping || head->player.event.code == CAST_OUTPUT ||
           head->player.event.code == CAST_RESIZE;
}

/* A speed or a caption stays in force across a jump. Keys that were jumped over are dropped. */
static void jump_over_cues(struct playhead *head, micros position)
{
    if (position < head->position) {
        head->next_cue = 0;
        change_speed(head, head->timeline->speed);
        if (head->listener.passed)
            head->listener.passed(head->listener.user, NULL, head->time);
    }
    for (const struct cue *cue; (cue = take_cue_until(head, position));)
        if (cue->kind != CUE_KEY || cue->time == position)
            obey(head, cue);
    head->position = position;
}

bool playhead_play(struct playhead *head, struct error *err)
{
    const struct range *part = playhead_part(head);
    if (playhead_draws(head))
        head->idle = 0;
    if (!head->jumping) {
        player_play(&head->player, part->to);
        return true;
    }
    head->jumping = false;
    jump_over_cues(head, part->from.time);
    return player_seek(&head->player, part->from, err);
}
