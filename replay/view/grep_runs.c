/* --grep over many runs. They go to the cores in batches, as most are small. */
#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/thread_pool.h"
#include "replay/view/grep.h"

enum { LARGEST_BATCH = 32, FEWEST_BATCHES = 64 };

struct tally {
    size_t matching, unread, secrets;
};

struct hunt {
    const struct view_request *request;
    const struct runs *runs;
    const struct excerpt_plan *plan;
    const struct input_options *input;
    size_t batch;
};

struct hunter {
    const struct hunt *hunt;
    struct grep grep;
    struct tally tally;
};

static void search_in_run(struct hunter *hunter, const struct run *run)
{
    struct excerpt excerpt;
    struct excerpt_plan plan = *hunter->hunt->plan;
    struct error err;
    plan.which = run->path;
    hunter->grep.run = run->label;
    if (excerpt_open(&excerpt, &plan, hunter->hunt->input, &err) &&
        grep_excerpt(&hunter->grep, &excerpt, &err)) {
        hunter->tally.matching++;
        hunter->tally.secrets += excerpt.redactor ? excerpt.redactor->secrets.count : 0;
    } else if (err.status != STATUS_NO_MATCH) {
        hunter->tally.unread++;
        warn("%s", err.message);
    }
    recording_warn_if_cut_short(&excerpt.recording);
    excerpt_close(&excerpt);
}

static void search_batch(struct hunter *hunter, size_t batch)
{
    const struct hunt *hunt = hunter->hunt;
    size_t end = LESSER((batch + 1) * hunt->batch, hunt->runs->count);
    for (size_t i = batch * hunt->batch; i < end; i++)
        search_in_run(hunter, &hunt->runs->items[i]);
}

static void *start_helper(void *user)
{
    const struct hunter *leader = user;
    struct hunter *helper = mem_alloc(1, sizeof *helper);
    struct error ignored;
    helper->hunt = leader->hunt;
    grep_open(&helper->grep, leader->hunt->request, &ignored);
    return helper;
}

static void end_helper(void *user)
{
    struct hunter *helper = user;
    grep_close(&helper->grep);
    free(helper);
}

/* The result is the tally, then the text. */
static bool work(void *user, size_t batch, struct buf *result, size_t limit)
{
    struct hunter *helper = user;
    struct grep *grep = &helper->grep;
    helper->tally = (struct tally){0};
    grep->limit = limit;
    grep->out.length = 0;
    grep->any_printed = false;
    search_batch(helper, batch);
    buf_add(result, &helper->tally, sizeof helper->tally);
    buf_add(result, grep->out.data, grep->out.length);
    return grep->out.length <= limit;
}

static bool take(void *user, size_t batch, const struct buf *result, struct error *err)
{
    (void)err;
    struct hunter *leader = user;
    struct grep *grep = &leader->grep;
    if (!result) {
        search_batch(leader, batch);
        return true;
    }
    struct tally tally;
    const char *text = result->data;
    mem_take(&text, &tally, sizeof tally);
    leader->tally.matching += tally.matching;
    leader->tally.unread += tally.unread;
    leader->tally.secrets += tally.secrets;
    size_t length = result->length - sizeof tally;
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
    const struct hunt hunt = {request, runs, plan, input,
                              LESSER(runs->count / FEWEST_BATCHES + 1, LARGEST_BATCH)};
    struct hunter leader = {.hunt = &hunt};
    const struct crew_job job = {&leader, start_helper, end_helper, work, take};
    bool ok = grep_open(&leader.grep, request, err) && excerpt_check(plan, input, err) &&
              crew_run(0, (runs->count + hunt.batch - 1) / hunt.batch, &job, err);
    grep_close(&leader.grep);
    redact_report(leader.tally.secrets);
    if (!ok || leader.tally.matching > 0)
        return ok;
    size_t searched = runs->count - leader.tally.unread;
    if (searched == 0)
        return fail(err, "no run could be searched");
    return fail_with(err, STATUS_NO_MATCH, "no line matches '%s' in %zu run%s", request->grep,
                     searched, searched == 1 ? "" : "s");
}
