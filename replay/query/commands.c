#include "replay/query/commands.h"

#include <stdlib.h>

#include "replay/analysis/analysis.h"

cJSON *command_to_json(const struct command *command, const struct recording *recording)
{
    cJSON *object = cJSON_CreateObject();
    json_add_count(object, "n", (int64_t)command->number);
    json_add_text(object, "kind", command->is_section ? "section" : "command");
    json_add_masked(object, "command", command->text, recording);
    json_add_masked(object, "cwd", command->folder, recording);
    json_add_seconds(object, "start", command->start.time);
    json_add_seconds(object, "duration", command_duration(command));
    json_add_count(object, "exitCode", command->status);
    return object;
}

struct lister {
    const struct commands_plan *plan;
    struct range range;
};

static void give(void *user, const struct command *command)
{
    const struct lister *lister = user;
    if (command->start.time >= lister->range.from.time &&
        command->start.time <= lister->range.to.time)
        lister->plan->read(lister->plan->user, command);
}

bool query_commands(struct excerpt *excerpt, const struct commands_plan *plan, struct error *err)
{
    struct lister lister = {plan, excerpt->range};
    struct player player;
    struct analysis analysis;
    struct commands *commands = &analysis.commands;
    player_open(&player, &excerpt->recording, PLAYER_UNMASKED);
    analysis_begin(&analysis, &player);
    commands->ended = excerpt->follower ? give : NULL;
    commands->user = &lister;
    bool ok = true;
    while (ok && (ok = analysis_catch_up(&analysis, err)) && follower_has_more(excerpt->follower)) {
        plan->pause(plan->user);
        ok = follower_wait(excerpt->follower, &player, err);
    }
    for (size_t i = 0; i < commands->count; i++)
        if (!commands->ended || !commands->items[i].has_ended)
            give(&lister, &commands->items[i]);
    plan->pause(plan->user);
    ok = ok && commands_check(commands, excerpt->recording.source.name, err);
    player_close(&player);
    analysis_free(&analysis);
    return ok;
}
