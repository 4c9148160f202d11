#include "snap/scene/content.h"

#include <zlib.h>

#include "formats/base/paths.h"
#include "formats/base/text.h"

static uint32_t add_bytes(uint32_t checksum, const struct buf *bytes)
{
    return bytes->length ? crc32_z(checksum, (const Bytef *)bytes->data, bytes->length) : checksum;
}

/* An option that is added later must add nothing here while it is not given. */
static void describe_look(const struct look *look, struct buf *out)
{
    const struct look_options *options = &look->options;
    const struct frame_options *frame = &options->frame;
    for (const struct theme *theme = look->themes; theme < look->themes + 2; theme++) {
        buf_printf(out, "theme %x %x %x", theme->fg, theme->bg,
                   theme->has_cursor ? theme->cursor : theme->fg);
        for (size_t i = 0; i < COUNT_OF(theme->palette); i++)
            buf_printf(out, " %x", theme->palette[i]);
    }
    for (int i = 0; i < options->fonts.count; i++)
        buf_printf(out, "\nfont %s", path_file_name(options->fonts.items[i]));
    buf_printf(out, "\ntype %g %g %g %g %d %d", look->asked_font_size, options->type.line_height,
               options->type.scale, options->type.letter_spacing, options->ligatures,
               options->bidi);
    buf_printf(out, "\nframe %d %d %d %d %d %d %d %d %d %d %x %x", options->padding,
               options->window, frame->margin, frame->radius, frame->bar_style, frame->width,
               frame->height, frame->bar_height, frame->shadow, frame->background != NULL,
               look->backdrop[0], look->backdrop[1]);
    buf_printf(out, "\nink %g %d\nhighlight %s\nalt %s\ncommand %s\n", options->min_contrast,
               options->bold_is_bright, options->highlight ? options->highlight : "",
               options->alt ? options->alt : "", look->command ? look->command : "");
}

static void describe_style(struct style style, struct buf *out)
{
    if (!style_is_default(&style))
        buf_printf(out, "\033%x %x %x %x %x;", style.fg, style.bg, style.underline_color,
                   (unsigned)style.attrs, (unsigned)style.underline_shape);
}

/* What is concealed must not be guessed from the checksum. */
static void describe_cells(const struct row *row, struct rect view, int cols, struct buf *out)
{
    for (int x = view.left; x < view.right; x++) {
        struct style style = x < cols ? row_style(row, x) : (struct style){0};
        describe_style(style, out);
        if (style.attrs & ATTR_CONCEAL || x >= row->length) {
            buf_add_char(out, ' ');
            continue;
        }
        row_write_text(row, x, x + 1, out);
        if (row_link(row, x))
            buf_printf(out, "\033link %s\033", row_link(row, x));
    }
}

static void describe_rect(struct rect rect, struct buf *out)
{
    buf_printf(out, " %d %d %d %d", rect.left, rect.top, rect.right, rect.bottom);
}

static void describe_images(const struct row *row, const struct image_store *image_store,
                            struct buf *out)
{
    for (size_t i = 0; i < row_slice_count(row); i++) {
        const struct image_slice *slice = &row->extras->slices[i];
        const struct placement *placement = image_store_placement(image_store, slice->placement);
        if (!placement)
            continue;
        const struct geometry *geometry = &placement->geometry;
        buf_printf(out, "\033image %x %d %d %d",
                   image_store_image(image_store, placement->image)->checksum, placement->z,
                   geometry->cell.width, geometry->cell.height);
        describe_rect((struct rect){slice->left, slice->line, slice->from, slice->to}, out);
        describe_rect(geometry->source, out);
        describe_rect(geometry->box, out);
    }
}

static void describe_screen(const struct scene *scene, const struct screen *screen, struct buf *out)
{
    buf_printf(out, "screen %d %d %d", scene->cols, scene->rows, screen->reverse_video);
    for (int slot = 0; slot < COLOR_SLOTS; slot++)
        if (screen->colors[slot])
            buf_printf(out, " %d=%x", slot, screen->colors[slot]);
    if (scene->cursor_row >= 0)
        buf_printf(out, "\ncursor %d %d %d", screen->cursor.x - scene->view.left, scene->cursor_row,
                   screen->cursor_shape);
    if (scene->look->options.window)
        buf_printf(out, "\ntitle %s", scene->title.text);
}

uint32_t content_add_scene(uint32_t checksum, const struct scene *scene,
                           const struct screen *screen)
{
    struct buf text = {0};
    describe_look(scene->look, &text);
    describe_screen(scene, screen, &text);
    for (int y = scene->view.top; y < scene->view.bottom; y++) {
        const struct row *row = grid_row(screen->grid, scene_source_row(scene, screen, y));
        buf_add_char(&text, '\n');
        describe_cells(row, scene->view, screen->grid->cols, &text);
        if (scene->look->options.images)
            describe_images(row, screen->image_store, &text);
        checksum = add_bytes(checksum, &text);
        text.length = 0;
    }
    buf_free(&text);
    return checksum;
}

uint32_t content_of_row(const struct row *row, struct rect view, int cols)
{
    struct buf text = {0};
    view.right = MIN(view.right, row_styled_end(row, cols));
    describe_cells(row, view, cols, &text);
    text_trim_end(&text, " ");
    uint32_t checksum = add_bytes(0, &text);
    buf_free(&text);
    return checksum;
}

uint32_t content_of_look(const struct look *look)
{
    struct buf text = {0};
    describe_look(look, &text);
    uint32_t checksum = add_bytes(0, &text);
    buf_free(&text);
    return checksum;
}
