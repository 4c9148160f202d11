#include "snap/glyph/emoji.h"

#include <hb-ot.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>

enum { MAX_SIDE = 1024 };

static void find_font(struct emoji_font *font, struct system_fonts *system)
{
    font->searched = true;
    const char *path;
    for (int nth = 0; !font->font && (path = system_color_font(system, nth)); nth++) {
        hb_blob_t *file = hb_blob_create_from_file(path);
        hb_face_t *face = hb_face_create(file, 0);
        if (hb_ot_color_has_png(face))
            font->font = hb_font_create(face);
        hb_face_destroy(face);
        hb_blob_destroy(file);
    }
}

static void find_png(hb_font_t *font, const uint32_t *codes, int count, struct buf *png)
{
    hb_buffer_t *text = hb_buffer_create();
    hb_buffer_add_utf32(text, codes, count, 0, count);
    hb_buffer_set_direction(text, HB_DIRECTION_LTR);
    hb_buffer_set_script(text, HB_SCRIPT_COMMON);
    hb_shape(font, text, NULL, 0);
    unsigned length;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(text, &length);
    if (length > 0 && glyphs[0].codepoint != 0) {
        hb_blob_t *blob = hb_ot_color_glyph_reference_png(font, glyphs[0].codepoint);
        const char *bytes = hb_blob_get_data(blob, &length);
        buf_add(png, bytes, length);
        hb_blob_destroy(blob);
    }
    hb_buffer_destroy(text);
}

static double overlap(int pixel, double from, double to)
{
    return fmin(pixel + 1, to) - fmax(pixel, from);
}

/* The mean of an area of the source, with colours weighted by their alpha. */
static uint32_t average(const png_image *image, const uint8_t *rgba, struct bounds area)
{
    double sum[4] = {0};
    for (int y = (int)area.top; y < area.bottom && y < (int)image->height; y++) {
        for (int x = (int)area.left; x < area.right && x < (int)image->width; x++) {
            const uint8_t *pixel = rgba + 4 * ((size_t)y * image->width + x);
            double weight =
                pixel[3] * overlap(x, area.left, area.right) * overlap(y, area.top, area.bottom);
            for (int channel = 0; channel < 3; channel++)
                sum[channel] += weight * pixel[channel];
            sum[3] += weight;
        }
    }
    uint32_t result = lround(sum[3] / ((area.right - area.left) * (area.bottom - area.top)));
    for (int channel = 0; channel < 3; channel++)
        result = result << 8 | (sum[3] > 0 ? lround(sum[channel] / sum[3]) : 0);
    return result;
}

static void fit(struct emoji *emoji, const png_image *image, const uint8_t *rgba,
                const struct metrics *metrics, int cells)
{
    double scale = fmin((double)cells * metrics->width / image->width,
                        fmin(metrics->height, 1.2 * metrics->em) / image->height);
    emoji->width = (int)fmax(round(image->width * scale), 1);
    emoji->height = (int)fmax(round(image->height * scale), 1);
    emoji->left = (cells * metrics->width - emoji->width) / 2;
    emoji->top = (metrics->height - emoji->height) / 2;
    emoji->pixels = mem_alloc((size_t)emoji->width * emoji->height, sizeof *emoji->pixels);
    struct vec step = {(double)image->width / emoji->width, (double)image->height / emoji->height};
    for (int y = 0; y < emoji->height; y++)
        for (int x = 0; x < emoji->width; x++)
            emoji->pixels[y * emoji->width + x] = average(
                image, rgba,
                (struct bounds){x * step.x, y * step.y, (x + 1) * step.x, (y + 1) * step.y});
}

struct emoji *emoji_load(struct emoji_font *font, struct system_fonts *system,
                         const uint32_t *codes, int count, const struct metrics *metrics, int cells)
{
    if (!font->searched)
        find_font(font, system);
    struct emoji *emoji = mem_alloc(1, sizeof *emoji);
    if (font->font)
        find_png(font->font, codes, count, &emoji->png);
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (emoji->png.length &&
        png_image_begin_read_from_memory(&image, emoji->png.data, emoji->png.length) &&
        image.width <= MAX_SIDE && image.height <= MAX_SIDE) {
        image.format = PNG_FORMAT_RGBA;
        uint8_t *rgba = mem_alloc((size_t)image.width * image.height, 4);
        if (png_image_finish_read(&image, NULL, rgba, 0, NULL))
            fit(emoji, &image, rgba, metrics, cells);
        free(rgba);
    }
    png_image_free(&image);
    if (emoji->pixels)
        return emoji;
    emoji_free(emoji);
    return NULL;
}

void emoji_free(struct emoji *emoji)
{
    if (!emoji)
        return;
    free(emoji->pixels);
    buf_free(&emoji->png);
    free(emoji);
}

void emoji_font_free(struct emoji_font *font)
{
    hb_font_destroy(font->font);
}
