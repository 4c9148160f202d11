#include "export/timeline/sampler.h"

#include <math.h>

#include "export/timeline/progress.h"

/* Browsers stretch a shorter GIF delay to 10 cs. */
#define SHORTEST_FRAME (20 * MILLISECOND)
/* A program that dies in a synchronized update must not freeze the rest of the clip. */
#define LONGEST_UPDATE (5 * SECOND)

enum { FRAMES_BETWEEN_CHECKS = 16 };

static void survey_note(struct survey *survey, const struct player *player, const struct look *look)
{
    survey->largest = (struct size){GREATER(survey->largest.cols, player->at.size.cols),
                                    GREATER(survey->largest.rows, player->at.size.rows)};
    if (look && look->options.trim)
        look_note_used(look, term_screen(player->term), &survey->used);
}

bool survey_take(struct survey *survey, const struct timeline *timeline, const struct look *look,
                 struct error *err)
{
    *survey = (struct survey){0};
    struct playhead head;
    enum cast_step step = CAST_FAILED;
    bool ok = true;
    playhead_open(&head, timeline, look && look->options.trim);
    while (ok && (step = playhead_peek(&head, err)) == CAST_GOT_EVENT) {
        /* A screen that is replaced at the same instant is in no frame. */
        if (head.time > survey->duration)
            survey_note(survey, &head.player, look);
        survey->duration = head.time;
        ok = playhead_play(&head, err);
    }
    if (ok)
        survey_note(survey, &head.player, look);
    player_close(&head.player);
    return ok && step != CAST_FAILED;
}

struct sampler {
    struct sampling *sampling;
    struct playhead head;
    struct observer observer;
    void *encoder_state;
    bool window_open, changed;
    micros window_start, window_last, last_change;
    micros held_to; /* the time of the last output, if it is empty */
    micros update_began;
    size_t offered;
};

static void capture(struct sampler *sampler)
{
    sampler->changed |=
        scene_update(sampler->sampling->scene, term_screen(sampler->head.player.term), NULL);
}

/* The screen before a synchronized update is the one to show until it ends. */
static void on_update_begins(void *user, const struct term_event *event)
{
    struct sampler *sampler = user;
    capture(sampler);
    sampler->update_began = event->time;
}

/* A jump passes screens unseen, but must see the one before an update that it lands in. */
static bool jump(struct sampler *sampler, struct error *err)
{
    struct player *player = &sampler->head.player;
    struct moment to = sampler->head.timeline->parts[sampler->head.part].from;
    term_unobserve(player->term, &sampler->observer);
    bool ok = playhead_play(&sampler->head, err);
    if (ok && term_is_updating(player->term)) {
        sampler->update_began = -LONGEST_TIME;
        ok = player_seek(player, moment_before_time(player->time - LONGEST_UPDATE), err);
    }
    term_observe(player->term, &sampler->observer);
    return ok && player_run_to(player, to, err);
}

static bool close_window(struct sampler *sampler, bool is_last, struct error *err)
{
    struct sampling *sampling = sampler->sampling;
    const struct player *player = &sampler->head.player;
    sampler->window_open = false;
    bool stuck =
        player->time - sampler->update_began > LONGEST_UPDATE || (is_last && player->at_end);
    if (!term_is_updating(player->term) || stuck)
        capture(sampler);
    if (!sampler->changed)
        return true;
    sampler->changed = false;
    sampler->last_change = sampler->window_last;
    if (!sampler->encoder_state)
        sampler->encoder_state = sampling->encoder->open(&sampling->settings, err);
    if (!sampler->encoder_state ||
        !sampling->encoder->add_frame(sampler->encoder_state, sampler->window_start, err))
        return false;
    if (++sampler->offered % FRAMES_BETWEEN_CHECKS)
        return true;
    sampling->gave_up =
        sampling->give_up_above && outfile_size(sampling->settings.out) > sampling->give_up_above;
    return outfile_check(sampling->settings.out, err);
}

static bool sample(struct sampler *sampler, struct progress *progress, struct error *err)
{
    struct playhead *head = &sampler->head;
    micros window = GREATER((micros)(SECOND / sampler->sampling->settings.fps), SHORTEST_FRAME);
    enum cast_step step;
    while ((step = playhead_peek(head, err)) == CAST_GOT_EVENT && !sampler->sampling->gave_up) {
        if (playhead_draws(head)) {
            if (sampler->window_open && head->time >= sampler->window_start + window &&
                !close_window(sampler, false, err))
                return false;
            if (!sampler->window_open)
                sampler->window_start = head->time;
            sampler->window_open = true;
            sampler->window_last = head->time;
        }
        if (!head->jumping && playhead_draws(head))
            sampler->held_to =
                head->player.event.length == 0 && head->player.event.code == CAST_OUTPUT
                    ? head->time
                    : 0;
        if (!(head->jumping ? jump(sampler, err) : playhead_play(head, err)))
            return false;
        progress_show(progress, head->time);
    }
    return step != CAST_FAILED && close_window(sampler, true, err);
}

bool sampling_run(struct sampling *sampling, struct error *err)
{
    struct sampler sampler = {.sampling = sampling};
    struct progress progress;
    progress_start(&progress, sampling->expected_duration);
    sampler.observer = (struct observer){TERM_UPDATE_BEGINS, on_update_begins, &sampler, NULL};
    playhead_open(&sampler.head, sampling->timeline, true);
    bool ok = sample(&sampler, &progress, err);
    sampling->duration = sampler.last_change + GREATER(sampling->hold, SHORTEST_FRAME);
    if (sampling->keeps_final_pause)
        sampling->duration = GREATER(sampling->duration, sampler.held_to);
    if (ok && !sampling->gave_up)
        ok = sampling->encoder->finish(sampler.encoder_state, sampling->duration, &sampling->frames,
                                       err) &&
             outfile_check(sampling->settings.out, err);
    if (sampler.encoder_state)
        sampling->encoder->close(sampler.encoder_state);
    progress_end(&progress);
    player_close(&sampler.head.player);
    return ok;
}
