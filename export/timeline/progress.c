#include "export/timeline/progress.h"

#include <unistd.h>

#include "formats/base/buf.h"
#include "formats/base/message.h"

enum { BAR_WIDTH = 30 };

void progress_start(struct progress *progress, micros total)
{
    bool wanted = !quiet && isatty(STDERR_FILENO);
    *progress = (struct progress){total, wanted ? monotonic_now() + SECOND / 4 : NEVER, false};
}

void progress_show(struct progress *progress, micros done)
{
    if (progress->next_drawing == NEVER || monotonic_now() < progress->next_drawing)
        return;
    int percent = clamp((int)(100 * done / (progress->total + 1)), 0, 100);
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', percent * BAR_WIDTH / 100);
    fprintf(stderr, "\r[%-*s] %3d%%", BAR_WIDTH, bar, percent);
    progress->drawn = true;
    progress->next_drawing = monotonic_now() + SECOND / 10;
}

void progress_end(struct progress *progress)
{
    if (progress->drawn)
        fputs("\r\033[K", stderr);
}
