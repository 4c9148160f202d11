#include "snap/glyph/shaping.h"

bool code_needs_shaping(uint32_t code)
{
    static const uint32_t blocks[][2] = {
        {0x0600, 0x109f}, /* Arabic, the scripts of India, and on to Myanmar */
        {0x1780, 0x17ff}, /* Khmer */
    };
    for (size_t i = 0; i < COUNT_OF(blocks) && code >= blocks[i][0]; i++)
        if (code <= blocks[i][1])
            return true;
    return false;
}

static hb_buffer_t *fill_buffer(const struct cluster *letters, size_t count)
{
    hb_buffer_t *buffer = hb_buffer_create();
    hb_buffer_set_content_type(buffer, HB_BUFFER_CONTENT_TYPE_UNICODE);
    for (size_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < letters[i].count; k++)
            hb_buffer_add(buffer, letters[i].codes[k], i);
    /* So that the user's locale does not change a picture. */
    hb_buffer_set_language(buffer, hb_language_from_string("und", -1));
    hb_buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
    hb_buffer_guess_segment_properties(buffer);
    return buffer;
}

struct shaped shape_letters(struct font *font, const struct cluster *letters, size_t count,
                            double em)
{
    hb_buffer_t *buffer = fill_buffer(letters, count);
    hb_shape(font_shaper(font), buffer, NULL, 0);
    unsigned length;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &length);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    double scale = font_scale(font, em);
    struct shaped shaped = {mem_alloc(length + 1, sizeof *shaped.glyphs), length, 0,
                            hb_buffer_get_direction(buffer) == HB_DIRECTION_RTL};
    for (unsigned i = 0; i < length; i++) {
        const struct cluster *letter = &letters[infos[i].cluster];
        int id = (int)infos[i].codepoint;
        shaped.glyphs[i] = (struct shaped_glyph){
            id,
            infos[i].cluster,
            {shaped.advance + positions[i].x_offset * scale, -positions[i].y_offset * scale},
            positions[i].x_advance * scale,
            letter->count == 1 && id == font_glyph(font, letter->codes[0])};
        shaped.advance += shaped.glyphs[i].advance;
    }
    hb_buffer_destroy(buffer);
    return shaped;
}
