#include "export/export.h"

#include <stdlib.h>

#include "export/cast/cast_clip.h"
#include "export/html/html_clip.h"
#include "export/size_budget.h"
#include "export/timeline/overlay.h"
#include "export/timeline/sampler.h"
#include "formats/base/message.h"
#include "formats/base/text.h"

#define DEFAULT_IDLE_LIMIT (5 * SECOND)

#define LONGEST_CLIP DAY

enum { GIF_ANTIALIAS = 6, GITHUB_LIMIT = 10000000 };

static const struct {
    const char *name;
    const struct encoder *encoder;
    bool is_lossy;
} formats[] = {
    [CLIP_GIF] = {"gif", &gif_encoder, false},     [CLIP_SVG] = {"svg", &svg_encoder, false},
    [CLIP_MP4] = {"mp4", &video_encoder, true},    [CLIP_WEBM] = {"webm", &video_encoder, true},
    [CLIP_WEBP] = {"webp", &video_encoder, false}, [CLIP_FRAMES] = {"png", &frames_encoder, false},
};

struct job {
    const struct export_options *options;
    enum clip_format format;
    struct timeline timeline; /* borrows its parts and cues */
    struct excerpt *excerpt;
    struct outfile out;
    struct look look;
    struct clip_stats stats;
    struct buf summary, losses;
};

static bool exceeds_budget(struct job *job)
{
    return job->options->max_size >= 0 && outfile_size(&job->out) > job->options->max_size;
}

static bool refuse_size(struct job *job, struct error *err)
{
    return fail(err,
                "%s does not fit --max-size %s: the smallest is %s; shorten it with --from, --to, "
                "--cut or --speed",
                job->out.name, format_bytes(job->options->max_size).text,
                format_bytes(outfile_size(&job->out)).text);
}

static bool write_cast(struct job *job, struct error *err)
{
    const struct export_options *options = job->options;
    struct cast_clip clip = {&job->timeline, options->cast_version, MAX(options->hold, 0),
                             .title = options->look.title};
    if (!clip_stats_measure(&job->stats, &job->timeline, NULL, 0, err))
        return false;
    warn_if_huge(job->out.name, (double)job->stats.bytes, &(bool){false});
    clip.duration = job->stats.duration;
    if (!cast_clip_write(&clip, &job->out, err))
        return false;
    buf_printf(&job->summary, "%zu events, %.2f s, %dx%d cells", clip.events,
               (double)clip.duration / SECOND, clip.size.cols, clip.size.rows);
    return !exceeds_budget(job) || refuse_size(job, err);
}

static bool open_look(struct job *job, const struct quality *quality, struct error *err)
{
    struct look_options options = job->options->look;
    if (quality->font_size > 0)
        options.type.font_size = quality->font_size;
    if (quality->antialias)
        options.antialias = quality->antialias;
    if (!options.antialias)
        options.antialias = FULL_ANTIALIAS;
    look_close(&job->look);
    return look_open(&job->look, &options, &job->timeline.recording->header,
                     job->format == CLIP_SVG || job->format == CLIP_HTML, err);
}

/* With may_give_up, stops as soon as the output is over budget. */
static bool render(struct job *job, const struct quality *quality, bool may_give_up,
                   struct error *err)
{
    const struct export_options *options = job->options;
    struct scene scene = {0};
    struct rect view;
    struct sampling sampling = {
        .timeline = &job->timeline,
        .stats = &job->stats,
        .encoder = formats[job->format].encoder,
        .settings = {&scene, &job->out, formats[job->format].name, quality->fps,
                     quality->lossy_level, options->jobs, options->loops, job->timeline.has_poster,
                     options->check},
        .scene = &scene,
        .blinks = options->blinks,
        .keeps_final_pause = options->hold < 0,
        .give_up_above = may_give_up ? options->max_size : 0,
    };
    if (job->stats.duration + job->timeline.hold > LONGEST_CLIP)
        return fail(err,
                    "the clip would last over the limit of 24 hours; use --idle-limit or --speed");
    if (!look_choose_view(&job->look, job->stats.largest, job->stats.used, &view, err))
        return false;
    struct footer_plan footer =
        overlay_plan_footer(&job->timeline.cues, &job->look, view.right - view.left);
    bool ok = scene_init(&scene, &job->look, view, footer, err) && sampling_run(&sampling, err);
    job->summary.length = 0;
    buf_printf(&job->summary, "%zu frame%s, %.2f s, %dx%d pixels", sampling.frames,
               sampling.frames == 1 ? "" : "s", (double)sampling.duration / SECOND,
               scene.layout.width, scene.layout.height);
    scene_free(&scene);
    return ok;
}

static struct quality best_quality(const struct job *job)
{
    const struct export_options *options = job->options;
    bool is_lossy = formats[job->format].is_lossy;
    int usual = job->format == CLIP_GIF ? GIF_ANTIALIAS : FULL_ANTIALIAS;
    int antialias = options->look.antialias ? options->look.antialias : usual;
    bool is_vector = job->format == CLIP_SVG;
    return (struct quality){options->fps, is_vector || is_lossy ? 0 : antialias, is_lossy ? 0 : -1,
                            is_vector ? 0 : options->look.type.font_size};
}

static bool write_frames(struct job *job, struct error *err)
{
    const struct quality best = best_quality(job);
    if (!open_look(job, &best, err) ||
        !clip_stats_measure(&job->stats, &job->timeline, &job->look, frame_length(best.fps), err))
        return false;
    struct quality quality = best;
    for (size_t step = 0;;) {
        struct quality lower = quality;
        bool can_lower = job->options->max_size >= 0 && quality_lower(&lower, &best, &step);
        if (!render(job, &quality, can_lower, err))
            return false;
        if (!exceeds_budget(job))
            break;
        if (!can_lower)
            return refuse_size(job, err);
        quality = lower;
        if (!outfile_restart(&job->out, err) || !open_look(job, &quality, err))
            return false;
    }
    quality_write_losses(&quality, &best, &job->losses);
    return true;
}

static bool write_page(struct job *job, struct error *err)
{
    const struct export_options *options = job->options;
    buf_add_string(&job->summary, options->player_only ? "a player" : "a report with its player");
    return open_look(job, &(struct quality){0}, err) &&
           html_clip_write(job->excerpt, &job->timeline, &job->look, options, &job->out, err) &&
           (!exceeds_budget(job) || refuse_size(job, err));
}

static bool write_clip(struct job *job, struct error *err)
{
    if (job->format == CLIP_HTML)
        return write_page(job, err);
    return (job->format == CLIP_CAST ? write_cast : write_frames)(job, err);
}

static void tell_summary(struct job *job, const char *name)
{
    const char *newest = job->excerpt->recording.newest;
    if (newest)
        buf_printf(&job->summary, ", from the newest run, %s", newest);
    inform("%s: %s", name, buf_string(&job->summary));
}

static void tell_outcome(struct job *job, int64_t bytes)
{
    const struct export_options *options = job->options;
    look_warn(&job->look, job->excerpt->redactor != NULL);
    if (job->losses.length > 0)
        inform("to fit %s, gave up: %s", format_bytes(options->max_size).text,
               buf_string(&job->losses));
    if (options->max_size < 0 && bytes > GITHUB_LIMIT && job->format != CLIP_CAST &&
        job->format != CLIP_HTML)
        inform("hint: GitHub takes pictures up to 10 MB; --max-size 10MB gets under that");
    buf_printf(&job->summary, ", %s", format_bytes(bytes).text);
    tell_summary(job, job->out.name);
}

static void fit_timeline(struct job *job)
{
    const struct export_options *options = job->options;
    struct timeline *timeline = &job->timeline;
    micros recorded_limit = timeline->recording->header.idle_limit;
    timeline->is_drawn = job->format != CLIP_CAST;
    timeline->hold = options->hold < 0 ? options->default_hold : options->hold;
    if (options->timeline.idle_limit >= 0)
        timeline->idle_limit = options->timeline.idle_limit;
    else if (timeline->is_drawn)
        timeline->idle_limit = recorded_limit ? recorded_limit : DEFAULT_IDLE_LIMIT;
}

static bool deliver(struct job *job, struct error *err)
{
    const char *name = job->out.name;
    if (job->format == CLIP_FRAMES && !job->options->check)
        tell_summary(job, name);
    if (job->format == CLIP_FRAMES)
        return true;
    if (job->options->check)
        return outfile_check(&job->out, err) && stream_compare(job->out.file, name, err);
    int64_t bytes = outfile_size(&job->out);
    job->out.keeps_existing = job->options->keeps_existing;
    if (!outfile_commit(&job->out, err))
        return false;
    tell_outcome(job, bytes);
    return true;
}

static bool export_clip(const struct timeline *timeline, struct excerpt *excerpt,
                        const struct export_options *options, const char *output, struct error *err)
{
    int format;
    if (!export_format_of(options, output, &format, err))
        return false;
    struct job job = {options, format, .timeline = *timeline, .excerpt = excerpt};
    fit_timeline(&job);
    bool is_trial = options->check || format == CLIP_FRAMES;
    bool ok = (is_trial ? outfile_open_trial : outfile_open)(&job.out, output, err) &&
              write_clip(&job, err) && deliver(&job, err);
    outfile_discard(&job.out);
    look_close(&job.look);
    buf_free(&job.summary);
    buf_free(&job.losses);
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
    bool ok = timeline_plan(&timeline, excerpt, &options->timeline, err);
    for (size_t i = 0; ok && i < outputs->count; i++)
        ok = export_clip(&timeline, excerpt, &chosen, outputs->items[i], err) ||
             count_if_stale(err, stale);
    timeline_free(&timeline);
    return ok;
}
