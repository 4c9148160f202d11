/* The calls that run in a child process, and their output as a reply. */
#include <errno.h>
#include <stdlib.h>

#include "formats/base/process.h"
#include "formats/base/text.h"
#include "record/protocol/ended_session.h"
#include "record/rpc/rpc_call.h"
#include "replay/query/runs.h"

enum { DEFAULT_FINISHED_RUNS = 20, KEPT_AT_EACH_END = 4000000, MAX_KEPT = 4 * KEPT_AT_EACH_END };

static bool run_query(void *user, FILE *out, struct error *err)
{
    const struct rpc_call *call = user;
    struct query_request request = DEFAULT_QUERY_REQUEST;
    request.out = out;
    request.format = call->form == AS_TEXT ? VIEW_TEXT : VIEW_JSON;
    if (json_text(call->request, "name"))
        words_add(&request.recordings, json_text(call->request, "name"));
    bool ok = fields_read_json(query_fields, &request, call->request, err) &&
              fields_read_json(recording_fields, &request.input.recording, call->request, err) &&
              fields_read_json(redact_fields, &request.input.redact, call->request, err) &&
              query_run(call->op->query, request, err);
    redact_options_free(&request.input.redact);
    words_free(&request.recordings);
    return ok;
}

static bool ask_ended_session(void *user, FILE *out, struct error *err)
{
    const cJSON *request = ((const struct rpc_call *)user)->request;
    cJSON *reply = ended_session_ask(json_text(request, "name"), request, err);
    bool ok = reply != NULL;
    if (ok)
        json_print_line(reply, out);
    return ok;
}

/* A finished run has only the fields that it shares with a live session, as agents pay for each. */
static bool list_sessions(void *user, FILE *out, struct error *err)
{
    (void)err;
    static const char *const dropped[] = {"path", "startedAt", "live", "bytes"};
    int left =
        json_integer(((const struct rpc_call *)user)->request, "finished", DEFAULT_FINISHED_RUNS);
    cJSON *reply = reply_new(NULL);
    cJSON *list = client_list();
    cJSON_AddItemToObject(reply, "sessions", list);
    struct runs runs = {0};
    if (left > 0)
        store_list_readable(&runs, NULL);
    for (size_t i = runs.count; i-- > 0 && left > 0;) {
        if (file_is_live(runs.items[i].path))
            continue;
        cJSON *run = run_to_json(&runs.items[i], NULL);
        for (size_t k = 0; k < COUNT_OF(dropped); k++)
            cJSON_DeleteItemFromObjectCaseSensitive(run, dropped[k]);
        cJSON_AddFalseToObject(run, "alive");
        cJSON_AddItemToArray(list, run);
        left--;
    }
    runs_free(&runs);
    json_print_line(reply, out);
    return true;
}

/* A value goes in one word with its option, so that it can never be taken for another option. */
static void add_argument(struct words *argv, const struct field *field, const cJSON *value)
{
    if (cJSON_IsBool(value) && cJSON_IsTrue(value) == (field->type == FIELD_FLAG))
        words_add(argv, format_string("--%s", field->name));
    else if (cJSON_IsNumber(value))
        words_add(argv, format_string("--%s=%d", field->name, value->valueint));
    else if (cJSON_IsString(value))
        words_add(argv, field->name ? format_string("--%s=%s", field->name, value->valuestring)
                                    : mem_string(value->valuestring));
}

static void add_arguments(struct words *argv, const struct field *fields, const cJSON *request,
                          bool options)
{
    for (const struct field *field = fields; field->type; field++) {
        const cJSON *value = json_get(request, field->key);
        const cJSON *item;
        if (options ? !field->name : field->name || !field->value)
            continue;
        add_argument(argv, field, value);
        cJSON_ArrayForEach (item, value)
            add_argument(argv, field, item);
    }
}

static void build_argv(struct words *argv, const struct rpc_call *call, const char *self)
{
    const struct op *op = call->op;
    words_add(argv, process_path_beside(self, op->program.name));
    for (const char *const *fixed = op->program.fixed; *fixed; fixed++)
        words_add(argv, mem_string(*fixed));
    add_arguments(argv, op_shared_fields(op), call->request, true);
    add_arguments(argv, op->fields, call->request, true);
    if (op->program.takes_command)
        words_add(argv, mem_string("--"));
    size_t first = argv->count;
    add_arguments(argv, op->fields, call->request, false);
    /* A file cannot follow `--`, as reel-snap would run it. */
    for (size_t i = first; !op->program.takes_command && i < argv->count; i++) {
        char *file = (char *)argv->items[i];
        argv->items[i] = format_string("%s%s", *file == '-' ? "./" : "", file);
        free(file);
    }
}

static size_t line_end_after(const struct buf *text, size_t at)
{
    const char *newline = memchr(text->data + at, '\n', READ_SIZE);
    return newline ? (size_t)(newline + 1 - text->data) : at;
}

static void cut_middle(struct rpc_call *call)
{
    struct buf *text = &call->job.output;
    size_t from = line_end_after(text, KEPT_AT_EACH_END);
    size_t to = line_end_after(text, text->length - KEPT_AT_EACH_END);
    memmove(text->data + from, text->data + to, text->length - to);
    text->length -= to - from;
    call->left_out += (int64_t)(to - from);
}

static void add_json_lines(cJSON *reply, const char *key, const struct buf *output)
{
    cJSON *list = key ? cJSON_AddArrayToObject(reply, key) : NULL;
    struct frame_reader lines = {.received = *output};
    for (cJSON *value; (value = frame_reader_next_json(&lines));) {
        if (list)
            cJSON_AddItemToArray(list, value);
        else
            json_move_members(reply, value);
    }
}

static void add_output(cJSON *reply, struct rpc_call *call)
{
    const struct op *op = call->op;
    struct buf *output = &call->job.output;
    if (op->program.gives == GIVES_PNG) {
        struct buf encoded = {0};
        text_add_base64(&encoded, output->data, output->length);
        json_add_text(reply, "png", buf_string(&encoded));
        buf_free(&encoded);
    } else if (call->form == AS_TEXT) {
        json_add_text(reply, "text", buf_string(output));
        json_add_count(reply, "leftOut", call->left_out);
    } else if (op->program.gives == GIVES_NAME) {
        output->length = strcspn(buf_string(output), "\n");
        json_add_text(reply, "name", buf_string(output));
    } else if (op->query) {
        add_json_lines(reply, op->query->list, output);
    }
}

static cJSON *make_reply(struct rpc_call *call, bool was_stopped)
{
    const struct op *op = call->op;
    struct job *job = &call->job;
    bool may_be_1 = op->query && op->query->traits & QUERY_STATUS_1_IS_AN_ANSWER;
    if (job->status > (may_be_1 ? STATUS_NO_MATCH : STATUS_DONE)) {
        text_trim_end(&job->errors, "\n");
        return reply_new(job->errors.length > 0 ? buf_string(&job->errors) : "the job was killed");
    }
    if (op->program.gives == GIVES_PNG && call->left_out)
        return reply_new("the picture is over 16 MB; ask for less");
    bool is_whole_reply = !op->query && !op->program.name;
    cJSON *reply = is_whole_reply ? cJSON_CreateObject() : reply_new(NULL);
    if (is_whole_reply)
        add_json_lines(reply, NULL, &job->output);
    else if (call->form != AS_BYTES)
        add_output(reply, call);
    if (was_stopped || call->left_out)
        cJSON_AddTrueToObject(reply, "truncated");
    if (job->errors.length > 0)
        json_add_text(reply, "notes", buf_string(&job->errors));
    return reply;
}

static void skip_to_offset(struct rpc_call *call)
{
    size_t skipped = MIN((uint64_t)call->to_skip, call->job.output.length);
    if (skipped > 0)
        buf_drop(&call->job.output, skipped);
    call->to_skip -= (int64_t)skipped;
}

void rpc_job_start(struct rpc_call *call, const struct dispatcher *dispatcher)
{
    const struct op *op = call->op;
    struct words argv = {0};
    if (op->program.name)
        build_argv(&argv, call, dispatcher->self);
    if (op->query && call->form == AS_TEXT)
        call->to_skip = (int64_t)MIN(json_number(call->request, "offset", 0), 1e18);
    const struct job_plan plan = {
        .argv = argv.items,
        .work = op->query   ? run_query
                : op->begin ? ask_ended_session
                            : list_sessions,
        .user = call,
        .max_output = call->max_output                ? call->max_output
                      : op->query || op->program.name ? MAX_KEPT
                                                      : SIZE_MAX / 2,
        .loop = dispatcher->loop,
        .cleans_up = true,
    };
    if (dispatcher->may_block && !plan.argv) {
        job_do_here(&call->job, plan);
        skip_to_offset(call);
        call->reply = make_reply(call, false);
    } else if (!job_start(&call->job, plan)) {
        struct error err;
        error_set(&err, STATUS_ERROR, "cannot run %s: %s", argv.items ? argv.items[0] : "a job",
                  strerror(errno));
        call->reply = reply_new(err.message);
    }
    words_free_with_strings(&argv);
}

micros rpc_job_advance(struct rpc_call *call)
{
    struct buf *output = &call->job.output;
    micros due = job_advance(&call->job);
    skip_to_offset(call);
    bool is_full = output->length >= call->job.plan.max_output;
    if (is_full && !call->max_output)
        cut_middle(call);
    bool is_stopped = due && is_full && call->max_output;
    if (!due || is_stopped)
        call->reply = make_reply(call, is_stopped);
    return due;
}
