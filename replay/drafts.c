#include "replay/drafts.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    KEPT_LINES = 1024,
    MAX_KEPT_LENGTH = 4096,
    RECENT_SECRETS = 16,
    SEEN_SLOTS = 4096,
    LEAD_LENGTH = 12,
    /* A shorter beginning may be chance, unless the word ends there. */
    TELLING_LENGTH = 4,
};

struct kept_line {
    struct buf text;
    struct buf writes;
};

/* The text just before a secret, then the secret. With no lead, it starts its line. */
struct secret {
    struct buf text;
    size_t lead;
};

struct drafts {
    struct write_set *masked;
    struct kept_line kept[KEPT_LINES];
    size_t kept_count;
    struct secret recent[RECENT_SECRETS];
    size_t recent_count;
    uint64_t seen[SEEN_SLOTS];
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
    for (size_t i = 0; i < KEPT_LINES; i++) {
        buf_free(&drafts->kept[i].text);
        buf_free(&drafts->kept[i].writes);
    }
    for (size_t i = 0; i < RECENT_SECRETS; i++)
        buf_free(&drafts->recent[i].text);
    free(drafts);
}

void drafts_keep(struct drafts *drafts, struct line *line)
{
    if (line->text.length > MAX_KEPT_LENGTH)
        return;
    struct kept_line *kept = &drafts->kept[drafts->kept_count++ % KEPT_LINES];
    kept->text.length = kept->writes.length = 0;
    buf_add(&kept->text, line->text.data, line->text.length);
    buf_add(&kept->writes, line_writes(line), line->text.length * sizeof(uint32_t));
}

static bool find_beginning(const struct secret *secret, const struct buf *text,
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

static void mask(struct drafts *drafts, const void *writes, struct beginning found)
{
    for (size_t i = found.start; i < found.word_end; i++)
        write_set_add(drafts->masked, ((const uint32_t *)writes)[i]);
}

static void mask_drafts(struct drafts *drafts, const struct secret *secret)
{
    size_t shortest = SIZE_MAX;
    for (size_t back = 1; back <= LESSER(drafts->kept_count, KEPT_LINES); back++) {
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
        mask(drafts, kept->writes.data, found);
        shortest = LESSER(shortest, found.length);
    }
}

static struct secret *find_relative(struct drafts *drafts, const char *text, size_t length,
                                    size_t lead)
{
    for (size_t i = 0; i < LESSER(drafts->recent_count, RECENT_SECRETS); i++) {
        struct secret *secret = &drafts->recent[i];
        if (secret->lead == lead &&
            memcmp(secret->text.data, text, LESSER(length, secret->text.length)) == 0)
            return secret;
    }
    return NULL;
}

bool drafts_note_secret(struct drafts *drafts, const struct line *line, struct span match)
{
    size_t lead = LESSER(match.start, LEAD_LENGTH);
    const char *text = line->text.data + match.start - lead;
    size_t length = lead + match.end - match.start;
    uint64_t hash = mem_hash(text, length);
    bool seen = drafts->seen[hash % SEEN_SLOTS] == hash;
    drafts->seen[hash % SEEN_SLOTS] = hash;

    struct secret *relative = find_relative(drafts, text, length, lead);
    struct secret *secret =
        relative ? relative : &drafts->recent[drafts->recent_count++ % RECENT_SECRETS];
    if (!relative || length > secret->text.length) {
        secret->text.length = 0;
        secret->lead = lead;
        buf_add(&secret->text, text, length);
    }
    /* Even for a known secret: it may have been typed a second time. */
    if (length - lead >= TELLING_LENGTH)
        mask_drafts(drafts, secret);
    return !seen && !relative;
}

void drafts_mask_remains(struct drafts *drafts, struct line *line)
{
    for (size_t i = 0; i < LESSER(drafts->recent_count, RECENT_SECRETS); i++) {
        struct beginning found;
        if (find_beginning(&drafts->recent[i], &line->text, &found) &&
            found.length >= TELLING_LENGTH && found.word_end == found.start + found.length)
            mask(drafts, line_writes(line), found);
    }
}
