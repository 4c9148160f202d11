#include "snap/image/decode.h"

#include <gif_lib.h>
#include <jerror.h>
#include <jpeglib.h>
#include <setjmp.h>
#include <stdlib.h>

#include "replay/image/payload.h"
#include "replay/image/sixel.h"

#define OPAQUE_BLACK 0xff000000U

static uint32_t opaque(const uint8_t *rgb)
{
    return OPAQUE_BLACK | (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
}

static bool decode_raw(const struct image *image, struct bitmap *bitmap)
{
    size_t count = (size_t)bitmap->width * bitmap->height;
    size_t channels = image->format == IMAGE_RGBA ? 4 : 3;
    struct buf inflated = {0};
    const struct buf *raw = image->is_deflated ? &inflated : &image->data;
    bool ok =
        (!image->is_deflated || !payload_inflate(&image->data, count * channels, &inflated)) &&
        raw->length >= count * channels;
    for (size_t i = 0; ok && i < count; i++) {
        const uint8_t *pixel = (const uint8_t *)raw->data + i * channels;
        bitmap->pixels[i] =
            opaque(pixel) & (channels == 4 ? (uint32_t)pixel[3] << 24 | 0xffffff : ~0U);
    }
    buf_free(&inflated);
    return ok;
}

static void leave_jpeg(j_common_ptr jpeg)
{
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

/* libjpeg would print a warning, and fill what is damaged with grey. */
static void heed_jpeg_warning(j_common_ptr jpeg, int level)
{
    if (level < 0 && jpeg->err->msg_code != JWRN_EXTRANEOUS_DATA)
        leave_jpeg(jpeg);
}

/* A progressive file can ask for one pass over all its pixels with every few bytes. */
static void count_jpeg_scans(j_common_ptr jpeg)
{
    enum { MAX_SCANS = 100 };
    if (((j_decompress_ptr)jpeg)->input_scan_number > MAX_SCANS)
        leave_jpeg(jpeg);
}

/* Adobe's files, which nearly all are, store each ink inverted. */
static uint32_t from_cmyk(const uint8_t *inks, bool is_inverted)
{
    unsigned flip = is_inverted ? 0 : 255;
    uint8_t rgb[3];
    for (int i = 0; i < 3; i++)
        rgb[i] = (inks[i] ^ flip) * (inks[3] ^ flip) / 255;
    return opaque(rgb);
}

static bool read_jpeg(j_decompress_ptr jpeg, const struct buf *data, struct bitmap *bitmap,
                      uint8_t *row)
{
    if (setjmp(*(jmp_buf *)jpeg->client_data))
        return false;
    jpeg_mem_src(jpeg, (const unsigned char *)data->data, data->length);
    jpeg_read_header(jpeg, TRUE);
    if ((int)jpeg->image_width != bitmap->width || (int)jpeg->image_height != bitmap->height)
        return false;
    bool is_cmyk = jpeg->num_components == 4;
    jpeg->out_color_space = is_cmyk ? JCS_CMYK : JCS_RGB;
    jpeg_start_decompress(jpeg);
    for (uint32_t *pixel = bitmap->pixels; jpeg->output_scanline < jpeg->output_height;) {
        jpeg_read_scanlines(jpeg, &row, 1);
        for (size_t x = 0; x < jpeg->output_width; x++)
            *pixel++ =
                is_cmyk ? from_cmyk(row + 4 * x, jpeg->saw_Adobe_marker) : opaque(row + 3 * x);
    }
    return true;
}

static bool decode_jpeg(const struct buf *data, struct bitmap *bitmap)
{
    jmp_buf way_out;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress = {.progress_monitor = count_jpeg_scans};
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &way_out};
    jpeg_create_decompress(&jpeg);
    jpeg.progress = &progress;
    errors.error_exit = leave_jpeg;
    errors.emit_message = heed_jpeg_warning;
    uint8_t *row = mem_alloc(bitmap->width, 4);
    bool ok = read_jpeg(&jpeg, data, bitmap, row);
    jpeg_destroy_decompress(&jpeg);
    free(row);
    return ok;
}

struct unread {
    const char *next, *end;
};

static int feed_gif(GifFileType *gif, GifByteType *bytes, int wanted)
{
    struct unread *unread = gif->UserData;
    int count = (int)MIN(wanted, unread->end - unread->next);
    mem_take(&unread->next, bytes, count);
    return count;
}

/* Reads up to the first frame, and notes which of its colours is transparent. */
static bool find_gif_frame(GifFileType *gif, GraphicsControlBlock *control)
{
    GifRecordType record;
    while (DGifGetRecordType(gif, &record) && record == EXTENSION_RECORD_TYPE) {
        int code;
        GifByteType *block;
        if (!DGifGetExtension(gif, &code, &block))
            return false;
        if (code == GRAPHICS_EXT_FUNC_CODE && block)
            DGifExtensionToGCB(block[0], block + 1, control);
        while (block)
            if (!DGifGetExtensionNext(gif, &block))
                return false;
    }
    return !gif->Error && record == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif);
}

static bool read_gif_row(GifFileType *gif, int transparent, uint32_t *pixels)
{
    const ColorMapObject *map = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
    GifPixelType *row = mem_alloc(gif->Image.Width, 1);
    bool ok = map && DGifGetLine(gif, row, gif->Image.Width);
    for (int x = 0; ok && x < gif->Image.Width; x++) {
        if (row[x] == transparent || row[x] >= map->ColorCount)
            continue;
        GifColorType entry = map->Colors[row[x]];
        pixels[x] = opaque((const uint8_t[]){entry.Red, entry.Green, entry.Blue});
    }
    free(row);
    return ok;
}

static bool read_gif_frame(GifFileType *gif, int transparent, struct bitmap *bitmap)
{
    static const struct pass {
        int first, step;
    } plain[] = {{0, 1}, {0, 0}}, interlaced[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {0, 0}};
    const GifImageDesc *frame = &gif->Image;
    bool ok = frame->Width > 0 && frame->Left + frame->Width <= bitmap->width &&
              frame->Top + frame->Height <= bitmap->height;
    for (const struct pass *pass = frame->Interlace ? interlaced : plain; pass->step; pass++)
        for (size_t y = pass->first; ok && y < (size_t)frame->Height; y += pass->step)
            ok = read_gif_row(gif, transparent,
                              bitmap->pixels + (frame->Top + y) * bitmap->width + frame->Left);
    return ok;
}

static bool decode_gif(const struct buf *data, struct bitmap *bitmap)
{
    struct unread unread = {data->data, data->data + data->length};
    GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
    GifFileType *gif = DGifOpen(&unread, feed_gif, NULL);
    bool ok = gif && find_gif_frame(gif, &control) &&
              read_gif_frame(gif, control.TransparentColor, bitmap);
    if (gif)
        DGifCloseFile(gif, NULL);
    return ok;
}

static bool decode(const struct image *image, struct bitmap *bitmap)
{
    struct pixels size = image->size;
    if (image->format == IMAGE_PNG)
        return bitmap_from_png(bitmap, &image->data, MAX(size.width, size.height)) &&
               bitmap->width == size.width && bitmap->height == size.height;
    *bitmap = bitmap_new(size.width, size.height);
    if (image->format == IMAGE_JPEG)
        return decode_jpeg(&image->data, bitmap);
    if (image->format == IMAGE_GIF)
        return decode_gif(&image->data, bitmap);
    if (image->format != IMAGE_SIXEL)
        return decode_raw(image, bitmap);
    sixel_draw(image->data.data, size, bitmap->pixels);
    return true;
}

struct bitmap image_decode(const struct image *image)
{
    struct bitmap bitmap = {0};
    if (!decode(image, &bitmap))
        bitmap_free(&bitmap);
    return bitmap;
}
