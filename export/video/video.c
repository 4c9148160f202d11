/* MP4, WebM and WebP: raw frames at a steady rate, piped to ffmpeg. */
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "export/encoder.h"
#include "formats/base/process.h"
#include "snap/raster/raster.h"

struct video {
    struct encoder_settings settings;
    struct tiles tiles;
    struct raster raster;
    int width, height; /* even, where the codec needs that */
    bool has_alpha;
    uint32_t *pixels;
    int64_t frames;
    pid_t ffmpeg;
    FILE *pipe, *messages;
};

/* Splits text in place, at its spaces. */
static void add_words(struct words *argv, char *text)
{
    char *rest;
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words_add(argv, word);
}

static char *codec_options(const struct encoder_settings *settings)
{
#define YUV                                                                                        \
    "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 "  \
    "-color_trc iec61966-2-1"
    int roughness = settings->roughness;
    if (strcmp(settings->format, "mp4") == 0)
        return format_string(
            YUV " -c:v libx264 -preset veryfast -tune animation -crf %d -movflags +faststart",
            18 + 5 * roughness);
    if (strcmp(settings->format, "webm") == 0)
        return format_string(
            YUV " -c:v libvpx-vp9 -deadline realtime -cpu-used 6 -row-mt 1 -b:v 0 -crf %d",
            26 + 7 * roughness);
    return format_string("-c:v libwebp_anim -lossless 1 -compression_level 3 -loop %d",
                         !settings->loops);
}

static bool start_ffmpeg(struct video *video, struct error *err)
{
    const struct encoder_settings *settings = &video->settings;
    int channel[2];
    if (!private_pipe(channel, err))
        return false;
    struct words argv = {0};
    char *owned[] = {format_string("ffmpeg -v error -xerror -y -f rawvideo -pix_fmt rgb32 -s %dx%d "
                                   "-r %g -i pipe:0 -fflags +bitexact -f %s",
                                   video->width, video->height, settings->fps, settings->format),
                     codec_options(settings), format_string("file:%s", settings->out->temporary)};
    add_words(&argv, owned[0]);
    add_words(&argv, owned[1]);
    words_add(&argv, owned[2]);
    video->ffmpeg = process_start(argv.items, (int[]){channel[0], -1, fileno(video->messages)});
    bool ok = video->ffmpeg > 0 ||
              fail(err, "%s needs ffmpeg, which %s; install it, or export a .gif or .svg",
                   settings->out->name, errno == ENOENT ? "is not on the PATH" : "cannot be run");
    outfile_set_writer(video->ffmpeg);
    close(channel[0]);
    video->pipe = mem_checked(fdopen(channel[1], "wb"));
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
    words_free(&argv);
    return ok;
}

static int stop_ffmpeg(struct video *video)
{
    if (video->pipe)
        fclose(video->pipe);
    int status = video->ffmpeg > 0 ? process_wait(video->ffmpeg) : 0;
    outfile_set_writer(0);
    video->pipe = NULL;
    video->ffmpeg = 0;
    return status;
}

static void video_close(void *state)
{
    struct video *video = state;
    if (video->ffmpeg > 0)
        kill(video->ffmpeg, SIGKILL);
    stop_ffmpeg(video);
    if (video->messages)
        fclose(video->messages);
    raster_free(&video->raster);
    tiles_free(&video->tiles);
    free(video->pixels);
    free(video);
}

static void *video_open(const struct encoder_settings *settings, struct error *err)
{
    const struct layout *layout = &settings->scene->layout;
    struct video *video = mem_alloc(1, sizeof *video);
    video->settings = *settings;
    video->settings.fps = fmin(settings->fps, 60);
    video->has_alpha = strcmp(settings->format, "webp") == 0;
    video->width = layout->width + (!video->has_alpha && layout->width % 2);
    video->height = layout->height + (!video->has_alpha && layout->height % 2);
    video->pixels = mem_alloc((size_t)video->width * video->height, sizeof *video->pixels);
    tiles_init(&video->tiles, settings->scene->look);
    raster_init(&video->raster, settings->scene, &video->tiles);
    signal(SIGPIPE, SIG_IGN);
    video->messages = scratch_file(err);
    if (video->messages && start_ffmpeg(video, err))
        return video;
    video_close(video);
    return NULL;
}

/* ffmpeg can say that a write failed and still exit with 0, so any message is a failure. */
static bool check_ffmpeg(struct video *video, bool took_all, struct error *err)
{
    int status = stop_ffmpeg(video);
    char line[512] = "";
    rewind(video->messages);
    if (!fgets(line, sizeof line, video->messages) && status == 0 && took_all)
        return true;
    line[strcspn(line, "\n")] = '\0';
    return fail(err, "ffmpeg could not write %s (status %d): %s", video->settings.out->name, status,
                line);
}

static bool repeat_frame_until(struct video *video, int64_t frames, struct error *err)
{
    size_t count = (size_t)video->width * video->height;
    for (; video->frames < frames; video->frames++)
        if (fwrite(video->pixels, sizeof *video->pixels, count, video->pipe) != count)
            return check_ffmpeg(video, false, err);
    return true;
}

static int64_t frames_before(const struct video *video, micros time)
{
    return llround((double)time / SECOND * video->settings.fps);
}

static bool video_add_frame(void *state, micros start, struct error *err)
{
    struct video *video = state;
    if (!repeat_frame_until(video, frames_before(video, start), err))
        return false;
    const struct scene *scene = video->settings.scene;
    if (raster_is_crowded(&video->raster))
        raster_sweep(&video->raster);
    raster_update(&video->raster);
    for (int y = 0; y < video->height; y++) {
        uint32_t *row = video->pixels + (size_t)y * video->width;
        raster_read_row(&video->raster, LESSER(y, scene->layout.height - 1), row);
        row[video->width - 1] = row[scene->layout.width - 1];
        for (int x = 0; !video->has_alpha && chrome_has_transparency(scene->look, &scene->layout) &&
                        x < video->width;
             x++)
            if (row[x] < OPAQUE)
                row[x] = OPAQUE | rgb_mix(scene->chrome.background.in[0], row[x], row[x] >> 24);
    }
    return true;
}

static bool video_finish(void *state, micros end, size_t *frames, struct error *err)
{
    struct video *video = state;
    bool ok = repeat_frame_until(video, GREATER(frames_before(video, end), video->frames + 1), err);
    *frames = video->frames;
    return ok && check_ffmpeg(video, true, err);
}

const struct encoder video_encoder = {video_open, video_add_frame, video_finish, video_close};
