#include "snap/raster/png_file.h"

#include <arpa/inet.h>
#include <png.h>
#include <stdlib.h>

#include "snap/raster/raster.h"
#include "snap/stamp.h"

struct row_source {
    const struct picture *picture;
    struct tiles tiles;
    struct raster *rasters;
    uint32_t *pixels;
    uint8_t *bytes;
    int channels;
};

static void source_open(struct row_source *source, const struct picture *picture, int channels)
{
    *source = (struct row_source){.picture = picture,
                                  .rasters = mem_alloc(picture->count, sizeof(struct raster)),
                                  .pixels = mem_alloc(picture->width, sizeof(uint32_t)),
                                  .bytes = mem_alloc(picture->width, 4),
                                  .channels = channels};
    tiles_init(&source->tiles, picture->scenes[0].scene.look);
    for (size_t i = 0; i < picture->count; i++) {
        raster_init(&source->rasters[i], &picture->scenes[i].scene, &source->tiles);
        raster_update(&source->rasters[i]);
    }
}

static void source_close(struct row_source *source)
{
    for (size_t i = 0; i < source->picture->count; i++)
        raster_free(&source->rasters[i]);
    tiles_free(&source->tiles);
    free(source->rasters);
    free(source->pixels);
    free(source->bytes);
}

static const uint8_t *source_row(struct row_source *source, int y)
{
    const struct picture *picture = source->picture;
    int width = picture->width;
    uint32_t *pixels = source->pixels;
    memset(pixels, 0, width * sizeof *pixels);
    for (size_t i = 0; i < picture->count; i++) {
        const struct placed_scene *placed = &picture->scenes[i];
        if (y >= placed->at.y && y < placed->at.y + placed->scene.layout.height)
            raster_read_row(&source->rasters[i], y - placed->at.y, pixels + placed->at.x);
    }
    for (int x = 0; picture->has_backdrop && x < width; x++)
        if (pixels[x] < OPAQUE)
            pixels[x] = OPAQUE | rgb_mix(picture->backdrop.in[0], pixels[x], pixels[x] >> 24);
    uint8_t *next = source->bytes;
    for (int x = 0, channels = source->channels; x < width; x++, next += channels) {
        uint32_t rgba = htonl(pixels[x] << 8 | pixels[x] >> 24);
        memcpy(next, &rgba, sizeof rgba);
    }
    return source->bytes;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t length)
{
    fwrite(bytes, 1, length, png_get_io_ptr(png));
}

static void add_notes(png_structp png, png_infop info, const struct picture *picture)
{
    struct stamp stamp = stamp_of(picture);
    const char *alt = picture->scenes[0].scene.look->options.alt;
    png_text description = {PNG_ITXT_COMPRESSION_NONE, "Description", .text = (char *)alt};
    png_text comment = {PNG_TEXT_COMPRESSION_NONE, "Comment", .text = stamp.text};
    if (alt)
        png_set_text(png, info, &description, 1);
    png_set_text(png, info, &comment, 1);
    struct buf rows = {0};
    stamp_write_rows(picture, &rows);
    png_text checksums = {PNG_TEXT_COMPRESSION_NONE, "Rows", .text = buf_string(&rows)};
    if (picture->rows.count > 0)
        png_set_text(png, info, &checksums, 1);
    buf_free(&rows);
}

static bool encode(png_structp png, png_infop info, struct row_source *source, FILE *file)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_write_fn(png, file, write_bytes, NULL);
    png_set_IHDR(png, info, source->picture->width, source->picture->height, 8,
                 source->channels == 4 ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Text repeats exactly, which deflate finds best in unfiltered rows. */
    png_set_filter(png, 0, PNG_FILTER_NONE);
    png_set_compression_level(png, 2); /* half the time of level 6, for a tenth more bytes */
    png_write_info(png, info);
    for (int y = 0; y < source->picture->height; y++)
        png_write_row(png, source_row(source, y));
    add_notes(png, info, source->picture);
    png_write_end(png, info);
    return true;
}

bool png_file_write(const struct picture *picture, FILE *file, struct error *err)
{
    struct row_source source;
    const struct scene *scene = &picture->scenes[0].scene;
    bool has_alpha = chrome_has_transparency(scene->look, &scene->layout) && !picture->has_backdrop;
    source_open(&source, picture, has_alpha ? 4 : 3);
    png_structp png = mem_checked(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL));
    png_infop info = mem_checked(png_create_info_struct(png));
    bool ok = encode(png, info, &source, file) || fail(err, "libpng could not encode the picture");
    png_destroy_write_struct(&png, &info);
    source_close(&source);
    return ok;
}

/* Its right is 0 if nothing differs. */
static struct rect find_difference(const struct picture *picture, const uint8_t *stored)
{
    struct row_source source;
    struct rect area = {picture->width, picture->height, 0, 0};
    source_open(&source, picture, 4);
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *ours = source_row(&source, y);
        for (int x = 0; x < picture->width; x++, ours += 4, stored += 4)
            if (memcmp(ours, stored, 4) != 0 && (ours[3] || stored[3]))
                area = rect_union(area, (struct rect){x, y, x + 1, y + 1});
    }
    source_close(&source);
    return area;
}

static bool describe_difference(const struct picture *picture, struct rect area, const char *path,
                                struct error *err)
{
    const struct scene *scene = &picture->scenes[0].scene;
    const struct metrics *cell = &scene->look->glyphs.cell;
    struct point grid = scene->layout.grid;
    int top = scene->view.top - scene->heading_rows;
    char cells[80] = "";
    if (!picture->has_backdrop && area.bottom > grid.y)
        snprintf(cells, sizeof cells, " (columns %d-%d, rows %d-%d)",
                 scene->view.left + clamp((area.left - grid.x) / cell->width, 0, scene->cols - 1),
                 scene->view.left +
                     clamp((area.right - 1 - grid.x) / cell->width, 0, scene->cols - 1),
                 top + clamp((area.top - grid.y) / cell->height, 0, scene->rows - 1),
                 top + clamp((area.bottom - 1 - grid.y) / cell->height, 0, scene->rows - 1));
    return fail_with(err, STATUS_NO_MATCH,
                     "%s is out of date: it differs at pixels x %d-%d, y %d-%d%s", path, area.left,
                     area.right - 1, area.top, area.bottom - 1, cells);
}

bool png_file_compare(const struct picture *picture, const char *path, struct error *err)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t *stored = NULL;
    bool ok = png_image_begin_read_from_file(&image, path);
    if (ok && ((int)image.width != picture->width || (int)image.height != picture->height)) {
        png_image_free(&image);
        return fail_with(err, STATUS_NO_MATCH,
                         "%s is out of date: it is %ux%u pixels, and should be %dx%d", path,
                         image.width, image.height, picture->width, picture->height);
    }
    if (ok) {
        image.format = PNG_FORMAT_RGBA;
        stored = mem_alloc((size_t)image.width * image.height, 4);
        ok = png_image_finish_read(&image, NULL, stored, 0, NULL);
    }
    if (!ok)
        error_set(err, STATUS_NO_MATCH, "%s is out of date: it cannot be read as PNG: %s", path,
                  image.message);
    struct rect area = ok ? find_difference(picture, stored) : (struct rect){0};
    free(stored);
    png_image_free(&image);
    return ok && (area.right == 0 || describe_difference(picture, area, path, err));
}
