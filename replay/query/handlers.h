/* The functions in the table of queries. docs/formats.md describes the JSON that each writes. */
#ifndef REPLAY_QUERY_HANDLERS_H
#define REPLAY_QUERY_HANDLERS_H

#include "replay/query/queries.h"

bool query_screen(const struct query_request *request, struct error *err);
bool query_transcript(const struct query_request *request, struct error *err);
bool query_grep(const struct query_request *request, struct error *err);
bool query_why(const struct query_request *request, struct error *err);
bool query_report(const struct query_request *request, struct error *err);
bool query_commands(const struct query_request *request, struct error *err);
bool query_diff(const struct query_request *request, struct error *err);
bool query_events(const struct query_request *request, struct error *err);
bool query_states(const struct query_request *request, struct error *err);
bool query_secrets(const struct query_request *request, struct error *err);

/* A run that cannot be read is a warning. */
bool query_grep_runs(const struct query_request *request, const struct runs *runs,
                     struct error *err);
bool query_why_runs(const struct query_request *request, const struct runs *runs,
                    struct error *err);
bool query_runs(const struct query_request *request, const struct runs *runs, struct error *err);

static inline bool query_has_context(const struct query_request *request)
{
    return request->before > 0 || request->after > 0;
}

static inline bool query_has_color(const struct query_request *request)
{
    return request->format == VIEW_ANSI ||
           (request->is_terminal && request->format != VIEW_MARKDOWN);
}

#endif
