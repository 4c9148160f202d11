#include "export/html/summary.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/markdown.h"
#include "formats/base/markup.h"
#include "replay/analysis/ending_words.h"

static int count_failed(const cJSON *commands)
{
    int count = 0;
    const cJSON *command;
    cJSON_ArrayForEach (command, commands)
        count += json_flag(command, "failed");
    return count;
}

static void write_ending(const struct page_report *report, struct buf *words)
{
    size_t start = words->length;
    if (report->has_ending)
        ending_write(words, report->info);
    else
        buf_add_string(words, "a part of the run");
    words->data[start] = (char)toupper((unsigned char)words->data[start]);
}

static void write_outcome(const struct page_report *report, struct buf *out)
{
    int failed = count_failed(report->commands);
    int all = cJSON_GetArraySize(report->commands);
    bool is_good = report->has_ending && json_integer(report->info, "exitCode", -1) == 0;
    struct buf words = {0};
    if (failed > 0)
        buf_printf(&words, "%d of %d command%s failed · ", failed, all, all == 1 ? "" : "s");
    write_ending(report, &words);
    if (report->has_ending && json_text(report->info, "castError"))
        buf_add_string(&words, " · The recording ends early");
    buf_printf(out, "<p class=\"tr-outcome %s\">",
               failed > 0 || page_report_has_failed(report) ? "tr-bad"
               : is_good                                    ? "tr-good"
                                                            : "");
    html_add_string(out, buf_string(&words));
    buf_add_string(out, "</p>\n");
    buf_free(&words);
}

static void write_facts(const struct page_report *report, const char *title, struct buf *out)
{
    const char *started = json_text(report->info, "startedAt");
    const char *command = json_text(report->info, "command");
    buf_add_string(out, "<p class=\"tr-facts\">");
    if (command && strcmp(command, title) != 0) {
        buf_add_string(out, "<code>");
        html_add_string(out, command);
        buf_add_string(out, "</code>");
    }
    if (started) {
        char *date = format_string("%.10s %.5s UTC", started,
                                   started + strnlen(started, strlen("2026-01-31T")));
        buf_add_string(out, "<span>");
        html_add_string(out, date);
        buf_add_string(out, "</span>");
        free(date);
    }
    if (report->end > report->start)
        buf_printf(out, "<span>%s</span>", format_duration(report->end - report->start).text);
    if (report->good) {
        buf_add_string(out, "<span>compared with the good run ");
        html_add_string(out, report->good);
        buf_add_string(out, "</span>");
    }
    buf_add_string(out, "</p>\n");
}

/* The link is left open for more attributes. */
static void begin_finding(micros time, struct buf *out)
{
    buf_printf(out, "<a href=\"#t=%s\"", format_seconds(time).text);
}

static void end_finding(const char *label, const char *text, micros time, struct buf *out)
{
    buf_printf(out, "><span class=\"tr-tag\">%s</span> <code>", label);
    html_add_string(out, text ? text : "(its text is not known)");
    buf_printf(out, "</code> <span class=\"tr-time\">%s</span></a>", format_minutes(time).text);
}

static struct label label_of_command(const cJSON *command)
{
    struct label label = {"Failed"};
    if (json_integer(command, "exitCode", 0) > 0)
        snprintf(label.text, sizeof label.text, "Status %d", json_integer(command, "exitCode", 0));
    return json_flag(command, "failed") ? label : (struct label){"In"};
}

static void add_lines(const cJSON *cause, struct buf *out)
{
    const cJSON *line;
    cJSON_ArrayForEach (line, json_get(cause, "lines"))
        buf_printf(out, "%s\n", line->valuestring);
}

struct summary {
    const struct page_report *report;
    bool opens_on_cause;
    struct buf *html, *markdown;
};

/* Only the first of all shows its lines. */
static void write_cause(const struct summary *summary, const cJSON *cause, micros end)
{
    bool is_first = cause == summary->report->causes->child;
    const char *label = json_flag(cause, "sure")
                            ? (json_flag(cause, "new") ? "New cause" : "Cause")
                            : (json_flag(cause, "new") ? "New, a guess" : "Guess");
    struct buf lines = {0};
    add_lines(cause, &lines);
    begin_finding(json_seconds(cause, "time"), summary->html);
    buf_printf(summary->html, " data-end=\"%s\"%s", format_seconds(end).text,
               is_first && summary->opens_on_cause ? " data-opens" : "");
    end_finding(label, json_text(cause, "headline"), json_seconds(cause, "time"), summary->html);
    if (is_first && cJSON_GetArraySize(json_get(cause, "lines")) > 1) {
        buf_add_string(summary->html, "<pre class=\"tr-cause\">");
        html_add_string(summary->html, buf_string(&lines));
        buf_add_string(summary->html, "</pre>");
    }
    buf_add_char(summary->markdown, '\n');
    markdown_add_block(summary->markdown, buf_string(&lines));
    buf_free(&lines);
}

static int number_of_cause(const cJSON *cause)
{
    return json_integer(cause, "command", 0);
}

/* `command` is NULL for causes that are of the whole run. */
static void write_group(const struct summary *summary, const cJSON *command, int index, int number)
{
    const struct page_report *report = summary->report;
    micros end = command ? page_report_end_of(report, command) : report->end;
    buf_add_string(summary->html, "<li>");
    if (command) {
        begin_finding(end, summary->html);
        buf_printf(summary->html, " data-command=\"%d\"", index);
        end_finding(label_of_command(command).text, json_text(command, "command"), end,
                    summary->html);
        buf_printf(summary->markdown, "\n%s: ", label_of_command(command).text);
        markdown_add_code(summary->markdown, json_text(command, "command")
                                                 ? json_text(command, "command")
                                                 : "a command");
        buf_add_char(summary->markdown, '\n');
    }
    const cJSON *cause;
    cJSON_ArrayForEach (cause, report->causes)
        if (number_of_cause(cause) == number)
            write_cause(summary, cause, end);
    buf_add_string(summary->html, "</li>\n");
}

/* Whether a cause before `end` is of the command with that number. */
static bool has_cause(const cJSON *causes, const cJSON *end, int number)
{
    for (const cJSON *cause = causes->child; cause != end; cause = cause->next)
        if (number_of_cause(cause) == number)
            return true;
    return false;
}

/* In the order of their causes, and then the failures that have none. */
static void write_findings(const struct summary *summary)
{
    const struct page_report *report = summary->report;
    const cJSON *cause;
    const cJSON *command;
    cJSON_ArrayForEach (cause, report->causes) {
        int index = 0;
        for (command = report->commands->child;
             command && json_integer(command, "n", 0) != number_of_cause(cause);
             command = command->next)
            index++;
        if (!has_cause(report->causes, cause, number_of_cause(cause)))
            write_group(summary, command, index, number_of_cause(cause));
    }
    int index = 0;
    cJSON_ArrayForEach (command, report->commands) {
        if (json_flag(command, "failed") &&
            !has_cause(report->causes, NULL, json_integer(command, "n", 0)))
            write_group(summary, command, index, json_integer(command, "n", 0));
        index++;
    }
}

void summary_write(const struct page_report *report, const char *title, bool opens_on_cause,
                   struct buf *html, struct buf *markdown)
{
    buf_add_string(html, "<header class=\"tr-summary\">\n<h1>");
    html_add_string(html, title);
    buf_add_string(html, "</h1>\n");
    write_outcome(report, html);
    write_facts(report, title, html);
    markdown_add_code(markdown, title);
    buf_add_string(markdown, ". ");
    write_ending(report, markdown);
    buf_add_string(markdown, ".\n");
    if (count_failed(report->commands) > 0 || report->causes->child) {
        buf_add_string(html, "<ul class=\"tr-findings\" aria-label=\"What failed\">\n");
        write_findings(&(struct summary){report, opens_on_cause, html, markdown});
        buf_add_string(html, "</ul>\n");
    }
    buf_add_string(html, "</header>\n");
}
