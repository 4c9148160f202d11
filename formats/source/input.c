#include "formats/source/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/text.h"

enum { BLOCK = 1 << 16, GZIP_ONLY = 16 + MAX_WBITS };

#define GZIP_MAGIC "\x1f\x8b\x08"
#define ZSTD_MAGIC "\x28\xb5\x2f\xfd"
/* pzstd begins with a frame that is to be skipped. */
#define PZSTD_MAGIC "\x50\x2a\x4d\x18"

struct extent extent_of(int fd)
{
    struct stat status;
    off_t start = lseek(fd, 0, SEEK_CUR);
    if (start < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size <= start)
        return (struct extent){fd, .length = -1};
    return (struct extent){fd, start, .length = status.st_size - start};
}

void extent_measure_again(struct extent *extent, int64_t least, bool to_whole_line)
{
    char tail[1 << 12];
    struct stat status;
    int64_t end = fstat(extent->fd, &status) == 0 ? status.st_size - extent->start : least;
    for (size_t left = 0; to_whole_line && end > least; end--) {
        if (left == 0) {
            left = MIN((int64_t)sizeof tail, end - least);
            if (pread(extent->fd, tail, left, extent->start + end - (off_t)left) != (ssize_t)left)
                end = least;
        }
        if (end == least || tail[--left] == '\n')
            break;
    }
    extent->length = MAX(end, least);
}

/* Appends some of the file as it is stored. False at its end. */
static bool read_stored(struct input *input, struct buf *out)
{
    const struct extent *extent = &input->extent;
    if (extent->length >= 0 && input->consumed >= extent->length)
        return false;
    char *to = buf_reserve(out, BLOCK);
    ssize_t length;
    do
        length = extent->length < 0
                     ? read(extent->fd, to, BLOCK)
                     : pread(extent->fd, to, MIN(BLOCK, extent->length - input->consumed),
                             extent->start + input->consumed);
    while (length < 0 && errno == EINTR);
    if (length < 0)
        input->fault = strerror(errno);
    input->consumed += MAX(length, 0);
    out->length += MAX(length, 0);
    return length > 0;
}

static bool begins_with(struct input *input, struct buf *stored, const char *magic)
{
    while (stored->length < strlen(magic) && read_stored(input, stored))
        continue;
    return stored->length >= strlen(magic) && memcmp(stored->data, magic, strlen(magic)) == 0;
}

static void replace_crs(struct buf *bytes, size_t from)
{
    for (size_t i = from; i < bytes->length; i++)
        if (bytes->data[i] == '\r')
            bytes->data[i] = '\n';
}

/* Turns the bytes from there on into UTF-8. */
static void decode(struct input *input, size_t from)
{
    struct buf *encoded = &input->encoded;
    buf_add(encoded, input->bytes.data + from, input->bytes.length - from);
    input->bytes.length = from;
    char *in = buf_string(encoded);
    size_t left = encoded->length;
    while (left > 0) {
        size_t room = 2 * left;
        char *out = buf_reserve(&input->bytes, room);
        bool is_whole = iconv(input->decoder, &in, &left, &out, &room) != (size_t)-1;
        input->bytes.length = out - input->bytes.data;
        if (is_whole || (errno == EINVAL && !input->at_end))
            break;
        text_add_code(&input->bytes, REPLACEMENT_CHARACTER);
        in += MIN(left, 2);
        left -= MIN(left, 2);
    }
    buf_drop(encoded, encoded->length - left);
}

/* Applies the extent's conversions and its end to the bytes that were just added. */
static void convert(struct input *input, size_t from)
{
    int64_t end = input->extent.content_end - input->dropped;
    if (input->extent.is_utf16)
        decode(input, from);
    if (input->extent.cr_ends_lines)
        replace_crs(&input->bytes, from);
    if (input->extent.content_end && (int64_t)input->bytes.length >= end) {
        input->bytes.length = MAX(end, 0);
        input->at_end = true;
    }
    buf_string(&input->bytes);
}

static void open_decoder(struct input *input)
{
    input->decoder = iconv_open("UTF-8", "UTF-16");
    input->extent.is_utf16 = (intptr_t)input->decoder != -1;
    if (!input->extent.is_utf16)
        input->fault = "it is UTF-16, which this system's iconv cannot convert";
}

void input_open(struct input *input, struct extent extent)
{
    *input = (struct input){.extent = extent};
    if (extent.members) {
        input->zip = zip_open(extent);
    } else if (begins_with(input, &input->bytes, GZIP_MAGIC)) {
        input->gzip = mem_alloc(1, sizeof *input->gzip);
        mem_checked(inflateInit2(input->gzip, GZIP_ONLY) == Z_OK ? input->gzip : NULL);
    } else if (begins_with(input, &input->bytes, ZSTD_MAGIC) ||
               begins_with(input, &input->bytes, PZSTD_MAGIC)) {
        input->zstd = mem_checked(ZSTD_createDCtx());
    }
    if (input->gzip || input->zstd) {
        input->packed = input->bytes;
        input->bytes = (struct buf){0};
    }
    buf_string(&input->bytes);
    if (extent.is_utf16)
        open_decoder(input);
    convert(input, 0);
}

void input_decode_utf16(struct input *input)
{
    open_decoder(input);
    convert(input, 0);
}

bool input_open_file(struct input *input, const char *path, struct error *err)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return fail(err, "cannot open %s: %s", path, strerror(errno));
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(fd);
        return fail(err, "%s is not a regular file", path);
    }
    input_open(input, (struct extent){fd, .length = status.st_size});
    return true;
}

void input_close(struct input *input)
{
    if (input->gzip)
        inflateEnd(input->gzip);
    free(input->gzip);
    ZSTD_freeDCtx(input->zstd);
    zip_close(input->zip);
    if (input->extent.is_utf16)
        iconv_close(input->decoder);
    buf_free(&input->bytes);
    buf_free(&input->packed);
    buf_free(&input->encoded);
    *input = (struct input){.extent.fd = input->extent.fd};
}

static bool unpack_zstd(struct input *input)
{
    struct buf *packed = &input->packed;
    bool starved = packed->length == 0 && !read_stored(input, packed);
    ZSTD_inBuffer from = {packed->data, packed->length, 0};
    ZSTD_outBuffer to = {buf_reserve(&input->bytes, BLOCK), BLOCK, 0};
    size_t result = ZSTD_decompressStream(input->zstd, &to, &from);
    buf_drop(packed, from.pos);
    input->bytes.length += to.pos;
    if (ZSTD_isError(result)) {
        input->fault = "its zstd data is damaged, or needs over 128 MB to unpack";
        return false;
    }
    if (starved && to.pos == 0) {
        input->cut_short = input->in_member;
        return false;
    }
    input->in_member = result != 0;
    return true;
}

/* As gzip does, this reads one member after another, and ignores anything else after the last. */
static bool unpack_gzip(struct input *input)
{
    z_stream *gzip = input->gzip;
    struct buf *packed = &input->packed;
    if (!input->in_member && !begins_with(input, packed, GZIP_MAGIC))
        return false;
    bool starved = packed->length == 0 && !read_stored(input, packed);
    gzip->next_in = (Bytef *)packed->data;
    gzip->avail_in = packed->length;
    gzip->next_out = (Bytef *)buf_reserve(&input->bytes, BLOCK);
    gzip->avail_out = BLOCK;
    int result = inflate(gzip, Z_NO_FLUSH);
    buf_drop(packed, packed->length - gzip->avail_in);
    input->bytes.length += BLOCK - gzip->avail_out;
    input->in_member = result == Z_OK;
    if (result == Z_STREAM_END)
        inflateReset(gzip);
    else if (result == Z_BUF_ERROR)
        input->cut_short = starved;
    else if (result != Z_OK)
        input->fault = "its gzip data is damaged";
    return result == Z_OK || result == Z_STREAM_END;
}

void input_end_lines_at_cr(struct input *input)
{
    input->extent.cr_ends_lines = true;
    replace_crs(&input->bytes, input->at);
}

size_t input_fill(struct input *input, size_t wanted)
{
    while (input->bytes.length - input->at < wanted && !input->at_end) {
        buf_drop(&input->bytes, input->at);
        input->dropped += (int64_t)input->at;
        input->at = 0;
        size_t known = input->bytes.length;
        input->at_end = !(input->gzip   ? unpack_gzip(input)
                          : input->zstd ? unpack_zstd(input)
                          : input->zip  ? zip_read(input->zip, &input->bytes, &input->fault)
                                        : read_stored(input, &input->bytes));
        convert(input, known);
    }
    return input->bytes.length - input->at;
}

void input_seek(struct input *input, int64_t offset)
{
    struct extent extent = input->extent;
    bool is_in_first_block =
        input_offset(input) == 0 && !input->at_end && offset < (int64_t)input->bytes.length;
    if (!input_is_converted(input) && !is_in_first_block) {
        *input = (struct input){
            .bytes = input->bytes, .extent = extent, .consumed = offset, .dropped = offset};
        input->bytes.length = 0;
        buf_string(&input->bytes);
        return;
    }
    /* Readers modify the lines that they have taken, so those must be read from the file again. */
    if (offset < input_offset(input)) {
        input_close(input);
        input_open(input, extent);
    }
    for (size_t available; input_offset(input) < offset && (available = input_fill(input, 1));)
        input->at += MIN((int64_t)available, offset - input_offset(input));
}

size_t input_measure_line(struct input *input, size_t limit)
{
    for (size_t searched = 0;;) {
        size_t available = input_fill(input, searched + 1);
        const char *newline = memchr(input_next(input) + searched, '\n', available - searched);
        if (newline)
            return newline + 1 - input_next(input);
        if (available == searched || available > limit)
            return available;
        searched = available;
    }
}

void input_unread(struct input *input, const char *bytes, size_t length)
{
    struct buf joined = {0};
    buf_add(&joined, bytes, length);
    buf_add(&joined, input_next(input), input->bytes.length - input->at);
    buf_string(&joined);
    buf_free(&input->bytes);
    input->bytes = joined;
    input->dropped += (int64_t)input->at - (int64_t)length;
    input->at = 0;
}

bool input_skip_nuls(struct input *input)
{
    bool any = false;
    for (; input_fill(input, 1) > 0 && *input_next(input) == '\0'; any = true)
        input->at++;
    return any;
}
