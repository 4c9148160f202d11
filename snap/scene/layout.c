#include "snap/scene/layout.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_MARGIN = 40, DEFAULT_RADIUS = 10, DEFAULT_BAR = 36, FOOTER_PADDING = 9 };

#define SMALLEST_FONT 4.0
#define FONT_STEP 0.25

bool picture_size_check(int64_t width, int64_t height, struct error *err)
{
    return (width <= MAX_PICTURE_SIDE && height <= MAX_PICTURE_SIDE &&
            width * height <= MAX_PICTURE_PIXELS) ||
           fail(err,
                "a picture of %" PRId64 "x%" PRId64 " is over the limit of %d pixels a side or "
                "100 megapixels; try --crop or a smaller --font-size",
                width, height, MAX_PICTURE_SIDE);
}

static int scaled(const struct look *look, double pixels)
{
    return (int)lround(pixels * look->options.type.scale);
}

int layout_measure(const struct look *look, double pixels)
{
    return MAX(scaled(look, round(pixels * look->options.type.font_size / 16)), 1);
}

int layout_keys_height(const struct look *look)
{
    return look->glyphs.cell.height + layout_measure(look, 10);
}

static int margin_of(const struct look *look)
{
    const struct frame_options *frame = &look->options.frame;
    if (frame->margin >= 0)
        return scaled(look, frame->margin);
    return frame->shadow || frame->background ? layout_measure(look, DEFAULT_MARGIN) : 0;
}

static int bar_of(const struct look *look)
{
    if (!look->options.window)
        return 0;
    if (look->options.frame.bar_height)
        return MAX(scaled(look, look->options.frame.bar_height), 1);
    return MAX(layout_measure(look, DEFAULT_BAR), look->glyphs.cell.height);
}

static int footer_of(const struct look *look, struct footer_plan footer)
{
    int content = footer.caption_lines * look->glyphs.cell.height +
                  (footer.has_keys ? layout_keys_height(look) : 0);
    int padding = layout_measure(look, FOOTER_PADDING);
    return content ? content + 2 * padding : footer.has_progress ? padding + 1 : 0;
}

/* The width and height of all but the cells. */
static struct point surroundings(const struct look *look, struct footer_plan footer)
{
    int sides = 2 * (margin_of(look) + scaled(look, look->options.padding));
    return (struct point){sides, sides + bar_of(look) + footer_of(look, footer)};
}

struct size layout_cells_that_fit(const struct look *look, struct size cells,
                                  struct footer_plan footer)
{
    const struct frame_options *frame = &look->options.frame;
    struct point around = surroundings(look, footer);
    if (frame->width)
        cells.cols = (frame->width - around.x) / look->glyphs.cell.width;
    if (frame->height)
        cells.rows = (frame->height - around.y) / look->glyphs.cell.height;
    return cells;
}

/* To a size that is a little too large, from which it then shrinks. */
static void grow(struct look *look, struct size cells)
{
    const struct frame_options *frame = &look->options.frame;
    const struct metrics *cell = &look->glyphs.cell;
    struct type_size *type = &look->options.type;
    double across = frame->width ? frame->width / (cells.cols * (cell->width - 0.5)) : INFINITY;
    double down = frame->height ? frame->height / (cells.rows * (cell->height - 0.5)) : INFINITY;
    double size = fmin(ceil(type->font_size * fmin(across, down)), LARGEST_EM / type->scale);
    if (look->options.has_font_size || (!frame->width && !frame->height) || size <= type->font_size)
        return;
    type->font_size = floor(size);
    glyphs_set_size(&look->glyphs, *type);
}

static bool shrink_to_fit(struct look *look, struct size cells, struct footer_plan footer,
                          struct error *err)
{
    for (;;) {
        struct size room = layout_cells_that_fit(look, cells, footer);
        if (room.cols >= cells.cols && room.rows >= cells.rows)
            return true;
        if (look->options.type.font_size - FONT_STEP < SMALLEST_FONT)
            return fail(err, "%dx%d cells do not fit --%s, even in the smallest font", cells.cols,
                        cells.rows, room.cols < cells.cols ? "width" : "height");
        look->options.type.font_size -= FONT_STEP;
        glyphs_set_size(&look->glyphs, look->options.type);
    }
}

/* A corner never cuts into the grid: an arc clears a point that is a third of its radius in. */
static void round_corners(struct layout *layout, const struct look *look)
{
    int asked = look->options.frame.radius;
    int usual = look->options.window ? layout_measure(look, DEFAULT_RADIUS) : 0;
    struct rect window = layout->window;
    int narrowest = MIN(window.right - window.left, window.bottom - window.top);
    int radius = MIN(asked < 0 ? usual : scaled(look, asked), narrowest / 2);
    int beside_grid = asked < 0 ? layout->padding : 3 * layout->padding;
    int footer = layout->footer.bottom - layout->footer.top;
    layout->top_radius = MIN(radius, layout->bar_height ? layout->bar_height : beside_grid);
    layout->bottom_radius = MIN(radius, footer ? footer : beside_grid);
}

bool layout_plan(struct layout *layout, struct look *look, struct size cells,
                 struct footer_plan footer, struct error *err)
{
    grow(look, cells);
    if (!shrink_to_fit(look, cells, footer, err))
        return false;
    const struct frame_options *frame = &look->options.frame;
    const struct metrics *cell = &look->glyphs.cell;
    struct point around = surroundings(look, footer);
    struct point needed = {cells.cols * cell->width + around.x,
                           cells.rows * cell->height + around.y};
    *layout = (struct layout){.width = frame->width ? frame->width : needed.x,
                              .height = frame->height ? frame->height : needed.y,
                              .margin = margin_of(look),
                              .padding = scaled(look, look->options.padding),
                              .bar_height = bar_of(look),
                              .footer_plan = footer};
    int margin = layout->margin;
    layout->window = (struct rect){margin, margin, layout->width - margin, layout->height - margin};
    layout->footer = layout->window;
    layout->footer.top = layout->footer.bottom - footer_of(look, footer);

    /* A little room to spare is shared by both sides. Much of it lies after the text. */
    int inset = margin + layout->padding;
    layout->grid.x = inset + MIN((layout->width - needed.x) / 2, cell->width);
    layout->grid.y =
        inset + layout->bar_height + MIN((layout->height - needed.y) / 2, cell->height / 2);
    round_corners(layout, look);
    return picture_size_check(layout->width, layout->height, err);
}
