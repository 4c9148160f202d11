#include "export/size_budget.h"

#include <math.h>

#define SMALLEST_READABLE_FONT 8.0

static const struct quality_step {
    double fps;
    int antialias, lossy_level;
    double size;
} ladder[] = {
    {.lossy_level = 1}, {.antialias = 6},   {.fps = 20},     {.fps = 15},
    {.lossy_level = 2}, {.antialias = 4},   {.fps = 10},     {.lossy_level = 3},
    {.antialias = 3},   {.size = 0.875},    {.fps = 7},      {.size = 0.75},
    {.fps = 5},         {.lossy_level = 4}, {.size = 0.625}, {.fps = 3},
    {.size = 0.5},      {.antialias = 2},   {.fps = 2},
};

bool quality_lower(struct quality *quality, const struct quality *best, size_t *step)
{
    while (*step < COUNT_OF(ladder)) {
        const struct quality_step *next = &ladder[(*step)++];
        double font_size = fmax(round(best->font_size * next->size), SMALLEST_READABLE_FONT);
        if (next->fps > 0 && next->fps < quality->fps)
            quality->fps = next->fps;
        else if (next->antialias && next->antialias < quality->antialias)
            quality->antialias = next->antialias;
        else if (next->lossy_level && quality->lossy_level >= 0)
            quality->lossy_level = next->lossy_level;
        else if (next->size > 0 && font_size < quality->font_size)
            quality->font_size = font_size;
        else
            continue;
        return true;
    }
    return false;
}

static void write_loss(struct buf *out, const char *what, double before, double after)
{
    if (before != after)
        buf_printf(out, "%s%s %g -> %g", out->length ? ", " : "", what, before, after);
}

void quality_write_losses(const struct quality *quality, const struct quality *best,
                          struct buf *out)
{
    write_loss(out, "--fps", best->fps, quality->fps);
    write_loss(out, "--antialias", best->antialias, quality->antialias);
    write_loss(out, "--font-size", best->font_size, quality->font_size);
    if (quality->lossy_level != best->lossy_level)
        buf_printf(out, "%s%d step%s of video quality", out->length ? ", " : "",
                   quality->lossy_level, quality->lossy_level == 1 ? "" : "s");
}
