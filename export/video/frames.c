/* A folder with one PNG for each tick of the frame rate. The outfile holds the current one. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "export/encoder.h"
#include "snap/raster/png_file.h"

enum { MAX_FRAMES = 99999 };

struct frames {
    struct encoder_settings settings;
    int64_t count;
};

static void *frames_open(const struct encoder_settings *settings, struct error *err)
{
    const char *folder = settings->out->name;
    if (!settings->only_checks && mkdir(folder, 0777) != 0 && errno != EEXIST) {
        error_set(err, STATUS_ERROR, "cannot create %s: %s", folder, strerror(errno));
        return NULL;
    }
    struct frames *frames = mem_alloc(1, sizeof *frames);
    frames->settings = *settings;
    return frames;
}

static char *path_of(const struct frames *frames, int64_t number)
{
    return format_string("%sframe-%05d.png", frames->settings.out->name, (int)number);
}

static bool store(FILE *png, const char *path, struct error *err)
{
    FILE *file = fopen(path, "wbe");
    bool ok = file && fseek(png, 0, SEEK_SET) == 0 && copy_stream(png, file);
    ok &= file && fclose(file) == 0;
    return ok || fail(err, "cannot write %s: %s", path, strerror(errno));
}

static bool repeat_until(struct frames *frames, int64_t count, struct error *err)
{
    FILE *png = frames->settings.out->file;
    bool ok = count <= MAX_FRAMES ||
              fail(err, "a folder takes at most %d frames; lower --fps", MAX_FRAMES);
    while (ok && frames->count < count) {
        char *path = path_of(frames, ++frames->count);
        ok = (frames->settings.only_checks ? stream_compare : store)(png, path, err);
        free(path);
    }
    return ok;
}

static int64_t frames_before(const struct frames *frames, micros time)
{
    return llround((double)time / SECOND * frames->settings.fps);
}

static bool frames_add(void *state, micros start, struct error *err)
{
    struct frames *frames = state;
    const struct scene *scene = frames->settings.scene;
    struct placed_scene placed = {.scene = *scene};
    const struct picture picture = {scene->layout.width, scene->layout.height, &placed, .count = 1};
    struct outfile *out = frames->settings.out;
    return repeat_until(frames, frames_before(frames, start), err) && outfile_restart(out, err) &&
           png_file_write(&picture, out->file, err) && outfile_check(out, err);
}

/* Removes frames left by an earlier, longer clip, which would look like part of this one. */
static bool drop_leftovers(const struct frames *frames, struct error *err)
{
    bool ok = true;
    bool found = true;
    for (int64_t number = frames->count + 1; ok && found; number++) {
        char *path = path_of(frames, number);
        found = (frames->settings.only_checks ? access(path, F_OK) : unlink(path)) == 0;
        if (found && frames->settings.only_checks)
            ok =
                fail_with(err, STATUS_NO_MATCH, "%s is out of date: the clip ends before it", path);
        free(path);
    }
    return ok;
}

static bool frames_finish(void *state, micros end, size_t *count, struct error *err)
{
    struct frames *frames = state;
    bool ok = repeat_until(frames, MAX(frames_before(frames, end), frames->count + 1), err);
    *count = frames->count;
    return ok && drop_leftovers(frames, err);
}

const struct encoder frames_encoder = {frames_open, frames_add, frames_finish, free, NULL};
