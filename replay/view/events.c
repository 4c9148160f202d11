#include "replay/query/events.h"
#include "formats/base/text.h"
#include "formats/eventlog.h"
#include "replay/view/views.h"

static void print_in_words(void *user, const cJSON *entry)
{
    (void)user;
    struct buf line = {0};
    buf_printf(&line, "%*s  ", TIME_COLUMN, format_time(eventlog_time(entry)).text);
    text_add_printable(&line, json_text(entry, "type"));
    const cJSON *member;
    cJSON_ArrayForEach (member, entry) {
        if (text_choice("ts|t|type|version|argv", member->string) >= 0 || cJSON_IsNull(member))
            continue;
        buf_add_char(&line, ' ');
        text_add_printable(&line, member->string);
        buf_add_char(&line, '=');
        if (eventlog_is(entry, "tree") && cJSON_IsArray(member)) {
            buf_printf(&line, "%d", cJSON_GetArraySize(member));
            continue;
        }
        json_write_line(&line, member);
        line.length--;
    }
    puts(buf_string(&line));
    buf_free(&line);
}

static void print_as_json(void *user, const cJSON *entry)
{
    (void)user;
    json_print_line(cJSON_Duplicate(entry, true));
}

bool view_events(const struct view_request *request, struct error *err)
{
    if (request->excerpt->follower)
        setvbuf(stdout, NULL, _IOLBF, 0);
    return query_events(request->excerpt,
                        request->format == VIEW_JSON ? print_as_json : print_in_words, NULL, err);
}
