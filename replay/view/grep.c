#include <inttypes.h>

#include "formats/cli/tty.h"
#include "formats/json/json_string.h"
#include "replay/pattern.h"
#include "replay/query/hits.h"
#include "replay/view/views.h"

struct grep {
    const struct view_request *request;
    struct player player;
    struct pattern *pattern;
    struct hits *hits;
    struct line neighbour;
    struct buf out;
    bool colors, any_printed, finishing;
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
    while (grep->colors && pattern_next(grep->pattern, text->data, text->length, &match)) {
        buf_printf(out, "%.*s\033[1;31m%.*s\033[m", (int)(match.start - written),
                   text->data + written, (int)(match.end - match.start), text->data + match.start);
        written = match.end;
    }
    buf_add(out, text->data + written, text->length - written);
    if (hit->needs_bytes)
        buf_printf(out, "  [byte:%" PRIu64 "]", hit->bytes);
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

static void gather_lines(struct grep *grep, const struct grid *grid, int y, int end,
                         struct buf *out)
{
    out->length = 0;
    for (int left = grep->request->context; y < end && left > 0; left--) {
        line_read(&grep->neighbour, grid, y);
        buf_add(out, grep->neighbour.text.data, grep->neighbour.text.length);
        buf_add_char(out, '\n');
        y = grep->neighbour.last_row + 1;
    }
}

static void gather_context(struct grep *grep, const struct line *line, struct hit *hit)
{
    const struct grid *grid = line->grid;
    int top = line->first_row;
    for (int left = grep->request->context; left > 0 && top > -grid->history_count; left--) {
        line_read(&grep->neighbour, grid, top - 1);
        top = grep->neighbour.first_row;
    }
    int bottom = grid->rows;
    while (bottom > line->last_row && row_text_end(grid_row(grid, bottom - 1)) == 0 && bottom > 1)
        bottom--;
    gather_lines(grep, grid, top, line->first_row, &hit->before);
    gather_lines(grep, grid, line->last_row + 1, bottom, &hit->after);
}

static bool is_same(const struct hit *hit, const struct line *line)
{
    return strcmp(hit->text.data, line->text.data) == 0;
}

static enum line_interest look_at_line(void *user, struct line *line, enum line_fate fate)
{
    struct grep *grep = user;
    if (line->text.length == 0 || !pattern_find_in_line(grep->pattern, line, 0, NULL) ||
        line_time(line) < grep->request->range.from.time)
        return RECALL_NEVER;
    uint64_t place = grid_row(line->grid, line->first_row)->identity;
    micros now = grep->player.time;
    bool is_new;
    struct hit *hit = hits_note(grep->hits, &line->text, place, &is_new);
    if (is_new) {
        hit->first = now;
        hit->bytes = term_bytes(grep->player.term);
        hit->context_is_final = hit->needs_bytes = false;
    }
    hit->last = now;
    if (hit->first == now && !grep->finishing)
        hit->needs_bytes =
            fate != LINE_SHOWN || (!is_new && hit->needs_bytes && !is_same(hit, line));
    /* What follows a line is known best when it is about to go. */
    if (grep->request->context > 0 && !hit->context_is_final)
        gather_context(grep, line, hit);
    hit->context_is_final |= fate != LINE_SHOWN;
    return RECALL_WHEN_GONE;
}

bool view_grep(const struct view_request *request, struct error *err)
{
    struct grep grep = {
        .request = request,
        .pattern = pattern_new(request->grep, request->ignore_case, err),
        .hits = hits_new(print_hit, &grep),
        .colors = request->format == VIEW_ANSI || tty_wants_color(),
    };
    bool ok = grep.pattern && player_open(&grep.player, request->recording, err);
    if (ok) {
        term_watch(grep.player.term, look_at_line, &grep);
        ok = player_run_to(&grep.player, request->range.to, err);
        grep.finishing = true;
        term_finish(grep.player.term);
    }
    uint64_t count = hits_close(grep.hits);
    buf_flush(&grep.out, stdout);
    ok = ok && pattern_check(grep.pattern, err);
    if (ok && count == 0)
        ok = fail_with(err, STATUS_NO_MATCH, "no line matches '%s'", request->grep);
    buf_free(&grep.out);
    line_free(&grep.neighbour);
    pattern_free(grep.pattern);
    player_close(&grep.player);
    return ok;
}
