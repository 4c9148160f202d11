#include "replay/analysis/commands.h"

#include <signal.h>
#include <stdlib.h>
#include <strings.h>

#include "formats/base/text.h"
#include "replay/analysis/shell_lines.h"

/* Sections that are never ended would make every later end a long search. */
enum { MAX_DEPTH = 64 };

static struct command *open_at(const struct commands *commands, size_t place)
{
    return commands_at(commands, commands->open[place]);
}

static struct command *innermost(const struct commands *commands)
{
    return commands->open_count ? open_at(commands, commands->open_count - 1) : NULL;
}

static void end_innermost(struct commands *commands, struct boundary at)
{
    struct command *command = open_at(commands, --commands->open_count);
    command->end = at;
    command->has_ended = true;
    if (command->is_section && !command->is_spared)
        commands->last_blamable = command->number;
    if (commands->ended)
        commands->ended(commands->user, command);
}

void commands_end(struct commands *commands, const struct command *command, struct boundary at)
{
    while (command && !command->has_ended)
        end_innermost(commands, at);
}

static char *text_or_null(const char *text)
{
    return *text ? mem_string(text) : NULL;
}

struct command *commands_begin(struct commands *commands, const struct mark *mark)
{
    bool is_section = mark->kind == MARK_SECTION || mark->kind == MARK_BRANCH;
    if (commands->open_count == MAX_DEPTH)
        end_innermost(commands, mark->line);
    const struct command *parent = innermost(commands);
    if (parent && parent->is_branch && mark->kind == MARK_BRANCH)
        parent = commands_at(commands, parent->parent);
    size_t parent_number = parent ? parent->number : 0;
    int depth = parent ? parent->depth + 1 : 0;
    commands->items = mem_grow(commands->items, &commands->capacity, commands->count + 1,
                               sizeof *commands->items);
    commands->open = mem_grow(commands->open, &commands->open_capacity, commands->open_count + 1,
                              sizeof *commands->open);
    commands->items[commands->count] = (struct command){
        .number = commands->count + 1,
        .parent = parent_number,
        .depth = depth,
        .is_section = is_section,
        .text = text_or_null(mark->text),
        .folder = mark->kind == MARK_COMMAND ? text_or_null(mark->folder) : NULL,
        .line = mark->line,
        .start = mark->at,
        .status = -1,
        .shell = mark->kind == MARK_COMMAND ? mark->shell : 0,
        .is_group = mark->is_group,
        .is_branch = mark->kind == MARK_BRANCH,
        .on_alternate = mark->on_alternate || (!is_section && line_starts_multiplexer(mark->text)),
    };
    commands->open[commands->open_count++] = ++commands->count;
    return innermost(commands);
}

static bool is_named(const struct command *command, const char *name)
{
    return command->text && strcmp(command->text, name) == 0;
}

/* The innermost open one that the mark is about, or NULL. */
static struct command *find_open(const struct commands *commands, const struct mark *mark,
                                 bool is_section)
{
    bool has_name = mark->kind == MARK_SECTION_END && *mark->text;
    for (size_t place = commands->open_count; place-- > 0;) {
        struct command *command = open_at(commands, place);
        if (command->is_section == is_section && command->is_group == mark->is_group &&
            !command->prompt && (is_section || command->shell == mark->shell) &&
            (!has_name || is_named(command, mark->text)))
            return command;
    }
    return NULL;
}

/* At a prompt, some statuses are what the user asked for. */
static enum outcome outcome_at_prompt(const struct command *command)
{
    int signal = command->status - 128;
    if (signal == SIGINT || signal == SIGPIPE || signal == SIGTSTP)
        return OUTCOME_INTERRUPTED;
    if (command->status == 1 && command->text && line_ends_in_search(command->text))
        return OUTCOME_NO_MATCH;
    return outcome_of_status(command->status);
}

static void take_shell_mark(struct commands *commands, const struct mark *mark)
{
    struct command *running = find_open(commands, mark, false);
    commands->has_prompts = true;
    if (mark->kind == MARK_COMMAND_TEXT && running) {
        free(running->text);
        running->text = text_or_null(mark->text);
        return;
    }
    if (mark->kind == MARK_COMMAND_END && running) {
        running->status = mark->status;
        running->outcome = outcome_at_prompt(running);
    }
    if (!running && mark->shell && innermost(commands))
        innermost(commands)->hosts_shell = true;
    /* A shell that marks by itself has started in one that does not. */
    else if (!running && innermost(commands) && innermost(commands)->prompt)
        commands_end(commands, open_at(commands, 0), mark->at);
    if (mark->kind != MARK_CONTINUATION)
        commands_end(commands, running, mark->at);
    if (mark->kind == MARK_COMMAND)
        commands_begin(commands, mark);
}

/* As SECTION_OSC describes. NULL if there is none. */
static struct command *find_subject(const struct commands *commands, const struct mark *result)
{
    for (size_t back = 0; *result->text && back < MIN(commands->count, MAX_DEPTH); back++)
        if (is_named(commands_at(commands, commands->count - back), result->text))
            return commands_at(commands, commands->count - back);
    if (*result->text)
        return NULL;
    if (innermost(commands) && innermost(commands)->is_section)
        return innermost(commands);
    struct command *failed = commands_at(commands, commands->last_failed);
    bool is_of_failed = result->outcome == OUTCOME_TOLERATED ||
                        (failed && failed->status < 0 && outcome_is_failure(result->outcome));
    return is_of_failed ? failed : commands_at(commands, commands->last_blamable);
}

static void take_result(struct commands *commands, const struct mark *result)
{
    struct command *section = find_subject(commands, result);
    if (!section || (result->outcome == OUTCOME_PASSED && section->outcome != OUTCOME_UNKNOWN))
        return;
    section->outcome = outcome_is_failure(result->outcome) ? MAX(section->outcome, result->outcome)
                                                           : result->outcome;
    section->status = result->status >= 0 ? result->status : section->status;
    if (command_has_failed(section))
        commands->last_failed = section->number;
}

static void close_job(struct commands *commands, const struct mark *mark)
{
    commands->outcome = mark->outcome;
    for (size_t i = 0; mark->outcome == OUTCOME_PASSED && i < commands->count; i++)
        if (command_has_failed(&commands->items[i]))
            commands->items[i].outcome = OUTCOME_TOLERATED;
    while (commands->open_count > 0)
        end_innermost(commands, mark->at);
}

void commands_take(struct commands *commands, const struct mark *mark)
{
    switch (mark->kind) {
    case MARK_SECTION:
    case MARK_BRANCH:
        if (mark->is_group)
            commands_end(commands, find_open(commands, mark, true), mark->line);
        commands_begin(commands, mark);
        break;
    case MARK_SECTION_END:
        commands_end(commands, find_open(commands, mark, true), mark->at);
        break;
    case MARK_SPARE:
        if (innermost(commands))
            innermost(commands)->is_spared = true;
        break;
    case MARK_RESULT:
        take_result(commands, mark);
        break;
    case MARK_CLOSE:
        close_job(commands, mark);
        break;
    default:
        take_shell_mark(commands, mark);
    }
}

void commands_add_run(struct commands *commands, struct boundary end, int status,
                      enum outcome outcome)
{
    struct command *run = &commands->run;
    *run = (struct command){
        .number = commands->count + 1,
        .text = run->text,
        .folder = run->folder,
        .end = end,
        .has_ended = status >= 0 || outcome != OUTCOME_UNKNOWN,
        .status = status,
        .outcome = outcome,
        .is_whole_run = true,
        .on_alternate = run->text && line_starts_multiplexer(run->text),
    };
    if (commands->count > 0 || commands->has_prompts || (!run->text && !run->has_ended))
        return;
    commands->items = mem_grow(commands->items, &commands->capacity, 1, sizeof *commands->items);
    commands->items[commands->count++] = *run;
    commands->items->text = mem_string(run->text);
    commands->items->folder = mem_string(run->folder);
    if (commands->ended && run->has_ended)
        commands->ended(commands->user, run);
}

void command_free_texts(struct command *command)
{
    free(command->text);
    free(command->folder);
    free(command->prompt);
}

void commands_free(struct commands *commands)
{
    for (size_t i = 0; i < commands->count; i++)
        command_free_texts(&commands->items[i]);
    command_free_texts(&commands->run);
    free(commands->items);
    free(commands->open);
    *commands = (struct commands){0};
}

bool command_choice_is_valid(const char *choice)
{
    int64_t number;
    return text_choice("last|failed", choice) >= 0 || parse_integer(choice, 1, INT64_MAX, &number);
}

bool commands_check(const struct commands *commands, const char *name, struct error *err)
{
    if (commands->count > 0)
        return true;
    if (commands->has_prompts)
        return fail_with(err, STATUS_NO_MATCH, "%s has no commands: none was entered", name);
    return fail_with(err, STATUS_NO_MATCH,
                     "%s has no commands: it shows no shell's prompt and no section of a log",
                     name);
}

static const struct command *find_failed(const struct commands *commands)
{
    for (size_t i = commands->count; i-- > 0;)
        if (command_has_failed(&commands->items[i]))
            return &commands->items[i];
    return command_has_failed(&commands->run) && !commands->has_prompts ? &commands->run : NULL;
}

static bool has_inferred(const struct commands *commands)
{
    for (size_t i = 0; i < commands->count; i++)
        if (commands->items[i].prompt)
            return true;
    return false;
}

static const struct command *find_last(const struct commands *commands)
{
    const struct command *last = commands_at(commands, commands->count);
    while (last->number > 1 && !last->is_section && last->text && line_leaves_shell(last->text))
        last--;
    return last;
}

const struct command *commands_choose(const struct commands *commands, const char *choice,
                                      const char *name, struct error *err)
{
    int64_t number = 0;
    if (!commands_check(commands, name, err))
        return NULL;
    if (strcasecmp(choice, "last") == 0)
        return find_last(commands);
    if (parse_integer(choice, 1, (int64_t)commands->count, &number))
        return commands_at(commands, number);
    if (strcasecmp(choice, "failed") != 0)
        error_set(err, STATUS_NO_MATCH, "%s has no command %s: the last is %zu", name, choice,
                  commands->count);
    else if (find_failed(commands))
        return find_failed(commands);
    else
        error_set(err, STATUS_NO_MATCH, "no command failed in %s%s", name,
                  has_inferred(commands)
                      ? " that has a status; --why goes by the output of the others"
                      : "");
    return NULL;
}
