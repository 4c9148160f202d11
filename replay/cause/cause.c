#include "replay/cause/cause.h"

#include <stdlib.h>

struct cause *causes_add(struct causes *causes)
{
    causes->items =
        mem_grow(causes->items, &causes->capacity, causes->count + 1, sizeof *causes->items);
    causes->items[causes->count] = (struct cause){0};
    return &causes->items[causes->count++];
}

size_t causes_count_commands(const struct causes *causes)
{
    size_t count = 0;
    for (size_t i = 0; i < causes->count; i++)
        count += i == 0 || causes->items[i].command != causes->items[i - 1].command;
    return count;
}

struct choice {
    struct cause_line *line;
    size_t order;
};

static int compare_choices(const void *first, const void *second)
{
    const struct choice *a = first;
    const struct choice *b = second;
    if (a->line->cost != b->line->cost)
        return a->line->cost < b->line->cost ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

size_t causes_fit(struct causes *causes, size_t budget)
{
    size_t count = 0;
    for (size_t i = 0; i < causes->count; i++)
        count += causes->items[i].line_count;
    struct choice *choices = mem_alloc(count + 1, sizeof *choices);
    count = 0;
    for (size_t i = 0; i < causes->count; i++)
        for (size_t at = 0; at < causes->items[i].line_count; at++, count++)
            choices[count] = (struct choice){&causes->items[i].lines[at], count};
    qsort(choices, count, sizeof *choices, compare_choices);
    for (size_t i = 0; i < count; i++)
        choices[i].line->is_shown = i < budget;
    free(choices);
    return MIN(count, budget);
}

void causes_free(struct causes *causes)
{
    for (size_t i = 0; i < causes->count; i++) {
        struct cause *cause = &causes->items[i];
        for (size_t at = 0; at < cause->line_count; at++)
            free(cause->lines[at].text);
        free(cause->lines);
        free(cause->file);
        free(cause->test);
    }
    free(causes->items);
    free(causes->good);
    *causes = (struct causes){0};
}
