#include "replay/image/payload.h"

#include <zlib.h>

#include "formats/base/text.h"
#include "replay/image/image_store.h"

/* The one kind of TIFF that chafa sends to iTerm2: little-endian RGB or RGBA in one plain strip. */

#define TIFF_SIGNATURE "II*"

enum { ENTRY_SIZE = 12, TYPE_SHORT = 3, RGB_PHOTOMETRIC = 2 };

enum tag {
    TAG_WIDTH = 256,
    TAG_HEIGHT = 257,
    TAG_COMPRESSION = 259,
    TAG_PHOTOMETRIC = 262,
    TAG_STRIP_OFFSET = 273,
    TAG_SAMPLES = 277,
    TAG_STRIP_BYTES = 279,
    TAG_PLANES = 284,
};

/* 0 past the end. */
static int64_t little_endian(const struct buf *file, int64_t at, int count)
{
    int64_t value = 0;
    for (int i = count - 1; i >= 0 && at + count <= (int64_t)file->length; i--)
        value = value << 8 | (uint8_t)file->data[at + i];
    return value;
}

/* Its one value; or `usual` if it is absent, and -1 if it has several. */
static int64_t value_of(const struct buf *file, enum tag tag, int64_t usual)
{
    int64_t directory = little_endian(file, 4, 4);
    for (int64_t i = 0; i < little_endian(file, directory, 2); i++) {
        int64_t entry = directory + 2 + i * ENTRY_SIZE;
        if (little_endian(file, entry, 2) != tag)
            continue;
        int size = little_endian(file, entry + 2, 2) == TYPE_SHORT ? 2 : 4;
        return little_endian(file, entry + 4, 4) == 1 ? little_endian(file, entry + 8, size) : -1;
    }
    return usual;
}

/* Leaves the image as raw pixels. Returns 0, or an enum image_fault. */
static unsigned tiff_unwrap(struct image *image)
{
    struct buf *file = &image->data;
    int64_t width = value_of(file, TAG_WIDTH, 0);
    int64_t height = value_of(file, TAG_HEIGHT, 0);
    int64_t samples = value_of(file, TAG_SAMPLES, 1);
    int64_t offset = value_of(file, TAG_STRIP_OFFSET, 0);
    int64_t length = value_of(file, TAG_STRIP_BYTES, 0);
    if (width <= 0 || height <= 0 || offset + length > (int64_t)file->length)
        return IMAGE_DAMAGED;
    if (!image_size_is_allowed(width, height))
        return IMAGE_OVERSIZED;
    bool is_plain = value_of(file, TAG_COMPRESSION, 1) == 1 && value_of(file, TAG_PLANES, 1) == 1 &&
                    value_of(file, TAG_PHOTOMETRIC, 0) == RGB_PHOTOMETRIC;
    if (!is_plain || (samples != 3 && samples != 4) || offset < 0 ||
        length != width * height * samples)
        return IMAGE_UNSUPPORTED;
    image->format = samples == 3 ? IMAGE_RGB : IMAGE_RGBA;
    image->size = (struct pixels){(int)width, (int)height};
    buf_drop(file, offset);
    file->length = length;
    return 0;
}

unsigned payload_decode(const char *text, struct buf *out)
{
    if (!text_decode_base64(out, text))
        return IMAGE_DAMAGED;
    return out->length > MAX_IMAGE_BYTES ? IMAGE_OVERSIZED : 0;
}

unsigned payload_inflate(const struct buf *data, size_t max, struct buf *out)
{
    enum { BEST_RATIO = 1032 };
    uLongf length = MIN(max, BEST_RATIO * data->length);
    int result = uncompress((Bytef *)buf_reserve(out, length), &length, (const Bytef *)data->data,
                            data->length);
    out->length += length;
    return result == Z_OK ? 0 : result == Z_BUF_ERROR ? IMAGE_OVERSIZED : IMAGE_DAMAGED;
}

static int64_t big_endian(const uint8_t *bytes, int count)
{
    int64_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

/* Where the frame's header begins, or 0. */
static size_t find_jpeg_frame(const uint8_t *bytes, size_t length)
{
    enum { FRAME_HEADER = 9 };
    for (size_t at = 2; at + FRAME_HEADER <= length;) {
        /* Some encoders leave padding between two segments. */
        uint8_t marker = bytes[at] == 0xff && bytes[at + 1] ? bytes[at + 1] : 0xff;
        if (marker >= 0xc0 && marker <= 0xcf && marker != 0xc4 && marker != 0xc8 && marker != 0xcc)
            return at;
        at += marker == 0xff ? 1 : 2 + big_endian(bytes + at + 2, 2);
    }
    return 0;
}

unsigned payload_identify(struct image *image)
{
    enum { SHORTEST_FILE = 24 };
    const uint8_t *bytes = (const uint8_t *)image->data.data;
    int64_t width;
    int64_t height;
    if (image->data.length < SHORTEST_FILE)
        return IMAGE_DAMAGED;
    if (memcmp(bytes, "\x89PNG", 4) == 0) {
        image->format = IMAGE_PNG;
        width = big_endian(bytes + 16, 4);
        height = big_endian(bytes + 20, 4);
    } else if (memcmp(bytes, "GIF8", 4) == 0) {
        image->format = IMAGE_GIF;
        width = bytes[6] | bytes[7] << 8;
        height = bytes[8] | bytes[9] << 8;
    } else if (memcmp(bytes, "\xff\xd8\xff", 3) == 0) {
        size_t frame = find_jpeg_frame(bytes, image->data.length);
        image->format = IMAGE_JPEG;
        width = frame ? big_endian(bytes + frame + 7, 2) : 0;
        height = big_endian(bytes + frame + 5, 2);
    } else {
        return memcmp(bytes, TIFF_SIGNATURE, sizeof TIFF_SIGNATURE) == 0 ? tiff_unwrap(image)
                                                                         : IMAGE_UNSUPPORTED;
    }
    if (!image_size_is_allowed(width, height))
        return IMAGE_OVERSIZED;
    image->size = (struct pixels){(int)width, (int)height};
    return width > 0 && height > 0 ? 0 : IMAGE_DAMAGED;
}
