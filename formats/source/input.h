/* A buffered file, gzipped or not, taken a line at a time or whole. */
#ifndef FORMATS_SOURCE_INPUT_H
#define FORMATS_SOURCE_INPUT_H

#include <zlib.h>

#include "formats/base/buf.h"

struct input {
    gzFile file;
    struct buf bytes; /* always has a NUL after its content */
    size_t at;        /* the first byte not yet taken */
    bool at_end;
    bool cut_short;    /* the gzip stream stops before its end */
    const char *fault; /* why reading failed, or NULL */
};

/* Takes over fd. */
void input_open(struct input *input, int fd);
void input_close(struct input *input);

/* Reads until `wanted` bytes are at input_next() or the file ends. Returns how many are there. */
size_t input_fill(struct input *input, size_t wanted);

/* The length of the next line with its newline: 0 at the end, above limit if it is too long. */
size_t input_measure_line(struct input *input, size_t limit);

/* Takes the NUL bytes that come next, and tells if there were any. */
bool input_skip_nuls(struct input *input);

/* Moves whenever more is read. */
static inline char *input_next(const struct input *input)
{
    return input->bytes.data + input->at;
}

#endif
