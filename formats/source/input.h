/* A buffered file, plain or under gzip, zstd or zip, taken a line at a time or whole. */
#ifndef FORMATS_SOURCE_INPUT_H
#define FORMATS_SOURCE_INPUT_H

#include <iconv.h>
#include <zlib.h>
#include <zstd.h>

#include "formats/source/zip.h"

struct input {
    struct buf bytes; /* always has a NUL after its content */
    size_t at;        /* the first byte not yet taken */
    bool at_end;
    bool cut_short;    /* the compressed stream stops before its end */
    const char *fault; /* why reading failed, or NULL */

    struct extent extent;
    int64_t consumed; /* of the extent */
    int64_t dropped;  /* of the content, before `bytes` */
    z_stream *gzip;   /* all three are NULL for a plain file */
    ZSTD_DCtx *zstd;
    struct zip *zip;
    struct buf packed;
    bool in_member;
    iconv_t decoder;    /* with `is_utf16` */
    struct buf encoded; /* the start of a character */
};

#define INPUT_CUT_SHORT "the compressed data is cut short; what is whole is used"

/* From where fd stands to where the file now ends. */
struct extent extent_of(int fd);

/* Up to where the file now ends, or its last whole line. It stays at least `least` long. */
void extent_measure_again(struct extent *extent, int64_t least, bool to_whole_line);

/* The descriptor stays the caller's. */
void input_open(struct input *input, struct extent extent);

/* Also for a zeroed one. */
void input_close(struct input *input);

/* Only for a regular file. The caller closes input->extent.fd. */
bool input_open_file(struct input *input, const char *path, struct error *err);

/* Whether offsets in the content are not those of the file. */
static inline bool input_is_converted(const struct input *input)
{
    return input->gzip || input->zstd || input->zip || input->extent.is_utf16;
}

/* Reads until `wanted` bytes are at input_next() or the file ends. Returns how many are there. */
size_t input_fill(struct input *input, size_t wanted);

/* The length of the next line with its newline: 0 at the end, above limit if it is too long. */
size_t input_measure_line(struct input *input, size_t limit);

/* Call before anything is taken. The content begins with a byte order mark. */
void input_decode_utf16(struct input *input);

/* From here on, and in what is at input_next(), each CR reads as a line feed. */
void input_end_lines_at_cr(struct input *input);

/* Puts back the bytes that were taken last. */
void input_unread(struct input *input, const char *bytes, size_t length);

/* Takes the NUL bytes that come next, and tells if there were any. */
bool input_skip_nuls(struct input *input);

/* Moves whenever more is read. */
static inline char *input_next(const struct input *input)
{
    return input->bytes.data + input->at;
}

/* How much of the content has been taken. */
static inline int64_t input_offset(const struct input *input)
{
    return input->dropped + (int64_t)input->at;
}

/* Not for a stream. Converted content has to be read up to there. */
void input_seek(struct input *input, int64_t offset);

#endif
