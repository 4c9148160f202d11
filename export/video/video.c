/*
 * MP4, WebM and WebP. ffmpeg gets only the frames that change, each with its time, in IVF: the
 * plainest container that has times. The last frame comes twice, which gives it its length.
 */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "export/video/ffmpeg.h"
#include "snap/raster/raster.h"

enum { HIGHEST_RATE = 60, IVF_HEADER_BYTES = 32 };

struct video {
    struct encoder_settings settings;
    struct tiles tiles;
    struct raster raster;
    int width, height; /* even, where the codec needs that */
    bool is_webp;
    uint32_t *pixels;
    uint32_t ticks_in_1000_s;
    int64_t next_tick; /* the earliest that is free */
    size_t frames;
    struct ffmpeg ffmpeg;
};

static void put_little_endian(uint64_t value, int bytes, FILE *file)
{
    for (int i = 0; i < bytes; i++)
        fputc((int)(value >> 8 * i & 255), file);
}

static void write_header(const struct video *video)
{
    FILE *file = video->ffmpeg.input;
    fputs("DKIF", file);
    put_little_endian(0, 2, file);
    put_little_endian(IVF_HEADER_BYTES, 2, file);
    fputs(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "ARGB" : "BGRA", file);
    put_little_endian(video->width, 2, file);
    put_little_endian(video->height, 2, file);
    put_little_endian(video->ticks_in_1000_s, 4, file);
    put_little_endian(1000, 4, file);
    put_little_endian(0, 8, file);
}

static void video_close(void *state)
{
    struct video *video = state;
    ffmpeg_stop(&video->ffmpeg);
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
    video->ticks_in_1000_s = (uint32_t)lround(1000 * fmin(settings->fps, HIGHEST_RATE));
    video->is_webp = strcmp(settings->format, "webp") == 0;
    video->width = layout->width + (!video->is_webp && layout->width % 2);
    video->height = layout->height + (!video->is_webp && layout->height % 2);
    video->pixels = mem_alloc((size_t)video->width * video->height, sizeof *video->pixels);
    tiles_init(&video->tiles, settings->scene->look);
    raster_init(&video->raster, settings->scene, &video->tiles);
    if (!ffmpeg_start(&video->ffmpeg, settings, video->ticks_in_1000_s, err)) {
        video_close(video);
        return NULL;
    }
    write_header(video);
    return video;
}

static int64_t tick_at(const struct video *video, micros time)
{
    return llround((double)time / SECOND * video->ticks_in_1000_s / 1000);
}

static bool write_frame(struct video *video, int64_t tick, struct error *err)
{
    FILE *file = video->ffmpeg.input;
    size_t count = (size_t)video->width * video->height;
    tick = MAX(tick, video->next_tick);
    video->next_tick = tick + 1;
    video->frames++;
    put_little_endian(count * sizeof *video->pixels, 4, file);
    put_little_endian(tick, 8, file);
    return fwrite(video->pixels, sizeof *video->pixels, count, file) == count ||
           ffmpeg_finish(&video->ffmpeg, false, err);
}

static bool video_add_frame(void *state, micros start, struct error *err)
{
    struct video *video = state;
    const struct scene *scene = video->settings.scene;
    const struct raster *raster = &video->raster;
    if (raster_needs_sweep(raster))
        raster_sweep(&video->raster);
    struct rect redone = raster_update(&video->raster);
    int top = MAX(redone.top * video->tiles.height - raster->offset.y, 0);
    int bottom = MIN(redone.bottom * video->tiles.height - raster->offset.y + 1, video->height);
    bool flattens = !video->is_webp && chrome_has_transparency(scene->look, &scene->layout);
    for (int y = top; y < bottom; y++) {
        uint32_t *row = video->pixels + (size_t)y * video->width;
        raster_read_row(raster, MIN(y, scene->layout.height - 1), row);
        row[video->width - 1] = row[scene->layout.width - 1];
        for (int x = 0; flattens && x < video->width; x++)
            if (row[x] < OPAQUE)
                row[x] = OPAQUE | rgb_mix(scene->chrome.background.in[0], row[x], row[x] >> 24);
    }
    return write_frame(video, tick_at(video, start), err);
}

static uint32_t read_three_bytes(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8 | (uint32_t)bytes[2] << 16;
}

/* ffmpeg gives a WebP's last frame the mean length of the others. */
static void lengthen_last_webp_frame(FILE *file, micros end)
{
    enum { FIRST_CHUNK = 12, CHUNK_HEADER = 8, DURATION_AT = 20, LONGEST = 0xffffff };
    uint8_t chunk[DURATION_AT + 3];
    int64_t start = 0;
    int64_t next_start = 0;
    off_t last = 0;
    for (off_t at = FIRST_CHUNK; pread(fileno(file), chunk, sizeof chunk, at) == sizeof chunk;) {
        if (memcmp(chunk, "ANMF", 4) == 0) {
            last = at;
            start = next_start;
            next_start += read_three_bytes(chunk + DURATION_AT);
        }
        off_t length = read_three_bytes(chunk + 4) | (off_t)chunk[7] << 24;
        at += CHUNK_HEADER + length + length % 2;
    }
    if (last > 0 && fseeko(file, last + DURATION_AT, SEEK_SET) == 0)
        put_little_endian(MIN(MAX(end / MILLISECOND - start, 1), LONGEST), 3, file);
}

static bool video_finish(void *state, micros end, size_t *frames, struct error *err)
{
    struct video *video = state;
    int64_t last_tick = tick_at(video, end) - 1;
    *frames = video->frames;
    bool ok = (last_tick < video->next_tick || write_frame(video, last_tick, err)) &&
              ffmpeg_finish(&video->ffmpeg, true, err);
    if (ok && video->is_webp)
        lengthen_last_webp_frame(video->settings.out->file, end);
    return ok;
}

const struct encoder video_encoder = {video_open, video_add_frame, video_finish, video_close, NULL};
