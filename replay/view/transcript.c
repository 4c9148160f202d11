#include "replay/term/ansi.h"
#include "replay/view/views.h"

struct transcript {
    const struct view_request *request;
    struct buf out;
    struct buf line;    /* as JSON, a line is gathered whole */
    bool line_is_open;  /* the last row wrapped */
    micros time;        /* of the open line */
    size_t blank_lines; /* held back, so that none lead or trail */
    bool any_printed;
};

static void begin_line(struct transcript *transcript, micros time)
{
    const struct view_request *request = transcript->request;
    transcript->time = time;
    transcript->any_printed = transcript->line_is_open = true;
    if (request->format == VIEW_JSON)
        return;
    buf_add_repeated(&transcript->out, '\n', transcript->blank_lines);
    transcript->blank_lines = 0;
    if (request->timestamps)
        buf_printf(&transcript->out, "%*s  ", TIME_COLUMN, format_time(time).text);
}

static void end_line(struct transcript *transcript)
{
    struct buf *out = &transcript->out;
    struct buf *text = transcript->request->format == VIEW_JSON ? &transcript->line : out;
    transcript->line_is_open = false;
    while (text->length > 0 && text->data[text->length - 1] == ' ')
        text->length--;
    if (text == out) {
        buf_add_char(out, '\n');
        return;
    }
    cJSON *object = cJSON_CreateObject();
    json_add_seconds(object, "time", transcript->time);
    json_add_text(object, "text", buf_string(text));
    json_write_line(out, object);
    cJSON_Delete(object);
    text->length = 0;
}

static void take_row(void *user, struct row *row)
{
    struct transcript *transcript = user;
    const struct view_request *request = transcript->request;
    /* A resize can bring a row back from history. */
    int start = row->transcribed;
    int end = row_line_end(row);
    row->transcribed = row->length;
    if (start > 0 && start >= end)
        return;
    if (!transcript->line_is_open) {
        transcript->blank_lines += end == 0 && transcript->any_printed;
        if (end == 0 || row->time < request->range.from.time)
            return;
        begin_line(transcript, row->time);
    }
    if (transcript->out.length >= OUTPUT_BATCH && end > 0)
        buf_flush(&transcript->out, stdout);
    if (request->format == VIEW_ANSI) {
        struct ansi_writer writer = {.out = &transcript->out};
        ansi_write_cells(&writer, row, start, end);
        ansi_set_pen(&writer, &(struct style){0});
    } else {
        row_write_text(row, start, end,
                       request->format == VIEW_JSON ? &transcript->line : &transcript->out);
    }
    if (!row->wrapped)
        end_line(transcript);
}

bool view_transcript(const struct view_request *request, struct error *err)
{
    struct transcript transcript = {.request = request};
    struct player player;
    bool ok = player_open(&player, request->recording, err);
    if (ok) {
        term_hooks(player.term)->on_row_leaves = take_row;
        term_hooks(player.term)->user = &transcript;
        ok = player_run_to(&player, request->range.to, err);
        term_finish(player.term);
    }
    if (transcript.line_is_open)
        end_line(&transcript);
    buf_flush(&transcript.out, stdout);
    buf_free(&transcript.out);
    buf_free(&transcript.line);
    player_close(&player);
    return ok;
}
