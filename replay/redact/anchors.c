#include "replay/redact/anchors.h"

#include <stdlib.h>
#include <strings.h>

#include "formats/base/mem.h"

enum { HEAD = 3, SLOT_BITS = 14, MAX_ANCHORS = 255 };

struct anchor {
    const char *text;
    uint8_t length, kind;
    uint8_t next; /* with the same slot */
};

/* Anchors are numbered from 1, and found by their first three bytes. */
struct anchors {
    uint8_t slots[1 << SLOT_BITS];
    struct anchor items[MAX_ANCHORS + 1];
};

/* Reads four bytes. Setting bit 5 makes capitals small. */
static inline uint32_t slot_of(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    uint32_t word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    return (word | 0x202020) * 0x9e377900U >> (32 - SLOT_BITS);
}

struct anchors *anchors_new(void)
{
    struct anchors *anchors = mem_alloc(1, sizeof *anchors);
    size_t count = 0;
    for (size_t kind = 0; kind < kind_count; kind++) {
        for (const char *text = secret_kinds[kind].anchors; *text; text += *text == '|') {
            size_t length = strcspn(text, "|");
            if (length < HEAD || ++count > MAX_ANCHORS)
                abort();
            uint8_t *slot = &anchors->slots[slot_of(text)];
            anchors->items[count] = (struct anchor){text, length, kind, *slot};
            *slot = count;
            text += length;
        }
    }
    return anchors;
}

void anchors_free(struct anchors *anchors)
{
    free(anchors);
}

static uint64_t kinds_at(const struct anchors *anchors, const char *text)
{
    uint64_t found = 0;
    for (size_t i = anchors->slots[slot_of(text)]; i; i = anchors->items[i].next)
        if (strncasecmp(text, anchors->items[i].text, anchors->items[i].length) == 0)
            found |= (uint64_t)1 << anchors->items[i].kind;
    return found;
}

uint64_t anchors_find(const struct anchors *anchors, const char *text, size_t length)
{
    const uint8_t *slots = anchors->slots;
    uint64_t found = 0;
    for (size_t at = 0; at + HEAD <= length;) {
        if (at + HEAD + 3 <= length &&
            !(slots[slot_of(text + at)] | slots[slot_of(text + at + 1)] |
              slots[slot_of(text + at + 2)] | slots[slot_of(text + at + 3)])) {
            at += 4;
            continue;
        }
        if (slots[slot_of(text + at)])
            found |= kinds_at(anchors, text + at);
        at++;
    }
    return found;
}
