/* Any screen as a scene, as pixels and as SVG: images, shaping and the order of reading. */
#include "replay/term/term.h"
#include "snap/raster/raster.h"
#include "snap/svg/svg_file.h"
#include "tests/fuzz/fuzz.h"

static void draw(const struct picture *picture)
{
    const struct scene *scene = &picture->scenes[0].scene;
    struct tiles tiles;
    struct raster raster;
    tiles_init(&tiles, scene->look);
    raster_init(&raster, scene, &tiles);
    raster_update(&raster);
    raster_free(&raster);
    tiles_free(&tiles);
    FILE *sink = fopen("/dev/null", "we");
    require(sink != NULL);
    svg_file_write(picture, sink);
    fclose(sink);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;
    struct look_options options = DEFAULT_LOOK;
    options.system_fonts = false;
    options.antialias = FULL_ANTIALIAS;
    options.ligatures = size % 2;
    options.highlight = size % 3 ? NULL : "\\w.";
    options.crop = size % 5 ? NULL : "1,1,9x3";
    options.window = size % 7 == 0;
    struct term *term = term_new((struct size){20, 6});
    term_write(term, 0, (const char *)data, size);
    struct look look;
    struct picture picture = {0};
    require(look_open(&look, &options, &(struct cast_header){0}, true, &err) &&
            picture_add(&picture, &look, term_screen(term), NULL, &err) &&
            picture_arrange(&picture, false, &err));
    draw(&picture);
    picture_free(&picture);
    look_close(&look);
    term_free(term);
    return 0;
}
