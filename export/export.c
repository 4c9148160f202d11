#include "export/export.h"

#include <stdlib.h>

#include "export/cast/cast_clip.h"
#include "export/html/html_clip.h"
#include "export/script/script_clip.h"
#include "export/size_budget.h"
#include "export/timeline/overlay.h"
#include "export/timeline/sampler.h"
#include "formats/base/message.h"
#include "formats/base/text.h"

#define DEFAULT_IDLE_LIMIT (5 * SECOND)

#define LONGEST_CLIP DAY

enum { GITHUB_LIMIT = 10000000 };

struct clip_export {
    const struct export_options *options;
    const struct clip_format *format;
    struct timeline timeline; /* borrows its parts and cues */
    struct excerpt *excerpt;
    struct outfile out;
    struct look look;
    struct clip_stats stats;
    struct scene scene;
    struct buf summary, losses;
    bool is_mostly_empty;
};

static bool has_note(const struct clip_export *clip)
{
    return clip->options->note && clip->format->note;
}

static bool exceeds_budget(struct clip_export *clip)
{
    int64_t to_come = has_note(clip) ? clip_note_size(clip->options->note) : 0;
    return clip->options->max_size >= 0 &&
           outfile_size(&clip->out) + to_come > clip->options->max_size;
}

static bool refuse_size(struct clip_export *clip, struct error *err)
{
    return fail(err,
                "%s does not fit --max-size %s: the smallest is %s; shorten it with --from, --to, "
                "--cut or --speed",
                clip->out.name, format_bytes(clip->options->max_size).text,
                format_bytes(outfile_size(&clip->out)).text);
}

static bool write_cast(struct clip_export *clip, struct error *err)
{
    const struct export_options *options = clip->options;
    struct cast_clip cast = {&clip->timeline, options->cast_version, MAX(options->hold, 0),
                             .title = options->look.title, .with_images = options->look.images};
    if (!clip_stats_measure(&clip->stats, &clip->timeline, NULL, 0, err))
        return false;
    warn_if_huge(clip->out.name, (double)clip->stats.bytes, &(bool){false});
    cast.duration = clip->stats.duration;
    if (!cast_clip_write(&cast, &clip->out, err))
        return false;
    images_warn(&(struct images){.has_shown_any = cast.has_images},
                clip->excerpt->redactor != NULL);
    if (cast.has_lost_images)
        warn("%s lacks the images that were drawn before its start, or in a cut", clip->out.name);
    buf_printf(&clip->summary, "%zu events, %.2f s, %dx%d cells", cast.events,
               (double)cast.duration / SECOND, cast.size.cols, cast.size.rows);
    return !exceeds_budget(clip) || refuse_size(clip, err);
}

static bool open_look(struct clip_export *clip, const struct quality *quality, struct error *err)
{
    struct look_options options = clip->options->look;
    options.has_font_size |= quality->font_size > 0 && quality->font_size < options.type.font_size;
    if (quality->font_size > 0)
        options.type.font_size = quality->font_size;
    if (quality->antialias)
        options.antialias = quality->antialias;
    if (!options.antialias)
        options.antialias = FULL_ANTIALIAS;
    look_close(&clip->look);
    return look_open(&clip->look, &options, &clip->timeline.recording->header,
                     clip->format->traits & CLIP_FOR_BROWSERS, err);
}

static bool prepare_sampling(struct clip_export *clip, const struct quality *quality,
                             struct sampling *sampling, struct error *err)
{
    const struct export_options *options = clip->options;
    struct rect view;
    *sampling = (struct sampling){
        .timeline = &clip->timeline,
        .stats = &clip->stats,
        .encoder = clip->format->encoder,
        .settings = {&clip->scene, &clip->out, clip->format->codec, quality->fps,
                     quality->lossy_level, options->jobs, options->loops, clip->timeline.has_poster,
                     options->check},
        .scene = &clip->scene,
        .blinks = options->blinks,
        .shows_progress = options->shows_progress,
        .keeps_final_pause = options->hold < 0,
    };
    if (clip->stats.duration + clip->timeline.hold > LONGEST_CLIP)
        return fail(err,
                    "the clip would last over the limit of 24 hours; use --idle-limit or --speed");
    if (!look_choose_view(&clip->look, clip->stats.largest, clip->stats.used, &view, err))
        return false;
    struct footer_plan footer =
        overlay_plan_footer(&clip->timeline.cues, &clip->look, view.right - view.left);
    footer.has_progress = options->shows_progress;
    return scene_init(&clip->scene, &clip->look, view, footer, err);
}

static void end_sampling(struct clip_export *clip, const struct sampling *sampling)
{
    struct scene *scene = &clip->scene;
    clip->is_mostly_empty = sampling->scene && sampling_is_mostly_empty(sampling);
    clip->summary.length = 0;
    buf_printf(&clip->summary, "%zu frame%s, %.2f s, %dx%d pixels", sampling->frames,
               sampling->frames == 1 ? "" : "s", (double)sampling->duration / SECOND,
               scene->layout.width, scene->layout.height);
    scene_free(scene);
    *scene = (struct scene){0};
}

/* With may_give_up, stops as soon as the output is over budget. */
static bool render(struct clip_export *clip, const struct quality *quality, bool may_give_up,
                   struct error *err)
{
    struct sampling sampling;
    bool ok = prepare_sampling(clip, quality, &sampling, err);
    sampling.give_up_above = may_give_up ? clip->options->max_size : 0;
    ok = ok && sampling_run(&sampling, 1, err);
    end_sampling(clip, &sampling);
    return ok;
}

static struct quality best_quality(const struct clip_export *clip)
{
    const struct export_options *options = clip->options;
    bool is_lossy = clip->format->traits & CLIP_IS_LOSSY;
    int antialias = options->look.antialias ? options->look.antialias : clip->format->antialias;
    bool is_vector = clip->format->traits & CLIP_FOR_BROWSERS;
    return (struct quality){options->fps, is_vector || is_lossy ? 0 : antialias, is_lossy ? 0 : -1,
                            is_vector ? 0 : options->look.type.font_size};
}

static bool write_frames(struct clip_export *clip, struct error *err)
{
    const struct quality best = best_quality(clip);
    if (!open_look(clip, &best, err) ||
        !clip_stats_measure(&clip->stats, &clip->timeline, &clip->look, frame_length(best.fps),
                            err))
        return false;
    struct quality quality = best;
    for (size_t step = 0;;) {
        struct quality lower = quality;
        bool can_lower = clip->options->max_size >= 0 && quality_lower(&lower, &best, &step);
        if (!render(clip, &quality, can_lower, err))
            return false;
        if (!exceeds_budget(clip))
            break;
        if (!can_lower)
            return refuse_size(clip, err);
        quality = lower;
        if (!outfile_restart(&clip->out, err) || !open_look(clip, &quality, err))
            return false;
    }
    quality_write_losses(&quality, &best, &clip->losses);
    return true;
}

/* Each size to be tried, and each check, may end a pass early. */
static bool can_share_pass(const struct clip_export *clip)
{
    return clip->format->encoder && clip->options->max_size < 0 && !clip->options->check;
}

/* Writes those that can be made in one pass through the recording. */
static bool write_together(struct clip_export *clips, size_t count, struct error *err)
{
    struct sampling *samplings = mem_alloc(count, sizeof *samplings);
    size_t shared = 0;
    bool ok = true;
    for (struct clip_export *clip = clips; ok && clip < clips + count; clip++) {
        if (!can_share_pass(clip))
            continue;
        const struct quality best = best_quality(clip);
        if (shared > 0)
            clip->stats = *samplings[0].stats;
        ok = open_look(clip, &best, err) &&
             (shared > 0 || clip_stats_measure(&clip->stats, &clip->timeline, &clip->look,
                                               frame_length(best.fps), err)) &&
             prepare_sampling(clip, &best, &samplings[shared], err);
        shared++;
    }
    ok = ok && (shared == 0 || sampling_run(samplings, shared, err));
    for (size_t i = 0, ended = 0; ended < shared; i++)
        if (can_share_pass(&clips[i]))
            end_sampling(&clips[i], &samplings[ended++]);
    free(samplings);
    return ok;
}

static bool write_page(struct clip_export *clip, struct error *err)
{
    const struct export_options *options = clip->options;
    buf_add_string(&clip->summary, options->player_only ? "a player" : "a report with its player");
    return open_look(clip, &(struct quality){0}, err) &&
           html_clip_write(clip->excerpt, &clip->timeline, &clip->look, options, &clip->out, err) &&
           (!exceeds_budget(clip) || refuse_size(clip, err));
}

static bool write_script(struct clip_export *clip, struct error *err)
{
    size_t count = 0;
    bool ok = script_clip_write(&clip->timeline, &clip->out, &count, err);
    buf_printf(&clip->summary, "a script of %zu command%s", count, count == 1 ? "" : "s");
    return ok;
}

static bool write_clip(struct clip_export *clip, struct error *err)
{
    if (clip->format->encoder)
        return can_share_pass(clip) || write_frames(clip, err);
    if (clip->format->traits & CLIP_IS_SCRIPT)
        return write_script(clip, err);
    return (clip->format->traits & CLIP_IS_CAST ? write_cast : write_page)(clip, err);
}

static void tell_summary(struct clip_export *clip, const char *name)
{
    const char *newest = clip->excerpt->recording.newest;
    if (newest)
        buf_printf(&clip->summary, ", from the newest run, %s", newest);
    inform("%s: %s", name, buf_string(&clip->summary));
}

static void tell_outcome(struct clip_export *clip, int64_t bytes)
{
    const struct export_options *options = clip->options;
    look_warn(&clip->look, clip->excerpt->redactor != NULL);
    if (clip->losses.length > 0)
        inform("to fit %s, gave up: %s", format_bytes(options->max_size).text,
               buf_string(&clip->losses));
    if (options->max_size < 0 && bytes > GITHUB_LIMIT && clip->format->encoder)
        inform("hint: GitHub takes pictures up to 10 MB; --max-size 10MB gets under that");
    if (clip->is_mostly_empty && options->hints)
        inform(
            "hint: most of this clip is empty; --trim leaves that out, and --tidy also slips and "
            "pauses");
    buf_printf(&clip->summary, ", %s", format_bytes(bytes).text);
    tell_summary(clip, clip->out.name);
}

static void fit_timeline(struct clip_export *clip)
{
    const struct export_options *options = clip->options;
    struct timeline *timeline = &clip->timeline;
    micros recorded_limit = timeline->recording->header.idle_limit;
    timeline->is_drawn = !(clip->format->traits & CLIP_IS_CAST);
    timeline->hold = options->hold < 0 ? options->default_hold : options->hold;
    if (options->timeline.idle_limit >= 0)
        timeline->idle_limit = options->timeline.idle_limit;
    else if (timeline->is_drawn)
        timeline->idle_limit = recorded_limit ? recorded_limit : DEFAULT_IDLE_LIMIT;
}

static bool deliver(struct clip_export *clip, struct error *err)
{
    const char *name = clip->out.name;
    if (clip->format->traits & CLIP_IS_FOLDER && !clip->options->check)
        tell_summary(clip, name);
    if (clip->format->traits & CLIP_IS_FOLDER)
        return true;
    if (clip->options->check)
        return outfile_check(&clip->out, err) &&
               clip_note_compare_rest(&clip->out, clip->format->note, err);
    if (clip->options->spares_same && clip->out.target &&
        clip_note_compare_rest(&clip->out, clip->format->note, &(struct error){0})) {
        inform("%s: unchanged", name);
        return true;
    }
    if (has_note(clip))
        clip_note_append(&clip->out, clip->format->note, clip->options->note);
    int64_t bytes = outfile_size(&clip->out);
    clip->out.keeps_existing = clip->options->keeps_existing;
    if (!outfile_commit(&clip->out, err))
        return false;
    tell_outcome(clip, bytes);
    return true;
}

static bool open_clip(struct clip_export *clip, const char *output, struct error *err)
{
    int format;
    if (!export_format_of(clip->options, output, &format, err))
        return false;
    clip->format = &clip_formats[format];
    fit_timeline(clip);
    bool is_trial = clip->options->check || clip->format->traits & CLIP_IS_FOLDER;
    return (is_trial ? outfile_open_trial : outfile_open)(&clip->out, output, err);
}

static void close_clip(struct clip_export *clip)
{
    outfile_discard(&clip->out);
    look_close(&clip->look);
    buf_free(&clip->summary);
    buf_free(&clip->losses);
}

static bool export_timeline(const struct timeline *timeline, struct excerpt *excerpt,
                            const struct export_options *options, size_t *stale, struct error *err)
{
    size_t count = options->outputs.count;
    struct clip_export *clips = mem_alloc(count, sizeof *clips);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        clips[i] = (struct clip_export){options, .timeline = *timeline, .excerpt = excerpt};
        ok = open_clip(&clips[i], options->outputs.items[i], err);
    }
    ok = ok && write_together(clips, count, err);
    for (size_t i = 0; i < count; i++) {
        ok = ok && ((write_clip(&clips[i], err) && deliver(&clips[i], err)) ||
                    count_if_stale(err, stale));
        close_clip(&clips[i]);
    }
    free(clips);
    return ok;
}

bool export_clips(struct excerpt *excerpt, const struct export_options *options, size_t *stale,
                  struct error *err)
{
    const struct words *outputs = &options->outputs;
    struct export_options chosen = *options;
    for (size_t i = 0; i < outputs->count; i++) {
        if (!source_check_output(&excerpt->recording.source, outputs->items[i], err))
            return false;
        chosen.look.has_svg_beside |= text_ends_with(outputs->items[i], ".svg");
    }
    struct timeline timeline;
    bool ok = timeline_plan(&timeline, excerpt, &options->timeline, err) &&
              export_timeline(&timeline, excerpt, &chosen, stale, err);
    timeline_free(&timeline);
    return ok;
}
