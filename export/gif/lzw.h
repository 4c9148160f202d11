/*
 * GIF's LZW. giflib's own hashes every pixel; terminal frames are mostly long
 * runs of one colour, which this takes in a single step.
 */
#ifndef EXPORT_GIF_LZW_H
#define EXPORT_GIF_LZW_H

#include "formats/base/buf.h"

/* Working memory for one thread. */
struct lzw;

struct lzw *lzw_new(void);
void lzw_free(struct lzw *lzw);

/* Replaces out's content with the codes for count > 0 pixels, each below 1 << depth; depth >= 2. */
void lzw_encode(struct lzw *lzw, const uint8_t *pixels, size_t count, int depth, struct buf *out);

#endif
