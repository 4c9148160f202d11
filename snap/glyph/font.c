#include "snap/glyph/font.h"

#include <errno.h>
#include <fcntl.h>
#include <hb-ot.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/text.h"

enum { DIRECTORY_SIZE = 12, RECORD_SIZE = 16, SMALLEST_FONT = 64 };

static uint32_t read32(const unsigned char *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

struct font *font_from_memory(const unsigned char *bytes)
{
    struct font *font = mem_alloc(1, sizeof *font);
    stbtt_InitFont(&font->info, bytes, 0);
    for (size_t i = 0; i < read32(bytes + 4) >> 16; i++) {
        const unsigned char *record = bytes + DIRECTORY_SIZE + i * RECORD_SIZE;
        font->size = MAX(font->size, (size_t)read32(record + 8) + read32(record + 12));
    }
    return font;
}

static uint32_t checksum(const unsigned char *table, size_t length)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += (uint32_t)table[i] << (24 - 8 * (i % 4));
    return sum;
}

static bool check_tables(const struct font *font, size_t start, bool verify, struct error *err)
{
    const unsigned char *bytes = font->mapping;
    size_t count = start + DIRECTORY_SIZE <= font->size ? read32(bytes + start + 4) >> 16 : 0;
    if (count == 0 || start + DIRECTORY_SIZE + count * RECORD_SIZE > font->size)
        return fail(err, "the font is damaged: its table directory is cut short");
    for (size_t i = 0; i < count; i++) {
        const unsigned char *record = bytes + start + DIRECTORY_SIZE + i * RECORD_SIZE;
        char tag[5] = {0};
        memcpy(tag, record, 4);
        size_t offset = read32(record + 8);
        size_t length = read32(record + 12);
        if (offset > font->size || length > font->size - offset)
            return fail(err, "the font is damaged: its '%s' table is cut short", tag);
        if (verify && text_choice("cmap|glyf|loca|hmtx|hhea|maxp|CFF ", tag) >= 0 &&
            checksum(bytes + offset, length) != read32(record + 4))
            return fail(err, "the font is damaged: its '%s' table fails its checksum", tag);
    }
    return true;
}

static bool read_face(struct font *font, int index, bool verify, struct error *err)
{
    const unsigned char *bytes = font->mapping;
    if (memcmp(bytes, "wOF", 3) == 0)
        return fail(err, "WOFF fonts are not supported; use a .ttf or .otf file");
    bool listed = DIRECTORY_SIZE + 4 * ((size_t)index + 1) <= font->size;
    int start = listed ? stbtt_GetFontOffsetForIndex(bytes, index) : -1;
    if (start < 0)
        return fail(err, "not a TrueType or OpenType font");
    if (!check_tables(font, start, verify, err))
        return false;
    if (!stbtt_InitFont(&font->info, bytes, start))
        return fail(err, "the font has no TrueType or CFF outlines (bitmap, colour and CFF2 fonts "
                         "cannot be the text font)");
    float scale = stbtt_ScaleForMappingEmToPixels(&font->info, 1);
    return (scale > 0 && scale <= 1.0F / 16) ||
           fail(err, "the font is damaged: its em size is invalid");
}

static bool map_file(struct font *font, const char *path, struct error *err)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return fail(err, "%s", strerror(errno));
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size >= SMALLEST_FONT) {
        font->size = status.st_size;
        font->mapping = mmap(NULL, font->size, PROT_READ, MAP_PRIVATE, fd, 0);
    }
    close(fd);
    if (font->mapping == MAP_FAILED)
        font->mapping = NULL;
    return font->mapping || fail(err, "not a TrueType or OpenType font");
}

struct font *font_open(const char *path, int index, bool verify, struct error *err)
{
    struct font *font = mem_alloc(1, sizeof *font);
    font->index = index;
    if (map_file(font, path, err) && read_face(font, index, verify, err))
        return font;
    error_prefix(err, "%s", path);
    font_close(font);
    return NULL;
}

void font_close(void *font)
{
    struct font *closed = font;
    if (closed && closed->shaper)
        hb_font_destroy(closed->shaper);
    if (closed && closed->mapping)
        munmap(closed->mapping, closed->size);
    free(closed);
}

int font_glyph(const struct font *font, uint32_t code)
{
    return stbtt_FindGlyphIndex(&font->info, (int)code);
}

bool font_has(const struct font *font, uint32_t code)
{
    return font && font_glyph(font, code) != 0;
}

bool font_covers(const struct font *font, const struct cluster *text)
{
    for (uint32_t i = 0; i < text->count; i++)
        if (!font_has(font, text->codes[i]) && !code_has_no_ink(text->codes[i]))
            return false;
    return font != NULL;
}

double font_scale(const struct font *font, double em)
{
    return em * stbtt_ScaleForMappingEmToPixels(&font->info, 1);
}

hb_font_t *font_shaper(struct font *font)
{
    if (!font->shaper) {
        hb_blob_t *file = hb_blob_create((const char *)font->info.data, font->size,
                                         HB_MEMORY_MODE_READONLY, NULL, NULL);
        hb_face_t *face = hb_face_create(file, font->index);
        font->shaper = hb_font_create(face);
        hb_face_destroy(face);
        hb_blob_destroy(file);
    }
    return font->shaper;
}

uint32_t font_checksum(const struct font *font)
{
    enum { PLACE_IN_HEAD = 8 };
    return read32(font->info.data + font->info.head + PLACE_IN_HEAD);
}

int font_default_weight(struct font *font)
{
    hb_ot_var_axis_info_t axis;
    hb_face_t *face = hb_font_get_face(font_shaper(font));
    return hb_ot_var_find_axis_info(face, HB_OT_TAG_VAR_AXIS_WEIGHT, &axis)
               ? (int)axis.default_value
               : 0;
}

double font_outline(const struct font *font, int glyph, double em, struct path *path)
{
    double scale = font_scale(font, em);
    stbtt_vertex *vertices = NULL;
    int count = stbtt_GetGlyphShape(&font->info, glyph, &vertices);
    for (const stbtt_vertex *v = vertices; count > 0; count--, v++) {
        struct vec end = {v->x * scale, -v->y * scale};
        struct vec first = {v->cx * scale, -v->cy * scale};
        if (v->type == STBTT_vcubic)
            path_add(path,
                     (struct path_step){'C', {first, {v->cx1 * scale, -v->cy1 * scale}, end}});
        else if (v->type == STBTT_vcurve)
            path_add(path, (struct path_step){'Q', {first, end}});
        else
            path_add(path, (struct path_step){v->type == STBTT_vmove ? 'M' : 'L', {end}});
    }
    stbtt_FreeShape(&font->info, vertices);
    int advance;
    stbtt_GetGlyphHMetrics(&font->info, glyph, &advance, NULL);
    return advance * scale;
}

double font_middle(const struct font *font, double em)
{
    int ascent;
    int descent;
    stbtt_GetFontVMetrics(&font->info, &ascent, &descent, NULL);
    return (ascent + descent) / 2.0 * font_scale(font, em);
}
