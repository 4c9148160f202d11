/* One GIF frame, complete in itself, so that any thread can compress it. */
#ifndef EXPORT_GIF_GIF_FRAME_H
#define EXPORT_GIF_GIF_FRAME_H

#include "export/gif/lzw.h"
#include "export/gif/palette.h"
#include "replay/term/grid.h"

/* Tile rows are copied in fixed steps, which may read and write this far past their end. */
enum { COPY_STEP = 16 };

/* A tile of a frame. Its lines of pixels are told apart in bands, a bit each. */
struct frame_tile {
    uint32_t place;   /* in the frame's indices; 0 is a transparent tile */
    uint32_t changed; /* bands that must be painted */
    uint32_t inked;   /* bands of more than one colour */
};

static inline uint32_t band_of_line(int line, int height)
{
    return 1U << line * 32 / height;
}

/* Zeroed is ready, as is a freed one. */
struct gif_frame {
    micros start;
    struct rect area; /* of the picture, in pixels */
    struct palette palette;
    bool uses_global_palette;

    /* The pixels, as tiles of palette indices. */
    struct size tile_pixels; /* one tile's width and height */
    struct size tile_count;
    struct point skipped; /* pixels of the first tile that lie before the area */
    struct buf indices;   /* of each distinct tile */
    struct frame_tile *pieces;
    size_t piece_capacity;

    struct buf codes; /* the result */
};

/* Working memory for one thread. Zeroed is ready. */
struct compressor {
    struct lzw *lzw;
    struct buf pixels;
};

void frame_compress(struct gif_frame *frame, struct compressor *compressor);
void frame_free(struct gif_frame *frame);
void compressor_free(struct compressor *compressor);

#endif
