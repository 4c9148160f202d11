#include "replay/cause/ranking.h"

#include <math.h>
#include <stdlib.h>

#include "formats/base/map.h"
#include "formats/base/text.h"

/* Evidence about a whole block, as in scores.c. */
#define FOR_OWN_FILE 1.0
#define FOR_TITLE_WITH_MESSAGE 1.0
#define FOR_EACH_DOUBLING_OF_LINES 0.2

/* What a block needs where the output may be that of a run that passed. */
#define MIN_SCORE_OF_UNKNOWN 2.5

/* A block that is further behind the best is not listed. */
#define WIDEST_GAP 4.5
#define WIDEST_GAP_BEHIND_SURE 3.0
#define WIDEST_GAP_OUTSIDE_STEP 1.0

/* The message without the place before it. */
static uint64_t message_of(const struct block *block)
{
    const char *text = body_of(block->headline);
    if (block->place == block->headline && block->file.length)
        text = block->file.at + block->file.length;
    return shape_of(text);
}

static uint64_t key_of(const struct block *block, uint64_t what)
{
    return mem_hash((uint64_t[]){what, block->headline->command->number}, 2 * sizeof what);
}

/* Runners name a test in several ways, which all end alike. */
static uint64_t hash_of_test(struct slice name)
{
    for (size_t i = name.length; i-- > 0;)
        if (is_among(name.at[i], ":.>") ||
            (i >= 2 && memcmp(name.at + i - 2, "›", strlen("›")) == 0)) {
            name = (struct slice){name.at + i + 1, name.length - i - 1};
            break;
        }
    slice_skip_spaces(&name);
    return mem_hash(name.at, name.length);
}

static bool is_listing(const struct block *block)
{
    return role_of(block->headline) == ROLE_LISTING ||
           (block->title && block->end - block->first == 1);
}

static bool is_diagnostic(const struct block *block)
{
    return block->kind == KIND_COMPILE || block->kind == KIND_LINT || block->kind == KIND_LINK;
}

struct grouping {
    struct ranking *ranking;
    struct map groups; /* from a key to the index of a candidate */
};

static struct candidate *find_group(const struct grouping *grouping, uint64_t key)
{
    const size_t *number = map_get(&grouping->groups, key);
    return number ? &grouping->ranking->items[*number] : NULL;
}

static void name_group(struct grouping *grouping, uint64_t key, const struct candidate *candidate)
{
    size_t *number = map_get(&grouping->groups, key);
    if (!number)
        map_put(&grouping->groups, key, number = mem_alloc(1, sizeof *number));
    *number = candidate - grouping->ranking->items;
}

static void add_follower(struct candidate *candidate, struct block block)
{
    /* The details of a test take the place of a line that only names it. */
    if (is_listing(&candidate->block) && !is_listing(&block)) {
        struct block listing = candidate->block;
        candidate->block = block;
        block = listing;
    }
    candidate->block.score = MAX(candidate->block.score, block.score);
    candidate->repeats += message_of(&block) == message_of(&candidate->block);
    candidate->followers = mem_grow(candidate->followers, &candidate->follower_capacity,
                                    candidate->follower_count + 1, sizeof block);
    candidate->followers[candidate->follower_count++] = block;
}

/* As when git or pip say in a second line what came of the first. */
static bool goes_on_from(const struct block *block, const struct block *before)
{
    return block->first == before->end && !block->title && !before->title &&
           !is_diagnostic(block) && block->kind != KIND_TEST && block->weight >= SURE_WEIGHT &&
           block->headline->command == before->headline->command &&
           block->headline->match.rule == before->headline->match.rule;
}

/* One test, one message, or the diagnostics of one file make one candidate. */
static void fold(struct grouping *grouping, struct block block)
{
    struct ranking *ranking = grouping->ranking;
    uint64_t key =
        key_of(&block, block.test.length ? ~hash_of_test(block.test) : message_of(&block));
    uint64_t file_key = key_of(&block, mem_hash(block.file.at, block.file.length) + 1);
    bool has_file = is_diagnostic(&block) && block.file.length > 0;
    struct candidate *group = find_group(grouping, key);
    /* Two tests of one name, in different suites. */
    if (group && block.test.length && !is_listing(&block) && !is_listing(&group->block) &&
        group->block.title && block.title &&
        strcmp(group->block.title->text, block.title->text) != 0)
        group = NULL;
    if (!group && has_file)
        group = find_group(grouping, file_key);
    if (!group && ranking->items && ranking->count > 0 &&
        goes_on_from(&block, &ranking->items[ranking->count - 1].block))
        group = &ranking->items[ranking->count - 1];
    if (group) {
        add_follower(group, block);
    } else {
        ranking->items =
            mem_grow(ranking->items, &ranking->capacity, ranking->count + 1, sizeof *group);
        group = &ranking->items[ranking->count++];
        *group = (struct candidate){.block = block};
    }
    name_group(grouping, key, group);
    if (has_file)
        name_group(grouping, file_key, group);
}

/* Of errors that one tool printed in one form, the first tends to bring on the others. */
static void prefer_first_of_like(struct ranking *ranking)
{
    enum { WIDEST_GAP_IN_SERIES = 6, MAX_LINES_BETWEEN = 2 };
    struct map later = {0};
    for (size_t i = ranking->count; i-- > 0;) {
        struct block *block = &ranking->items[i].block;
        const struct rule *rule = (block->title ? block->title : block->headline)->match.rule;
        if (block->weight < ERROR_WEIGHT || !rule || block->headline->is_in_good_run)
            continue;
        uint64_t key = key_of(block, (uintptr_t)rule);
        const struct block *next = map_get(&later, key);
        bool is_series = is_diagnostic(block) || block->kind == KIND_TEST;
        if (next && (is_series ? next->score - block->score < WIDEST_GAP_IN_SERIES
                               : next->first - block->end <= MAX_LINES_BETWEEN))
            block->score = MAX(block->score, next->score);
        map_put(&later, key, block);
    }
    map_free(&later, NULL);
}

static int compare_candidates(const void *first, const void *second)
{
    const struct block *a = &((const struct candidate *)first)->block;
    const struct block *b = &((const struct candidate *)second)->block;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return a->first < b->first ? -1 : 1;
}

static bool is_likely(const struct block *block, const struct block *best, bool has_failed)
{
    enum { MIN_WEIGHT = 3 };
    if (!has_failed && (block->weight <= 0 || block->score < MIN_SCORE_OF_UNKNOWN))
        return false;
    const struct command *step = block->headline->command;
    bool has_evidence = block->weight >= MIN_WEIGHT || block->headline->is_red ||
                        block->headline->match.has_error_tag;
    bool is_fellow_test = block->test.length && best->test.length && block->weight >= SURE_WEIGHT &&
                          block->headline->command == best->headline->command &&
                          !block->headline->is_in_good_run;
    double widest_gap = command_has_failed(best->headline->command) &&
                                !best->headline->command->is_whole_run &&
                                (step->is_whole_run || !command_has_failed(step))
                            ? WIDEST_GAP_OUTSIDE_STEP
                        : best->weight > SURE_WEIGHT ? WIDEST_GAP_BEHIND_SURE
                                                     : WIDEST_GAP;
    return block->headline == best->headline || is_fellow_test ||
           (has_evidence && !block->headline->is_in_good_run &&
            best->score - block->score <= widest_gap);
}

/* Each step that failed keeps its best. */
static void drop_unlikely(struct ranking *ranking, bool has_failed)
{
    const struct block best = ranking->items->block;
    struct map steps = {0};
    size_t kept = 0;
    for (size_t i = 0; i < ranking->count; i++) {
        struct block *block = &ranking->items[i].block;
        const struct command *step = block->headline->command;
        bool is_first_of_step =
            command_has_failed(step) && !step->is_whole_run && !map_get(&steps, step->number);
        map_put(&steps, step->number, ranking);
        if (is_first_of_step || is_likely(block, &best, has_failed))
            ranking->items[kept++] = ranking->items[i];
        else
            free(ranking->items[i].followers);
    }
    ranking->count = kept;
    map_free(&steps, NULL);
}

/* The candidates of each step come together, where its best one stands. */
static void gather_by_step(struct ranking *ranking)
{
    struct candidate *items = ranking->items;
    for (size_t end = 1, i = 1; end < MIN(ranking->count, MAX_CAUSES); i++) {
        if (i == MIN(ranking->count, MAX_CAUSES)) {
            i = end++;
        } else if (items[i].block.headline->command == items[end - 1].block.headline->command) {
            struct candidate moved = items[i];
            memmove(items + end + 1, items + end, (i - end) * sizeof moved);
            items[end++] = moved;
        }
    }
}

/* Where nothing looks like an error, the cause is among a step's last lines. */
static bool is_worth_weighing(const struct block *block, const struct output_line *end)
{
    enum { LAST_LINES = 50 };
    return block->weight > 0 || block->score >= 0 || end - block->end < LAST_LINES ||
           block->end[LAST_LINES - 1].command != block->headline->command;
}

static void add_evidence(struct block *block, struct rule_matcher *matcher)
{
    enum { TELLING_LINES = 8 };
    if (block->weight <= 0 || role_of(block->headline) == ROLE_WRAPPER)
        return;
    if (block->file.length && !rule_matcher_is_foreign(matcher, block->file))
        block->score += FOR_OWN_FILE;
    if (block->title && block->headline != block->title && weight_of(block->headline) > 0)
        block->score += FOR_TITLE_WITH_MESSAGE;
    block->score +=
        FOR_EACH_DOUBLING_OF_LINES * log2((double)MIN(block->end - block->first, TELLING_LINES));
}

void ranking_make(struct ranking *ranking, const struct judged_output *output)
{
    struct grouping grouping = {ranking, {0}};
    *ranking = (struct ranking){0};
    scores_set(output);
    for (struct output_line *line = output->first; line < output->end;) {
        struct block block = block_read(line, output->end);
        line = block.end;
        if (!is_worth_weighing(&block, output->end))
            continue;
        block_locate(&block, output->first, output->matcher);
        add_evidence(&block, output->matcher);
        fold(&grouping, block);
    }
    map_free(&grouping.groups, free);
    if (ranking->count == 0)
        return;
    prefer_first_of_like(ranking);
    qsort(ranking->items, ranking->count, sizeof *ranking->items, compare_candidates);
    drop_unlikely(ranking, output->has_failed);
    gather_by_step(ranking);
}

void ranking_free(struct ranking *ranking)
{
    for (size_t i = 0; i < ranking->count; i++)
        free(ranking->items[i].followers);
    free(ranking->items);
}
