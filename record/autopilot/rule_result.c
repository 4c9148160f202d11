#include "record/autopilot/rule_result.h"

#include "formats/base/text.h"

static void write_lines(const struct grid *grid, int from, struct buf *out)
{
    struct line line = {0};
    for (int y = from; y < grid->rows; y = line.last_row + 1) {
        line_read(&line, grid, y);
        buf_printf(out, "%s\n", line.text.data);
    }
    line_free(&line);
    buf_string(out);
}

static int first_row_of_context(const struct grid *grid, int row, uint64_t answered_row)
{
    int first = line_first_row(grid, row);
    int highest = MAX(row - grid->rows, -grid->history_count);
    while (first > highest && grid_row(grid, first)->id != answered_row &&
           grid_row(grid, line_first_row(grid, first - 1))->id != answered_row)
        first = line_first_row(grid, first - 1);
    return first;
}

void prompt_text_read(struct prompt_text *prompt_text, const struct screen *screen,
                      struct question question, uint64_t answered_row)
{
    const struct grid *grid = screen->grid;
    struct line line = {0};
    line_read(&line, grid, question.row);
    *prompt_text = (struct prompt_text){
        question.class, .defaults_to_yes = question_defaults_to_yes(screen, question)};
    buf_add(&prompt_text->line, line.text.data, line.text.length);
    buf_string(&prompt_text->line);
    line_free(&line);
    write_lines(grid, 0, &prompt_text->screen);
    write_lines(grid, first_row_of_context(grid, question.row, answered_row),
                &prompt_text->context);
}

void prompt_text_free(struct prompt_text *prompt_text)
{
    buf_free(&prompt_text->line);
    buf_free(&prompt_text->screen);
    buf_free(&prompt_text->context);
}

static bool find_danger(const struct policy *policy, const struct prompt_text *prompt_text,
                        struct rule_result *result)
{
    const struct buf *text = &prompt_text->context;
    struct error ignored;
    for (size_t i = 0; i < policy->danger_count; i++) {
        struct span word = {0};
        if (pattern_next(policy->dangers[i], text->data, text->length, &word))
            return snprintf(result->danger, sizeof result->danger, "%.*s",
                            (int)(word.end - word.start), text->data + word.start) > 0;
        if (!pattern_check(policy->dangers[i], &ignored))
            return snprintf(result->danger, sizeof result->danger, "a pattern that gave up") > 0;
    }
    return false;
}

static bool may_answer_password(const struct rule *rule)
{
    return rule->action == ACTION_CREDENTIAL || json_flag(rule->json, "allowPassword");
}

static bool may_answer_danger(const struct rule *rule, const struct prompt_text *prompt_text)
{
    return rule && (json_flag(rule->json, "allowDanger") ||
                    (rule->action == ACTION_CREDENTIAL && prompt_text->class == CLASS_PASSWORD));
}

/* Text typed at a shell, an editor or a pager can run anything. */
static bool is_barred_to_project(const struct policy *policy, const struct prompt_text *prompt_text)
{
    for (const struct rule *rule = policy->rules; rule < policy->rules + policy->rule_count; rule++)
        if (rule->layer->is_trusted && !rule_answers(rule) && rule_matches(rule, prompt_text))
            return true;
    return prompt_text->class >= CLASS_PAGER;
}

static struct rule *find_rule(struct policy *policy, const struct prompt_text *prompt_text)
{
    for (struct rule *rule = policy->rules; rule < policy->rules + policy->rule_count; rule++) {
        if (!rule_matches(rule, prompt_text) || (prompt_text->class == CLASS_PASSWORD &&
                                                 rule_answers(rule) && !may_answer_password(rule)))
            continue;
        bool is_stricter = rule->action == ACTION_CONFIRM || rule->action == ACTION_FORBID;
        if (rule->layer->is_trusted || is_stricter || !is_barred_to_project(policy, prompt_text))
            return rule;
    }
    return NULL;
}

struct rule_result rule_result_for(struct policy *policy, const struct prompt_text *prompt_text)
{
    struct rule *rule = find_rule(policy, prompt_text);
    struct rule_result result = {rule ? rule->action : ACTION_DECIDER, rule, ""};
    if (result.action >= ACTION_CONFIRM)
        return result;
    if (find_danger(policy, prompt_text, &result) && !may_answer_danger(rule, prompt_text)) {
        bool asks_decider = text_choice("decider", json_text(policy->merged, "onDanger")) == 0;
        result.rule = result.action == ACTION_DECIDER ? rule : NULL;
        result.action = asks_decider ? ACTION_DECIDER : ACTION_CONFIRM;
    }
    if (result.action == ACTION_DECIDER &&
        (prompt_text->class == CLASS_PASSWORD || !policy_decider(policy, result.rule)))
        result.action = ACTION_CONFIRM;
    return result;
}
