#include "replay/query/states.h"
#include "formats/base/text.h"
#include "replay/view/views.h"

struct printer {
    enum view_format format;
    size_t count;
};

static void print_state(void *user, const cJSON *state)
{
    struct printer *printer = user;
    struct buf line = {0};
    printer->count++;
    if (printer->format == VIEW_JSON) {
        json_write_line(&line, state);
    } else {
        buf_printf(&line, "%*s  for %-7s  ", TIME_COLUMN,
                   format_time(json_seconds(state, "start")).text,
                   format_duration(json_seconds(state, "duration")).text);
        text_add_printable(&line, json_text(state, "state"));
        const char *evidence = json_text(state, "evidence");
        if (evidence && *evidence) {
            buf_add_string(&line, "  ");
            text_add_printable(&line, evidence);
        }
        buf_add_char(&line, '\n');
    }
    buf_flush(&line, stdout);
    buf_free(&line);
}

bool view_states(const struct view_request *request, struct error *err)
{
    struct printer printer = {.format = request->format};
    return query_states(request->excerpt, request->adapter, print_state, &printer, err) &&
           (printer.count > 0 || request->adapter ||
            fail_with(err, STATUS_NO_MATCH,
                      "no states were logged there; give --adapter NAME|FILE.lua"));
}
