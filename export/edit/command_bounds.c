#include "export/edit/command_bounds.h"

#include <stdlib.h>

#define THE_END ((struct boundary){NEVER, .step = UINT64_MAX})

struct marked_prompts {
    struct boundary *items;
    size_t count, capacity;
};

/* A mark acts with its last byte, so output that is cut before that byte keeps all of it. */
static void note_prompt(void *user, const struct term_event *event)
{
    struct marked_prompts *prompts = user;
    if (event->mark->kind != MARK_PROMPT)
        return;
    prompts->items =
        mem_grow(prompts->items, &prompts->capacity, prompts->count + 1, sizeof *prompts->items);
    prompts->items[prompts->count] = event->mark->at;
    prompts->items[prompts->count++].step--;
}

static int compare_counts(const void *first, const void *second)
{
    const struct boundary *a = *(struct boundary *const *)first;
    const struct boundary *b = *(struct boundary *const *)second;
    return (a->char_count > b->char_count) - (a->char_count < b->char_count);
}

/*
 * A prompt that only a pause gave away has the step of its end, and the count of characters of its
 * start. This moves the step back to its first character.
 */
static bool move_to_first_character(struct player *player, struct boundary *boundary,
                                    struct boundary *last, struct error *err)
{
    enum cast_step step = CAST_GOT_EVENT;
    while (term_char_count(player->term) <= boundary->char_count &&
           (step = player_peek(player, (struct moment){NEVER, boundary->step}, err)) ==
               CAST_GOT_EVENT) {
        uint64_t safe = MAX(boundary->char_count - term_char_count(player->term), 1);
        *last = (struct boundary){player->event.time, .step = player_moment(player).step};
        player_play(player, (struct moment){NEVER, MIN(last->step + safe, boundary->step)});
    }
    if (term_char_count(player->term) > boundary->char_count && last->step < boundary->step) {
        boundary->time = last->time;
        boundary->step = last->step;
    }
    return step != CAST_FAILED;
}

static bool scan(struct command_plan *plan, struct recording *recording,
                 struct marked_prompts *prompts, struct error *err)
{
    struct boundary **inferred = mem_alloc(2 * plan->count, sizeof(struct boundary *));
    size_t count = 0;
    for (struct planned_command *item = plan->items; item < plan->items + plan->count; item++) {
        item->from = item->prompt = item->command->line;
        item->to = item->command->has_ended ? item->command->end : THE_END;
        if (item->command->prompt)
            inferred[count++] = &item->prompt;
        if (item->command->prompt && item->command->has_ended)
            inferred[count++] = &item->to;
    }
    qsort((void *)inferred, count, sizeof(struct boundary *), compare_counts);
    struct player player;
    struct boundary last = {0};
    struct observer observer = {TERM_MARK, note_prompt, prompts, NULL};
    player_open(&player, recording, PLAYER_UNMASKED);
    term_observe(player.term, &observer);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = move_to_first_character(&player, inferred[i], &last, err);
    ok = ok && player_run_to(&player, MOMENT_END, err);
    player_close(&player);
    free((void *)inferred);
    return ok;
}

/* The first that is not before the step. The search goes on from *at, as steps mostly grow. */
static struct boundary prompt_from(const struct marked_prompts *prompts, uint64_t step, size_t *at)
{
    while (*at > 0 && prompts->items[*at - 1].step + 1 >= step)
        --*at;
    while (*at < prompts->count && prompts->items[*at].step + 1 < step)
        ++*at;
    return *at < prompts->count ? prompts->items[*at] : THE_END;
}

bool command_bounds_find(struct command_plan *plan, struct recording *recording, struct error *err)
{
    struct marked_prompts prompts = {0};
    bool ok = scan(plan, recording, &prompts, err);
    /* For each command, and first for none: the last one in it so far. */
    size_t *last_child = mem_alloc(plan->count + 1, sizeof *last_child);
    size_t at = 0;
    for (struct planned_command *item = plan->items; ok && item < plan->items + plan->count;
         item++) {
        const struct command *command = item->command;
        size_t before = last_child[command->parent];
        if (command->is_section || command->is_whole_run)
            continue;
        last_child[command->parent] = command->number;
        if (before && !plan->items[before - 1].command->prompt == !command->prompt)
            item->from = plan->items[before - 1].to;
        else if (command->prompt)
            item->from = item->prompt;
        else
            item->from = prompt_from(&prompts, command->number > 1 ? command->line.step : 0, &at);
        if (!command->prompt)
            item->to = prompt_from(&prompts, item->to.step, &at);
    }
    free(last_child);
    free(prompts.items);
    return ok;
}
