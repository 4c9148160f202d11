#include "replay/query/transcript.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/term/ansi.h"
#include "replay/view/views.h"

struct printer {
    const struct view_request *request;
    struct buf out;
    struct buf line; /* as JSON, a line is gathered whole */
    micros time;     /* of that line */
    size_t lines;
    bool has_missed_alternate;
};

static void begin_line(struct printer *printer, const struct transcript_row *piece)
{
    printer->time = piece->row->time;
    printer->lines++;
    if (printer->request->format == VIEW_JSON)
        return;
    buf_add_repeated(&printer->out, '\n', piece->blank_lines);
    if (printer->request->timestamps)
        buf_printf(&printer->out, "%*s  ", TIME_COLUMN, format_time(printer->time).text);
}

static void end_line(struct printer *printer, struct buf *text)
{
    text_trim_end(text, " ");
    if (text == &printer->out) {
        buf_add_char(text, '\n');
        return;
    }
    cJSON *object = cJSON_CreateObject();
    json_add_seconds(object, "time", printer->time);
    json_add_text(object, "text", buf_string(text));
    json_write_line(&printer->out, object);
    cJSON_Delete(object);
    text->length = 0;
}

static void print_piece(void *user, const struct transcript_row *piece)
{
    struct printer *printer = user;
    int format = printer->request->format;
    struct buf *text = format == VIEW_JSON ? &printer->line : &printer->out;
    if (piece->row && piece->begins)
        begin_line(printer, piece);
    if (printer->out.length >= OUTPUT_BATCH && piece->to > 0)
        buf_flush(&printer->out, stdout);
    if (piece->row && format == VIEW_ANSI) {
        struct ansi_writer writer = {.out = text};
        ansi_write_cells(&writer, piece->row, piece->from, piece->to);
        ansi_set_pen(&writer, &(struct style){0});
    } else if (piece->row) {
        row_write_text(piece->row, piece->from, piece->to, text);
    }
    if (piece->ends)
        end_line(printer, text);
}

static void pause_printing(void *user, const struct term *term)
{
    enum { FEW_LINES = 3 };
    struct printer *printer = user;
    printer->has_missed_alternate = term_has_scrolled_alternate(term) &&
                                    printer->lines <= FEW_LINES &&
                                    !printer->request->with_alternate;
    buf_flush(&printer->out, stdout);
    fflush(stdout);
}

bool view_transcript(const struct view_request *request, struct error *err)
{
    struct printer printer = {.request = request};
    const struct transcript_plan plan = {print_piece, pause_printing, &printer,
                                         .with_alternate = request->with_alternate};
    bool ok = query_transcript(request->excerpt, &plan, err);
    if (ok && printer.has_missed_alternate && !request->excerpt->command.number)
        inform("hint: lines scrolled on the alternate screen; --alt-screen includes them");
    buf_free(&printer.out);
    buf_free(&printer.line);
    return ok;
}
