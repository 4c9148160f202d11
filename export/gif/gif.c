/* The GIF file, through giflib, which is handed each frame's codes ready made. */
#include <gif_lib.h>
#include <stdlib.h>

#include "export/encoder.h"
#include "export/gif/frame_diff.h"
#include "formats/base/thread_pool.h"

enum { MAX_DELAY = 65535, MIN_DELAY = 2, MAX_BLOCK = 255 };
#define CENTISECOND (10 * MILLISECOND)

/* A smaller frame, such as a keystroke's, is compressed sooner than a thread wakes. */
enum { LARGE_FRAME_PIXELS = 30000 };
enum { SLOTS_PER_JOB = 32, MAX_SLOTS = 128, LARGE_FRAMES_PER_JOB = 2 };

struct gif {
    GifFileType *file;
    struct frame_diff diff;
    struct thread_pool *pool;
    struct gif_frame *queue; /* a ring of the frames that are being compressed */
    size_t slots, taken, submitted;
    int large_count, max_large; /* of those frames */
    struct gif_frame filler;    /* one transparent pixel, to carry the rest of a long delay */
    size_t frames;
};

static int write_bytes(GifFileType *file, const GifByteType *bytes, int length)
{
    /* giflib overlooks some failed writes; the stream's error flag does not. */
    fwrite(bytes, 1, length, file->UserData);
    return length;
}

static ColorMapObject *make_color_map(const struct palette *palette)
{
    ColorMapObject *map = mem_checked(GifMakeMapObject(1 << palette_depth(palette), NULL));
    for (int i = 0; i < palette->count; i++) {
        uint32_t pixel = palette->pixels[i];
        map->Colors[i] = (GifColorType){pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255};
    }
    return map;
}

static void prepare_filler(struct gif *gif)
{
    struct gif_frame *filler = &gif->filler;
    *filler = (struct gif_frame){
        .area = {0, 0, 1, 1}, .palette = gif->diff.global, .uses_global_palette = true};
    struct lzw *lzw = lzw_new();
    lzw_encode(lzw, &(uint8_t){filler->palette.transparent}, 1, palette_depth(&filler->palette),
               &filler->codes);
    lzw_free(lzw);
}

static void *start_worker(void *user)
{
    (void)user;
    return mem_alloc(1, sizeof(struct compressor));
}

static void end_worker(void *compressor)
{
    compressor_free(compressor);
    free(compressor);
}

static void compress_frame(void *user, void *compressor, size_t item)
{
    const struct gif *gif = user;
    frame_compress(&gif->queue[item % gif->slots], compressor);
}

static bool is_large(const struct gif_frame *frame)
{
    struct rect area = frame->area;
    return (area.right - area.left) * (area.bottom - area.top) >= LARGE_FRAME_PIXELS;
}

static void *gif_open(const struct encoder_settings *settings, struct error *err)
{
    (void)err;
    const struct layout *layout = &settings->scene->layout;
    struct gif *gif = mem_alloc(1, sizeof *gif);
    int code;
    gif->file = mem_checked(EGifOpen(settings->out->file, write_bytes, &code));
    gif->slots = settings->jobs == 1 ? 2 : MIN(settings->jobs * SLOTS_PER_JOB, MAX_SLOTS);
    gif->max_large = LARGE_FRAMES_PER_JOB * settings->jobs;
    gif->queue = mem_alloc(gif->slots, sizeof *gif->queue);
    gif->pool = thread_pool_new((struct pool_plan){settings->jobs - 1, gif->slots, true, gif,
                                                   start_worker, end_worker, compress_frame});
    frame_diff_init(&gif->diff, settings->scene);
    ColorMapObject *global = make_color_map(&gif->diff.global);
    EGifSetGifVersion(gif->file, true);
    EGifPutScreenDesc(gif->file, layout->width, layout->height, 8, 0, global);
    GifFreeMapObject(global);
    if (settings->loops) {
        EGifPutExtensionLeader(gif->file, APPLICATION_EXT_FUNC_CODE);
        EGifPutExtensionBlock(gif->file, 11, "NETSCAPE2.0");
        EGifPutExtensionBlock(gif->file, 3, "\1\0\0");
        EGifPutExtensionTrailer(gif->file);
    }
    return gif;
}

static void write_image(struct gif *gif, const struct gif_frame *frame, int delay)
{
    GraphicsControlBlock control = {DISPOSE_DO_NOT, false, delay, frame->palette.transparent};
    GifByteType block[MAX_BLOCK + 1];
    EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, (int)EGifGCBToExtension(&control, block),
                     block);
    /* giflib leaks the last local map when the next frame has none. */
    GifFreeMapObject(gif->file->Image.ColorMap);
    gif->file->Image.ColorMap = NULL;
    ColorMapObject *local = frame->uses_global_palette ? NULL : make_color_map(&frame->palette);
    struct rect area = frame->area;
    EGifPutImageDesc(gif->file, area.left, area.top, area.right - area.left, area.bottom - area.top,
                     false, local);
    GifFreeMapObject(local);
    for (size_t at = 0; at < frame->codes.length; at += block[0]) {
        block[0] = MIN(frame->codes.length - at, MAX_BLOCK);
        memcpy(block + 1, frame->codes.data + at, block[0]);
        EGifPutCodeNext(gif->file, block);
    }
    EGifPutCodeNext(gif->file, NULL);
    gif->frames++;
}

static int64_t centiseconds(micros time)
{
    return (time + CENTISECOND / 2) / CENTISECOND;
}

/* A delay is the difference of two rounded times, so rounding never adds up. */
static void write_oldest(struct gif *gif, micros end)
{
    thread_pool_take(gif->pool);
    struct gif_frame *taken = &gif->queue[gif->taken++ % gif->slots];
    gif->large_count -= is_large(taken);
    const struct gif_frame *frame = taken;
    micros until = gif->taken < gif->submitted ? gif->queue[gif->taken % gif->slots].start : end;
    int64_t left = centiseconds(until) - centiseconds(frame->start);
    for (; left > MAX_DELAY; frame = &gif->filler) {
        int delay = (int)MIN(left - MIN_DELAY, MAX_DELAY);
        write_image(gif, frame, delay);
        left -= delay;
        if (!gif->filler.codes.length)
            prepare_filler(gif);
    }
    write_image(gif, frame, (int)left);
    frame_free(taken);
}

static bool gif_add_frame(void *state, micros start, struct error *err)
{
    (void)err;
    struct gif *gif = state;
    while (gif->submitted - gif->taken == gif->slots || gif->large_count > gif->max_large)
        write_oldest(gif, start);
    struct gif_frame *frame = &gif->queue[gif->submitted % gif->slots];
    frame->start = start;
    if (frame_diff_next(&gif->diff, frame)) {
        gif->large_count += is_large(frame);
        gif->submitted++;
        thread_pool_submit(gif->pool, !is_large(frame));
    }
    return true;
}

static bool gif_finish(void *state, micros end, size_t *frames, struct error *err)
{
    struct gif *gif = state;
    while (gif->taken < gif->submitted)
        write_oldest(gif, end);
    *frames = gif->frames;
    int code = gif->file->Error;
    if (code == E_GIF_SUCCEEDED) {
        EGifCloseFile(gif->file, &code);
        gif->file = NULL;
    }
    return code == E_GIF_SUCCEEDED || fail(err, "giflib: %s", GifErrorString(code));
}

static void gif_close(void *state)
{
    struct gif *gif = state;
    int code;
    if (gif->file)
        EGifCloseFile(gif->file, &code);
    thread_pool_free(gif->pool);
    for (size_t i = 0; i < gif->slots; i++)
        frame_free(&gif->queue[i]);
    free(gif->queue);
    frame_diff_free(&gif->diff);
    frame_free(&gif->filler);
    free(gif);
}

const struct encoder gif_encoder = {gif_open, gif_add_frame, gif_finish, gif_close, NULL};
