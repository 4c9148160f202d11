#include "export/edit/command_plan.h"

#include <ctype.h>
#include <stdlib.h>

#include "export/edit/command_bounds.h"
#include "export/edit/typos.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/analysis/shell_lines.h"

/* "command 3 (git stauts)", masked. The caller frees it. */
static char *name_of(const struct command *command, const struct recording *recording)
{
    char *text =
        recording_mask_text(recording, command->text ? command->text : "its text is not known");
    char *name = format_string("command %zu (%s)", command->number, text);
    free(text);
    return name;
}

/* Why its output cannot be taken out from between that of others, or NULL. */
static const char *why_inseparable(const struct command_plan *plan,
                                   const struct planned_command *item)
{
    const struct command *command = item->command;
    if (command->is_whole_run)
        return "it is the whole run";
    if (command->prompt && command->on_alternate && !line_starts_multiplexer(command->text))
        return "it ran inside tmux or a program like it, which draws its own screen";
    bool shares_prompt = item->from.step > command->start.step;
    for (const struct planned_command *next = item + 1;
         next < plan->items + plan->count && next->command->start.step < item->to.step; next++)
        shares_prompt |= next->command->parent == command->parent;
    return shares_prompt && !command->is_section ? "it was pasted together with another" : NULL;
}

static bool drop_chosen(struct command_plan *plan, const struct recording *recording,
                        const char *choice, struct error *err)
{
    const struct commands *commands = &plan->analysis.commands;
    if (!command_choice_is_valid(choice))
        return fail(err, "invalid --drop-command '%s': expected a number from 1, last or failed",
                    choice);
    const struct command *chosen = commands_choose(commands, choice, recording->source.name, err);
    if (chosen && chosen->is_whole_run)
        return fail(err, "cannot drop the only command: it is the whole run");
    for (struct planned_command *item = plan->items; chosen && item < plan->items + plan->count;
         item++) {
        bool has_failed = command_has_failed(item->command) && !item->command->hosts_shell;
        if (item->command != chosen && !(has_failed && strcasecmp(choice, "failed") == 0))
            continue;
        item->action = ACTION_DROP;
        if (why_inseparable(plan, item)) {
            char *name = name_of(item->command, recording);
            error_set(err, STATUS_ERROR, "cannot drop %s: %s; --cut leaves out its time", name,
                      why_inseparable(plan, item));
            free(name);
            return false;
        }
    }
    return chosen != NULL;
}

static void warn_of(const struct planned_command *item, const struct recording *recording,
                    const char *what, const char *why)
{
    char *name = name_of(item->command, recording);
    warn("%s %s: %s", name, what, why);
    free(name);
}

static void choose_actions(struct command_plan *plan, struct excerpt *excerpt,
                           const struct edit_options *options)
{
    const struct commands *commands = &plan->analysis.commands;
    for (struct planned_command *item = plan->items; item < plan->items + plan->count; item++) {
        const struct command *command = item->command;
        if (command->parent && plan->items[command->parent - 1].action == ACTION_DROP)
            item->action = ACTION_DROP;
        if (item->action == ACTION_DROP || command->is_section || command->is_whole_run ||
            !(options->retypes || options->tidies))
            continue;
        const char *obstacle = why_inseparable(plan, item);
        item->is_mistyped = options->tidies && command_is_mistyped(excerpt, commands, command);
        if (obstacle)
            warn_of(item, &excerpt->recording, "stays as it was typed", obstacle);
        else if (item->is_mistyped)
            item->action = ACTION_DROP;
        else if (options->tidies && command->number == commands->count && command->text &&
                 line_leaves_shell(command->text) && item->to.step == UINT64_MAX)
            item->action = ACTION_CLOSE;
        else
            item->action = ACTION_RETYPE;
    }
}

static bool has_words(const char *text, const char *words)
{
    for (const char *at = text; (at = strstr(at, words)); at++)
        if ((at == text || isspace((unsigned char)at[-1])) &&
            (!at[strlen(words)] || isspace((unsigned char)at[strlen(words)])))
            return true;
    return false;
}

const char *command_plan_find_dropped(const struct command_plan *plan, const char *text)
{
    for (size_t i = 0; text && i < plan->dropped.count; i++)
        if (has_words(text, plan->dropped.items[i]))
            return plan->dropped.items[i];
    return NULL;
}

static void list_dropped(struct command_plan *plan)
{
    const struct planned_command *end = plan->items + plan->count;
    for (const struct planned_command *item = plan->items; item < end; item++) {
        const char *text = item->command->text;
        bool is_gone = item->action == ACTION_DROP && text && !item->command->is_section;
        for (const struct planned_command *kept = plan->items; is_gone && kept < end; kept++)
            is_gone = kept->action == ACTION_DROP || !kept->command->text ||
                      !has_words(kept->command->text, text);
        if (is_gone)
            words_add(&plan->dropped, text);
    }
}

struct line_reader {
    const struct command_plan *plan;
    struct player player, masked;
    bool was_cleared, has_shown_dropped;
};

static void watch_typing(void *user, const struct term_event *event)
{
    struct line_reader *reader = user;
    if (event->kind == TERM_CLEARING)
        reader->was_cleared |= !term_screen(reader->player.term)->alternate;
    else if (event->line->first_changed <= event->line->last_changed)
        reader->has_shown_dropped |=
            !!command_plan_find_dropped(reader->plan, line_event_line(event->line)->text.data);
}

static bool run_to(struct player *player, struct boundary boundary, struct error *err)
{
    return player_run_to(player, (struct moment){NEVER, boundary.step}, err);
}

static bool read_line(struct line_reader *reader, struct planned_command *item, struct error *err)
{
    const struct command *command = item->command;
    const struct screen *screen = term_screen(reader->player.term);
    bool ok = run_to(&reader->player, item->from, err);
    reader->was_cleared = reader->has_shown_dropped = false;
    ok = ok && run_to(&reader->player, item->prompt, err);
    const struct prompt_start start = {screen->grid->screen[screen->cursor.y]->id,
                                       term_char_count(reader->player.term)};
    if (!ok || !run_to(&reader->player, command->start, err) ||
        !run_to(&reader->masked, command->start, err))
        return false;
    item->was_cleared = reader->was_cleared;
    item->has_line =
        command->text && entered_line_read(&item->line, screen, term_screen(reader->masked.term),
                                           start, command->text);
    /* From the history, or as a suggestion. */
    if (item->action == ACTION_KEEP && reader->has_shown_dropped)
        item->action = ACTION_RETYPE;
    if (!item->has_line && (item->action == ACTION_RETYPE || item->action == ACTION_CLOSE)) {
        warn_of(item, reader->masked.recording, "stays as it was typed",
                "the screen does not show the text that ran");
        item->action = ACTION_KEEP;
    }
    return true;
}

static bool read_lines(struct command_plan *plan, struct recording *recording, struct error *err)
{
    struct line_reader reader = {.plan = plan};
    struct observer observer = {TERM_CLEARING | (plan->dropped.count ? TERM_LINE : 0), watch_typing,
                                &reader, NULL};
    player_open(&reader.player, recording, PLAYER_UNMASKED);
    player_open(&reader.masked, recording, PLAYER_MASKED);
    term_observe(reader.player.term, &observer);
    bool ok = true;
    for (struct planned_command *item = plan->items; ok && item < plan->items + plan->count; item++)
        if (!item->command->is_section && !why_inseparable(plan, item))
            ok = read_line(&reader, item, err);
    player_close(&reader.player);
    player_close(&reader.masked);
    return ok;
}

static void tell_drops(const struct command_plan *plan, const struct recording *recording)
{
    for (const struct planned_command *item = plan->items; item < plan->items + plan->count;
         item++) {
        char *name = name_of(item->command, recording);
        if (item->action >= ACTION_DROP)
            inform("dropped %s%s", name, item->is_mistyped ? ", which was mistyped" : "");
        free(name);
    }
}

bool command_plan_make(struct command_plan *plan, struct excerpt *excerpt,
                       const struct edit_options *options, struct error *err)
{
    struct recording *recording = &excerpt->recording;
    const struct commands *commands = &plan->analysis.commands;
    *plan = (struct command_plan){0};
    if (!analysis_read(&plan->analysis, recording, err))
        return false;
    if (options->retypes && !commands->has_prompts)
        return fail(err, "--retype finds no shell's prompt in %s", recording->source.name);
    plan->count = commands->count;
    plan->items = mem_alloc(plan->count, sizeof *plan->items);
    for (size_t i = 0; i < plan->count; i++)
        plan->items[i].command = &commands->items[i];
    bool ok = command_bounds_find(plan, recording, err);
    for (size_t i = 0; ok && i < options->drops.count; i++)
        ok = drop_chosen(plan, recording, options->drops.items[i], err);
    if (!ok)
        return false;
    choose_actions(plan, excerpt, options);
    list_dropped(plan);
    if (!read_lines(plan, recording, err))
        return false;
    tell_drops(plan, recording);
    return true;
}

void command_plan_free(struct command_plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        entered_line_free(&plan->items[i].line);
    free(plan->items);
    words_free(&plan->dropped);
    analysis_free(&plan->analysis);
}
