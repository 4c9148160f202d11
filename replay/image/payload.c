#include "replay/image/payload.h"

#include <zlib.h>

#include "formats/base/text.h"
#include "replay/image/tiff.h"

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
    for (size_t at = 2; at + FRAME_HEADER <= length && bytes[at] == 0xff;) {
        uint8_t marker = bytes[at + 1];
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
