#include "record/session/since_input.h"

/* Followed by the text, a space, a NUL, and a byte of freshness for each byte of the text. */
struct entry {
    uint32_t length;
    uint32_t ends_in_space;
};

static size_t entry_size(struct entry entry)
{
    return sizeof entry + 2 * (size_t)entry.length + 2;
}

static void see_line(struct since_input *since, struct line *line)
{
    size_t echoed = echo_measure(&since->echo, since->term, line, since->chars_before);
    size_t start = since->lines.length;
    struct entry entry = {line->text.length, line_ends_in_space(line)};
    buf_add(&since->lines, &entry, sizeof entry);
    buf_add(&since->lines, line->text.data, entry.length);
    buf_add(&since->lines, " ", 2);
    const uint32_t *char_ids = line_char_ids(line);
    char *is_fresh = buf_reserve(&since->lines, entry.length);
    for (size_t i = 0; i < entry.length; i++)
        is_fresh[i] = (char)(i >= echoed && char_id_is_after(char_ids[i], since->chars_before));
    bool has_any = memchr(is_fresh, true, entry.length);
    since->lines.length = has_any ? start + entry_size(entry) : start;
}

static void observe(void *user, const struct term_event *event)
{
    struct since_input *since = user;
    if (event->kind == TERM_MARK)
        since->echo.has_run |= event->mark->kind == MARK_COMMAND;
    else if (!since_input_is_full(since))
        see_line(since, line_event_line(event->line));
}

void since_input_open(struct since_input *since, struct term *term)
{
    since->term = term;
    since->observer = (struct observer){TERM_LINE | TERM_MARK, observe, since, NULL};
    term_observe(term, &since->observer);
}

void since_input_restart(struct since_input *since, struct term *term, const char *text,
                         enum echoer echoer)
{
    if (!since->term)
        since_input_open(since, term);
    since->has_input = true;
    since->dropped += since->lines.length;
    since->lines.length = 0;
    since->chars_before = (uint32_t)term_char_count(term);
    echo_expect(&since->echo, term, text, echoer);
}

bool since_input_next(const struct since_input *since, uint64_t *place, struct printed_line *line)
{
    size_t offset = *place > since->dropped ? *place - since->dropped : 0;
    if (offset >= since->lines.length)
        return false;
    struct entry entry;
    memcpy(&entry, since->lines.data + offset, sizeof entry);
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
