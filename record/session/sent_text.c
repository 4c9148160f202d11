#include "record/session/sent_text.h"

#include <stdlib.h>

#include "formats/base/text.h"

#define TIMEOUT (2 * SECOND)
#define LONGEST_HOLD (600 * SECOND)

/* A program may break a longer word in two. */
enum { LONGEST_WORD = 64, MAX_HELD_BYTES = 64000000, BYTES_OF_ENTRY = 1000 };

struct held_entry {
    struct held_entry *next;
    cJSON *entry;
    const char *key;
    char *text;      /* NULL once it is decided */
    size_t shown_to; /* in the text */
    size_t bytes;
    uint32_t chars_before;
    micros held_at, deadline;
};

static bool is_gap(char c)
{
    return c && (unsigned char)c <= ' ';
}

/* Moves past gaps, and returns the length of the word that is to be shown next. */
static size_t next_word(struct held_entry *held)
{
    while (is_gap(held->text[held->shown_to]))
        held->shown_to++;
    const char *word = held->text + held->shown_to;
    size_t length = 0;
    while (length < LONGEST_WORD && word[length] && !is_gap(word[length]))
        length++;
    return length;
}

static bool has_new_character(struct line *line, size_t from, size_t to, uint32_t chars_before)
{
    const uint32_t *char_ids = line_char_ids(line);
    for (size_t i = from; i < to; i++)
        if (char_id_is_after(char_ids[i], chars_before))
            return true;
    return false;
}

/* Returns whether all of the text has now been shown. */
static bool follow(struct held_entry *held, struct line *line)
{
    const struct buf *text = &line->text;
    size_t length;
    for (size_t at = 0; (length = next_word(held)) > 0;) {
        const char *found =
            memmem(text->data + at, text->length - at, held->text + held->shown_to, length);
        if (!found)
            return false;
        at = found - text->data;
        bool is_new = has_new_character(line, at, at + length, held->chars_before);
        held->shown_to += is_new ? length : 0;
        at += is_new ? length : 1;
    }
    return true;
}

static void decide(struct held_entry *held, bool was_shown)
{
    if (held->text && !was_shown) {
        cJSON_DeleteItemFromObjectCaseSensitive(held->entry, held->key);
        cJSON_AddTrueToObject(held->entry, "secret");
    }
    free(held->text);
    held->text = NULL;
}

/* Once a text is shown, the program has taken all that was sent before it. */
static void see_line(void *user, const struct term_event *event)
{
    enum { MAX_FOLLOWED = 64 };
    struct sent_text *sent = user;
    struct held_entry *held = sent->first;
    for (int left = MAX_FOLLOWED; held && left > 0; held = held->next) {
        left -= held->text != NULL;
        if (!held->text || !follow(held, line_event_line(event->line)))
            continue;
        decide(held, true);
        for (struct held_entry *older = sent->first; older != held; older = older->next)
            older->deadline = 0;
    }
}

void sent_text_hold(struct sent_text *sent, struct term *term, cJSON *entry, const char *key,
                    const char *text)
{
    struct held_entry *held = mem_alloc(1, sizeof *held);
    *held = (struct held_entry){.entry = entry,
                                .key = key,
                                .text = mem_string(text),
                                .bytes = BYTES_OF_ENTRY + (text ? strlen(text) : 0),
                                .chars_before = (uint32_t)term_char_count(term),
                                .held_at = monotonic_now()};
    held->deadline = held->held_at + TIMEOUT;
    if (text && next_word(held) == 0)
        decide(held, true);
    *(sent->first ? &sent->last->next : &sent->first) = held;
    sent->last = held;
    sent->bytes += held->bytes;
    if (held->text && !sent->term) {
        sent->term = term;
        sent->observer = (struct observer){TERM_LINE, see_line, sent, NULL};
        term_observe(term, &sent->observer);
    }
}

void sent_text_note_input(struct sent_text *sent)
{
    struct held_entry *held = sent->first;
    if (held && held->deadline)
        held->deadline = MIN(monotonic_now() + TIMEOUT, held->held_at + LONGEST_HOLD);
}

cJSON *sent_text_release(struct sent_text *sent, bool gives_up)
{
    struct held_entry *held = sent->first;
    if (!held || (held->text && !gives_up && monotonic_now() < held->deadline &&
                  sent->bytes < MAX_HELD_BYTES))
        return NULL;
    decide(held, false);
    cJSON *entry = held->entry;
    sent->first = held->next;
    sent->bytes -= held->bytes;
    free(held);
    if (!sent->first && sent->term) {
        term_unobserve(sent->term, &sent->observer);
        sent->term = NULL;
    }
    return entry;
}

micros sent_text_due(const struct sent_text *sent)
{
    return sent->first ? sent->first->deadline : NEVER;
}
