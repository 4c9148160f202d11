/*
 * The questions that can be put to a recording. One table serves reel-replay, JSON-RPC, MCP and
 * reel-web. A query writes its answer to a stream, and its warnings to the message sink.
 */
#ifndef REPLAY_QUERY_QUERIES_H
#define REPLAY_QUERY_QUERIES_H

#include "formats/store/run_list.h"
#include "replay/adapter/adapter.h"
#include "replay/excerpt.h"
#include "replay/query/screen_view.h"
#include "replay/query/time_column.h"

struct query_request {
    FILE *out;
    bool is_terminal;        /* so text gets colours too */
    struct words recordings; /* as for recording_open; none means the newest run */
    struct input_options input;

    /* Set through query_fields. */
    int format; /* an enum view_format */
    const char *at, *from, *to, *command, *grep, *diff, *good, *adapter_name;
    int lines;                  /* 0 unless it is given */
    int context, before, after; /* the last two are negative unless they are given */
    bool ignore_case, counts, all, follow, timestamps, clock, with_alternate;
    bool only_stored; /* with `all`: the newest run first, and no file outside the store */

    /* Set by query_run, for the query's function. */
    struct excerpt_plan plan;
    struct excerpt *excerpt, *other; /* the second is that of `diff` */
    struct adapter *adapter;         /* or NULL */
    struct time_style when;
};

#define DEFAULT_QUERY_REQUEST ((struct query_request){.before = -1, .after = -1})

extern const struct field query_fields[];

enum query_trait {
    QUERY_STATUS_1_IS_AN_ANSWER = 1 << 0, /* as with grep and diff */
    QUERY_FINDS_SECRETS = 1 << 1,         /* even if nothing is to be masked */
    QUERY_SEEKS = 1 << 2,                 /* so a pipe must be copied to a file first */
};

struct query {
    const char *name;   /* of its method and its MCP tool */
    const char *option; /* that asks it in reel-replay: one of query_fields, or else a flag */
    const char *help;
    const char *options; /* the other options that it takes, as "one|two" */
    const char *formats; /* those of QUERY_FORMATS that it can write */
    const char *list;    /* the key of a server's reply for its JSON lines; NULL for one object */
    enum shown_screens shown;
    /* At least one is set. The second serves --all, and several recordings. */
    bool (*run)(const struct query_request *request, struct error *err);
    bool (*run_on_many)(const struct query_request *request, const struct runs *runs,
                        struct error *err);
    unsigned traits;
};

/* Ends with a zeroed entry. The first is what reel-replay asks by default. */
extern const struct query queries[];

/* For the long name of one of query_fields or recording_fields. */
bool query_takes(const struct query *query, const char *option);

/* Opens the recordings that the request names, and answers it. */
bool query_run(const struct query *query, struct query_request request, struct error *err);

#endif
