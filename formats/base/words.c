#include "formats/base/words.h"

#include <stdlib.h>

#include "formats/base/mem.h"

void words_add(struct words *words, const char *word)
{
    words->items = mem_grow(words->items, &words->capacity, words->count + 2, sizeof(char *));
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

bool words_have(const struct words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

void words_free(struct words *words)
{
    free(words->items);
    *words = (struct words){0};
}

void words_free_with_strings(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free((char *)words->items[i]);
    words_free(words);
}
