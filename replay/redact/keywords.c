/*
 * Only every second place in a text is looked at: the table knows each keyword by its first three
 * bytes and by the three after its first. For a keyword of just three, any byte may end those.
 */
#include "replay/redact/keywords.h"

#include <assert.h>
#include <stdlib.h>
#include <strings.h>

#include "formats/base/mem.h"

enum { HEAD = 3, SLOT_BITS = 16, MAX_KEYWORDS = 255, STRIDE = 2, STEP = 4 * STRIDE };
enum { BUCKETS = 4096 };

struct keyword {
    const char *text;
    uint8_t length, kind;
    uint8_t next; /* in the same bucket */
};

/* Keywords are numbered from 1. */
struct keywords {
    bool slots[1 << SLOT_BITS];
    uint8_t buckets[BUCKETS]; /* by the slot of a keyword's head */
    struct keyword items[MAX_KEYWORDS + 1];
};

/* Setting this bit makes capitals small. */
#define FOLD 0x20

/* Reads four bytes. Two count, and five bits of the third, so that "any byte" takes few slots. */
static inline uint32_t slot_of(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    uint32_t word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    return (word | 0xe00000 | FOLD * 0x0101) * 0x9e377900U >> (32 - SLOT_BITS);
}

static void add_keyword(struct keywords *keywords, size_t number, struct keyword keyword)
{
    const char *text = keyword.text;
    uint8_t *first = &keywords->buckets[slot_of(text) % BUCKETS];
    keyword.next = *first;
    *first = number;
    keywords->items[number] = keyword;
    keywords->slots[slot_of(text)] = true;
    if (keyword.length > HEAD)
        keywords->slots[slot_of(text + 1)] = true;
    for (char last = 0; keyword.length == HEAD && last < ' '; last++)
        keywords->slots[slot_of((char[]){text[1], text[2], last, 0})] = true;
}

struct keywords *keywords_new(void)
{
    struct keywords *keywords = mem_alloc(1, sizeof *keywords);
    size_t count = 0;
    for (size_t kind = 0; kind < kind_count; kind++) {
        for (const char *text = secret_kinds[kind].keywords; *text; text += *text == '|') {
            size_t length = strcspn(text, "|");
            assert(length >= HEAD && count < MAX_KEYWORDS);
            add_keyword(keywords, ++count, (struct keyword){text, length, kind, 0});
            text += length;
        }
    }
    return keywords;
}

void keywords_free(struct keywords *keywords)
{
    free(keywords);
}

static uint64_t kinds_at(const struct keywords *keywords, const char *text)
{
    uint64_t found = 0;
    for (size_t i = keywords->buckets[slot_of(text) % BUCKETS]; i; i = keywords->items[i].next) {
        const struct keyword *keyword = &keywords->items[i];
        if (strncasecmp(text, keyword->text, keyword->length) == 0)
            found |= (uint64_t)1 << keyword->kind % KIND_BITS;
    }
    return found;
}

static uint64_t kinds_between(const struct keywords *keywords, const char *text, size_t at,
                              size_t last)
{
    uint64_t found = 0;
    for (; at <= last; at += STRIDE)
        if (keywords->slots[slot_of(text + at)])
            found |=
                kinds_at(keywords, text + at) | (at > 0 ? kinds_at(keywords, text + at - 1) : 0);
    return found;
}

static inline bool any_slot_in_step(const bool *slots, const char *text)
{
    return slots[slot_of(text)] + slots[slot_of(text + 2)] + slots[slot_of(text + 4)] +
               slots[slot_of(text + 6)] >
           0;
}

uint64_t keywords_find(const struct keywords *keywords, const char *text, size_t length)
{
    if (length < HEAD)
        return 0;
    /* The last place at which a keyword fits. One there has no byte after it to be known by. */
    size_t last = length - HEAD;
    uint64_t found = kinds_at(keywords, text + last);
    size_t at = 0;
    for (; at + STEP - STRIDE <= last; at += STEP)
        if (any_slot_in_step(keywords->slots, text + at))
            found |= kinds_between(keywords, text, at, at + STEP - STRIDE);
    /* The rest is looked at as one more step, which overlaps the one before. */
    if (at == 0 || any_slot_in_step(keywords->slots, text + last - last % STRIDE - (STEP - STRIDE)))
        found |= kinds_between(keywords, text, at, last);
    return found;
}
