#include "replay/view/grep.h"

#include <inttypes.h>
#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/base/tty.h"
#include "formats/json/json_string.h"

static void write_json_lines(struct buf *out, const char *key, const struct buf *lines)
{
    buf_printf(out, ",\"%s\":[", key);
    for (size_t at = 0, length; at < lines->length; at += length + 1) {
        length = (char *)memchr(lines->data + at, '\n', lines->length - at) - (lines->data + at);
        if (at > 0)
            buf_add_char(out, ',');
        json_string_write(out, lines->data + at, length);
    }
    buf_add_char(out, ']');
}

static void end_object(struct grep *grep)
{
    if (grep->run) {
        struct buf valid = {0};
        text_add_valid(&valid, grep->run, strlen(grep->run));
        buf_add_string(&grep->out, ",\"run\":");
        json_string_write(&grep->out, valid.data, valid.length);
        buf_free(&valid);
    }
    buf_add_string(&grep->out, "}\n");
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
    if (view_has_context(grep->request)) {
        write_json_lines(out, "before", &hit->before);
        write_json_lines(out, "after", &hit->after);
    }
    end_object(grep);
}

static void write_context(struct buf *out, const struct buf *lines, size_t indent)
{
    for (size_t at = 0; at < lines->length; at++) {
        if ((at == 0 || lines->data[at - 1] == '\n') && lines->data[at] != '\n')
            buf_add_repeated(out, ' ', indent);
        buf_add_char(out, lines->data[at]);
    }
}

static void write_text(struct grep *grep, const struct hit *hit)
{
    struct buf *out = &grep->out;
    const struct buf *text = &hit->text;
    if (view_has_context(grep->request) && grep->any_printed)
        buf_add_string(out, "--\n");
    size_t indent = (grep->run ? strlen(grep->run) : 0) + TIME_COLUMN + 2;
    write_context(out, &hit->before, indent);
    if (grep->run)
        text_add_printable(out, grep->run);
    struct label time = format_time(hit->first);
    buf_add_repeated(out, ' ', TIME_COLUMN - MIN(strlen(time.text), TIME_COLUMN));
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
    write_context(out, &hit->after, indent);
}

static void print_hit(void *user, const struct hit *hit)
{
    struct grep *grep = user;
    grep->count++;
    if (grep->request->counts || (grep->limit && grep->out.length > grep->limit))
        return;
    if (grep->request->format == VIEW_JSON)
        write_json(grep, hit);
    else
        write_text(grep, hit);
    grep->any_printed = true;
    if (!grep->limit && grep->out.length >= OUTPUT_BATCH)
        buf_flush(&grep->out, stdout);
}

static void write_count(struct grep *grep)
{
    if (grep->request->format == VIEW_JSON) {
        buf_printf(&grep->out, "{\"count\":%" PRIu64, grep->count);
        end_object(grep);
        return;
    }
    if (grep->run)
        text_add_printable(&grep->out, grep->run);
    buf_printf(&grep->out, "%s%" PRIu64 "\n", grep->run ? "  " : "", grep->count);
}

static void flush(void *user)
{
    struct grep *grep = user;
    buf_flush(&grep->out, stdout);
    fflush(stdout);
}

bool grep_open(struct grep *grep, const struct view_request *request, struct error *err)
{
    const struct search_plan plan = {
        request->grep, request->ignore_case, request->before, request->after, print_hit, flush,
        grep};
    *grep = (struct grep){.request = request, .search = search_new(plan, err)};
    if (request->format == VIEW_ANSI || tty_wants_color())
        grep->highlight =
            pattern_new(plan.pattern, plan.ignore_case ? PATTERN_IGNORES_CASE : 0, err);
    return grep->search != NULL;
}

bool grep_excerpt(struct grep *grep, struct excerpt *excerpt, struct error *err)
{
    grep->count = 0;
    bool ok =
        query_search(grep->search, &excerpt->recording, excerpt->range, excerpt->follower, err);
    if (grep->request->counts && (ok || err->status == STATUS_NO_MATCH))
        write_count(grep);
    if (!grep->limit)
        buf_flush(&grep->out, stdout);
    return ok;
}

void grep_close(struct grep *grep)
{
    search_free(grep->search);
    pattern_free(grep->highlight);
    buf_free(&grep->out);
}

static void tell_of_older_runs(const struct view_request *request, struct error *err)
{
    const char *name = request->names[0];
    size_t older = recording_count_older(&request->excerpt->recording, name);
    if (older > 0)
        error_set(err, STATUS_NO_MATCH,
                  "no line matches '%s' in the newest run; --all%s%s also searches the %zu older",
                  request->grep, name ? " " : "", name ? name : "", older);
}

bool view_grep(const struct view_request *request, struct error *err)
{
    struct grep grep;
    bool ok = grep_open(&grep, request, err) && grep_excerpt(&grep, request->excerpt, err);
    if (!ok && err->status == STATUS_NO_MATCH)
        tell_of_older_runs(request, err);
    grep_close(&grep);
    return ok;
}
