/* --grep over many runs. They go to the cores in batches, as most are small. */
#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/thread_pool.h"
#include "replay/view/grep.h"

enum { LARGEST_BATCH = 32, FEWEST_BATCHES = 64 };

struct totals {
    size_t matching, unread, secrets;
};

struct grep_plan {
    const struct view_request *request;
    const struct runs *runs;
    const struct excerpt_plan *plan;
    const struct input_options *input;
    size_t batch;
};

struct grep_worker {
    const struct grep_plan *all_runs;
    struct grep grep;
    struct totals totals;
};

static void search_in_run(struct grep_worker *searcher, const struct run *run)
{
    struct excerpt excerpt;
    struct excerpt_plan plan = *searcher->all_runs->plan;
    struct error err;
    plan.which = run->path;
    searcher->grep.run = run->label;
    if (excerpt_open(&excerpt, &plan, searcher->all_runs->input, &err) &&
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
    const struct grep_plan *all_runs = searcher->all_runs;
    size_t end = MIN((batch + 1) * all_runs->batch, all_runs->runs->count);
    for (size_t i = batch * all_runs->batch; i < end; i++)
        search_in_run(searcher, &all_runs->runs->items[i]);
}

static void *start_worker(void *user)
{
    const struct grep_worker *leader = user;
    struct grep_worker *worker = mem_alloc(1, sizeof *worker);
    struct error ignored;
    worker->all_runs = leader->all_runs;
    grep_open(&worker->grep, leader->all_runs->request, &ignored);
    return worker;
}

static void end_worker(void *user)
{
    struct grep_worker *worker = user;
    grep_close(&worker->grep);
    free(worker);
}

/* The result is the tally, then the text. */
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
    if (length > 0 && grep->any_printed && view_has_context(grep->request) &&
        grep->request->format != VIEW_JSON)
        fputs("--\n", stdout);
    grep->any_printed |= length > 0;
    fwrite(text, 1, length, stdout);
    return true;
}

bool view_grep_runs(const struct view_request *request, const struct runs *runs,
                    const struct excerpt_plan *plan, const struct input_options *input,
                    struct error *err)
{
    const struct grep_plan all_runs = {request, runs, plan, input,
                                       MIN(runs->count / FEWEST_BATCHES + 1, LARGEST_BATCH)};
    struct grep_worker leader = {.all_runs = &all_runs};
    const struct pool_work job = {&leader, start_worker, end_worker, work, take};
    bool ok = grep_open(&leader.grep, request, err) && excerpt_check(plan, input, err) &&
              thread_pool_run(0, (runs->count + all_runs.batch - 1) / all_runs.batch, &job, err);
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
