#include "export/html/summary.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/markup.h"
#include "replay/analysis/ending_words.h"

enum { MAX_FAILURES = 5 };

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
    buf_printf(out, "<span>%s</span></p>\n", format_duration(report->end - report->start).text);
}

static void write_finding(const char *label, const char *text, micros time, struct buf *out)
{
    buf_printf(out, "<li><a href=\"#t=%s\"><span class=\"tr-tag\">%s</span> <code>",
               format_seconds(time).text, label);
    html_add_string(out, text ? text : "(its text is not known)");
    buf_add_string(out, "</code> <span class=\"tr-time\">");
    buf_add_string(out, format_minutes(time).text);
    buf_add_string(out, "</span></a></li>\n");
}

/* The first has its lines, and the others their headlines. */
static void write_causes(const cJSON *causes, struct buf *out)
{
    int count = 0;
    const cJSON *cause;
    cJSON_ArrayForEach (cause, causes) {
        if (count++ < MAX_FAILURES)
            write_finding(json_flag(cause, "sure") ? "Cause" : "Guess",
                          json_text(cause, "headline"), json_seconds(cause, "time"), out);
        const cJSON *lines = json_get(cause, "lines");
        if (cause != causes->child || cJSON_GetArraySize(lines) < 2)
            continue;
        buf_add_string(out, "<li><pre class=\"tr-cause\" tabindex=\"0\">");
        const cJSON *line;
        cJSON_ArrayForEach (line, lines) {
            html_add_string(out, line->valuestring);
            buf_add_char(out, '\n');
        }
        buf_add_string(out, "</pre></li>\n");
    }
}

static void write_failures(const struct page_report *report, struct buf *out)
{
    int failed = count_failed(report->commands);
    if (failed == 0 && !report->causes->child)
        return;
    buf_add_string(out, "<ul class=\"tr-findings\" aria-label=\"What failed\">\n");
    write_causes(report->causes, out);
    const cJSON *command;
    cJSON_ArrayForEach (command, report->commands) {
        struct label label = {"Failed"};
        if (json_integer(command, "exitCode", 0) > 0)
            snprintf(label.text, sizeof label.text, "Status %d",
                     json_integer(command, "exitCode", 0));
        if (json_flag(command, "failed") && failed-- <= MAX_FAILURES)
            write_finding(label.text, json_text(command, "command"),
                          page_report_end_of(report, command), out);
    }
    buf_add_string(out, "</ul>\n");
}

void summary_write(const struct page_report *report, const char *title, struct buf *out)
{
    buf_add_string(out, "<header class=\"tr-summary\">\n<h1>");
    html_add_string(out, title);
    buf_add_string(out, "</h1>\n");
    write_outcome(report, out);
    write_facts(report, title, out);
    write_failures(report, out);
    buf_add_string(out, "</header>\n");
}
