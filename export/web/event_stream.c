#include "export/web/event_stream.h"

#include <stdlib.h>

#include "export/html/chunk.h"
#include "formats/eventlog.h"
#include "formats/store/registry.h"

#define POLL_INTERVAL (20 * MILLISECOND)
#define LOG_TIMEOUT (2 * SECOND)

static void add_event(struct event_stream *stream, const char *kind, const cJSON *data)
{
    buf_printf(&stream->unsent, "event: %s\ndata: ", kind);
    json_write_line(&stream->unsent, data);
    buf_add_char(&stream->unsent, '\n');
}

/* The session is another process, and ANSI is the form in which its masked screen can be sent. */
static void add_screen(struct event_stream *stream, const cJSON *reply)
{
    struct size size = {json_integer(reply, "cols", 0), json_integer(reply, "rows", 0)};
    const cJSON *cursor = json_get(reply, "cursor");
    if (!json_text(reply, "text") || !size_is_allowed(size))
        return;
    struct buf output = {0};
    int y = 0;
    for (const char *row = json_text(reply, "text"); *row; row += strcspn(row, "\n") + 1)
        buf_printf(&output, "\033[%dH%.*s", ++y, (int)strcspn(row, "\n"), row);
    buf_printf(&output, "\033[%d;%dH\033[?25%c", json_integer(cursor, "y", 0) + 1,
               json_integer(cursor, "x", 0) + 1, json_flag(cursor, "visible") ? 'h' : 'l');
    struct term *term = term_new(size);
    term_write(term, 0, output.data, output.length);
    struct chunk chunk = {.table.look = &stream->look};
    chunk_add_frame(&chunk, term_screen(term), 0);
    buf_add_string(&stream->unsent, "event: screen\ndata: ");
    chunk_write(&chunk, &stream->unsent);
    buf_add_string(&stream->unsent, "\n\n");
    term_free(term);
    buf_free(&output);
}

static bool follow_log(void *path, FILE *out, struct error *err)
{
    struct query_request request = DEFAULT_QUERY_REQUEST;
    request.out = out;
    request.format = VIEW_JSON;
    request.follow = request.input.redact.secrets = true;
    words_add(&request.recordings, path);
    return query_run(op_named("events")->query, request, err);
}

static void add_entries(struct event_stream *stream)
{
    job_advance(&stream->log);
    buf_add(&stream->entries.received, stream->log.output.data, stream->log.output.length);
    stream->log.output.length = 0;
    for (cJSON *entry; (entry = frame_reader_next_json(&stream->entries)); cJSON_Delete(entry)) {
        if (eventlog_is(entry, "exit"))
            stream->exit_code = json_integer(entry, "exitCode", -1);
        add_event(stream, "entry", entry);
    }
    frame_reader_compact(&stream->entries);
}

static void ask(struct event_stream *stream, const char *op)
{
    cJSON *params = cJSON_CreateObject();
    json_add_text(params, "name", json_text(stream->info, "name"));
    json_add_text(params, "format", "ansi");
    rpc_call_plan(&stream->call, op_named(op), params, "web", &(struct error){0});
    cJSON_Delete(params);
}

/* Takes over the reply. Tells if the screen is to be read. */
static bool take_info(struct event_stream *stream, cJSON *info)
{
    bool is_alive = json_flag(info, "alive");
    bool is_other_session =
        is_alive && json_number(info, "pid", 0) != json_number(stream->info, "pid", 0);
    const cJSON *question = json_get(info, "question");
    const cJSON *asked = json_get(stream->info, "question");
    if (!is_alive || is_other_session) {
        stream->ends_by = monotonic_now() + LOG_TIMEOUT;
        stream->exit_code = json_integer(info, "exitCode", stream->exit_code);
        cJSON_Delete(info);
        return !is_other_session;
    }
    if ((question || asked) && !cJSON_Compare(question, asked, true))
        add_event(stream, "question", question ? question : &(cJSON){.type = cJSON_NULL});
    cJSON_Delete(stream->info);
    stream->info = info;
    return json_number(info, "revision", 0) != stream->revision;
}

static void take_reply(struct event_stream *stream)
{
    cJSON *reply = stream->call.reply;
    bool is_info = stream->call.op == op_named("info");
    stream->call.reply = NULL;
    rpc_call_free(&stream->call, stream->dispatcher);
    if (!is_info) {
        stream->revision = json_number(reply, "revision", 0);
        add_screen(stream, reply);
        cJSON_Delete(reply);
    } else if (take_info(stream, reply)) {
        ask(stream, "read");
    }
}

/* A recorder that was killed has left no exit. */
static void add_ending(struct event_stream *stream)
{
    cJSON *ending = cJSON_CreateObject();
    json_add_count(ending, "exitCode", stream->exit_code);
    add_event(stream, stream->exit_code < 0 ? "vanished" : "ended", ending);
    cJSON_Delete(ending);
    stream->is_over = true;
}

micros event_stream_advance(struct event_stream *stream)
{
    micros now = monotonic_now();
    if (!stream->call.op && !stream->is_over && stream->unsent.length == 0 &&
        now >= stream->next_poll) {
        stream->next_poll = now + POLL_INTERVAL;
        add_entries(stream);
        if (!stream->ends_by)
            ask(stream, "info");
        else if (!stream->log.pid || now >= stream->ends_by)
            add_ending(stream);
    }
    while (stream->call.op) {
        micros due = rpc_call_advance(&stream->call, stream->dispatcher);
        if (!stream->call.reply)
            return MIN(due, now + POLL_INTERVAL);
        take_reply(stream);
    }
    return stream->is_over || stream->unsent.length > 0 ? NEVER : stream->next_poll;
}

struct event_stream *event_stream_new(struct dispatcher *dispatcher, const cJSON *info)
{
    struct event_stream *stream = mem_alloc(1, sizeof *stream);
    *stream = (struct event_stream){.dispatcher = dispatcher,
                                    .info = cJSON_Duplicate(info, true),
                                    .revision = -1,
                                    .exit_code = -1};
    cJSON_DeleteItemFromObjectCaseSensitive(stream->info, "question");
    struct look_options options = DEFAULT_LOOK;
    options.system_fonts = false;
    if (!look_open(&stream->look, &options, &(struct cast_header){0}, true, &(struct error){0})) {
        event_stream_free(stream);
        return NULL;
    }
    /* Without a recording of its own, the name would lead to an older run's. */
    char *cast = registry_cast(json_text(info, "name"));
    if (cast)
        job_start(&stream->log, (struct job_plan){.work = follow_log, .user = cast});
    free(cast);
    return stream;
}

void event_stream_free(struct event_stream *stream)
{
    if (!stream)
        return;
    rpc_call_free(&stream->call, stream->dispatcher);
    job_free(&stream->log);
    look_close(&stream->look);
    cJSON_Delete(stream->info);
    buf_free(&stream->entries.received);
    buf_free(&stream->unsent);
    free(stream);
}
