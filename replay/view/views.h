/* What reel-replay can print. Each view words a query's result, and writes it to stdout. */
#ifndef REPLAY_VIEW_VIEWS_H
#define REPLAY_VIEW_VIEWS_H

#include "replay/excerpt.h"
#include "replay/view/screen_view.h"

struct view_request {
    struct excerpt *excerpt;
    int format; /* an enum view_format */
    bool timestamps;
    const char *grep;
    bool ignore_case;
    int context;
    double speed;
    micros idle_limit; /* negative for the header's; 0 for none */
};

bool view_screen(const struct view_request *request, struct error *err);
bool view_transcript(const struct view_request *request, struct error *err);
bool view_grep(const struct view_request *request, struct error *err);
bool view_info(const struct view_request *request, struct error *err);
bool view_events(const struct view_request *request, struct error *err);
bool view_secrets(const struct view_request *request, struct error *err);
bool view_play(const struct view_request *request, struct error *err);
void view_list(enum view_format format);

/* The width of the column of times before lines. */
enum { TIME_COLUMN = 12 };

#endif
