/* Prints the hits of a search, in one recording or in many. */
#include <inttypes.h>
#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/base/thread_pool.h"
#include "formats/json/json_string.h"
#include "replay/pattern.h"
#include "replay/query/handlers.h"
#include "replay/query/search.h"

struct grep {
    const struct query_request *request;
    struct search *search;
    struct pattern *highlight; /* NULL without colour */
    const char *run;           /* to put before each hit, or NULL */
    struct time_style when;
    struct buf out;
    size_t limit; /* 0 to print `out` as it fills; else hits are dropped once it is longer */
    bool any_printed;
    struct buf time_column; /* of the last hit */
    micros last_time;
    long last_line;
    uint64_t count; /* of hits in this recording */
};

static void write_json_lines(struct buf *out, const char *key, const struct buf *lines)
{
    buf_printf(out, ",\"%s\":[", key);
    for (size_t at = 0, length; at < lines->length; at += length + 1) {
        length = (char *)memchr(lines->data + at, '\n', lines->length - at) - (lines->data + at);
        if (at > 0)
            buf_add_char(out, ',');
        json_string_write(out, lines->data + at, length);
    }
    buf_add_char(out, ']');
}

static void end_object(struct grep *grep)
{
    if (grep->run) {
        struct buf valid = {0};
        text_add_valid(&valid, grep->run, strlen(grep->run));
        buf_add_string(&grep->out, ",\"run\":");
        json_string_write(&grep->out, valid.data, valid.length);
        buf_free(&valid);
    }
    buf_add_string(&grep->out, "}\n");
}

/* Without cJSON, as there can be a million of these. */
static void write_json(struct grep *grep, const struct hit *hit)
{
    struct buf *out = &grep->out;
    buf_printf(out, "{\"first\":%s,\"last\":%s,\"text\":", format_seconds(hit->first).text,
               format_seconds(hit->last).text);
    json_string_write(out, hit->text.data, hit->text.length);
    if (hit->needs_bytes)
        buf_printf(out, ",\"pos\":\"byte:%" PRIu64 "\"", hit->bytes);
    else
        buf_printf(out, ",\"pos\":\"%s\"", format_seconds(hit->first).text);
    if (hit->log_line)
        buf_printf(out, ",\"logLine\":%ld", hit->log_line);
    if (query_has_context(grep->request)) {
        write_json_lines(out, "before", &hit->before);
        write_json_lines(out, "after", &hit->after);
    }
    end_object(grep);
}

static void write_context(struct buf *out, const struct buf *lines, size_t indent)
{
    for (size_t at = 0; at < lines->length; at++) {
        if ((at == 0 || lines->data[at - 1] == '\n') && lines->data[at] != '\n')
            buf_add_repeated(out, ' ', indent);
        buf_add_char(out, lines->data[at]);
    }
}

/* One write often has many hits. */
static void write_time(struct grep *grep, const struct hit *hit)
{
    struct buf *column = &grep->time_column;
    if (column->length == 0 || hit->first != grep->last_time || hit->log_line != grep->last_line) {
        struct label time = format_when(grep->when, hit->first, hit->log_line);
        column->length = 0;
        buf_add_repeated(column, ' ', TIME_COLUMN - MIN(strlen(time.text), TIME_COLUMN));
        buf_add_string(column, time.text);
        buf_add_string(column, "  ");
        grep->last_time = hit->first;
        grep->last_line = hit->log_line;
    }
    buf_add(&grep->out, column->data, column->length);
}

static void write_text(struct grep *grep, const struct hit *hit)
{
    struct buf *out = &grep->out;
    const struct buf *text = &hit->text;
    if (query_has_context(grep->request) && grep->any_printed)
        buf_add_string(out, "--\n");
    size_t indent = (grep->run ? strlen(grep->run) : 0) + TIME_COLUMN + 2;
    write_context(out, &hit->before, indent);
    if (grep->run)
        text_add_printable(out, grep->run);
    write_time(grep, hit);
    size_t written = 0;
    struct span match = {0};
    while (grep->highlight && pattern_next(grep->highlight, text->data, text->length, &match)) {
        buf_printf(out, "%.*s\033[1;31m%.*s\033[m", (int)(match.start - written),
                   text->data + written, (int)(match.end - match.start), text->data + match.start);
        written = match.end;
    }
    buf_add(out, text->data + written, text->length - written);
    if (hit->needs_bytes && !grep->when.shows_lines) {
        buf_add_string(out, "  [byte:");
        buf_add_string(out, format_count((int64_t)hit->bytes).text);
        buf_add_char(out, ']');
    }
    buf_add_char(out, '\n');
    write_context(out, &hit->after, indent);
}

static void print_hit(void *user, const struct hit *hit)
{
    struct grep *grep = user;
    grep->count++;
    if (grep->request->counts || (grep->limit && grep->out.length > grep->limit))
        return;
    if (grep->request->format == VIEW_JSON)
        write_json(grep, hit);
    else
        write_text(grep, hit);
    grep->any_printed = true;
    if (!grep->limit && grep->out.length >= OUTPUT_BATCH)
        buf_flush(&grep->out, grep->request->out);
}

static void write_count(struct grep *grep)
{
    if (grep->request->format == VIEW_JSON) {
        buf_printf(&grep->out, "{\"count\":%" PRIu64, grep->count);
        end_object(grep);
        return;
    }
    if (grep->run)
        text_add_printable(&grep->out, grep->run);
    buf_printf(&grep->out, "%s%" PRIu64 "\n", grep->run ? "  " : "", grep->count);
}

static void flush(void *user)
{
    struct grep *grep = user;
    buf_flush(&grep->out, grep->request->out);
    fflush(grep->request->out);
}

/* Close it even if this fails. */
static bool grep_open(struct grep *grep, const struct query_request *request, struct error *err)
{
    const struct search_plan plan = {
        request->grep, request->ignore_case, request->before, request->after, print_hit, flush,
        grep};
    *grep = (struct grep){.request = request, .search = search_new(plan, err)};
    if (query_has_color(request))
        grep->highlight =
            pattern_new(plan.pattern, plan.ignore_case ? PATTERN_IGNORES_CASE : 0, err);
    return grep->search != NULL;
}

/* If nothing matches, err has STATUS_NO_MATCH. */
static bool grep_excerpt(struct grep *grep, struct excerpt *excerpt, struct error *err)
{
    grep->count = grep->time_column.length = 0;
    bool ok = time_style_of(&grep->when, &excerpt->recording, grep->request->clock, err) &&
              search_run(grep->search, &excerpt->recording, excerpt->range, excerpt->follower, err);
    if (grep->request->counts && (ok || err->status == STATUS_NO_MATCH))
        write_count(grep);
    if (!grep->limit)
        buf_flush(&grep->out, grep->request->out);
    return ok;
}

static void grep_close(struct grep *grep)
{
    search_free(grep->search);
    pattern_free(grep->highlight);
    buf_free(&grep->out);
    buf_free(&grep->time_column);
}

static void tell_of_older_runs(const struct query_request *request, struct error *err)
{
    const char *name = request->plan.which;
    size_t older = recording_count_older(&request->excerpt->recording, name);
    if (older > 0)
        error_set(err, STATUS_NO_MATCH,
                  "no line matches '%s' in the newest run; --all%s%s also searches the %zu older",
                  request->grep, name ? " " : "", name ? name : "", older);
}

bool query_grep(const struct query_request *request, struct error *err)
{
    struct grep grep;
    bool ok = grep_open(&grep, request, err) && grep_excerpt(&grep, request->excerpt, err);
    if (!ok && err->status == STATUS_NO_MATCH)
        tell_of_older_runs(request, err);
    grep_close(&grep);
    return ok;
}

/* --grep over many runs. They go to the cores in batches, as most are small. */
enum { LARGEST_BATCH = 32, MIN_BATCHES = 64 };

struct totals {
    size_t matching, unread, secrets;
};

struct grep_plan {
    const struct query_request *request;
    const struct runs *runs;
    size_t batch;
};

struct grep_worker {
    const struct grep_plan *plan;
    struct grep grep;
    struct totals totals;
};

static void search_in_run(struct grep_worker *searcher, const struct run *run)
{
    struct excerpt excerpt;
    struct excerpt_plan plan = searcher->plan->request->plan;
    struct error err;
    plan.which = run->path;
    searcher->grep.run = run->label;
    if (excerpt_open(&excerpt, &plan, &searcher->plan->request->input, &err) &&
        grep_excerpt(&searcher->grep, &excerpt, &err)) {
        searcher->totals.matching++;
        searcher->totals.secrets += excerpt.redactor ? excerpt.redactor->secrets.count : 0;
    } else if (err.status != STATUS_NO_MATCH) {
        searcher->totals.unread++;
        warn("%s", err.message);
    }
    recording_warn_if_cut_short(&excerpt.recording);
    excerpt_close(&excerpt);
}

static void search_batch(struct grep_worker *searcher, size_t batch)
{
    const struct grep_plan *plan = searcher->plan;
    size_t end = MIN((batch + 1) * plan->batch, plan->runs->count);
    for (size_t i = batch * plan->batch; i < end; i++)
        search_in_run(searcher, &plan->runs->items[i]);
}

static void *start_worker(void *user)
{
    const struct grep_worker *leader = user;
    struct grep_worker *worker = mem_alloc(1, sizeof *worker);
    struct error ignored;
    worker->plan = leader->plan;
    grep_open(&worker->grep, leader->plan->request, &ignored);
    return worker;
}

static void end_worker(void *user)
{
    struct grep_worker *worker = user;
    grep_close(&worker->grep);
    free(worker);
}

/* The result is the totals, then the text. */
static bool work(void *user, size_t batch, struct buf *result, size_t limit)
{
    struct grep_worker *worker = user;
    struct grep *grep = &worker->grep;
    worker->totals = (struct totals){0};
    grep->limit = limit;
    grep->out.length = 0;
    grep->any_printed = false;
    search_batch(worker, batch);
    buf_add(result, &worker->totals, sizeof worker->totals);
    buf_add(result, grep->out.data, grep->out.length);
    return grep->out.length <= limit;
}

static bool take(void *user, size_t batch, const struct buf *result, struct error *err)
{
    (void)err;
    struct grep_worker *leader = user;
    struct grep *grep = &leader->grep;
    if (!result) {
        search_batch(leader, batch);
        return true;
    }
    struct totals totals;
    const char *text = result->data;
    mem_take(&text, &totals, sizeof totals);
    leader->totals.matching += totals.matching;
    leader->totals.unread += totals.unread;
    leader->totals.secrets += totals.secrets;
    size_t length = result->length - sizeof totals;
    if (length > 0 && grep->any_printed && query_has_context(grep->request) &&
        grep->request->format != VIEW_JSON)
        fputs("--\n", grep->request->out);
    grep->any_printed |= length > 0;
    fwrite(text, 1, length, grep->request->out);
    return true;
}

bool query_grep_runs(const struct query_request *request, const struct runs *runs,
                     struct error *err)
{
    const struct grep_plan plan = {request, runs,
                                   MIN(runs->count / MIN_BATCHES + 1, LARGEST_BATCH)};
    struct grep_worker leader = {.plan = &plan};
    const struct pool_work job = {&leader, start_worker, end_worker, work, take};
    bool ok = grep_open(&leader.grep, request, err) &&
              excerpt_check(&request->plan, &request->input, err) &&
              thread_pool_run(0, (runs->count + plan.batch - 1) / plan.batch, &job, err);
    grep_close(&leader.grep);
    redact_report(leader.totals.secrets);
    if (!ok || leader.totals.matching > 0)
        return ok;
    size_t searched = runs->count - leader.totals.unread;
    if (searched == 0)
        return fail(err, "no run could be searched");
    return fail_with(err, STATUS_NO_MATCH, "no line matches '%s' in %zu run%s", request->grep,
                     searched, searched == 1 ? "" : "s");
}
