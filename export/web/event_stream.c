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

enum { BLOCK = 1 << 16, MOST_PARTING_TURNS = 100 };

struct onlooker {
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

static void add_event(struct onlooker *onlooker, const char *kind, const cJSON *data)
{
    buf_printf(&onlooker->to_send, "event: %s\ndata: ", kind);
    json_write_line(&onlooker->to_send, data);
    buf_add_char(&onlooker->to_send, '\n');
}

static cJSON *masked_request(const char *op)
{
    cJSON *request = request_new(op);
    json_add_text(request, "format", "ansi");
    cJSON_AddTrueToObject(request, "redactSecrets");
    return request;
}

/* NULL if the session has gone, or does not answer. */
static cJSON *ask(const struct onlooker *onlooker, const char *op)
{
    cJSON *request = masked_request(op);
    cJSON *reply = client_exchange(onlooker->session, request, NULL);
    cJSON_Delete(request);
    return reply;
}

/* The masked screen, as its ANSI draws it again. */
static void add_screen(struct onlooker *onlooker, const cJSON *reply)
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
    struct chunk chunk = {.book.look = &onlooker->look};
    chunk_add_frame(&chunk, term_screen(term), 0);
    buf_add_string(&onlooker->to_send, "event: screen\ndata: ");
    chunk_write(&chunk, &onlooker->to_send);
    buf_add_string(&onlooker->to_send, "\n\n");
    term_free(term);
    buf_free(&output);
}

/* Takes up to a turn's time. False once the log has ended. */
static bool add_entries(struct onlooker *onlooker)
{
    struct buf *entries = &onlooker->entries;
    if (!onlooker->log.pid || !tool_read(&onlooker->log, TURN, entries)) {
        tool_free(&onlooker->log);
        return false;
    }
    const char *line = buf_string(entries);
    for (const char *end; (end = strchr(line, '\n')); line = end + 1)
        buf_printf(&onlooker->to_send, "event: entry\ndata: %.*s\n\n", (int)(end - line), line);
    buf_drop(entries, line - entries->data);
    return true;
}

/* Its recording has the last screen, and tells an exit from a recorder that was killed. */
static void add_ending(struct onlooker *onlooker)
{
    cJSON *request = masked_request("read");
    cJSON *reply = ended_session_ask(onlooker->name, request, &(struct error){0});
    add_screen(onlooker, reply);
    for (int turns = 0; turns < MOST_PARTING_TURNS && add_entries(onlooker);)
        turns++;
    cJSON *ending = cJSON_CreateObject();
    json_add_copy(ending, "exitCode", json_get(reply, "exitCode"));
    add_event(onlooker, json_integer(reply, "exitCode", -1) < 0 ? "vanished" : "ended", ending);
    cJSON_Delete(ending);
    cJSON_Delete(reply);
    cJSON_Delete(request);
    close(onlooker->session);
    onlooker->session = -1;
}

static void look_again(struct onlooker *onlooker)
{
    cJSON *info = ask(onlooker, "info");
    if (json_flag(info, "alive") && json_number(info, "revision", 0) != onlooker->revision) {
        cJSON *screen = ask(onlooker, "read");
        onlooker->revision = json_number(screen, "revision", 0);
        add_screen(onlooker, screen);
        cJSON_Delete(screen);
    }
    cJSON *question = json_get(info, "question") ? cJSON_Duplicate(json_get(info, "question"), true)
                                                 : cJSON_CreateNull();
    if (!cJSON_Compare(question, onlooker->question, true))
        add_event(onlooker, "question", question);
    cJSON_Delete(onlooker->question);
    onlooker->question = question;
    if (!json_flag(info, "alive"))
        add_ending(onlooker);
    cJSON_Delete(info);
}

static void gather(struct onlooker *onlooker)
{
    micros deadline = monotonic_now() + LONGEST_SILENCE;
    onlooker->to_send.length = onlooker->sent = 0;
    while (onlooker->to_send.length == 0 && monotonic_now() < deadline && !*onlooker->is_closing) {
        if (!add_entries(onlooker))
            poll(NULL, 0, poll_timeout(monotonic_now() + TURN));
        look_again(onlooker);
    }
    buf_add_string(&onlooker->to_send, ":\n\n");
}

static ssize_t give_events(void *user, uint64_t position, char *bytes, size_t room)
{
    (void)position;
    struct onlooker *onlooker = user;
    if (onlooker->sent == onlooker->to_send.length) {
        if (onlooker->session < 0 || *onlooker->is_closing)
            return MHD_CONTENT_READER_END_OF_STREAM;
        gather(onlooker);
    }
    size_t length = LESSER(room, onlooker->to_send.length - onlooker->sent);
    memcpy(bytes, onlooker->to_send.data + onlooker->sent, length);
    onlooker->sent += length;
    return (ssize_t)length;
}

static void free_onlooker(void *user)
{
    struct onlooker *onlooker = user;
    if (onlooker->session >= 0)
        close(onlooker->session);
    tool_free(&onlooker->log);
    look_close(&onlooker->look);
    cJSON_Delete(onlooker->question);
    buf_free(&onlooker->entries);
    buf_free(&onlooker->to_send);
    free(onlooker->name);
    free(onlooker);
}

struct MHD_Response *onlooker_respond(const struct visit *visit)
{
    struct error ignored;
    struct onlooker *onlooker = mem_alloc(1, sizeof *onlooker);
    *onlooker = (struct onlooker){mem_string(visit->subject),
                                  client_connect(visit->subject, &(bool){false}, &ignored),
                                  visit->is_closing, .revision = -1};
    struct look_options options = DEFAULT_LOOK;
    options.system_fonts = false;
    if (onlooker->session < 0 ||
        !look_open(&onlooker->look, &options, &(struct cast_header){0}, true, &ignored)) {
        free_onlooker(onlooker);
        return NULL;
    }
    /* Without a recording of its own, the name would lead to an older run's. */
    char *cast = registry_cast(onlooker->name);
    const char *argv[] = {"reel-replay",   "--events", "--follow", "--redact-secrets",
                          "--format=json", "--",       cast,       NULL};
    if (cast)
        tool_start(&onlooker->log, visit->self, &(struct words){argv, COUNT_OF(argv) - 1, 0},
                   &ignored);
    free(cast);
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK, give_events, onlooker,
                                             free_onlooker);
}
