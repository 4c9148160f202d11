#include "replay/analysis/commands.h"

#include <stdlib.h>

#include "formats/base/text.h"

/* Sections that are never ended would make every later end a long search. */
enum { MAX_DEPTH = 64 };

static struct command *open_at(const struct commands *commands, size_t depth)
{
    return &commands->items[commands->open[depth] - 1];
}

static void end_down_to(struct commands *commands, size_t depth, struct boundary at)
{
    while (commands->open_count > depth) {
        struct command *command = open_at(commands, --commands->open_count);
        command->end = at;
        command->has_ended = true;
        if (command->is_section && !command->is_spared)
            commands->last_blamable = command->number;
        if (commands->ended)
            commands->ended(commands->user, command);
    }
}

static char *text_or_null(const char *text)
{
    return *text ? mem_string(text) : NULL;
}

static void begin(struct commands *commands, const struct mark *mark)
{
    bool is_section = mark->kind == MARK_SECTION;
    end_down_to(commands, MAX_DEPTH - 1, mark->line);
    commands->items = mem_grow(commands->items, &commands->capacity, commands->count + 1,
                               sizeof *commands->items);
    commands->open = mem_grow(commands->open, &commands->open_capacity, commands->open_count + 1,
                              sizeof *commands->open);
    commands->items[commands->count] = (struct command){
        .number = commands->count + 1,
        .is_section = is_section,
        .text = text_or_null(mark->text),
        .folder = is_section ? NULL : text_or_null(mark->folder),
        .line = mark->line,
        .start = mark->at,
        .status = -1,
        .depth = (int)commands->open_count,
        .is_group = mark->is_group,
    };
    commands->open[commands->open_count++] = ++commands->count;
}

/* The innermost open one that the mark is about, or NULL. */
static struct command *find_open(const struct commands *commands, const struct mark *mark,
                                 bool is_section)
{
    bool is_named = mark->kind == MARK_SECTION_END && *mark->text;
    for (size_t depth = commands->open_count; depth-- > 0;) {
        struct command *command = open_at(commands, depth);
        if (command->is_section == is_section && command->is_group == mark->is_group &&
            (!is_named || (command->text && strcmp(command->text, mark->text) == 0)))
            return command;
    }
    return NULL;
}

static void end(struct commands *commands, const struct command *command, struct boundary at)
{
    if (command)
        end_down_to(commands, command->depth, at);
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
    if (mark->kind == MARK_COMMAND_END && running)
        running->status = mark->status;
    if (mark->kind != MARK_CONTINUATION)
        end(commands, running, mark->at);
    if (mark->kind == MARK_COMMAND)
        begin(commands, mark);
}

static void blame(struct commands *commands, int status)
{
    struct command *innermost =
        commands->open_count ? open_at(commands, commands->open_count - 1) : NULL;
    if (innermost && innermost->is_section)
        innermost->status = status;
    else if (commands->last_blamable)
        commands->items[commands->last_blamable - 1].status = status;
}

void commands_take(struct commands *commands, const struct mark *mark)
{
    switch (mark->kind) {
    case MARK_SECTION:
        if (mark->is_group)
            end(commands, find_open(commands, mark, true), mark->line);
        begin(commands, mark);
        break;
    case MARK_SECTION_END:
        end(commands, find_open(commands, mark, true), mark->at);
        break;
    case MARK_SPARE:
        if (commands->open_count > 0)
            open_at(commands, commands->open_count - 1)->is_spared = true;
        break;
    case MARK_FAIL:
        blame(commands, mark->status);
        break;
    case MARK_CLOSE:
        end_down_to(commands, 0, mark->at);
        break;
    default:
        take_shell_mark(commands, mark);
    }
}

void commands_free(struct commands *commands)
{
    for (size_t i = 0; i < commands->count; i++) {
        free(commands->items[i].text);
        free(commands->items[i].folder);
    }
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
    return fail_with(
        err, STATUS_NO_MATCH,
        "%s has no marks of commands (OSC 133) or sections: reel-record adds them only "
        "to an interactive bash, zsh or fish that it starts, unless --no-shell-marks "
        "is given",
        name);
}

static bool leaves_shell(const struct command *command)
{
    const char *rest = text_after(command->text, "exit");
    rest = rest ? rest : text_after(command->text, "logout");
    return !command->is_section && rest && (!*rest || *rest == ' ');
}

const struct command *commands_choose(const struct commands *commands, const char *choice,
                                      const char *name, struct error *err)
{
    if (!commands_check(commands, name, err))
        return NULL;
    const struct command *last = &commands->items[commands->count - 1];
    if (strcmp(choice, "last") == 0)
        return commands->count > 1 && leaves_shell(last) ? last - 1 : last;
    int64_t number = 0;
    if (parse_integer(choice, 1, (int64_t)commands->count, &number))
        return &commands->items[number - 1];
    bool wants_failed = strcmp(choice, "failed") == 0;
    for (size_t i = commands->count; wants_failed && i-- > 0;)
        if (command_has_failed(&commands->items[i]))
            return &commands->items[i];
    if (wants_failed)
        error_set(err, STATUS_NO_MATCH, "no command failed in %s", name);
    else
        error_set(err, STATUS_NO_MATCH, "%s has no command %s: the last is %zu", name, choice,
                  commands->count);
    return NULL;
}
