#include "export/timeline/timeline.h"

#include <math.h>
#include <stdlib.h>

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

bool timeline_plan(struct timeline *timeline, struct recording *recording,
                   const struct timeline_options *options, struct error *err)
{
    size_t count = options->cuts.count / 2;
    *timeline = (struct timeline){.recording = recording,
                                  .parts = mem_alloc(count + 1, sizeof(struct range)),
                                  .speed = options->speed,
                                  .idle_limit = options->idle_limit};
    struct range whole;
    struct range *cuts = mem_alloc(count, sizeof *cuts);
    bool ok = range_find(recording, options->from, options->to, &whole, err);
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

bool reel_open(struct reel *reel, const struct timeline *timeline, bool with_screen,
               struct error *err)
{
    *reel = (struct reel){.timeline = timeline, .jumping = true};
    return (with_screen ? player_open : player_open_skimming)(&reel->player, timeline->recording,
                                                              err);
}

static void pass_time_until(struct reel *reel, micros position)
{
    const struct timeline *timeline = reel->timeline;
    micros passed = GREATER(position - reel->position, 0);
    if (timeline->idle_limit)
        passed = LESSER(passed, timeline->idle_limit - reel->idle);
    reel->position = GREATER(position, reel->position);
    reel->idle += passed;
    reel->elapsed += passed;
    reel->time = llround(fmin((double)reel->elapsed / timeline->speed, LONGEST_TIME));
}

enum cast_step reel_peek(struct reel *reel, struct error *err)
{
    if (reel->jumping)
        return CAST_GOT_EVENT;
    const struct range *part = &reel->timeline->parts[reel->part];
    enum cast_step step = player_peek(&reel->player, part->to, err);
    if (step == CAST_GOT_EVENT)
        pass_time_until(reel, reel->player.event.time);
    if (step != CAST_AT_END || reel->player.at_end || reel->part + 1 == reel->timeline->count)
        return step;
    pass_time_until(reel, part->to.time);
    reel->part++;
    reel->jumping = true;
    return CAST_GOT_EVENT;
}

bool reel_draws(const struct reel *reel)
{
    return reel->jumping || reel->player.event.code == CAST_OUTPUT ||
           reel->player.event.code == CAST_RESIZE;
}

bool reel_play(struct reel *reel, struct error *err)
{
    const struct range *part = &reel->timeline->parts[reel->part];
    if (reel_draws(reel))
        reel->idle = 0;
    if (!reel->jumping) {
        player_play(&reel->player, part->to);
        return true;
    }
    reel->jumping = false;
    reel->position = part->from.time;
    return player_run_to(&reel->player, part->from, err);
}
