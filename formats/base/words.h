/* Lists of strings. */
#ifndef FORMATS_BASE_WORDS_H
#define FORMATS_BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* Borrowed strings in an owned array, with NULL after the last. Zeroed is empty. */
struct words {
    const char **items;
    size_t count, capacity;
};

void words_add(struct words *words, const char *word);
bool words_have(const struct words *words, const char *word);
void words_free(struct words *words);

/* For a list whose strings were all allocated for it. */
void words_free_with_strings(struct words *words);

enum { MAX_TEXTS = 8 };

/* A few borrowed strings, in a struct that can be copied and needs no freeing. */
struct texts {
    const char *items[MAX_TEXTS];
    int count;
};

#endif
