#include "snap/image/bitmap.h"

#include <arpa/inet.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>

/* For one pixel, so that a huge image in a few cells costs no more than a small one. */
enum { MAX_SAMPLES_A_SIDE = 16 };

static size_t pixel_count(const struct bitmap *bitmap)
{
    return (size_t)bitmap->width * bitmap->height;
}

struct bitmap bitmap_new(int width, int height)
{
    return (struct bitmap){width, height, mem_alloc((size_t)width * height, sizeof(uint32_t))};
}

void bitmap_free(struct bitmap *bitmap)
{
    free(bitmap->pixels);
    *bitmap = (struct bitmap){0};
}

/* Turns pixels that were stored as red, green, blue and alpha bytes into ours. */
static void adopt_rgba(struct bitmap *bitmap)
{
    for (size_t i = 0; i < pixel_count(bitmap); i++) {
        uint32_t rgba = ntohl(bitmap->pixels[i]);
        bitmap->pixels[i] = rgba >> 8 | rgba << 24;
    }
}

bool bitmap_from_png(struct bitmap *bitmap, const struct buf *png, int max)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool ok = png->length > 0 && png_image_begin_read_from_memory(&image, png->data, png->length) &&
              image.width <= (unsigned)max && image.height <= (unsigned)max;
    if (ok) {
        image.format = PNG_FORMAT_RGBA;
        image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
        *bitmap = bitmap_new((int)image.width, (int)image.height);
        ok = png_image_finish_read(&image, NULL, bitmap->pixels, 0, NULL);
        adopt_rgba(bitmap);
    }
    png_image_free(&image);
    return ok;
}

void bitmap_write_png(const struct bitmap *bitmap, struct buf *out)
{
    bool is_opaque = true;
    for (size_t i = 0; i < pixel_count(bitmap); i++)
        is_opaque &= bitmap->pixels[i] >> 24 == 255;
    size_t channels = is_opaque ? 3 : 4;
    uint8_t *bytes = mem_alloc(pixel_count(bitmap) + 1, channels);
    for (size_t i = 0; i < pixel_count(bitmap); i++) {
        uint32_t rgba = htonl(bitmap->pixels[i] << 8 | bitmap->pixels[i] >> 24);
        memcpy(bytes + i * channels, &rgba, sizeof rgba);
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = bitmap->width,
                       .height = bitmap->height,
                       .format = is_opaque ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA};
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    if (png_image_write_to_memory(&image, buf_reserve(out, length), &length, 0, bytes, 0, NULL))
        out->length += length;
    free(bytes);
}

/* The source pixels that make one pixel, along one axis. */
struct footprint {
    double from, to;
    int stride;
};

/* It is at least one pixel wide, which blends the pixels of an image that is enlarged. */
static struct footprint footprint_of(double from, double to, double size, int pixel)
{
    double step = (to - from) / size;
    double middle = fmin(fmax(from + (pixel + 0.5) * step, from), to);
    double reach = fmax(step, 1) / 2;
    return (struct footprint){fmax(middle - reach, from), fmin(middle + reach, to),
                              (int)ceil(2 * reach / MAX_SAMPLES_A_SIDE)};
}

static double overlap(int pixel, struct footprint footprint)
{
    return fmin(pixel + 1, footprint.to) - fmax(pixel, footprint.from);
}

uint32_t bitmap_sample(const struct bitmap *bitmap, struct bounds area, struct vec size, int x,
                       int y)
{
    struct footprint across = footprint_of(area.left, area.right, size.x, x);
    struct footprint down = footprint_of(area.top, area.bottom, size.y, y);
    double total = 0;
    double alpha = 0;
    double sums[3] = {0};
    for (int row = (int)down.from; row < down.to; row += down.stride) {
        for (int column = (int)across.from; column < across.to; column += across.stride) {
            uint32_t pixel = bitmap->pixels[(size_t)row * bitmap->width + column];
            double share = overlap(column, across) * overlap(row, down);
            double weight = share * (pixel >> 24);
            total += share;
            alpha += weight;
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += weight * (pixel >> (16 - 8 * channel) & 255);
        }
    }
    if (alpha <= 0)
        return 0;
    uint32_t mean = (uint32_t)lround(alpha / total);
    for (int channel = 0; channel < 3; channel++)
        mean = mean << 8 | (uint32_t)lround(sums[channel] / alpha);
    return mean;
}

struct bitmap bitmap_scale(const struct bitmap *bitmap, struct bounds area, int width, int height)
{
    struct bitmap scaled = bitmap_new(width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            scaled.pixels[(size_t)y * width + x] =
                bitmap_sample(bitmap, area, (struct vec){width, height}, x, y);
    return scaled;
}
