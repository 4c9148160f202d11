#include "replay/query/cause_views.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "formats/base/markdown.h"
#include "formats/base/text.h"
#include "replay/analysis/ending_words.h"
#include "replay/query/handlers.h"

bool causes_of_excerpt(struct causes *causes, struct excerpt *excerpt,
                       const struct analysis *analysis, const char *good, struct error *err)
{
    struct cause_plan plan = {excerpt->range, excerpt->command.number, good};
    if (plan.command)
        plan.range = WHOLE_RUN.range;
    *causes = (struct causes){0};
    return excerpt_cover_all(excerpt, err) &&
           causes_find(causes, &excerpt->recording, analysis, &plan, err);
}

static const char *without_indent(const char *text)
{
    return text + strspn(text, " ");
}

static cJSON *cause_to_json(const struct cause *cause, bool has_good_run, bool has_listed_run)
{
    const struct cause_line *headline = cause_headline(cause);
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "headline", without_indent(headline->text));
    cJSON *lines = cJSON_AddArrayToObject(object, "lines");
    for (size_t i = 0; i < cause->line_count; i++)
        if (cause->lines[i].is_shown)
            cJSON_AddItemToArray(lines, cJSON_CreateString(cause->lines[i].text));
    json_add_text(object, "kind", text_nth_choice(CAUSE_KINDS, cause->kind).text);
    json_add_text(object, "file", cause->file);
    json_add_count(object, "line", cause->line ? cause->line : -1);
    json_add_text(object, "test", cause->test);
    json_add_count(
        object, "command",
        cause->command->is_whole_run && !has_listed_run ? -1 : (int64_t)cause->command->number);
    json_add_seconds(object, "time", headline->time);
    char *position = cause->shown_bytes == UINT64_MAX
                         ? mem_string(format_seconds(headline->time).text)
                         : format_string("byte:%" PRIu64, cause->shown_bytes);
    json_add_text(object, "pos", position);
    free(position);
    json_add_count(object, "count", cause->count);
    cJSON_AddItemToObject(object, "new",
                          has_good_run && !headline->is_ours
                              ? cJSON_CreateBool(!cause->is_in_good_run)
                              : cJSON_CreateNull());
    cJSON_AddBoolToObject(object, "sure", cause->is_sure);
    json_add_count(object, "linesLeftOut", (int64_t)cause->line_count - cJSON_GetArraySize(lines));
    json_add_log_line(object, headline->log_line);
    return object;
}

cJSON *causes_to_json(const struct causes *causes)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < causes->count; i++) {
        const struct cause *cause = &causes->items[i];
        bool is_listed =
            cause->command->number == 1 && (cause->command->text || cause->command->has_ended);
        if (cause_headline(cause)->is_shown)
            cJSON_AddItemToArray(list, cause_to_json(cause, causes->good != NULL, is_listed));
    }
    return list;
}

struct writer {
    const struct causes *causes;
    const struct query_request *request;
    bool is_markdown;
    size_t spare_lines;
};

static void write_code(const struct writer *writer, struct buf *out, const char *text)
{
    enum { LONGEST = 100 };
    char *masked = recording_mask_text(&writer->request->excerpt->recording, text);
    size_t length = strcspn(masked, "\n");
    length = length > LONGEST ? LONGEST - text_unfinished(masked, LONGEST) : length;
    char *start = format_string("%.*s%s", (int)length, masked, masked[length] ? "…" : "");
    markdown_add_code(out, start);
    free(start);
    free(masked);
}

static void write_where(const struct writer *writer, const struct cause *cause, struct buf *out)
{
    const struct command *command = cause->command;
    const struct cause_line *headline = cause_headline(cause);
    buf_add_string(out, cause->is_sure ? "In " : "A guess, in ");
    if (command->text)
        write_code(writer, out, command->text);
    else
        buf_add_string(out, command->is_whole_run ? "this run" : "a command");
    if (!headline->is_ours) {
        buf_add_string(out, ", ");
        ending_write_short(out, command->outcome, command->status);
    }
    struct time_style when = writer->request->when;
    buf_printf(out, ", at %s.",
               when.start_date || when.shows_lines
                   ? format_when(when, headline->time, headline->log_line).text
                   : format_minutes(headline->time).text);
}

static void write_count(struct buf *out, size_t count, const char *one, const char *several)
{
    if (count > 0)
        buf_printf(out, " %zu more %s.", count, count == 1 ? one : several);
}

/* For causes of one command. Each but the first may be left out. */
static void write_commentary(const struct writer *writer, const struct cause *first,
                             const struct cause *end, struct buf *out)
{
    const struct causes *causes = writer->causes;
    size_t tests = 0;
    size_t hidden_lines = 0;
    write_where(writer, first, out);
    if (causes->good && !cause_headline(first)->is_ours) {
        buf_printf(out, " %s in the %sgood run (", first->is_in_good_run ? "Also" : "Not",
                   writer->request->good ? "" : "last ");
        if (writer->is_markdown)
            markdown_add_code(out, causes->good);
        else
            text_add_printable(out, causes->good);
        buf_add_string(out, ").");
    }
    write_count(out, first->count - 1 - first->repeats, "error follows from it",
                "errors follow from it");
    write_count(out, first->repeats, "is like it", "are like it");
    for (const struct cause *cause = first; cause < end; cause++) {
        tests += cause->test != NULL;
        for (size_t i = 0; i < cause->line_count; i++)
            hidden_lines += !cause->lines[i].is_shown;
    }
    if (tests > 1)
        buf_printf(out, " %s%zu tests failed.", causes->left_out ? "Over " : "", tests);
    write_count(out, hidden_lines, "line with a higher --lines", "lines with a higher --lines");
}

static size_t shown_before(const struct cause *cause, size_t index)
{
    size_t count = 0;
    for (size_t i = 0; i < index; i++)
        count += cause->lines[i].is_shown;
    return count;
}

static void write_line(const struct writer *writer, struct buf *out, const char *text,
                       bool is_headline)
{
    bool is_bold = is_headline && query_has_color(writer->request);
    buf_printf(out, "%s%s%s\n", is_bold ? "\033[1;31m" : "", text, is_bold ? "\033[m" : "");
}

/*
 * The highest cost among a cause's key lines, if its message or place would come after them; else
 * below any.
 */
static double find_key_cost(const struct cause *cause)
{
    size_t last =
        cause->lines[cause->place].is_shown ? MAX(cause->headline, cause->place) : cause->headline;
    double cost = -HUGE_VAL;
    int count = cause->test ? KEY_LINES : cause->place != cause->headline ? KEY_LINES - 1 : 1;
    for (int round = 0; round < count && shown_before(cause, last) >= KEY_LINES; round++) {
        double next = HUGE_VAL;
        for (size_t i = 0; i < cause->line_count; i++)
            next = cause->lines[i].cost > cost ? MIN(next, cause->lines[i].cost) : next;
        cost = next;
    }
    return cost;
}

/*
 * In the order of the output, but the key lines of the first cause may go before. They are then
 * repeated in their places, as far as there is room.
 */
static void write_lines(struct writer *writer, const struct cause *cause, struct buf *out)
{
    bool is_alone = shown_before(cause, cause->line_count) == 1;
    double key_cost = cause == writer->causes->items ? find_key_cost(cause) : -HUGE_VAL;
    bool repeats = key_cost > -HUGE_VAL && writer->spare_lines >= KEY_LINES;
    size_t written = 0;
    writer->spare_lines -= repeats ? KEY_LINES : 0;
    for (int is_lead = 1; is_lead >= 0; is_lead--) {
        bool begins = true;
        for (size_t i = 0; i < cause->line_count; i++) {
            const struct cause_line *line = &cause->lines[i];
            bool is_key = line->cost <= key_cost;
            if (!line->is_shown || (is_lead ? !is_key : is_key && !repeats))
                continue;
            bool keeps_blanks = !is_lead && (written >= KEY_LINES || key_cost > -HUGE_VAL);
            if (begins ? out->length > 0 : line->is_after_blank && keeps_blanks)
                buf_add_char(out, '\n');
            write_line(writer, out, is_alone ? without_indent(line->text) : line->text,
                       i == cause->headline);
            begins = false;
            written++;
        }
    }
}

static const struct cause *end_of_command(const struct causes *causes, const struct cause *cause)
{
    const struct cause *end = cause;
    while (end < causes->items + causes->count && end->command == cause->command)
        end++;
    return end;
}

void causes_write(struct buf *out, struct buf *note, struct causes *causes,
                  const struct query_request *request, size_t budget, bool always_comments)
{
    /* From this budget on, saying which command a cause is of matters more than its last lines. */
    enum { AMPLE = 20 };
    struct writer writer = {causes, request, request->format == VIEW_MARKDOWN, 0};
    if (causes->count == 0)
        return;
    size_t reserved =
        budget >= AMPLE || always_comments ? MIN(causes_count_commands(causes), budget / 2) : 0;
    size_t room = budget - causes_fit(causes, budget - reserved);
    size_t left_out = causes->left_out;
    writer.spare_lines = room - MIN(room, causes_count_commands(causes));
    struct buf lines = {0};
    for (const struct cause *first = causes->items, *end; first < causes->items + causes->count;
         first = end) {
        end = end_of_command(causes, first);
        lines.length = 0;
        for (const struct cause *cause = first; cause < end; cause++)
            if (cause_headline(cause)->is_shown)
                write_lines(&writer, cause, &lines);
        left_out += lines.length == 0;
        if (lines.length == 0)
            continue;
        buf_add_string(out, first > causes->items ? "\n" : "");
        if (writer.is_markdown)
            markdown_add_block(out, buf_string(&lines));
        else
            buf_add(out, lines.data, lines.length);
        if (room > 0 || first == causes->items)
            write_commentary(&writer, first, end, room > 0 ? out : note);
        buf_add_string(out, room > 0 ? "\n" : "");
        room -= room > 0;
    }
    if (left_out > 0)
        buf_printf(note, "%s%zu more cause%s not shown", note->length ? " " : "", left_out,
                   left_out == 1 ? " is" : "s are");
    buf_free(&lines);
}
