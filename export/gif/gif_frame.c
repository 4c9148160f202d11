#include "export/gif/gif_frame.h"

#include <stdlib.h>

enum { LONGEST_REPAINT = 96 /* tiles */ };

static void copy_in_steps(char *to, const char *from, int count)
{
    for (int done = 0; done < count; done += COPY_STEP)
        memcpy(to + done, from + done, COPY_STEP);
}

/*
 * An unchanged span can be transparent or painted again. Switching between the two costs codes, so
 * a blank span is painted, unless it is very long.
 */
static void fill_line(const struct gif_frame *frame, const struct frame_tile *pieces, int line,
                      char *to)
{
    int width = frame->tile_pixels.cols;
    int count = frame->tile_count.cols;
    uint32_t band = band_of_line(line, frame->tile_pixels.rows);
    const char *lines = frame->indices.data + (size_t)line * width;
    for (int x = 0; x < count;) {
        int end = x;
        uint32_t inked = 0;
        for (; end < count && !(pieces[end].changed & band); end++)
            inked |= pieces[end].inked & band;
        if (frame->palette.transparent >= 0 && (inked || end - x > LONGEST_REPAINT)) {
            memset(to + (size_t)x * width, frame->palette.transparent, (size_t)(end - x) * width);
            x = end;
        }
        for (end += end < count; x < end; x++)
            copy_in_steps(to + (size_t)x * width, lines + pieces[x].place, width);
    }
}

void frame_compress(struct gif_frame *frame, struct compressor *compressor)
{
    int width = frame->area.right - frame->area.left;
    int height = frame->area.bottom - frame->area.top;
    int tile_width = frame->tile_pixels.cols;
    size_t count = (size_t)width * height;
    char *pixels = buf_reserve(&compressor->pixels, count + 2 * (size_t)tile_width + COPY_STEP);
    for (int y = 0; y < height; y++) {
        int tile_y = (y + frame->skipped.y) / frame->tile_pixels.rows;
        int line = (y + frame->skipped.y) % frame->tile_pixels.rows;
        char *row = pixels + (size_t)y * width;
        fill_line(frame, frame->pieces + (size_t)tile_y * frame->tile_count.cols, line, row);
        memmove(row, row + frame->skipped.x, width);
    }
    if (!compressor->lzw)
        compressor->lzw = lzw_new();
    lzw_encode(compressor->lzw, (uint8_t *)pixels, count, palette_depth(&frame->palette),
               &frame->codes);
}

void frame_free(struct gif_frame *frame)
{
    buf_free(&frame->indices);
    buf_free(&frame->codes);
    free(frame->pieces);
    *frame = (struct gif_frame){0};
}

void compressor_free(struct compressor *compressor)
{
    lzw_free(compressor->lzw);
    buf_free(&compressor->pixels);
}
