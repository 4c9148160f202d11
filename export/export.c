#include "export/export.h"

#include <stdlib.h>

#include "export/budget.h"
#include "export/cast/cast_clip.h"
#include "export/timeline/sampler.h"
#include "formats/base/message.h"

#define DEFAULT_IDLE_LIMIT (5 * SECOND)
#define DEFAULT_HOLD (2 * SECOND)
#define LONGEST_CLIP DAY

enum { GIF_ANTIALIAS = 6, GITHUB_LIMIT = 10000000 };

static const struct {
    const char *name;
    const struct encoder *encoder;
    bool is_lossy;
} formats[] = {
    [CLIP_GIF] = {"gif", &gif_encoder, false},     [CLIP_SVG] = {"svg", &svg_encoder, false},
    [CLIP_MP4] = {"mp4", &video_encoder, true},    [CLIP_WEBM] = {"webm", &video_encoder, true},
    [CLIP_WEBP] = {"webp", &video_encoder, false},
};

struct job {
    const struct export_options *options;
    const struct redactor *redactor;
    struct timeline timeline;
    struct outfile out;
    struct look look;
    struct survey survey;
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
    struct cast_clip clip = {&job->timeline, options->cast_version, GREATER(options->hold, 0),
                             .title = options->look.title};
    if (!survey_take(&job->survey, &job->timeline, NULL, err))
        return false;
    clip.duration = job->survey.duration;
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
                     job->options->format == CLIP_SVG, err);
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
        .encoder = formats[options->format].encoder,
        .settings = {&scene, &job->out, formats[options->format].name, quality->fps,
                     quality->roughness, options->jobs, options->loops},
        .scene = &scene,
        .hold = options->hold < 0 ? DEFAULT_HOLD : options->hold,
        .keeps_final_pause = options->hold < 0,
        .expected_duration = job->survey.duration,
        .give_up_above = may_give_up ? options->max_size : 0,
    };
    if (sampling.expected_duration + sampling.hold > LONGEST_CLIP)
        return fail(err,
                    "the clip would last over the limit of 24 hours; use --idle-limit or --speed");
    bool ok = look_choose_view(&job->look, job->survey.largest, job->survey.used, &view, err) &&
              scene_init(&scene, &job->look, view, (struct footer_plan){0}, err) &&
              sampling_run(&sampling, err);
    job->summary.length = 0;
    buf_printf(&job->summary, "%zu frame%s, %.2f s, %dx%d pixels", sampling.frames,
               sampling.frames == 1 ? "" : "s", (double)sampling.duration / SECOND,
               scene.layout.width, scene.layout.height);
    scene_free(&scene);
    return ok;
}

static struct quality best_quality(const struct export_options *options)
{
    bool is_lossy = formats[options->format].is_lossy;
    int usual = options->format == CLIP_GIF ? GIF_ANTIALIAS : FULL_ANTIALIAS;
    int antialias = options->look.antialias ? options->look.antialias : usual;
    bool is_vector = options->format == CLIP_SVG;
    return (struct quality){options->fps, is_vector || is_lossy ? 0 : antialias, is_lossy ? 0 : -1,
                            is_vector ? 0 : options->look.type.font_size};
}

static bool write_frames(struct job *job, struct error *err)
{
    const struct quality best = best_quality(job->options);
    if (!open_look(job, &best, err) || !survey_take(&job->survey, &job->timeline, &job->look, err))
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

static void tell_outcome(struct job *job, int64_t bytes)
{
    const struct export_options *options = job->options;
    glyphs_warn_of_missing(&job->look.glyphs);
    redactor_report(job->redactor);
    if (job->losses.length > 0)
        inform("to fit %s, gave up: %s", format_bytes(options->max_size).text,
               buf_string(&job->losses));
    if (options->max_size < 0 && bytes > GITHUB_LIMIT && options->format != CLIP_CAST)
        inform("hint: GitHub takes pictures up to 10 MB; --max-size 10MB gets under that");
    inform("%s: %s, %s", options->output, buf_string(&job->summary), format_bytes(bytes).text);
}

bool export_clip(struct excerpt *excerpt, const struct export_options *options, struct error *err)
{
    struct job job = {.options = options, .redactor = excerpt->redactor};
    const struct recording *recording = &excerpt->recording;
    struct timeline_options timing = options->timeline;
    bool is_cast = options->format == CLIP_CAST;
    if (timing.idle_limit < 0 && is_cast)
        timing.idle_limit = 0;
    else if (timing.idle_limit < 0)
        timing.idle_limit =
            recording->header.idle_limit ? recording->header.idle_limit : DEFAULT_IDLE_LIMIT;

    bool ok = timeline_plan(&job.timeline, excerpt, &timing, err) &&
              outfile_open(&job.out, options->output, err) &&
              (is_cast ? write_cast : write_frames)(&job, err);
    int64_t bytes = ok ? outfile_size(&job.out) : 0;
    ok = ok && outfile_commit(&job.out, err);
    if (ok)
        tell_outcome(&job, bytes);
    outfile_discard(&job.out);
    look_close(&job.look);
    timeline_free(&job.timeline);
    buf_free(&job.summary);
    buf_free(&job.losses);
    return ok;
}
