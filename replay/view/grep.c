#include <inttypes.h>
#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/cli/tty.h"
#include "formats/json/json_string.h"
#include "formats/source/log_reader.h"
#include "replay/pattern.h"
#include "replay/query/search.h"
#include "replay/view/views.h"

struct grep {
    const struct view_request *request;
    struct pattern *highlight; /* NULL without colour */
    struct buf out;
    bool any_printed;
};

static void write_json_lines(struct buf *out, const char *key, const struct buf *lines)
{
    buf_printf(out, ",\"%s\":[", key);
    for (size_t at = 0, length; at < lines->length; at += length + 1) {
        length = (char *)memchr(lines->data + at, '\n', lines->length - at) - (lines->data + at);
        buf_add(out, ",", at > 0);
        json_string_write(out, lines->data + at, length);
    }
    buf_add_char(out, ']');
}

/* Without cJSON, as there can be a million of these. */
static void write_json(struct grep *grep, const struct hit *hit)
{
    struct buf *out = &grep->out;
    buf_printf(out, "{\"first\":%s,\"last\":%s,\"text\":", format_seconds(hit->first).text,
               format_seconds(hit->last).text);
    json_string_write(out, hit->text.data, hit->text.length);
    if (hit->needs_bytes)
        buf_printf(out, ",\"pos\":\"byte:%" PRIu64 "\"", hit->bytes);
    else
        buf_printf(out, ",\"pos\":\"%s\"", format_seconds(hit->first).text);
    if (grep->request->context > 0) {
        write_json_lines(out, "before", &hit->before);
        write_json_lines(out, "after", &hit->after);
    }
    buf_add_string(out, "}\n");
}

static void write_context(struct buf *out, const struct buf *lines)
{
    for (size_t at = 0; at < lines->length; at++) {
        if ((at == 0 || lines->data[at - 1] == '\n') && lines->data[at] != '\n')
            buf_add_repeated(out, ' ', TIME_COLUMN + 2);
        buf_add_char(out, lines->data[at]);
    }
}

static void write_text(struct grep *grep, const struct hit *hit)
{
    struct buf *out = &grep->out;
    const struct buf *text = &hit->text;
    if (grep->request->context > 0 && grep->any_printed)
        buf_add_string(out, "--\n");
    write_context(out, &hit->before);
    struct label time = format_time(hit->first);
    buf_add_repeated(out, ' ', TIME_COLUMN - LESSER(strlen(time.text), TIME_COLUMN));
    buf_add_string(out, time.text);
    buf_add_string(out, "  ");
    size_t written = 0;
    struct span match = {0};
    while (grep->highlight && pattern_next(grep->highlight, text->data, text->length, &match)) {
        buf_printf(out, "%.*s\033[1;31m%.*s\033[m", (int)(match.start - written),
                   text->data + written, (int)(match.end - match.start), text->data + match.start);
        written = match.end;
    }
    buf_add(out, text->data + written, text->length - written);
    if (hit->needs_bytes) {
        buf_add_string(out, "  [byte:");
        buf_add_string(out, format_count((int64_t)hit->bytes).text);
        buf_add_char(out, ']');
    }
    buf_add_char(out, '\n');
    write_context(out, &hit->after);
}

static void print_hit(void *user, const struct hit *hit)
{
    struct grep *grep = user;
    if (grep->request->format == VIEW_JSON)
        write_json(grep, hit);
    else
        write_text(grep, hit);
    grep->any_printed = true;
    if (grep->out.length >= OUTPUT_BATCH)
        buf_flush(&grep->out, stdout);
}

/* Otherwise what is not found would seem never to have happened. */
static void warn_if_cut_short(const struct source *source)
{
    char *why = log_read_cast_error(source->path, &source->header);
    if (why)
        warn("%s ends early, as the recorder could not write it: %s", source->name, why);
    free(why);
}

bool view_grep(const struct view_request *request, struct error *err)
{
    const struct search_plan plan = {request->grep, request->ignore_case, request->context,
                                     request->excerpt->range};
    struct grep grep = {.request = request};
    if (request->format == VIEW_ANSI || tty_wants_color())
        grep.highlight =
            pattern_new(plan.pattern, plan.ignore_case ? PATTERN_IGNORES_CASE : 0, err);
    bool ok = query_search(&request->excerpt->recording, &plan, print_hit, &grep, err);
    buf_flush(&grep.out, stdout);
    warn_if_cut_short(&request->excerpt->recording.source);
    buf_free(&grep.out);
    pattern_free(grep.highlight);
    return ok;
}
