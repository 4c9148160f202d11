#include "formats/base/mem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/base/error.h"

void *mem_checked(void *pointer)
{
    if (!pointer) {
        fprintf(stderr, "%s: out of memory\n", program_name);
        exit(STATUS_ERROR);
    }
    return pointer;
}

void *mem_alloc(size_t count, size_t size)
{
    return mem_checked(calloc(MAX(count, 1), size));
}

void *mem_resize(void *items, size_t count, size_t size)
{
    return mem_checked(count > SIZE_MAX / size ? NULL : realloc(items, MAX(count, 1) * size));
}

void *mem_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    *capacity = MAX(needed, *capacity * 2 + 8);
    return mem_resize(items, *capacity, size);
}

char *mem_string(const char *text)
{
    return text ? mem_checked(strdup(text)) : NULL;
}

char *mem_string_part(const char *text, size_t length)
{
    return mem_checked(strndup(text, length));
}

char *mem_string_until(const char *text, const char *stops)
{
    return mem_string_part(text, strcspn(text, stops));
}

static uint64_t stir(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

uint64_t mem_hash(const void *bytes, size_t length)
{
    const unsigned char *next = bytes;
    uint64_t hash = stir(0, length);
    uint64_t word;
    for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = stir(hash, word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | *next++;
    return stir(stir(hash, word), 0);
}

uint64_t mem_hash_bulk(const void *bytes, size_t length)
{
    enum { LANES = 8 };
    const char *next = bytes;
    uint64_t lanes[LANES + 1] = {0};
    size_t rest = length % (LANES * sizeof *lanes);
    for (const char *end = next + length - rest; next < end;) {
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++) {
            uint64_t word;
            mem_take(&next, &word, sizeof word);
            lanes[lane] = stir(lanes[lane] + 1, word);
        }
    }
    lanes[LANES] = mem_hash(next, rest) + length;
    return mem_hash(lanes, sizeof lanes);
}
