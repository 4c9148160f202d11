#include "record/session/since_input.h"

/* Beyond this, the older half goes. */
enum { MOST_BYTES = 8 << 20 };

/* Followed by the text, a space, a NUL, and a byte of freshness for each byte of the text. */
struct entry {
    uint32_t length;
    uint32_t ends_in_space;
};

static size_t entry_size(struct entry entry)
{
    return sizeof entry + 2 * (size_t)entry.length + 2;
}

static struct entry entry_at(const struct since_input *since, size_t offset)
{
    struct entry entry;
    memcpy(&entry, since->lines.data + offset, sizeof entry);
    return entry;
}

static void drop_lines(struct since_input *since, size_t bytes)
{
    size_t end = bytes == since->lines.length ? bytes : 0;
    while (end < bytes)
        end += entry_size(entry_at(since, end));
    buf_drop(&since->lines, end);
    since->dropped += end;
}

static void see_line(struct since_input *since, struct line *line)
{
    if (since->lines.length > MOST_BYTES)
        drop_lines(since, MOST_BYTES / 2);
    size_t echoed = echo_measure(&since->echo, since->term, line, since->writes_before);
    size_t start = since->lines.length;
    struct entry entry = {line->text.length, line_ends_in_space(line)};
    buf_add(&since->lines, &entry, sizeof entry);
    buf_add(&since->lines, line->text.data, entry.length);
    buf_add(&since->lines, " ", 2);
    const uint32_t *writes = line_writes(line);
    char *is_fresh = buf_reserve(&since->lines, entry.length);
    for (size_t i = 0; i < entry.length; i++)
        is_fresh[i] = (char)(i >= echoed && write_is_after(writes[i], since->writes_before));
    bool has_any = memchr(is_fresh, true, entry.length);
    since->lines.length = has_any ? start + entry_size(entry) : start;
    since->has_printed |= has_any;
}

static void observe(void *user, const struct term_event *event)
{
    struct since_input *since = user;
    if (event->kind == TERM_LINE)
        see_line(since, sighting_line(event->line));
    else
        since->echo.has_run |= event->mark->kind == MARK_COMMAND;
}

void since_input_restart(struct since_input *since, struct term *term, const char *text,
                         enum echoer echoer)
{
    if (!since->term) {
        since->term = term;
        since->observer = (struct observer){TERM_LINE | TERM_MARK, observe, since, NULL};
        term_observe(term, &since->observer);
    }
    drop_lines(since, since->lines.length);
    since->writes_before = (uint32_t)term_writes(term);
    since->has_printed = false;
    echo_expect(&since->echo, term, text, echoer);
}

bool since_input_next(const struct since_input *since, uint64_t *place, struct printed_line *line)
{
    size_t offset = *place > since->dropped ? *place - since->dropped : 0;
    if (offset >= since->lines.length)
        return false;
    struct entry entry = entry_at(since, offset);
    const char *text = since->lines.data + offset + sizeof entry;
    *line = (struct printed_line){text, entry.length, text + entry.length + 2, entry.ends_in_space};
    *place = since->dropped + offset + entry_size(entry);
    return true;
}

void since_input_free(struct since_input *since)
{
    if (since->term)
        term_unobserve(since->term, &since->observer);
    echo_free(&since->echo);
    buf_free(&since->lines);
}
