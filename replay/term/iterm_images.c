/* iTerm2's inline files. */
#include <math.h>
#include <stdlib.h>

#include "replay/image/payload.h"
#include "replay/term/state.h"

/* Of "a=1;b=2:data"; "" if it has none. */
static const char *value_of(const char *text, const char *key_and_sign)
{
    while (*text && *text != ':' && !text_starts_with(text, key_and_sign)) {
        text += strcspn(text, ";:");
        text += *text == ';';
    }
    return text_starts_with(text, key_and_sign) ? text + strlen(key_and_sign) : "";
}

/* In cells, pixels or hundredths of the screen. Returns pixels, or 0 for the image's own. */
static double read_length(const char *text, int cell, int cells)
{
    char *unit;
    double number = (double)strtol(text, &unit, 10);
    number *= text_starts_with(unit, "px") ? 1 : *unit == '%' ? cell * cells / 100.0 : cell;
    return fmin(fmax(number, 0), (double)cell * MAX_SCREEN_SIDE);
}

static struct rect fit(const struct term *term, const char *text, struct pixels size)
{
    const struct grid *grid = term->screen.grid;
    struct pixels cell = term->traits.cell;
    double width = read_length(value_of(text, "width="), cell.width, grid->cols);
    double height = read_length(value_of(text, "height="), cell.height, grid->rows);
    if (width < 1 || height < 1 || *value_of(text, "preserveAspectRatio=") != '0') {
        double room = (grid->cols - term->screen.cursor.x) * cell.width;
        double scale = fmin(width < 1 ? INFINITY : width / size.width,
                            height < 1 ? INFINITY : height / size.height);
        scale = fmin(isinf(scale) ? 1 : scale, room / size.width);
        width = size.width * scale;
        height = fmin(size.height * scale, INT32_MAX / 2.0);
    }
    return (struct rect){0, 0, (int)fmax(round(width), 1), (int)fmax(round(height), 1)};
}

void iterm_handle(struct term *term, const char *text)
{
    /* Any other file is a download. */
    if (*value_of(text, "inline=") != '1')
        return;
    struct image image = {0};
    const char *data = strchr(text, ':');
    unsigned fault = data ? payload_decode(data + 1, &image.data) : IMAGE_DAMAGED;
    fault = fault ? fault : payload_identify(&image);
    term->image_store.faults |= fault;
    if (fault) {
        buf_free(&image.data);
        return;
    }
    const struct placement placement = {.image = image_store_add_image(&term->image_store, image),
                                        .geometry = {{0, 0, image.size.width, image.size.height},
                                                     .box = fit(term, text, image.size)}};
    bool stays = *value_of(text, "doNotMoveCursor=") == '1';
    placing_show(term, placement,
                 PLACED_IN_CELLS | PLACED_INSTEAD_OF_TEXT |
                     (stays ? PLACED_WITHOUT_MOVING : PLACED_BEFORE_CURSOR));
}
