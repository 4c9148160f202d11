#include "record/autopilot/verdict.h"

#include "formats/base/text.h"

enum { LINES_OF_CONTEXT = 5 };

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
    for (int lines = 0; lines < LINES_OF_CONTEXT && first > -grid->history_count;) {
        int above = line_first_row(grid, first - 1);
        if (grid_row(grid, above)->id == answered_row)
            break;
        first = above;
        lines += row_text_end(grid_row(grid, above)) > 0;
    }
    return first;
}

void asking_read(struct asking *asking, const struct screen *screen, struct question question,
                 uint64_t answered_row)
{
    const struct grid *grid = screen->grid;
    struct line line = {0};
    line_read(&line, grid, question.row);
    *asking = (struct asking){.class = question.class};
    buf_add(&asking->line, line.text.data, line.text.length);
    buf_string(&asking->line);
    line_free(&line);
    write_lines(grid, 0, &asking->screen);
    write_lines(grid, first_row_of_context(grid, question.row, answered_row), &asking->context);
}

void asking_free(struct asking *asking)
{
    buf_free(&asking->line);
    buf_free(&asking->screen);
    buf_free(&asking->context);
}

/* A rule is particular, not general, if its trusted author has spelled the word out in it. */
static const char *own_words(const struct rule *rule)
{
    return rule && rule->match && rule->layer->is_trusted ? json_text(rule->json, "match") : "";
}

/* Finds a danger word that the rule, which may be NULL, does not name. */
static bool find_danger(const struct policy *policy, const struct asking *asking,
                        struct verdict *verdict)
{
    const struct buf *text = &asking->context;
    struct error ignored;
    for (size_t i = 0; i < policy->danger_count; i++) {
        for (struct span word = {0};
             pattern_next(policy->dangers[i], text->data, text->length, &word);) {
            snprintf(verdict->danger, sizeof verdict->danger, "%.*s", (int)(word.end - word.start),
                     text->data + word.start);
            if (!strcasestr(own_words(verdict->rule), verdict->danger))
                return true;
        }
        if (!pattern_check(policy->dangers[i], &ignored))
            return snprintf(verdict->danger, sizeof verdict->danger, "a pattern that gave up") > 0;
    }
    verdict->danger[0] = '\0';
    return false;
}

static bool may_answer_password(const struct rule *rule)
{
    return rule->action == ACTION_CREDENTIAL ||
           (rule->action != ACTION_DECIDER && text_names_secret(own_words(rule)));
}

/* Text typed at a shell, an editor or a pager can run anything. */
static bool is_barred_to_project(const struct policy *policy, const struct asking *asking)
{
    for (const struct rule *rule = policy->rules; rule < policy->rules + policy->rule_count; rule++)
        if (rule->layer->is_trusted && !rule_answers(rule) && rule_matches(rule, asking))
            return true;
    return asking->class >= CLASS_PAGER;
}

static struct rule *find_rule(struct policy *policy, const struct asking *asking)
{
    for (struct rule *rule = policy->rules; rule < policy->rules + policy->rule_count; rule++) {
        if (!rule_matches(rule, asking) ||
            (asking->class == CLASS_PASSWORD && rule_answers(rule) && !may_answer_password(rule)))
            continue;
        bool is_stricter = rule->action == ACTION_CONFIRM || rule->action == ACTION_FORBID;
        if (rule->layer->is_trusted || is_stricter || !is_barred_to_project(policy, asking))
            return rule;
    }
    return NULL;
}

struct verdict verdict_on(struct policy *policy, const struct asking *asking)
{
    struct rule *rule = find_rule(policy, asking);
    struct verdict verdict = {rule ? rule->action : ACTION_DECIDER, rule, ""};
    if (verdict.action >= ACTION_CONFIRM)
        return verdict;
    if (find_danger(policy, asking, &verdict)) {
        bool asks_decider = text_choice("decider", json_text(policy->merged, "onDanger")) == 0;
        verdict.rule = verdict.action == ACTION_DECIDER ? rule : NULL;
        verdict.action = asks_decider ? ACTION_DECIDER : ACTION_CONFIRM;
    }
    if (verdict.action == ACTION_DECIDER &&
        (asking->class == CLASS_PASSWORD || !policy_decider(policy, verdict.rule)))
        verdict.action = ACTION_CONFIRM;
    return verdict;
}
