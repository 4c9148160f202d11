#include "replay/redact/partial_secrets.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/text.h"

enum {
    KEPT_LINES = 8192,  /* 20 seconds of a TUI that repaints 40 rows ten times a second */
    LONGEST_GAP = 1024, /* other lines between one draft and the next */
    RECENT_SECRETS = 16,
    LEAD_LENGTH = 12,
    /* A shorter beginning may be chance, unless the word ends there. */
    TELLING_LENGTH = 4,
};

/* From this byte of a line on, the writes count up with each character, unless they are 0. */
struct write_run {
    uint32_t start, write;
};

struct kept_line {
    struct buf text;
    struct buf runs;
};

/* The text just before a secret, then the secret. With no lead, it starts its line. */
struct recent_secret {
    struct buf text;
    size_t lead;
    size_t searched_to; /* the count of kept lines when its drafts were last looked for */
};

struct drafts {
    struct write_set *masked;
    struct kept_line kept[KEPT_LINES];
    size_t kept_count;
    struct recent_secret recent[RECENT_SECRETS];
    size_t recent_count;
};

/* Where a line has the lead and the first characters of a secret. */
struct beginning {
    size_t start, length, word_end;
};

struct drafts *drafts_new(struct write_set *masked)
{
    struct drafts *drafts = mem_alloc(1, sizeof *drafts);
    drafts->masked = masked;
    return drafts;
}

void drafts_free(struct drafts *drafts)
{
    if (!drafts)
        return;
    for (size_t i = 0; i < LESSER(drafts->kept_count, KEPT_LINES); i++) {
        buf_free(&drafts->kept[i].text);
        buf_free(&drafts->kept[i].runs);
    }
    for (size_t i = 0; i < RECENT_SECRETS; i++)
        buf_free(&drafts->recent[i].text);
    free(drafts);
}

static uint32_t next_write(uint32_t write, char byte)
{
    return write == 0 || is_continuation_byte(byte) ? write : write + 1;
}

void drafts_keep(struct drafts *drafts, struct line *line)
{
    if (line->text.length > MAX_DRAFT_LENGTH)
        return;
    struct kept_line *kept = &drafts->kept[drafts->kept_count++ % KEPT_LINES];
    kept->text.length = kept->runs.length = 0;
    buf_add(&kept->text, line->text.data, line->text.length);
    const uint32_t *writes = line_writes(line);
    for (uint32_t i = 0; i < line->text.length && kept->runs.length < MAX_DRAFT_LENGTH; i++)
        if (i == 0 || writes[i] != next_write(writes[i - 1], line->text.data[i]))
            buf_add(&kept->runs, &(struct write_run){i, writes[i]}, sizeof(struct write_run));
    if (kept->runs.length >= MAX_DRAFT_LENGTH)
        kept->text.length = ((struct write_run *)(kept->runs.data + kept->runs.length))[-1].start;
}

static bool find_beginning(const struct recent_secret *secret, const struct buf *text,
                           struct beginning *found)
{
    size_t lead = secret->lead;
    size_t searched = lead ? text->length : LESSER(text->length, 1);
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

static void mask_kept(struct drafts *drafts, const struct kept_line *kept, struct beginning found)
{
    const struct write_run *run = (const struct write_run *)kept->runs.data;
    const struct write_run *last = run + kept->runs.length / sizeof *run - 1;
    uint32_t write = 0;
    for (size_t i = 0; i < found.word_end; i++) {
        write =
            run <= last && run->start == i ? run++->write : next_write(write, kept->text.data[i]);
        if (i >= found.start)
            write_set_add(drafts->masked, write);
    }
}

static void mask_drafts(struct drafts *drafts, struct recent_secret *secret)
{
    size_t unsearched = LESSER(drafts->kept_count - secret->searched_to, KEPT_LINES);
    secret->searched_to = drafts->kept_count;
    size_t shortest = SIZE_MAX;
    for (size_t back = 1, latest = 0; back <= LESSER(unsearched, latest + LONGEST_GAP); back++) {
        const struct kept_line *kept = &drafts->kept[(drafts->kept_count - back) % KEPT_LINES];
        struct beginning found;
        if (!find_beginning(secret, &kept->text, &found))
            continue;
        bool telling = found.length >= TELLING_LENGTH;
        bool other_word = !telling && found.word_end > found.start + found.length;
        /* Going back, drafts get shorter; after the shortest comes what was typed before. */
        if (other_word && shortest == 1)
            break;
        if (other_word)
            continue;
        mask_kept(drafts, kept, found);
        latest = back;
        shortest = LESSER(shortest, found.length);
    }
}

static struct recent_secret *find_relative(struct drafts *drafts, const char *text, size_t length,
                                           size_t lead)
{
    for (size_t i = 0; i < LESSER(drafts->recent_count, RECENT_SECRETS); i++) {
        struct recent_secret *secret = &drafts->recent[i];
        if (secret->lead == lead &&
            memcmp(secret->text.data, text, LESSER(length, secret->text.length)) == 0)
            return secret;
    }
    return NULL;
}

void drafts_note_secret(struct drafts *drafts, const struct line *line, struct span match)
{
    size_t lead = LESSER(match.start, LEAD_LENGTH);
    const char *text = line->text.data + match.start - lead;
    size_t length = lead + match.end - match.start;
    struct recent_secret *relative = find_relative(drafts, text, length, lead);
    struct recent_secret *secret =
        relative ? relative : &drafts->recent[drafts->recent_count++ % RECENT_SECRETS];
    if (!relative || length > secret->text.length) {
        secret->text.length = 0;
        secret->lead = lead;
        secret->searched_to = 0;
        buf_add(&secret->text, text, length);
    }
    /* Even for a known secret: it may have been typed a second time. */
    if (length - lead >= TELLING_LENGTH)
        mask_drafts(drafts, secret);
}

void drafts_mask_remains(struct drafts *drafts, struct line *line)
{
    for (size_t i = 0; i < LESSER(drafts->recent_count, RECENT_SECRETS); i++) {
        struct beginning found;
        if (!find_beginning(&drafts->recent[i], &line->text, &found) ||
            found.length < TELLING_LENGTH || found.word_end != found.start + found.length)
            continue;
        const uint32_t *writes = line_writes(line);
        for (size_t at = found.start; at < found.word_end; at++)
            write_set_add(drafts->masked, writes[at]);
    }
}
