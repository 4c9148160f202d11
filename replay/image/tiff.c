#include "replay/image/tiff.h"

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

unsigned tiff_unwrap(struct image *image)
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
