#include "snap/scene/picture.h"
#include "snap/scene/content.h"

#include <math.h>
#include <stdlib.h>

static bool choose_view(const struct look *look, const struct screen *screen, struct rect *view,
                        struct error *err)
{
    struct rect used = {0};
    if (look->options.trim)
        look_note_used(look, screen, &used);
    return look_choose_view(look, (struct size){screen->grid->cols, screen->grid->rows}, used, view,
                            err);
}

bool picture_add_rows(struct picture *picture, const struct look *look, const struct screen *screen,
                      struct error *err)
{
    const struct grid *grid = screen->grid;
    struct rect view;
    if (!choose_view(look, screen, &view, err))
        return false;
    int back = MIN(look->options.scrolled_back, grid->history_count);
    for (int y = view.top; y < view.bottom; y++)
        shown_rows_add_cells(&picture->rows, y, grid_row(grid, y - back), view, grid->cols);
    return true;
}

bool picture_add(struct picture *picture, struct look *look, const struct screen *screen,
                 const char *title, struct error *err)
{
    struct rect view;
    struct scene scene;
    if (!choose_view(look, screen, &view, err) || !picture_add_rows(picture, look, screen, err) ||
        !scene_init(&scene, look, view, (struct footer_plan){0}, err))
        return false;
    scene_update(&scene, screen, title);
    picture->content = content_add_scene(picture->content, &scene, screen);
    picture->scenes = mem_resize(picture->scenes, picture->count + 1, sizeof *picture->scenes);
    picture->scenes[picture->count++] = (struct placed_scene){.scene = scene};
    return true;
}

bool picture_arrange(struct picture *picture, bool as_sheet, struct error *err)
{
    const struct scene *first = &picture->scenes[0].scene;
    int gap = as_sheet ? first->look->glyphs.cell.height : 0;
    struct point slot = {0, 0};
    for (size_t i = 0; i < picture->count; i++) {
        const struct layout *layout = &picture->scenes[i].scene.layout;
        slot = (struct point){MAX(slot.x, layout->width + gap), MAX(slot.y, layout->height + gap)};
    }
    int count = (int)picture->count;
    int across = (int)ceil(sqrt(count));
    for (int i = 0; i < count; i++)
        picture->scenes[i].at =
            (struct point){gap + i % across * slot.x, gap + i / across * slot.y};
    picture->width = gap + across * slot.x;
    picture->height = gap + (count + across - 1) / across * slot.y;
    picture->has_backdrop = as_sheet;
    picture->backdrop = ink_mix(first->chrome.background, (struct ink){{0x808080, 0x808080}}, 48);
    return picture_size_check(picture->width, picture->height, err);
}

void picture_free(struct picture *picture)
{
    for (size_t i = 0; i < picture->count; i++)
        scene_free(&picture->scenes[i].scene);
    free(picture->scenes);
    buf_free(&picture->text);
    shown_rows_free(&picture->rows);
}
