#include "export/timeline/sampler.h"

#include <stdlib.h>

#include "export/timeline/overlay.h"
#include "formats/base/message.h"

/* Browsers stretch a shorter GIF delay to 10 cs. */
#define SHORTEST_FRAME (20 * MILLISECOND)
/* A program that dies in a synchronized update must not freeze the rest of the clip. */
#define LONGEST_UPDATE (5 * SECOND)

/* The first frames are the largest, so the size is not estimated from them alone. */
enum { FRAMES_BETWEEN_CHECKS = 16, BYTES_TO_JUDGE_BY = 1000000, FRAMES_TO_JUDGE_BY = 48 };

struct sampler {
    struct sampling *sampling;
    struct playhead *head; /* shared by all that run together */
    struct overlay overlay;
    struct observer observer;
    void *encoder_state;
    micros window, lead; /* the lengths of a frame, and of the poster */

    bool window_open, changed;
    micros window_start, window_last, last_change, last_frame;
    micros held_to; /* the time of the last output, if it is empty */
    micros update_began;
    size_t offered, windows;
    bool has_warned;
};

/* One pass along the timeline. */
struct pass {
    struct playhead head;
    struct sampler *samplers;
    size_t count;
};

micros frame_length(double fps)
{
    return MAX((micros)(SECOND / fps), SHORTEST_FRAME);
}

bool sampling_is_mostly_empty(const struct sampling *sampling)
{
    struct rect used = sampling->used;
    return 2 * (used.right - used.left) * (used.bottom - used.top) <
           sampling->scene->cols * sampling->scene->rows;
}

static void capture(struct sampler *sampler)
{
    struct scene *scene = sampler->sampling->scene;
    overlay_prepare(&sampler->overlay, scene);
    sampler->changed |= scene_update(scene, term_screen(sampler->head->player.term), NULL);
    scene_sweep_images(scene);
    if (sampling_is_mostly_empty(sampler->sampling))
        look_note_used(scene->look, term_screen(sampler->head->player.term),
                       &sampler->sampling->used);
}

/* The screen before a synchronized update is the one to show until it ends. */
static void on_update_begins(void *user, const struct term_event *event)
{
    struct sampler *sampler = user;
    capture(sampler);
    sampler->update_began = event->time;
}

static bool jump(struct pass *pass, struct error *err)
{
    struct player *player = &pass->head.player;
    struct moment to = playhead_part(&pass->head)->from;
    for (size_t i = 0; i < pass->count; i++)
        term_unobserve(player->term, &pass->samplers[i].observer);
    bool ok = playhead_play(&pass->head, err);
    bool lands_in_update = ok && term_is_updating(player->term);
    if (lands_in_update)
        ok = player_seek(player, moment_before_time(player->time - LONGEST_UPDATE), err);
    for (size_t i = 0; i < pass->count; i++) {
        if (lands_in_update)
            pass->samplers[i].update_began = -LONGEST_TIME;
        term_observe(player->term, &pass->samplers[i].observer);
    }
    return ok && player_run_to(player, to, err);
}

static bool check_size(struct sampler *sampler, struct error *err)
{
    struct sampling *sampling = sampler->sampling;
    struct outfile *out = sampling->settings.out;
    int64_t size = outfile_size(out);
    sampling->gave_up = sampling->give_up_above && size > sampling->give_up_above;
    if (sampling->encoder->bytes_to_come)
        size += sampling->encoder->bytes_to_come(sampler->encoder_state);
    if (!sampling->give_up_above && size > BYTES_TO_JUDGE_BY &&
        sampler->windows >= FRAMES_TO_JUDGE_BY)
        warn_if_huge(out->name,
                     (double)size / (double)sampler->windows * (double)sampling->stats->frames,
                     &sampler->has_warned);
    return outfile_check(out, err);
}

static bool add_frame(struct sampler *sampler, micros start, struct error *err)
{
    struct sampling *sampling = sampler->sampling;
    sampler->changed = false;
    sampler->last_frame = start;
    if (!sampler->encoder_state)
        sampler->encoder_state = sampling->encoder->open(&sampling->settings, err);
    return sampler->encoder_state &&
           sampling->encoder->add_frame(sampler->encoder_state, sampler->lead + start, err) &&
           (++sampler->offered % FRAMES_BETWEEN_CHECKS || check_size(sampler, err));
}

static bool close_window(struct sampler *sampler, bool is_last, struct error *err)
{
    const struct player *player = &sampler->head->player;
    struct overlay *overlay = &sampler->overlay;
    sampler->window_open = false;
    sampler->windows++;
    overlay_advance(overlay, sampler->window_start, sampler->window_start + sampler->window);
    bool stuck =
        player->time - sampler->update_began > LONGEST_UPDATE || (is_last && player->at_end);
    if (!term_is_updating(player->term) || stuck)
        capture(sampler);
    if (sampler->changed) {
        sampler->last_change = sampler->window_last;
        overlay->lit_at = sampler->window_start;
    }
    bool has_changed = overlay_draw(overlay, sampler->sampling->scene) || sampler->changed;
    return !has_changed || add_frame(sampler, sampler->window_start, err);
}

/* A change that would be seen for less than a frame's time waits for the next window. */
static bool run_overlay_until(struct sampler *sampler, micros end, struct error *err)
{
    struct overlay *overlay = &sampler->overlay;
    struct scene *scene = sampler->sampling->scene;
    while (sampler->windows > 0 && !sampler->sampling->gave_up) {
        micros start = MAX(overlay_next_change(overlay), sampler->last_frame + sampler->window);
        if (start > end - sampler->window)
            break;
        overlay_advance(overlay, start, start + sampler->window);
        if (overlay_prepare(overlay, scene))
            capture(sampler);
        bool has_changed = overlay_draw(overlay, scene) || sampler->changed;
        if (has_changed && !add_frame(sampler, start, err))
            return false;
    }
    return true;
}

static bool note_drawing(struct sampler *sampler, struct error *err)
{
    const struct playhead *head = sampler->head;
    if (sampler->window_open && head->time >= sampler->window_start + sampler->window &&
        !close_window(sampler, false, err))
        return false;
    if (!sampler->window_open) {
        if (!run_overlay_until(sampler, head->time, err))
            return false;
        sampler->window_start = head->time;
    }
    sampler->window_open = true;
    sampler->window_last = head->time;
    const struct cast_event *event = &head->player.event;
    if (!head->jumping)
        sampler->held_to = event->length == 0 && event->code == CAST_OUTPUT ? head->time : 0;
    return true;
}

static bool sample(struct pass *pass, struct error *err)
{
    struct playhead *head = &pass->head;
    const struct sampling *first = pass->samplers[0].sampling;
    enum cast_step step;
    while ((step = playhead_peek(head, err)) == CAST_GOT_EVENT && !first->gave_up) {
        for (size_t i = 0; i < pass->count && playhead_draws(head); i++)
            if (!note_drawing(&pass->samplers[i], err))
                return false;
        if (!(head->jumping ? jump(pass, err) : playhead_play(head, err)))
            return false;
        report_progress(head->time, first->stats->duration + 1);
    }
    bool ok = step != CAST_FAILED;
    for (size_t i = 0; ok && i < pass->count; i++)
        ok = close_window(&pass->samplers[i], true, err);
    return ok;
}

/* With the caption of its moment. */
static bool show_poster(struct sampler *sampler, struct error *err)
{
    const struct timeline *timeline = sampler->sampling->timeline;
    struct footer_text footer = {0};
    for (size_t i = 0; i < timeline->cues.count; i++) {
        const struct cue *cue = &timeline->cues.items[i];
        if (cue->kind == CUE_CAPTION && cue->time < NEVER && cue->time <= timeline->poster.time)
            footer.caption = cue->text;
    }
    if (!player_seek(&sampler->head->player, timeline->poster, err))
        return false;
    capture(sampler);
    scene_set_footer(sampler->sampling->scene, &footer);
    bool ok = add_frame(sampler, 0, err);
    sampler->lead = sampler->window;
    return ok;
}

static bool finish(struct sampler *sampler, struct error *err)
{
    struct sampling *sampling = sampler->sampling;
    micros end = sampler->head->time;
    if (!playhead_wraps(sampler->head)) {
        end = sampler->last_change + MAX(sampling->timeline->hold, SHORTEST_FRAME);
        end = MAX(end, sampling->keeps_final_pause ? sampler->held_to : 0);
    }
    end = MAX(end, sampler->last_frame + SHORTEST_FRAME);
    sampling->duration = sampler->lead + end;
    return run_overlay_until(sampler, end, err) &&
           (sampling->gave_up ||
            (sampling->encoder->finish(sampler->encoder_state, sampling->duration,
                                       &sampling->frames, err) &&
             outfile_check(sampling->settings.out, err)));
}

static void on_cue(void *user, const struct cue *cue, micros time)
{
    struct pass *pass = user;
    for (size_t i = 0; i < pass->count; i++)
        overlay_queue(&pass->samplers[i].overlay, cue, time);
}

static void sampler_open(struct sampler *sampler, struct sampling *sampling, struct playhead *head)
{
    *sampler = (struct sampler){.sampling = sampling,
                                .head = head,
                                .overlay.blinks = sampling->blinks,
                                .observer = {TERM_UPDATE_BEGINS, on_update_begins, sampler, NULL},
                                .window = frame_length(sampling->settings.fps)};
    if (sampling->shows_progress)
        sampler->overlay.length = sampling->stats->duration + sampling->timeline->hold;
}

static void sampler_close(struct sampler *sampler)
{
    if (sampler->encoder_state)
        sampler->sampling->encoder->close(sampler->encoder_state);
    overlay_free(&sampler->overlay);
}

bool sampling_run(struct sampling *samplings, size_t count, struct error *err)
{
    const struct timeline *timeline = samplings[0].timeline;
    struct pass pass = {.samplers = mem_alloc(count, sizeof *pass.samplers), .count = count};
    playhead_open(&pass.head, timeline, true);
    pass.head.listener = (struct cue_listener){on_cue, &pass};
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        sampler_open(&pass.samplers[i], &samplings[i], &pass.head);
        ok = ok && (!timeline->has_poster || show_poster(&pass.samplers[i], err));
    }
    ok = ok && sample(&pass, err);
    if (!playhead_wraps(&pass.head))
        playhead_pass_last_cues(&pass.head);
    for (size_t i = 0; ok && i < count; i++)
        ok = finish(&pass.samplers[i], err);
    for (size_t i = 0; i < count; i++)
        sampler_close(&pass.samplers[i]);
    report_progress(0, 0);
    player_close(&pass.head.player);
    free(pass.samplers);
    return ok;
}
