/* What reel-replay can print. Each view words a query's result, and writes it to stdout. */
#ifndef REPLAY_VIEW_VIEWS_H
#define REPLAY_VIEW_VIEWS_H

#include "replay/adapter/adapter.h"
#include "replay/excerpt.h"
#include "replay/query/screen_view.h"

struct view_request {
    struct excerpt *excerpt;
    struct excerpt *other; /* to compare it with */
    const char *names[2];  /* of these two, as they were given */
    int format;            /* an enum view_format */
    bool timestamps, with_alternate;
    struct adapter *adapter; /* or NULL */
    const char *grep;
    bool ignore_case;
    bool counts;
    int before, after; /* lines of context */
    double speed;
    micros idle_limit; /* negative for the header's; 0 for none */
};

static inline bool view_has_context(const struct view_request *request)
{
    return request->before > 0 || request->after > 0;
}

bool view_screen(const struct view_request *request, struct error *err);
bool view_transcript(const struct view_request *request, struct error *err);
bool view_grep(const struct view_request *request, struct error *err);
bool view_info(const struct view_request *request, struct error *err);
bool view_events(const struct view_request *request, struct error *err);
bool view_states(const struct view_request *request, struct error *err);
bool view_secrets(const struct view_request *request, struct error *err);
bool view_play(const struct view_request *request, struct error *err);
bool view_commands(const struct view_request *request, struct error *err);
bool view_diff(const struct view_request *request, struct error *err);
bool view_list(const struct runs *runs, enum view_format format,
               const struct redact_options *redact, struct error *err);

/* The plan serves each run. One that cannot be read is a warning. */
bool view_grep_runs(const struct view_request *request, const struct runs *runs,
                    const struct excerpt_plan *plan, const struct input_options *input,
                    struct error *err);

/* Harmless to a terminal, and with a sign for each line break. */
void view_write_on_one_line(struct buf *out, const char *text);

/* A line of the table of commands, from its JSON. */
void view_write_command(struct buf *out, const cJSON *command, int depth, bool in_color);

/* The width of the column of times before lines. */
enum { TIME_COLUMN = 12 };

#endif
