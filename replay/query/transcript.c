#include "replay/query/transcript.h"

#include <stdlib.h>

#include "formats/base/markdown.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/analysis/ending_words.h"
#include "replay/query/handlers.h"
#include "replay/term/ansi.h"

static struct moment narrow_to_command(struct transcriber *transcriber,
                                       const struct command *command, bool with_prompt)
{
    struct boundary start = with_prompt ? command->line : command->start;
    transcriber->from = 0;
    transcriber->with_alternate = transcriber->skips_status_line = command->on_alternate;
    transcriber->is_narrowed = true;
    transcriber->keeps_leading_blanks = !with_prompt;
    transcriber->chars_from = start.char_count;
    transcriber->chars_to =
        command->has_ended ? MAX(command->end.char_count, start.char_count) : UINT64_MAX;
    return moment_of(start);
}

struct transcript_pass {
    const struct excerpt *excerpt;
    const struct transcript_plan *plan;
    struct player *player;
};

static bool catch_up(void *user, struct error *err)
{
    const struct transcript_pass *pass = user;
    const struct transcript_plan *plan = pass->plan;
    struct moment limit = follower_limit(pass->excerpt->follower, pass->excerpt->range.to);
    enum cast_step step = CAST_AT_END;
    while (!(plan->has_enough && *plan->has_enough) &&
           (step = player_peek(pass->player, limit, err)) == CAST_GOT_EVENT)
        player_play(pass->player, limit);
    if (follower_has_more(pass->excerpt->follower)) {
        term_retire_finished_rows(pass->player->term);
        plan->pause(plan->user, pass->player->term);
    }
    return step != CAST_FAILED;
}

bool transcript_read(struct excerpt *excerpt, const struct transcript_plan *plan, struct error *err)
{
    struct range range = excerpt->range;
    struct transcriber transcriber = {plan->read,
                                      plan->user,
                                      range.from.time,
                                      range.first_log_line,
                                      .with_alternate = plan->with_alternate,
                                      .with_images = plan->with_images};
    struct moment start =
        excerpt->command.number
            ? narrow_to_command(&transcriber, &excerpt->command, plan->with_prompt)
            : moment_before_time(range.from.time);
    /* Following both screens makes rows leave early, which no snapshot may keep. */
    excerpt->recording.index.grows &= !transcriber.with_alternate;
    struct player player;
    player_open(&player, &excerpt->recording, PLAYER_MASKED);
    bool ok = player_seek(&player, follower_limit(excerpt->follower, start), err);
    transcriber_begin(&transcriber, player.term);
    ok = ok && follower_run(excerpt->follower, &player, catch_up,
                            &(struct transcript_pass){excerpt, plan, &player}, err);
    transcriber_end(&transcriber);
    if (plan->pause)
        plan->pause(plan->user, player.term);
    player_close(&player);
    return ok;
}

struct printer {
    const struct query_request *request;
    struct buf out;
    struct buf line; /* as JSON, a line is gathered whole */
    micros time;     /* of that line */
    long log_line;
    size_t lines;
    bool has_missed_alternate;
};

static void begin_line(struct printer *printer, const struct transcript_row *piece)
{
    printer->time = piece->row->time;
    printer->log_line = piece->row->log_line;
    printer->lines++;
    if (printer->request->format == VIEW_JSON)
        return;
    buf_add_repeated(&printer->out, '\n', piece->blank_lines);
    if (printer->request->timestamps)
        buf_printf(&printer->out, "%*s  ", TIME_COLUMN,
                   format_when(printer->request->when, printer->time, printer->log_line).text);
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
    json_add_log_line(object, printer->log_line);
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
        buf_flush(&printer->out, printer->request->out);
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
    buf_flush(&printer->out, printer->request->out);
    fflush(printer->request->out);
}

struct fence_finder {
    struct buf text; /* of the line so far, or of its end */
    size_t length;
};

static void measure_fence(void *user, const struct transcript_row *piece)
{
    struct fence_finder *finder = user;
    if (piece->row)
        row_write_text(piece->row, piece->from, piece->to, &finder->text);
    finder->length = MAX(finder->length, markdown_fence_for(buf_string(&finder->text)));
    if (piece->ends || finder->text.length == 0 ||
        finder->text.data[finder->text.length - 1] != '`')
        finder->text.length = 0;
}

/* Writes the command's line and the opening fence, which takes a pass of its own. */
static bool begin_markdown(struct printer *printer, size_t *fence, struct error *err)
{
    struct excerpt *excerpt = printer->request->excerpt;
    struct fence_finder finder = {.length = markdown_fence_for("")};
    const struct transcript_plan plan = {measure_fence, .user = &finder,
                                         .with_alternate = printer->request->with_alternate};
    bool ok = transcript_read(excerpt, &plan, err);
    buf_free(&finder.text);
    char *line = recording_mask_text(&excerpt->recording, excerpt->command.text);
    if (line) {
        markdown_add_code(&printer->out, line);
        buf_add_string(&printer->out, ", ");
        ending_write_short(&printer->out, excerpt->command.outcome, excerpt->command.status);
        buf_add_string(&printer->out, ":\n\n");
    }
    free(line);
    markdown_add_fence(&printer->out, *fence = finder.length);
    return ok;
}

bool query_transcript(const struct query_request *request, struct error *err)
{
    struct printer printer = {.request = request};
    const struct transcript_plan plan = {print_piece, pause_printing, &printer,
                                         .with_alternate = request->with_alternate};
    size_t fence = 0;
    bool ok = (request->format != VIEW_MARKDOWN || begin_markdown(&printer, &fence, err)) &&
              transcript_read(request->excerpt, &plan, err);
    if (ok && fence) {
        markdown_add_fence(&printer.out, fence);
        buf_flush(&printer.out, request->out);
    }
    if (ok && printer.has_missed_alternate && !request->excerpt->command.number)
        inform("hint: lines scrolled on the alternate screen; --alt-screen includes them");
    buf_free(&printer.out);
    buf_free(&printer.line);
    return ok;
}
