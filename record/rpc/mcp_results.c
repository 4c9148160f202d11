#include "record/rpc/mcp_results.h"

#include <inttypes.h>

#include "formats/base/text.h"
#include "record/ops/replies.h"

enum { MAX_RESULT_TEXT = 32000, MAX_BASE64 = 4000000 };

static void write_state(const cJSON *reply, struct buf *out)
{
    if (json_text(reply, "state"))
        buf_printf(out, "[state: %s]\n", json_text(reply, "state"));
    if (cJSON_IsFalse(json_get(reply, "alive")))
        buf_printf(out, "[the command has ended, with status %d]\n",
                   json_integer(reply, "exitCode", -1));
    if (json_text(reply, "castError"))
        buf_printf(out, "[the recording ends early: %s]\n", json_text(reply, "castError"));
}

static void write_screen(const cJSON *reply, struct buf *out)
{
    if (json_text(reply, "reason"))
        buf_printf(out, "[wait ended by %s after %d ms%s%s]\n", json_text(reply, "reason"),
                   json_integer(reply, "waitedMs", 0), json_flag(reply, "met") ? "" : "; not met",
                   json_flag(reply, "password") ? "; password prompt" : "");
    if (cJSON_IsObject(json_get(reply, "matched")))
        buf_printf(out, "[matched: %s]\n", json_text(json_get(reply, "matched"), "text"));
    if (json_text(reply, "class") && !json_flag(reply, "password"))
        buf_printf(out, "[prompt: %s]\n", json_text(reply, "class"));
    write_state(reply, out);
    buf_add_string(out, json_text(reply, "text"));
}

/* On the main screen only the new lines, as the others were in the replies before. */
static void write_reaction(const cJSON *request, const cJSON *reply, struct buf *out)
{
    bool is_unchanged = cJSON_IsFalse(json_get(reply, "changed"));
    bool has_lines =
        *json_text(reply, "output") || json_get(reply, "status") || json_is(request, "op", "send");
    if (cJSON_IsFalse(json_get(reply, "settled")))
        buf_add_string(out, json_flag(reply, "working") ? "[the program is still working]\n"
                                                        : "[the screen did not settle]\n");
    if (!json_is(request, "format", "text") || json_flag(request, "scrollback") ||
        cJSON_IsFalse(json_get(reply, "met")) ||
        (!is_unchanged &&
         (json_flag(reply, "alternate") || json_flag(reply, "redrawn") || !has_lines))) {
        write_screen(reply, out);
        return;
    }
    write_state(reply, out);
    buf_add_string(out, json_text(reply, "output"));
    if (json_get(reply, "linesLeftOut"))
        buf_add_string(out, "[transcript has the lines that are left out]\n");
    if (cJSON_IsNumber(json_get(reply, "status")))
        buf_printf(out, "[status %d]", json_integer(reply, "status", -1));
    else if (!*json_text(reply, "output"))
        buf_add_string(out, is_unchanged ? "[nothing changed]" : "[no output]");
}

static void write_output(const cJSON *reply, struct buf *out)
{
    const cJSON *waiting = json_get(reply, "waiting");
    const char *question = json_text(waiting, "line");
    int status = json_integer(reply, "status", -1);
    reply_write_output(reply, out);
    if (question && !strstr(buf_string(out), question))
        buf_printf(out, "%s\n", question);
    if (json_flag(reply, "truncated"))
        buf_add_string(out, "[transcript with command: \"last\" has all lines]\n");
    if (waiting)
        buf_printf(out, "[%s]", reply_advice_for_question(reply));
    else if (json_flag(reply, "timedOut"))
        buf_add_string(
            out,
            json_flag(reply, "sent")
                ? "[timed out; the command goes on, and wait with command: true gives the rest]"
                : "[timed out before the shell came to a prompt; nothing was sent]");
    else if (status < 0)
        buf_add_string(out, "[the shell did not tell the status]");
    else if (status != 0 || out->length == 0 || json_get(reply, "reason"))
        buf_printf(out, "[status %d]", status);
}

static void write_reply(const struct op *op, const cJSON *request, const cJSON *reply,
                        struct buf *out)
{
    if (!json_flag(reply, "ok"))
        buf_add_string(out, json_text(reply, "error"));
    else if (op->query || op->program.name)
        buf_printf(out, "%s%s", json_text(reply, "text") ? json_text(reply, "text") : "",
                   json_text(reply, "notes") ? json_text(reply, "notes") : "");
    else if (json_text(reply, "output") && json_get(reply, "durationMs"))
        write_output(reply, out);
    else if (json_text(reply, "output"))
        write_reaction(request, reply, out);
    else if (json_text(reply, "text"))
        write_screen(reply, out);
    else if (json_get(reply, "sessions"))
        json_write_line(out, json_get(reply, "sessions"));
    else if (op->traits & OP_DESCRIBES)
        json_write_line(out, reply);
    else
        buf_add_string(out, "ok");
}

static void write_way_to_rest(const struct op *op, int64_t offset, struct buf *out)
{
    if (op->query)
        buf_printf(out, "call this again with offset: %" PRId64, offset);
    else if (op->traits & OP_RUNS)
        buf_printf(out, "call transcript with command: \"last\" and offset: %" PRId64, offset);
    else
        buf_add_string(out, op->traits & OP_LISTS ? "ask for fewer finished runs"
                                                  : "call transcript or grep");
}

/*
 * Without an offset, a long result keeps its start and its end, where failures are. With one, it is
 * a page.
 */
static void write_bounded(const struct op *op, const cJSON *request, int64_t left_out,
                          struct buf *text, struct buf *out)
{
    if (text->length <= MAX_RESULT_TEXT) {
        buf_add(out, text->data, text->length);
        return;
    }
    bool is_page = op->query && json_get(request, "offset");
    size_t head = is_page ? MAX_RESULT_TEXT : MAX_RESULT_TEXT / 4;
    size_t tail = text->length - (MAX_RESULT_TEXT - head);
    head -= text_unfinished(text->data, head);
    tail -= text_unfinished(text->data, tail);
    buf_add(out, text->data, head);
    buf_printf(out, "\n[truncated: %" PRId64 " bytes left out; for them, ",
               (int64_t)(tail - head) + left_out);
    write_way_to_rest(
        op, (is_page ? (int64_t)json_number(request, "offset", 0) : 0) + (int64_t)head, out);
    buf_add_string(out, "]\n");
    buf_add(out, text->data + tail, text->length - tail);
}

cJSON *mcp_result(const struct op *op, const cJSON *request, const cJSON *reply)
{
    cJSON *result = cJSON_CreateObject();
    cJSON *content = cJSON_AddArrayToObject(result, "content");
    const char *png = json_text(reply, "png");
    bool is_too_large = png && strlen(png) > MAX_BASE64;
    struct buf text = {0};
    struct buf bounded = {0};
    if (is_too_large)
        buf_add_string(&text,
                       "the picture is over 3 MB; ask for less, with crop or a smaller sheet");
    else
        write_reply(op, request, reply, &text);
    if (png && !is_too_large) {
        cJSON *image = json_push_object(content);
        json_add_text(image, "type", "image");
        json_add_text(image, "data", png);
        json_add_text(image, "mimeType", "image/png");
    }
    if (text.length > 0 || !content->child) {
        cJSON *part = json_push_object(content);
        write_bounded(op, request, (int64_t)json_number(reply, "leftOut", 0), &text, &bounded);
        json_add_text(part, "type", "text");
        json_add_text(part, "text", buf_string(&bounded));
    }
    cJSON_AddBoolToObject(result, "isError", is_too_large || !json_flag(reply, "ok"));
    buf_free(&text);
    buf_free(&bounded);
    return result;
}

cJSON *mcp_result_of_start(const cJSON *started, const cJSON *waited)
{
    cJSON *result = mcp_result(op_named("start"), NULL, started);
    cJSON *part = json_push_object(json_get(result, "content"));
    struct buf text = {0};
    struct buf bounded = {0};
    write_state(waited, &text);
    buf_add_string(&text, json_text(waited, json_flag(waited, "ok") ? "text" : "error"));
    write_bounded(op_named("read"), NULL, 0, &text, &bounded);
    json_add_text(part, "type", "text");
    json_add_text(part, "text",
                  bounded.length > 0 ? buf_string(&bounded) : "[nothing on the screen yet]");
    buf_free(&text);
    buf_free(&bounded);
    return result;
}
