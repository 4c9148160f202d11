#include "replay/redact/partial_secrets.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/text.h"

enum {
    KEPT_LINES = 8192,  /* 20 seconds of a TUI that repaints 40 rows ten times a second */
    LONGEST_GAP = 1024, /* other lines between one partial form and the next */
    RECENT_SECRETS = 16,
    LEAD_LENGTH = 12,
    /* A shorter prefix may match by chance, unless the word ends there. */
    MIN_PREFIX = 4,
};

/* From this byte of a line on, character ids count up by one, unless they are 0. */
struct char_run {
    uint32_t start, char_id;
};

struct kept_line {
    struct buf text;
    struct buf runs;
};

/* The text just before a secret, then the secret. With no lead, it starts its line. */
struct recent_secret {
    struct buf text;
    size_t lead;
    size_t searched_to; /* the count of kept lines when its partial secrets were last looked for */
};

struct partial_secrets {
    struct char_set *masked;
    struct kept_line kept[KEPT_LINES];
    size_t kept_count;
    struct recent_secret recent[RECENT_SECRETS];
    size_t recent_count;
};

/* Where a line has the lead and the first characters of a secret. */
struct beginning {
    size_t start, length, word_end;
};

struct partial_secrets *partial_secrets_new(struct char_set *masked)
{
    struct partial_secrets *partial_secrets = mem_alloc(1, sizeof *partial_secrets);
    partial_secrets->masked = masked;
    return partial_secrets;
}

void partial_secrets_free(struct partial_secrets *partial_secrets)
{
    if (!partial_secrets)
        return;
    for (size_t i = 0; i < MIN(partial_secrets->kept_count, KEPT_LINES); i++) {
        buf_free(&partial_secrets->kept[i].text);
        buf_free(&partial_secrets->kept[i].runs);
    }
    for (size_t i = 0; i < RECENT_SECRETS; i++)
        buf_free(&partial_secrets->recent[i].text);
    free(partial_secrets);
}

static uint32_t next_char_id(uint32_t char_id, char byte)
{
    return char_id == 0 || is_continuation_byte(byte) ? char_id : char_id + 1;
}

void partial_secrets_keep(struct partial_secrets *partial_secrets, struct line *line)
{
    if (line->text.length > MAX_PARTIAL_LINE)
        return;
    struct kept_line *kept = &partial_secrets->kept[partial_secrets->kept_count++ % KEPT_LINES];
    kept->text.length = kept->runs.length = 0;
    buf_add(&kept->text, line->text.data, line->text.length);
    const uint32_t *char_ids = line_char_ids(line);
    for (uint32_t i = 0; i < line->text.length && kept->runs.length < MAX_PARTIAL_LINE; i++)
        if (i == 0 || char_ids[i] != next_char_id(char_ids[i - 1], line->text.data[i]))
            buf_add(&kept->runs, &(struct char_run){i, char_ids[i]}, sizeof(struct char_run));
    if (kept->runs.length >= MAX_PARTIAL_LINE)
        kept->text.length = ((struct char_run *)(kept->runs.data + kept->runs.length))[-1].start;
}

static bool find_beginning(const struct recent_secret *secret, const struct buf *text,
                           struct beginning *found)
{
    size_t lead = secret->lead;
    size_t searched = lead ? text->length : MIN(text->length, 1);
    const char *at = searched ? memmem(text->data, searched, secret->text.data, lead + 1) : NULL;
    if (!at)
        return false;
    size_t start = at - text->data + lead;
    size_t end = start;
    while (end < text->length && lead + end - start < secret->text.length &&
           text->data[end] == secret->text.data[lead + end - start])
        end++;
    *found = (struct beginning){start, end - start, end};
    while (found->word_end < text->length &&
           (isalnum((unsigned char)text->data[found->word_end]) ||
            text->data[found->word_end] == '_' || text->data[found->word_end] == '-'))
        found->word_end++;
    return true;
}

static void mask_kept(struct partial_secrets *partial_secrets, const struct kept_line *kept,
                      struct beginning found)
{
    const struct char_run *run = (const struct char_run *)kept->runs.data;
    const struct char_run *last = run + kept->runs.length / sizeof *run - 1;
    uint32_t char_id = 0;
    for (size_t i = 0; i < found.word_end; i++) {
        char_id = run <= last && run->start == i ? run++->char_id
                                                 : next_char_id(char_id, kept->text.data[i]);
        if (i >= found.start)
            char_set_add(partial_secrets->masked, char_id);
    }
}

static void mask_partial_secrets(struct partial_secrets *partial_secrets,
                                 struct recent_secret *secret)
{
    size_t unsearched = MIN(partial_secrets->kept_count - secret->searched_to, KEPT_LINES);
    secret->searched_to = partial_secrets->kept_count;
    size_t shortest = SIZE_MAX;
    for (size_t back = 1, latest = 0; back <= MIN(unsearched, latest + LONGEST_GAP); back++) {
        const struct kept_line *kept =
            &partial_secrets->kept[(partial_secrets->kept_count - back) % KEPT_LINES];
        struct beginning found;
        if (!find_beginning(secret, &kept->text, &found))
            continue;
        bool telling = found.length >= MIN_PREFIX;
        bool other_word = !telling && found.word_end > found.start + found.length;
        /*
         * Going back, partial secrets get shorter; after the shortest comes what was typed before.
         */
        if (other_word && shortest == 1)
            break;
        if (other_word)
            continue;
        mask_kept(partial_secrets, kept, found);
        latest = back;
        shortest = MIN(shortest, found.length);
    }
}

static struct recent_secret *find_relative(struct partial_secrets *partial_secrets,
                                           const char *text, size_t length, size_t lead)
{
    for (size_t i = 0; i < MIN(partial_secrets->recent_count, RECENT_SECRETS); i++) {
        struct recent_secret *secret = &partial_secrets->recent[i];
        if (secret->lead == lead &&
            memcmp(secret->text.data, text, MIN(length, secret->text.length)) == 0)
            return secret;
    }
    return NULL;
}

void partial_secrets_note_secret(struct partial_secrets *partial_secrets, const struct line *line,
                                 struct span match)
{
    size_t lead = MIN(match.start, LEAD_LENGTH);
    const char *text = line->text.data + match.start - lead;
    size_t length = lead + match.end - match.start;
    struct recent_secret *relative = find_relative(partial_secrets, text, length, lead);
    struct recent_secret *secret =
        relative ? relative
                 : &partial_secrets->recent[partial_secrets->recent_count++ % RECENT_SECRETS];
    if (!relative || length > secret->text.length) {
        secret->text.length = 0;
        secret->lead = lead;
        secret->searched_to = 0;
        buf_add(&secret->text, text, length);
    }
    /* Even for a known secret: it may have been typed a second time. */
    if (length - lead >= MIN_PREFIX)
        mask_partial_secrets(partial_secrets, secret);
}

void partial_secrets_mask_remains(struct partial_secrets *partial_secrets, struct line *line)
{
    for (size_t i = 0; i < MIN(partial_secrets->recent_count, RECENT_SECRETS); i++) {
        struct beginning found;
        if (!find_beginning(&partial_secrets->recent[i], &line->text, &found) ||
            found.length < MIN_PREFIX || found.word_end != found.start + found.length)
            continue;
        const uint32_t *char_ids = line_char_ids(line);
        for (size_t at = found.start; at < found.word_end; at++)
            char_set_add(partial_secrets->masked, char_ids[at]);
    }
}
