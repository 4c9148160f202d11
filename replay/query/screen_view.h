/* One screen as text, ANSI, JSON or words. */
#ifndef REPLAY_QUERY_SCREEN_VIEW_H
#define REPLAY_QUERY_SCREEN_VIEW_H

#include "formats/json/json.h"
#include "replay/term/screen.h"

#define VIEW_FORMATS "text|ansi|json|attrs|tree"
#define QUERY_FORMATS VIEW_FORMATS "|markdown"
enum view_format {
    VIEW_TEXT,
    VIEW_ANSI,
    VIEW_JSON,
    VIEW_ATTRS,
    VIEW_TREE,     /* not of the screen itself */
    VIEW_MARKDOWN, /* only of some queries */
};

struct screen_view {
    enum view_format format;
    micros time;
    bool scrollback; /* history goes before the screen; in JSON, into "scrollback" */
};

void screen_view_write(const struct screen_view *view, const struct screen *screen,
                       struct buf *out);

/* Adds the screen's fields to object, whatever the view's format. */
void screen_view_add_json(const struct screen_view *view, const struct screen *screen,
                          cJSON *object);

#endif
