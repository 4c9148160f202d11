/* The decoders. What begins as sixel data does is taken for that, and anything else for a file. */
#include "formats/base/text.h"
#include "replay/image/payload.h"
#include "replay/image/sixel.h"
#include "snap/image/decode.h"
#include "tests/fuzz/fuzz.h"

/* A larger one is no different, only slower. */
enum { MAX_PIXELS = 1 << 18 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct image image = {.format = IMAGE_SIXEL};
    buf_add(&image.data, data, size);
    bool is_sixel = is_among(*buf_string(&image.data), "\"#");
    unsigned fault =
        is_sixel ? sixel_measure(image.data.data, &image.size) : payload_identify(&image);
    int64_t pixels = (int64_t)image.size.width * image.size.height;
    if (!fault && pixels > 0 && pixels < MAX_PIXELS) {
        struct bitmap bitmap = image_decode(&image);
        require(!bitmap.pixels ||
                (bitmap.width == image.size.width && bitmap.height == image.size.height));
        if (bitmap.pixels) {
            struct bitmap scaled =
                bitmap_scale(&bitmap, (struct bounds){0, 0, bitmap.width, bitmap.height}, 7, 3);
            bitmap_free(&scaled);
        }
        bitmap_free(&bitmap);
    }
    buf_free(&image.data);
    return 0;
}
