#include "export/web/event_stream.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "export/html/chunk.h"
#include "export/web/tool.h"
#include "formats/cli/signals.h"
#include "formats/store/registry.h"
#include "formats/store/store.h"
#include "record/protocol/client.h"
#include "record/protocol/ended_session.h"

#define TURN (20 * MILLISECOND)

/* Only writing tells that a browser has gone. */
#define LONGEST_SILENCE SECOND

enum { BLOCK = 1 << 16, MAX_FINAL_POLLS = 100 };

struct event_stream {
    char *name;
    int session; /* -1 once it has ended */
    const atomic_bool *is_closing;
    struct tool log;
    struct look look;
    double revision;
    cJSON *question;
    struct buf entries, to_send;
    size_t sent;
};

static void add_event(struct event_stream *stream, const char *kind, const cJSON *data)
{
    buf_printf(&stream->to_send, "event: %s\ndata: ", kind);
    json_write_line(&stream->to_send, data);
    buf_add_char(&stream->to_send, '\n');
}

static cJSON *masked_request(const char *op)
{
    cJSON *request = request_new(op);
    json_add_text(request, "format", "ansi");
    cJSON_AddTrueToObject(request, "redactSecrets");
    return request;
}

/* NULL if the session has gone, or does not answer. */
static cJSON *ask(const struct event_stream *stream, const char *op)
{
    cJSON *request = masked_request(op);
    cJSON *reply = client_exchange(stream->session, request, NULL);
    cJSON_Delete(request);
    return reply;
}

/* The masked screen, as its ANSI draws it again. */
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
    buf_add_string(&stream->to_send, "event: screen\ndata: ");
    chunk_write(&chunk, &stream->to_send);
    buf_add_string(&stream->to_send, "\n\n");
    term_free(term);
    buf_free(&output);
}

/* Takes up to a turn's time. False once the log has ended. */
static bool add_entries(struct event_stream *stream)
{
    struct buf *entries = &stream->entries;
    if (!stream->log.pid || !tool_read(&stream->log, TURN, entries)) {
        tool_free(&stream->log);
        return false;
    }
    const char *line = buf_string(entries);
    for (const char *end; (end = strchr(line, '\n')); line = end + 1)
        buf_printf(&stream->to_send, "event: entry\ndata: %.*s\n\n", (int)(end - line), line);
    buf_drop(entries, line - entries->data);
    return true;
}

/* Its recording has the last screen, and tells an exit from a recorder that was killed. */
static void add_ending(struct event_stream *stream)
{
    cJSON *request = masked_request("read");
    cJSON *reply = ended_session_ask(stream->name, request, &(struct error){0});
    add_screen(stream, reply);
    for (int turns = 0; turns < MAX_FINAL_POLLS && add_entries(stream);)
        turns++;
    cJSON *ending = cJSON_CreateObject();
    json_add_copy(ending, "exitCode", json_get(reply, "exitCode"));
    add_event(stream, json_integer(reply, "exitCode", -1) < 0 ? "vanished" : "ended", ending);
    cJSON_Delete(ending);
    cJSON_Delete(reply);
    cJSON_Delete(request);
    close(stream->session);
    stream->session = -1;
}

static void look_again(struct event_stream *stream)
{
    cJSON *info = ask(stream, "info");
    if (json_flag(info, "alive") && json_number(info, "revision", 0) != stream->revision) {
        cJSON *screen = ask(stream, "read");
        stream->revision = json_number(screen, "revision", 0);
        add_screen(stream, screen);
        cJSON_Delete(screen);
    }
    cJSON *question = json_get(info, "question") ? cJSON_Duplicate(json_get(info, "question"), true)
                                                 : cJSON_CreateNull();
    if (!cJSON_Compare(question, stream->question, true))
        add_event(stream, "question", question);
    cJSON_Delete(stream->question);
    stream->question = question;
    if (!json_flag(info, "alive"))
        add_ending(stream);
    cJSON_Delete(info);
}

static void gather(struct event_stream *stream)
{
    micros deadline = monotonic_now() + LONGEST_SILENCE;
    stream->to_send.length = stream->sent = 0;
    while (stream->to_send.length == 0 && monotonic_now() < deadline && !*stream->is_closing) {
        if (!add_entries(stream))
            poll(NULL, 0, poll_timeout(monotonic_now() + TURN));
        look_again(stream);
    }
    buf_add_string(&stream->to_send, ":\n\n");
}

static ssize_t give_events(void *user, uint64_t position, char *bytes, size_t room)
{
    (void)position;
    struct event_stream *stream = user;
    if (stream->sent == stream->to_send.length) {
        if (stream->session < 0 || *stream->is_closing)
            return MHD_CONTENT_READER_END_OF_STREAM;
        gather(stream);
    }
    size_t length = MIN(room, stream->to_send.length - stream->sent);
    memcpy(bytes, stream->to_send.data + stream->sent, length);
    stream->sent += length;
    return (ssize_t)length;
}

static void free_event_stream(void *user)
{
    struct event_stream *stream = user;
    if (stream->session >= 0)
        close(stream->session);
    tool_free(&stream->log);
    look_close(&stream->look);
    cJSON_Delete(stream->question);
    buf_free(&stream->entries);
    buf_free(&stream->to_send);
    free(stream->name);
    free(stream);
}

struct MHD_Response *event_stream_respond(const struct http_request *http_request)
{
    struct error ignored;
    struct event_stream *stream = mem_alloc(1, sizeof *stream);
    *stream = (struct event_stream){mem_string(http_request->subject),
                                    client_connect(http_request->subject, &(bool){false}, &ignored),
                                    http_request->is_closing, .revision = -1};
    struct look_options options = DEFAULT_LOOK;
    options.system_fonts = false;
    if (stream->session < 0 ||
        !look_open(&stream->look, &options, &(struct cast_header){0}, true, &ignored)) {
        free_event_stream(stream);
        return NULL;
    }
    /* Without a recording of its own, the name would lead to an older run's. */
    char *cast = registry_cast(stream->name);
    const char *argv[] = {"reel-replay",   "--events", "--follow", "--redact-secrets",
                          "--format=json", "--",       cast,       NULL};
    if (cast)
        tool_start(&stream->log, http_request->self, &(struct words){argv, COUNT_OF(argv) - 1, 0},
                   &ignored);
    free(cast);
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK, give_events, stream,
                                             free_event_stream);
}
