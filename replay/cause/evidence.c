#include "replay/cause/evidence.h"

#include <stdlib.h>

enum {
    MAX_CAUSE_LINES = 400,
    USEFUL_FRAMES = 6,
    MAX_LINES_BEFORE = 25,

    /* Costs, in which each line of the first cause is one more than the line before it. */
    COST_OF_FOLLOWERS = 4,
    COST_OF_CONTEXT = 6,
    COST_OF_FILLER = 20,
    STEP_OF_LATER_CAUSE = 2,
};

/* The lines of the output, with the cause that each is given to. */
struct selection {
    const struct judged_output *output;
    size_t *owners; /* from 1; 0 for none yet, and SIZE_MAX for none at all */
    double *costs;
    size_t owner;
    double base, step; /* the owner's first line costs the base, and each further one a step more */
    size_t taken;
    int frames;
};

static void take(struct selection *selection, const struct output_line *line)
{
    size_t at = line ? (size_t)(line - selection->output->first) : 0;
    if (!line || selection->owners[at] || selection->taken == MAX_CAUSE_LINES)
        return;
    bool is_filler = selection->taken >= KEY_LINES &&
                     ((!line_has_words(line) && role_of(line) != ROLE_QUOTE) ||
                      (role_of(line) == ROLE_FRAME && ++selection->frames > USEFUL_FRAMES));
    selection->owners[at] = selection->owner;
    selection->costs[at] =
        selection->base + selection->step * (double)selection->taken++ + is_filler * COST_OF_FILLER;
}

/* In such an output the rules have missed little, and a sure block needs nothing around it. */
static bool is_short(const struct judged_output *output)
{
    enum { SHORT_OUTPUT = 60 };
    return output->end - output->first < SHORT_OUTPUT;
}

static bool is_foreign_frame(const struct selection *selection, const struct output_line *line)
{
    return role_of(line) == ROLE_FRAME &&
           (weight_of(line) < -2 ||
            rule_matcher_is_foreign(selection->output->matcher,
                                    (struct slice){line->text, strlen(line->text)}));
}

/* From the headline outwards, two lines down for each one up; the frames of libraries last. */
static void take_block(struct selection *selection, const struct block *block)
{
    take(selection, block->headline);
    if (block->kind == KIND_TEST)
        take(selection, block->title);
    take(selection, block->place);
    if (block->place && block->place + 1 < block->headline && role_of(block->place) == ROLE_FRAME)
        take(selection, block->place + 1);
    for (const struct output_line *line = block->first; line < block->end; line++)
        if (role_of(line) == ROLE_CHAIN && selection->taken < KEY_LINES)
            take(selection, weight_of(line) > 0 || line == block->first ? line : line - 1);
    bool needs_all_frames = !block->place || !is_short(selection->output) ||
                            (block->place < block->headline && role_of(block->place) == ROLE_FRAME);
    for (int with_foreign = 0; with_foreign <= needs_all_frames; with_foreign++) {
        const struct output_line *up = block->headline;
        const struct output_line *down = block->headline + 1;
        for (int turn = 0; up > block->first || down < block->end; turn++) {
            const struct output_line *line =
                down < block->end && (turn % 3 < 2 || up == block->first) ? down++ : --up;
            if (with_foreign || !is_foreign_frame(selection, line))
                take(selection, line);
        }
    }
}

/* A runner that prints a failed test twice should not have it shown again as context. */
static void withhold(struct selection *selection, const struct block *block)
{
    for (const struct output_line *line = block->first; line < block->end; line++) {
        size_t *owner = &selection->owners[line - selection->output->first];
        *owner = *owner ? *owner : SIZE_MAX;
    }
}

static void take_followers(struct selection *selection, const struct candidate *candidate)
{
    enum { MAX_SHOWN = 12 };
    int shown = 0;
    for (size_t i = 0; i < candidate->follower_count && shown < MAX_SHOWN; i++) {
        const struct block *follower = &candidate->followers[i];
        if (strcmp(follower->headline->text, candidate->block.headline->text) != 0) {
            take_block(selection, follower);
            shown++;
        } else if (follower->test.length) {
            withhold(selection, follower);
        }
    }
}

/* Beside a sure cause, warnings and what belongs to other messages would only distract. */
static void take_if_context(struct selection *selection, const struct output_line *line,
                            const struct block *block)
{
    enum { WEIGHT_OF_PROGRESS = -4 };
    bool is_sure = block->weight >= SURE_WEIGHT && block->kind != KIND_TEST;
    int least = selection->output->has_good_run ? WEIGHT_OF_PROGRESS
                : is_sure                       ? 0
                                                : WEIGHT_OF_PROGRESS + 1;
    bool is_one_of_many = line + 2 < selection->output->end && line[1].shape == line->shape &&
                          line[2].shape == line->shape;
    bool is_needless_echo = line->match.rule == &echoed_command && block->weight >= 0;
    if (line->command == block->headline->command && !is_needless_echo && !line->is_in_good_run &&
        !is_one_of_many && line_has_words(line) &&
        (weight_of(line) >= least || line->match.has_error_tag))
        take(selection, line);
}

static void take_around(struct selection *selection, const struct block *block, int before,
                        int after)
{
    const struct output_line *up = block->first;
    const struct output_line *down = block->end;
    for (int i = 0; i < MAX(before, after); i++) {
        if (i < after && down < selection->output->end && !down->is_after_gap)
            take_if_context(selection, down++, block);
        if (i < before && up > selection->output->first && !up->is_after_gap)
            take_if_context(selection, --up, block);
    }
}

/*
 * The less sure a block is, the more of what stands around it is shown, and of its step's last
 * lines.
 */
static void take_context(struct selection *selection, const struct block *block)
{
    enum { LAST_LINES = 20 };
    const struct judged_output *output = selection->output;
    const struct output_line *end = block->end;
    while (end < output->end && end->command == block->headline->command)
        end++;
    bool is_sure = block->weight >= SURE_WEIGHT;
    bool has_new_errors = output->has_good_run && block->headline->match.has_error_tag;
    if (is_sure && !has_new_errors &&
        (is_short(output) || (block->kind == KIND_COMPILE && block->line)))
        return;
    take_around(selection, block, is_sure ? 8 : MAX_LINES_BEFORE, is_sure ? 12 : 15);
    if (selection->owner > 1)
        return;
    for (const struct output_line *line = block->end; output->has_good_run && line < end; line++)
        if (line->match.has_error_tag)
            take_if_context(selection, line, block);
    for (int i = 0; i < LAST_LINES && end > block->end; i++)
        take_if_context(selection, --end, block);
}

static char *copy_or_null(struct slice text)
{
    return text.length ? mem_string_part(text.at, text.length) : NULL;
}

static struct cause_line copy_line(const struct output_line *line, double cost)
{
    return (struct cause_line){mem_string(line->text), line->time, line->log_line, cost,
                               .is_after_blank = line->is_after_blank};
}

static void set_moments(struct cause *cause, const struct block *block)
{
    enum { MAX_ROWS_ABOVE = 4, MAX_PICTURED = 30 };
    const struct output_line *top =
        block->headline - block->first <= MAX_ROWS_ABOVE ? block->first : block->headline;
    const struct output_line *first =
        block->headline - MIN(block->headline - block->first, MAX_PICTURED);
    const struct output_line *last =
        block->headline + MIN(block->end - 1 - block->headline, MAX_PICTURED);
    cause->shown = top->shown;
    cause->shown_bytes = top->shown_bytes;
    cause->start = (struct boundary){first->time, .char_count = first->chars_before};
    cause->end =
        (struct boundary){last->shown.time, last->shown.step, .char_count = last->chars_after};
}

static void add_cause(struct causes *causes, const struct selection *selection,
                      const struct candidate *candidate)
{
    const struct judged_output *output = selection->output;
    const struct block *block = &candidate->block;
    struct cause *cause = causes_add(causes);
    *cause = (struct cause){
        .lines = mem_alloc(selection->taken + 1, sizeof *cause->lines),
        .place = SIZE_MAX,
        .kind = block->kind,
        .file = copy_or_null(block->file),
        .test = copy_or_null(block->test),
        .line = block->line,
        .command = block->headline->command,
        .count = 1 + (block->test.length ? 0 : (int)candidate->follower_count),
        .repeats = block->test.length ? 0 : candidate->repeats,
        .is_sure = block->weight >= SURE_WEIGHT && command_has_failed(block->headline->command) &&
                   !block->headline->is_in_good_run,
        .is_in_good_run = block->headline->is_in_good_run,
    };
    set_moments(cause, block);
    /* A follower that stands far earlier goes after the block. */
    size_t count = output->end - output->first;
    const struct output_line *start =
        block->first - MIN(block->first - output->first, MAX_LINES_BEFORE);
    for (size_t i = 0; i < count && cause->line_count < selection->taken; i++) {
        size_t at = (start - output->first + i) % count;
        const struct output_line *line = output->first + at;
        if (selection->owners[at] != selection->owner)
            continue;
        cause->headline = line == block->headline ? cause->line_count : cause->headline;
        cause->place = line == block->place ? cause->line_count : cause->place;
        cause->lines[cause->line_count] = copy_line(line, selection->costs[at]);
        cause->lines[cause->line_count++].is_after_blank |=
            at == 0 || selection->owners[at - 1] != selection->owner;
    }
    cause->place = cause->place == SIZE_MAX ? cause->headline : cause->place;
}

/* All headlines are given out first, so that no cause loses its own to another's context. */
enum round { HEADLINES, BLOCKS, CONTEXTS, ROUNDS };

static void take_for(struct selection *selection, const struct ranking *ranking, size_t index,
                     enum round round)
{
    enum { CAUSES_WITH_CONTEXT = 2 };
    const struct candidate *candidate = &ranking->items[index];
    double gap = ranking->items->block.score - candidate->block.score;
    selection->frames = 0;
    selection->base = index ? 1 + (double)index + 2 * gap : 0;
    selection->step = index ? STEP_OF_LATER_CAUSE : 1;
    if (round == HEADLINES) {
        take(selection, candidate->block.headline);
    } else if (round == BLOCKS) {
        take_block(selection, &candidate->block);
        selection->base += COST_OF_FOLLOWERS;
        take_followers(selection, candidate);
    } else if (index < CAUSES_WITH_CONTEXT) {
        selection->base += COST_OF_CONTEXT;
        take_context(selection, &candidate->block);
    }
}

void evidence_add_causes(struct causes *causes, const struct ranking *ranking,
                         const struct judged_output *output)
{
    size_t count = MIN(ranking->count, MAX_CAUSES);
    size_t lines = output->end - output->first + 1;
    struct selection selection = {output, mem_alloc(lines, sizeof *selection.owners),
                                  .costs = mem_alloc(lines, sizeof *selection.costs)};
    size_t taken[MAX_CAUSES] = {0};
    for (enum round round = HEADLINES; round <= ROUNDS; round++) {
        for (size_t i = 0; i < count; i++) {
            selection.taken = taken[i];
            selection.owner = i + 1;
            if (round < ROUNDS)
                take_for(&selection, ranking, i, round);
            else
                add_cause(causes, &selection, &ranking->items[i]);
            taken[i] = selection.taken;
        }
    }
    causes->left_out += ranking->count - count;
    free(selection.owners);
    free(selection.costs);
}

void evidence_add_ending(struct causes *causes, const char *words,
                         const struct judged_output *output)
{
    enum { LAST_LINES = 4 };
    size_t count = MIN(output->end - output->first, LAST_LINES);
    struct cause *cause = causes_add(causes);
    cause->lines = mem_alloc(count + 1, sizeof *cause->lines);
    cause->lines[cause->line_count++] =
        (struct cause_line){mem_string(words), .cost = -1, .is_ours = true};
    for (struct output_line *line = output->end - count; line < output->end; line++)
        cause->lines[cause->line_count++] = copy_line(line, (double)(output->end - line));
    cause->count = 1;
    if (count > 0)
        set_moments(cause,
                    &(struct block){output->end - count, output->end, .headline = output->end - 1});
}
