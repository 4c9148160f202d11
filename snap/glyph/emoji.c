#include "snap/glyph/emoji.h"

#include <hb-ot.h>
#include <math.h>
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

static void fit(struct emoji *emoji, const struct bitmap *picture, const struct metrics *metrics,
                int cells)
{
    double scale = fmin((double)cells * metrics->width / picture->width,
                        fmin(metrics->height, 1.2 * metrics->em) / picture->height);
    int width = (int)fmax(round(picture->width * scale), 1);
    int height = (int)fmax(round(picture->height * scale), 1);
    emoji->left = (cells * metrics->width - width) / 2;
    emoji->top = (metrics->height - height) / 2;
    emoji->bitmap = bitmap_scale(picture, (struct bounds){0, 0, picture->width, picture->height},
                                 width, height);
}

struct emoji *emoji_load(struct emoji_font *font, struct system_fonts *system,
                         const uint32_t *codes, int count, const struct metrics *metrics, int cells)
{
    if (!font->searched)
        find_font(font, system);
    struct emoji *emoji = mem_alloc(1, sizeof *emoji);
    if (font->font)
        find_png(font->font, codes, count, &emoji->png);
    struct bitmap picture = {0};
    if (bitmap_from_png(&picture, &emoji->png, MAX_SIDE))
        fit(emoji, &picture, metrics, cells);
    bitmap_free(&picture);
    if (emoji->bitmap.pixels)
        return emoji;
    emoji_free(emoji);
    return NULL;
}

void emoji_free(struct emoji *emoji)
{
    if (!emoji)
        return;
    bitmap_free(&emoji->bitmap);
    buf_free(&emoji->png);
    free(emoji);
}

void emoji_font_free(struct emoji_font *font)
{
    hb_font_destroy(font->font);
}
