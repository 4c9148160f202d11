/*
 * Allocation that cannot fail: running out of memory ends the program, so
 * sizes taken from a file are checked before they get here.
 */
#ifndef FORMATS_BASE_MEM_H
#define FORMATS_BASE_MEM_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h> /* MIN and MAX */

/* For the few functions that run for every character, and that the compiler would not inline. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline int clamp(int value, int low, int high)
{
    return value < low ? low : MIN(value, high);
}

/* Returns pointer, or ends the program if a library's allocation gave NULL. */
void *mem_checked(void *pointer) __attribute__((returns_nonnull));

/* Zeroed. */
void *mem_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *mem_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns items with room for `needed` of them, doubling *capacity as required. */
void *mem_grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* Reads a value that was stored as it lay in memory, and moves *from past it. */
static inline void mem_take(const char **from, void *value, size_t size)
{
    if (size > 0)
        memcpy(value, *from, size);
    *from += size;
}

/* NULL stays NULL. */
char *mem_string(const char *text);

/* At most the first `length` bytes. */
char *mem_string_part(const char *text, size_t length) __attribute__((returns_nonnull));

/* Up to the first of those characters, or all of it. */
char *mem_string_until(const char *text, const char *stops) __attribute__((returns_nonnull));

/* Quick, well mixed and the same on every run; not for secrets. */
uint64_t mem_hash(const void *bytes, size_t length);

/* A different hash, several times as fast on kilobytes. */
uint64_t mem_hash_bulk(const void *bytes, size_t length);

#endif
