#include "replay/query/diff.h"

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/base/tty.h"
#include "replay/view/views.h"
#include <stdlib.h>

struct printer {
    const struct view_request *request;
    bool in_color;
    struct buf out;
    char side; /* of the last heading */
};

static void write_line(struct printer *printer, const cJSON *difference)
{
    const struct view_request *request = printer->request;
    char side = *json_text(difference, "only");
    bool is_first = side == 'a';
    if (side != printer->side) {
        buf_add_string(&printer->out, printer->side ? "\nOnly in " : "Only in ");
        text_add_printable(&printer->out, request->names[!is_first]);
        buf_add_string(&printer->out, ":\n");
    }
    printer->side = side;
    const char *tint = is_first ? "\033[32m" : "\033[31m";
    buf_printf(&printer->out, "%s%c%*s  %s%s\n", printer->in_color ? tint : "",
               is_first ? '+' : '-', TIME_COLUMN - 1,
               format_time(json_seconds(difference, "time")).text, json_text(difference, "text"),
               printer->in_color ? "\033[m" : "");
}

static struct label measure(const cJSON *difference, bool is_status, bool of_other)
{
    if (is_status)
        return format_count(
            MAX(json_integer(difference, of_other ? "otherExitCode" : "exitCode", 0), 0));
    return format_duration(json_seconds(difference, of_other ? "otherDuration" : "duration"));
}

static void write_outcome(struct printer *printer, const cJSON *difference, bool is_status)
{
    const char *command = json_text(difference, "command");
    if (printer->side && printer->side != '-')
        buf_add_char(&printer->out, '\n');
    printer->side = '-';
    buf_printf(&printer->out, "%s %s, was %s: ", is_status ? "Status" : "Slower",
               measure(difference, is_status, false).text,
               measure(difference, is_status, true).text);
    if (json_integer(difference, "n", 0) == 0)
        command = "the whole run";
    view_write_on_one_line(&printer->out, command ? command : "(not shown)");
    buf_add_char(&printer->out, '\n');
}

static void print_difference(void *user, const cJSON *difference)
{
    struct printer *printer = user;
    const char *kind = json_text(difference, "kind");
    if (printer->request->format == VIEW_JSON)
        json_write_line(&printer->out, difference);
    else if (strcmp(kind, "line") == 0)
        write_line(printer, difference);
    else
        write_outcome(printer, difference, strcmp(kind, "status") == 0);
    buf_flush(&printer->out, stdout);
}

bool view_diff(const struct view_request *request, struct error *err)
{
    struct printer printer = {request, request->format == VIEW_ANSI || tty_wants_color(), {0}, 0};
    struct diff_totals totals;
    bool ok = query_diff((struct excerpt *[]){request->excerpt, request->other}, print_difference,
                         &printer, &totals, err);
    buf_free(&printer.out);
    fflush(stdout);
    char *ignored = format_string("%zu line%s only in times, progress or ids", totals.ignored,
                                  totals.ignored == 1 ? " that differs" : "s that differ");
    const char *detail = totals.ignored ? ignored : "";
    size_t count = totals.differences;
    if (ok && count == 0)
        inform("the runs printed the same%s%s", *detail ? ", but for " : "", detail);
    else if (ok)
        ok = fail_with(err, STATUS_NO_MATCH, "%zu difference%s%s%s", count, count == 1 ? "" : "s",
                       *detail ? ", not counting " : "", detail);
    free(ignored);
    return ok;
}
