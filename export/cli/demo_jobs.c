#include "export/cli/demo_jobs.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "export/cli/demo_run.h"
#include "formats/base/job.h"
#include "formats/base/temp_files.h"
#include "formats/base/text.h"
#include "formats/cli/cli.h"
#include "formats/os/os.h"
#include "record/cli/private_run.h"

/* A demo mostly waits for its program. */
enum { JOBS_A_CORE = 2, MIN_JOBS = 4 };

struct demo_job {
    struct listed_demo *listed;
    struct job job;
    struct buf output, messages;
    bool is_done;
};

struct demo_jobs {
    struct demo_job *items;
    size_t count, started, reported, running;
    struct loop loop;
    int status;
};

static volatile sig_atomic_t is_interrupted;

static void note_interruption(int number)
{
    (void)number;
    is_interrupted = true;
}

/* Each message crosses the pipe as its kind, its text and a NUL. */
static void send_message(void *user, enum message_kind kind, const char *text)
{
    (void)user;
    char *message = format_string("%d%s", kind, text);
    write_fully(STDERR_FILENO, message, strlen(message) + 1);
    free(message);
}

static bool work(void *user, FILE *out, struct error *err)
{
    (void)err;
    cli_start(program_name);
    message_sink = (struct message_sink){.take = send_message};
    int status = demo_run(user, out);
    fflush(out);
    temp_files_remove_all();
    _exit(status);
}

static void pass_messages(struct demo_job *job)
{
    const struct listed_demo *listed = job->listed;
    const char *end = buf_string(&job->messages) + job->messages.length;
    for (const char *at = job->messages.data; at < end; at += strlen(at) + 1) {
        bool is_ours = *at >= '0' && *at <= '0' + MESSAGE_DETAIL;
        enum message_kind kind = is_ours ? (enum message_kind)(*at - '0') : MESSAGE_ERROR;
        const char *text = at + is_ours;
        bool lacks_place = kind == MESSAGE_ERROR &&
                           !text_starts_with(text, listed->page ? listed->page : listed->demo.name);
        char *placed = format_string("%s: %s", listed->demo.name, text);
        message_sink.take(message_sink.user, kind, lacks_place ? placed : text);
        free(placed);
    }
}

static void fail_job(struct demo_jobs *jobs, struct demo_job *job, const char *why)
{
    buf_printf(&job->messages, "%d%s%c", MESSAGE_ERROR, why, '\0');
    jobs->status = MAX(jobs->status, STATUS_ERROR);
}

static void start(struct demo_jobs *jobs, struct demo_job *job)
{
    const struct job_plan plan = {
        .work = work, .user = &job->listed->demo, .loop = &jobs->loop, .cleans_up = true};
    fflush(stdout);
    job->is_done = !job_start(&job->job, plan);
    jobs->running += !job->is_done;
    if (job->is_done)
        fail_job(jobs, job, strerror(errno));
}

static micros collect(struct demo_jobs *jobs, struct demo_job *job)
{
    micros due = job_advance(&job->job);
    buf_add(&job->output, job->job.output.data, job->job.output.length);
    buf_add(&job->messages, job->job.errors.data, job->job.errors.length);
    job->job.output.length = job->job.errors.length = 0;
    if (due)
        return due;
    if (job->job.status > STATUS_ERROR)
        fail_job(jobs, job, "it was ended by a signal");
    else
        jobs->status = MAX(jobs->status, job->job.status);
    job->is_done = true;
    jobs->running--;
    return NEVER;
}

static micros advance(void *user)
{
    struct demo_jobs *jobs = user;
    micros due = NEVER;
    for (size_t i = jobs->reported; i < jobs->started; i++) {
        micros next = jobs->items[i].is_done ? NEVER : collect(jobs, &jobs->items[i]);
        due = MIN(due, next);
    }
    size_t limit = MAX(JOBS_A_CORE * os_core_count(), MIN_JOBS);
    while (!is_interrupted && jobs->started < jobs->count && jobs->running < limit) {
        start(jobs, &jobs->items[jobs->started++]);
        due = monotonic_now();
    }
    for (; jobs->reported < jobs->started && jobs->items[jobs->reported].is_done;
         jobs->reported++) {
        buf_flush(&jobs->items[jobs->reported].output, stdout);
        pass_messages(&jobs->items[jobs->reported]);
    }
    if (is_interrupted || jobs->reported == jobs->count)
        loop_stop(&jobs->loop);
    return due;
}

int demo_jobs_run(const struct demo_list *list)
{
    static const int stopping[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct demo_jobs jobs = {mem_alloc(list->count, sizeof *jobs.items), .count = list->count};
    struct loop_hook hook = {STAGE_ACT, advance, &jobs};
    for (size_t i = 0; i < COUNT_OF(stopping); i++)
        if (signal(stopping[i], note_interruption) == SIG_IGN)
            signal(stopping[i], SIG_IGN);
    for (size_t i = 0; i < jobs.count; i++)
        jobs.items[i].listed = list->items[i];
    loop_add_hook(&jobs.loop, &hook);
    loop_run(&jobs.loop);
    for (size_t i = 0; i < jobs.count; i++) {
        job_free(&jobs.items[i].job);
        buf_free(&jobs.items[i].output);
        buf_free(&jobs.items[i].messages);
    }
    loop_free(&jobs.loop);
    free(jobs.items);
    if (is_interrupted)
        return cli_fail(&(struct error){STATUS_INTERRUPTED, "interrupted"});
    return jobs.status;
}
