/* Wording that views share. */
#include "formats/base/text.h"
#include "replay/view/views.h"

void view_write_on_one_line(struct buf *out, const char *text)
{
    struct buf line = {0};
    for (; *text; text++) {
        if (*text == '\n')
            buf_add_string(&line, " ↵ ");
        else
            buf_add_char(&line, (char)(*text == '\t' ? ' ' : *text));
    }
    text_add_printable(out, buf_string(&line));
    buf_free(&line);
}

void view_write_command(struct buf *out, const cJSON *command, int depth, bool in_color)
{
    int status = json_integer(command, "exitCode", -1);
    double duration = json_number(command, "duration", -1);
    const char *text = json_text(command, "command");
    struct label outcome = {"-"};
    if (status == 0)
        outcome = (struct label){"ok"};
    else if (status > 0)
        snprintf(outcome.text, sizeof outcome.text, "exit %d", status);
    else if (duration < 0)
        outcome = (struct label){"no end"};
    bool is_red = in_color && status > 0;
    buf_printf(out, "%4d%*s  %s%-8s%s %7s  %*s", json_integer(command, "n", 0), TIME_COLUMN + 1,
               format_time(json_seconds(command, "start")).text, is_red ? "\033[1;31m" : "",
               outcome.text, is_red ? "\033[m" : "",
               duration < 0 ? "-" : format_duration(micros_from_seconds(duration)).text, 2 * depth,
               "");
    view_write_on_one_line(out, text ? text : "(not shown)");
    buf_add_char(out, '\n');
}
