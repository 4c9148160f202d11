#include "export/timeline/timeline.h"

#include <math.h>
#include <stdlib.h>

#include "replay/position.h"

static int compare_starts(const void *first, const void *second)
{
    const struct range *a = first;
    const struct range *b = second;
    return moment_before(b->from, a->from) - moment_before(a->from, b->from);
}

static bool find_cut(struct recording *recording, const char *const *texts, struct moment after,
                     struct range *cut, struct error *err)
{
    if (!position_find(recording, texts[0], after, &cut->from, err) ||
        !position_find(recording, texts[1], cut->from, &cut->to, err))
        return false;
    return cut->to.time >= cut->from.time ||
           fail(err, "--cut ends ('%s') before it starts ('%s')", texts[1], texts[0]);
}

static void keep_between(struct timeline *timeline, struct range whole, const struct range *cuts,
                         size_t count)
{
    for (const struct range *cut = cuts; cut < cuts + count; cut++) {
        if (!moment_before(cut->from, whole.to) || !moment_before(whole.from, cut->to))
            continue;
        if (moment_before(whole.from, cut->from) && whole.from.time < cut->from.time)
            timeline->parts[timeline->count++] = (struct range){whole.from, cut->from};
        if (!moment_before(cut->to, whole.to))
            return;
        whole.from = cut->to;
    }
    timeline->parts[timeline->count++] = whole;
}

bool timeline_plan(struct timeline *timeline, struct excerpt *excerpt,
                   const struct timeline_options *options, struct error *err)
{
    struct recording *recording = &excerpt->recording;
    size_t count = options->cuts.count / 2;
    *timeline = (struct timeline){.recording = recording,
                                  .parts = mem_alloc(count + 1, sizeof(struct range)),
                                  .speed = options->speed,
                                  .idle_limit = options->idle_limit};
    struct range whole = excerpt->range;
    struct range *cuts = mem_alloc(count, sizeof *cuts);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = find_cut(recording, options->cuts.items + 2 * i, whole.from, &cuts[i], err);
    if (ok) {
        qsort(cuts, count, sizeof *cuts, compare_starts);
        keep_between(timeline, whole, cuts, count);
    }
    free(cuts);
    return ok && (timeline->count > 0 || fail(err, "--cut leaves nothing of the recording"));
}

void timeline_free(struct timeline *timeline)
{
    free(timeline->parts);
}

void playhead_open(struct playhead *head, const struct timeline *timeline, bool with_screen)
{
    *head = (struct playhead){.timeline = timeline, .jumping = true};
    player_open(&head->player, timeline->recording, with_screen ? PLAYER_MASKED : PLAYER_SKIMMING);
}

static void pass_time_until(struct playhead *head, micros position)
{
    const struct timeline *timeline = head->timeline;
    micros passed = GREATER(position - head->position, 0);
    if (timeline->idle_limit)
        passed = LESSER(passed, timeline->idle_limit - head->idle);
    head->position = GREATER(position, head->position);
    head->idle += passed;
    head->elapsed += passed;
    head->time = llround(fmin((double)head->elapsed / timeline->speed, LONGEST_TIME));
}

enum cast_step playhead_peek(struct playhead *head, struct error *err)
{
    if (head->jumping)
        return CAST_GOT_EVENT;
    const struct range *part = &head->timeline->parts[head->part];
    enum cast_step step = player_peek(&head->player, part->to, err);
    if (step == CAST_GOT_EVENT)
        pass_time_until(head, head->player.event.time);
    if (step != CAST_AT_END || head->player.at_end || head->part + 1 == head->timeline->count)
        return step;
    pass_time_until(head, part->to.time);
    head->part++;
    head->jumping = true;
    return CAST_GOT_EVENT;
}

bool playhead_draws(const struct playhead *head)
{
    return head->jumping || head->player.event.code == CAST_OUTPUT ||
           head->player.event.code == CAST_RESIZE;
}

bool playhead_play(struct playhead *head, struct error *err)
{
    const struct range *part = &head->timeline->parts[head->part];
    if (playhead_draws(head))
        head->idle = 0;
    if (!head->jumping) {
        player_play(&head->player, part->to);
        return true;
    }
    head->jumping = false;
    head->position = part->from.time;
    return player_seek(&head->player, part->from, err);
}
