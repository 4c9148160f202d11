#include "replay/cause/causes.h"

#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/analysis/ending_words.h"
#include "replay/analysis/shell_lines.h"
#include "replay/cause/evidence.h"

enum { MAX_JUDGED_COMMANDS = 200 };

struct cause_search {
    struct recording *recording;
    const struct analysis *analysis;
    const struct cause_plan *plan;
    struct output_lines lines;
    const struct command *judged[MAX_JUDGED_COMMANDS]; /* the latest first */
    size_t count;
};

/* The status of tmux says nothing of what ran in it. */
static bool is_unknown(const struct command *command)
{
    return command->outcome == OUTCOME_UNKNOWN ||
           (command->on_alternate && command->outcome == OUTCOME_PASSED);
}

static bool may_have_failed(const struct command *command)
{
    return is_unknown(command) || command_has_failed(command);
}

static bool has_inner_commands(const struct commands *commands, const struct command *command)
{
    return command->hosts_shell && command->number < commands->count &&
           command[1].parent == command->number;
}

/* A shell session is judged by its commands, and anything else as a whole. */
static void choose_commands(struct cause_search *search)
{
    const struct commands *commands = &search->analysis->commands;
    const struct cause_plan *plan = search->plan;
    bool is_one = plan->command > 0;
    const struct command *asked = is_one && plan->command <= commands->count
                                      ? &commands->items[plan->command - 1]
                                      : &commands->run;
    if (!commands->has_prompts || (is_one && !has_inner_commands(commands, asked))) {
        search->judged[0] = asked;
        search->count = may_have_failed(asked) || (is_one && asked->outcome == OUTCOME_TOLERATED);
        return;
    }
    for (size_t i = commands->count; i-- > 0;) {
        const struct command *command = &commands->items[i];
        if (command->is_section || !may_have_failed(command) ||
            has_inner_commands(commands, command) || command->start.time > plan->range.to.time ||
            (command->has_ended && command->end.time < plan->range.from.time) ||
            (is_one && !commands_nests(commands, command, asked->number)) ||
            (command->text && line_leaves_shell(command->text)))
            continue;
        if (search->count == MAX_JUDGED_COMMANDS) {
            inform("causes were looked for from command %zu on; --to or --command reaches earlier "
                   "ones",
                   search->judged[search->count - 1]->number);
            return;
        }
        search->judged[search->count++] = command;
    }
}

/* Gives each line of a job its step: the innermost, but of parallel branches one that failed. */
static void assign_steps(const struct commands *commands, struct output_line *line,
                         const struct output_line *end)
{
    size_t next = 0;
    for (; line < end; line++) {
        while (next < commands->count &&
               commands->items[next].line.char_count <= line->chars_before)
            next++;
        const struct command *step = commands_at(commands, next);
        for (const struct command *branch = step; branch && branch->is_branch && branch->number > 1;
             branch--)
            step = command_has_failed(branch) ? branch : step;
        while (step && ((step->has_ended && step->end.char_count <= line->chars_before) ||
                        (step->parent && !command_has_failed(step) &&
                         command_has_failed(commands_at(commands, step->parent)))))
            step = commands_at(commands, step->parent);
        if (step && line->chars_before < step->start.char_count)
            line->match.rule = &echoed_command;
        if (step && step->is_section && (step->outcome || !step->is_group))
            line->command = step;
    }
}

/* A log that does not say how it ended was cut off in its last step. */
static bool was_cut_off(const struct cause_search *search)
{
    const struct commands *commands = &search->analysis->commands;
    return !commands->run.has_ended && commands->count > 0 &&
           strcmp(search->recording->source.format->name, "travis") == 0;
}

/*
 * Whether a wrapper says near the end that something failed, and nothing after it says otherwise.
 */
static bool tells_of_failure(const struct judged_output *output)
{
    enum { LAST_LINES = 30 };
    for (const struct output_line *line = output->end;
         line > output->first && output->end - line < LAST_LINES;) {
        if (role_of(--line) == ROLE_SUCCESS)
            return false;
        if (!line->is_in_good_run &&
            ((role_of(line) == ROLE_WRAPPER && weight_of(line)) || line->match.has_error_tag))
            return true;
    }
    return false;
}

/* Whether the way it ended says more than its output does. */
static bool ending_is_cause(const struct cause_search *search, const struct command *command,
                            const struct ranking *ranking, const struct judged_output *output)
{
    enum { NEAR_END = 5 };
    const struct block *best = ranking->count ? &ranking->items->block : NULL;
    if (!command_has_failed(command))
        return false;
    if (!best || (command->is_whole_run && search->analysis->facts.kill))
        return true;
    bool is_sudden =
        command->status == 124 || (command->status > 128 && status_meaning(command->status));
    return is_sudden && !source_is_log(&search->recording->source) && best->kind != KIND_CRASH &&
           (best->weight < SURE_WEIGHT - 1 || output->end - best->end > NEAR_END);
}

static void add_ending(struct causes *causes, const struct cause_search *search,
                       const struct command *command, const struct judged_output *output)
{
    const struct run_facts *facts = &search->analysis->facts;
    bool is_silent = output->first == output->end;
    struct buf words = {0};
    struct buf waits = {0};
    ending_write_short(&words, command->outcome, command->status);
    if (command->is_whole_run)
        ending_write_waits(&waits, json_get(facts->processes, "processes"));
    buf_printf(&words, "%s%s%s", is_silent ? ", with no output" : "", waits.length ? "; " : "",
               buf_string(&waits));
    char *masked = recording_mask_text(search->recording, buf_string(&words));
    evidence_add_ending(causes, masked, output);
    struct cause *cause = &causes->items[causes->count - 1];
    cause->command = command;
    cause->lines->time = command->end.time;
    cause->lines->log_line = command->end.log_line;
    cause->kind = command->outcome == OUTCOME_TIMEOUT || command->status == 124    ? KIND_TIMEOUT
                  : command->outcome != OUTCOME_CANCELLED && command->status > 128 ? KIND_CRASH
                                                                                   : KIND_OTHER;
    cause->is_sure = true;
    if (is_silent) {
        cause->shown = moment_of(cause->end = command->end);
        cause->start = command->line;
        cause->shown_bytes = UINT64_MAX;
    }
    free(masked);
    buf_free(&words);
    buf_free(&waits);
}

/*
 * What a file holds is no error of the program that shows it, unless that says so under its name.
 */
static bool only_shows_text(const struct command *command, const struct ranking *ranking)
{
    if (command->outcome != OUTCOME_UNKNOWN || !command->text || !line_shows_files(command->text) ||
        ranking->count == 0)
        return false;
    const char *headline = ranking->items->block.headline->text;
    size_t name = strcspn(headline, ": ");
    return !text_starts_with(headline, "fatal: ") &&
           !(headline[name] == ':' && name > 0 &&
             memmem(command->text, strlen(command->text), headline, name));
}

static void judge(struct causes *causes, struct cause_search *search, const struct command *command,
                  struct judged_output output)
{
    struct ranking ranking;
    size_t before = causes->count;
    output.has_failed = !is_unknown(command) || was_cut_off(search) || tells_of_failure(&output);
    if (command->is_whole_run)
        assign_steps(&search->analysis->commands, output.first, output.end);
    ranking_make(&ranking, &output);
    bool is_ending = ending_is_cause(search, command, &ranking, &output);
    bool has_errors = ranking.count > 0 && ranking.items->block.weight >= SURE_WEIGHT;
    if (is_ending)
        add_ending(causes, search, command, &output);
    if (is_ending ? has_errors : !only_shows_text(command, &ranking))
        evidence_add_causes(causes, &ranking, &output);
    /* The causes of earlier commands have less room. */
    for (size_t i = before; i < causes->count; i++)
        for (size_t at = 0; at < causes->items[i].line_count; at++)
            causes->items[i].lines[at].cost +=
                2.0 * (double)MIN(before, 2) + (before > 0) * 0.01 * (double)before;
    ranking_free(&ranking);
}

static bool compare_with_good(struct causes *causes, struct cause_search *search, struct error *err)
{
    const char *named = search->plan->good;
    const struct source *source = &search->recording->source;
    char *path = NULL;
    if (named)
        causes->good = mem_string(named);
    else if (source->path && !search->analysis->commands.has_prompts)
        causes->good = recording_find_good(source->path, &path);
    if (!causes->good)
        return true;
    struct recording good;
    const struct recording_options options = {.job = source->job ? source->job->name : NULL,
                                              .job_is_optional = true};
    bool ok = recording_open(&good, named ? named : path, &options, false, err) &&
              (search->lines.count == 0 || output_lines_compare(&search->lines, &good, err));
    recording_close(&good);
    free(path);
    if (ok || named)
        return ok || error_prefix(err, "--good");
    warn("the last good run is not compared with: %s", err->message);
    free(causes->good);
    causes->good = NULL;
    return true;
}

bool causes_find(struct causes *causes, struct recording *recording,
                 const struct analysis *analysis, const struct cause_plan *plan, struct error *err)
{
    struct cause_search search = {recording, analysis, .plan = plan};
    struct output_lines *lines = &search.lines;
    *causes = (struct causes){0};
    choose_commands(&search);
    /* Following both screens makes rows leave early, which no snapshot may keep. */
    bool grows = recording->index.grows;
    bool ok = true;
    recording->index.grows = false;
    for (size_t i = search.count; ok && i-- > 0;)
        ok = output_lines_read(lines, recording, &analysis->error_pages, search.judged[i],
                               plan->range, err);
    recording->index.grows = grows;
    ok = ok && ((search.count == 0 && !plan->good) || compare_with_good(causes, &search, err));
    struct output_line none;
    struct output_line *all = lines->items ? lines->items : &none;
    struct output_line *end = all + lines->count;
    for (size_t i = 0; ok && i < search.count; i++) {
        struct output_line *first = end;
        while (first > all && first[-1].command == search.judged[i])
            first--;
        judge(causes, &search, search.judged[i],
              (struct judged_output){first, end, lines->matcher,
                                     .has_good_run = causes->good != NULL});
        end = first;
    }
    output_lines_free(lines);
    return ok;
}
