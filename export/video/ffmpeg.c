#include "export/video/ffmpeg.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/process.h"
#include "formats/base/temp_files.h"
#include "formats/base/words.h"

/* From ffmpeg 6 on, the option is -fps_mode. */
enum { FIRST_WITH_FPS_MODE = 60, LONGEST_LISTING = 1000000 };

/* Newer versions take the tags from the frames, and older ones from the options. */
#define YUV                                                                                        \
    "-vf scale=out_color_matrix=bt709,format=yuv420p,setparams=range=tv:colorspace=bt709:"         \
    "color_primaries=bt709:color_trc=iec61966-2-1 -colorspace bt709 -color_primaries bt709 "       \
    "-color_trc iec61966-2-1 "

/*
 * For each format, the best first. With a fixed count of threads the bytes are the same on every
 * machine, and without B-frames an MP4 with long frames gets its true duration.
 */
static const struct codec {
    const char *format, *name, *options;
    const char *quality; /* the option, which takes `usual` and `step` more for each lossy level */
    int usual, step;
} codecs[] = {
    {"mp4", "libx264", YUV "-preset veryfast -tune animation -bf 0 -threads 2", "-crf", 18, 5},
    {"mp4", "libopenh264", YUV "-threads 1 -b:v 8M -qmin 12", "-qmax", 22, 5},
    {"mp4", "h264_videotoolbox", YUV "-bf 0 -allow_sw 1", "-q:v", 70, -10},
    {"webm", "libvpx-vp9", YUV "-deadline realtime -cpu-used 6 -threads 2 -b:v 0", "-crf", 26, 7},
    {"webp", "libwebp_anim", "-lossless 1", "-compression_level", 3, 0},
};

static bool spawn(struct ffmpeg *ffmpeg, const char *const *argv, const int stdio[3],
                  struct error *err)
{
    ffmpeg->pid = process_start(argv, stdio);
    temp_files_list_writer(ffmpeg->pid, true);
    return ffmpeg->pid > 0 ||
           fail(err, "%s needs ffmpeg, which %s; install it, or export a .gif or .svg",
                strcmp(ffmpeg->output_name, "-") == 0 ? "video" : ffmpeg->output_name,
                errno == ENOENT ? "is not on the PATH" : "cannot be run");
}

static int await_exit(struct ffmpeg *ffmpeg)
{
    if (ffmpeg->input)
        fclose(ffmpeg->input);
    int status = ffmpeg->pid > 0 ? process_wait(ffmpeg->pid) : 0;
    temp_files_list_writer(ffmpeg->pid, false);
    ffmpeg->input = NULL;
    ffmpeg->pid = 0;
    return status;
}

/* Its libraries' versions, and its encoders. */
static bool read_listing(struct ffmpeg *ffmpeg, struct buf *listing, struct error *err)
{
    FILE *file = scratch_file(err);
    if (!file)
        return false;
    bool ok = spawn(ffmpeg, (const char *[]){"ffmpeg", "-encoders", NULL},
                    (int[]){-1, fileno(file), fileno(file)}, err);
    await_exit(ffmpeg);
    ssize_t length = pread(fileno(file), buf_reserve(listing, LONGEST_LISTING), LONGEST_LISTING, 0);
    listing->length = MAX(length, 0);
    fclose(file);
    return ok;
}

/* If ffmpeg lists no encoders at all, run it anyway, so that it reports the cause itself. */
static const struct codec *choose_codec(const char *listing,
                                        const struct encoder_settings *settings, struct error *err)
{
    struct buf lacking = {0};
    const struct codec *chosen = NULL;
    for (size_t i = 0; i < COUNT_OF(codecs) && !chosen; i++) {
        if (strcmp(codecs[i].format, settings->format) != 0)
            continue;
        char *word = format_string(" %s ", codecs[i].name);
        if (strstr(listing, word) || !strstr(listing, "Encoders:"))
            chosen = &codecs[i];
        buf_printf(&lacking, "%s%s", lacking.length ? " or " : "", codecs[i].name);
        free(word);
    }
    if (!chosen)
        error_set(
            err, STATUS_ERROR,
            "%s needs an ffmpeg with the %sencoder %s, and this one has none; install a fuller "
            "build, or export another format",
            settings->out->name, strcmp(settings->format, "mp4") == 0 ? "H.264 " : "",
            buf_string(&lacking));
    buf_free(&lacking);
    return chosen;
}

static char *write_arguments(const char *listing, const struct codec *codec,
                             const struct encoder_settings *settings, uint32_t ticks_in_1000_s)
{
    const char *library = strstr(listing, "libavformat ");
    bool is_old =
        library && strtol(library + strlen("libavformat"), NULL, 10) < FIRST_WITH_FPS_MODE;
    struct buf text = {0};
    buf_printf(
        &text,
        "ffmpeg -v error -xerror -y -probesize 32 -f ivf -c:v rawvideo -i pipe:0 %s passthrough "
        "-enc_time_base 1000:%u -fflags +bitexact -f %s -c:v %s %s %s %d",
        is_old ? "-vsync" : "-fps_mode", ticks_in_1000_s, codec->format, codec->name,
        codec->options, codec->quality, codec->usual + codec->step * settings->lossy_level);
    if (strcmp(codec->format, "mp4") == 0)
        buf_add_string(&text, " -movflags +faststart");
    if (strcmp(codec->format, "webp") == 0)
        buf_printf(&text, " -loop %d", !settings->loops);
    return buf_string(&text);
}

/* Splits the arguments in place, at their spaces. */
static bool spawn_encoder(struct ffmpeg *ffmpeg, char *arguments, const char *path,
                          struct error *err)
{
    int channel[2];
    if (!(ffmpeg->messages = scratch_file(err)) || !private_pipe(channel, err))
        return false;
    struct words argv = {0};
    char *rest;
    for (char *word = strtok_r(arguments, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words_add(&argv, word);
    char *output = format_string("file:%s", path);
    words_add(&argv, output);
    bool ok = spawn(ffmpeg, argv.items, (int[]){channel[0], -1, fileno(ffmpeg->messages)}, err);
    close(channel[0]);
    ffmpeg->input = mem_checked(fdopen(channel[1], "wb"));
    free(output);
    words_free(&argv);
    return ok;
}

/* While it is held, writing to an ffmpeg that has died fails, and does not kill us. */
static void hold_sigpipe(bool holds)
{
    sigset_t sigpipe;
    sigset_t pending;
    sigemptyset(&sigpipe);
    sigaddset(&sigpipe, SIGPIPE);
    if (sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE))
        sigwait(&sigpipe, &(int){0});
    pthread_sigmask(holds ? SIG_BLOCK : SIG_UNBLOCK, &sigpipe, NULL);
}

bool ffmpeg_start(struct ffmpeg *ffmpeg, const struct encoder_settings *settings,
                  uint32_t ticks_in_1000_s, struct error *err)
{
    *ffmpeg = (struct ffmpeg){.output_name = settings->out->name};
    struct buf listing = {0};
    const struct codec *codec = read_listing(ffmpeg, &listing, err)
                                    ? choose_codec(buf_string(&listing), settings, err)
                                    : NULL;
    char *arguments =
        codec ? write_arguments(listing.data, codec, settings, ticks_in_1000_s) : NULL;
    bool ok = codec && spawn_encoder(ffmpeg, arguments, settings->out->temporary, err);
    hold_sigpipe(true);
    free(arguments);
    buf_free(&listing);
    return ok;
}

/* ffmpeg can say that a write failed and still exit with 0, so any message is a failure. */
bool ffmpeg_finish(struct ffmpeg *ffmpeg, bool took_all, struct error *err)
{
    int status = await_exit(ffmpeg);
    char line[512] = "";
    rewind(ffmpeg->messages);
    if (!fgets(line, sizeof line, ffmpeg->messages) && status == 0 && took_all)
        return true;
    line[strcspn(line, "\n")] = '\0';
    return fail(err, "ffmpeg could not write %s (status %d): %s", ffmpeg->output_name, status,
                line);
}

void ffmpeg_stop(struct ffmpeg *ffmpeg)
{
    if (ffmpeg->pid > 0)
        kill(ffmpeg->pid, SIGKILL);
    await_exit(ffmpeg);
    hold_sigpipe(false);
    if (ffmpeg->messages)
        fclose(ffmpeg->messages);
}
