#include "replay/query/transcript.h"

static struct moment narrow_to_command(struct transcriber *transcriber,
                                       const struct command *command, bool with_prompt)
{
    struct boundary start = with_prompt ? command->line : command->start;
    transcriber->from = 0;
    transcriber->is_narrowed = true;
    transcriber->keeps_leading_blanks = !with_prompt;
    transcriber->chars_from = start.char_count;
    transcriber->chars_to =
        command->has_ended ? MAX(command->end.char_count, start.char_count) : UINT64_MAX;
    return moment_of(start);
}

static bool run_until_enough(struct player *player, const bool *has_enough, struct moment limit,
                             struct error *err)
{
    if (!has_enough)
        return player_run_to(player, limit, err);
    enum cast_step step = CAST_AT_END;
    while (!*has_enough && (step = player_peek(player, limit, err)) == CAST_GOT_EVENT)
        player_play(player, limit);
    return step != CAST_FAILED;
}

bool query_transcript(struct excerpt *excerpt, const struct transcript_plan *plan,
                      struct error *err)
{
    struct range range = excerpt->range;
    struct transcriber transcriber = {plan->read, plan->user, range.from.time,
                                      .with_alternate = plan->with_alternate,
                                      .with_images = plan->with_images};
    struct moment start =
        excerpt->command.number
            ? narrow_to_command(&transcriber, &excerpt->command, plan->with_prompt)
            : moment_before_time(range.from.time);
    /* Following both screens makes rows leave early, which no snapshot may keep. */
    excerpt->recording.index.grows &= !plan->with_alternate;
    struct player player;
    player_open(&player, &excerpt->recording, PLAYER_MASKED);
    bool ok = player_seek(&player, follower_limit(excerpt->follower, start), err);
    transcriber_begin(&transcriber, player.term);
    while (ok &&
           (ok = run_until_enough(&player, plan->has_enough,
                                  follower_limit(excerpt->follower, range.to), err)) &&
           follower_has_more(excerpt->follower)) {
        term_retire_finished_rows(player.term);
        plan->pause(plan->user, player.term);
        ok = follower_wait(excerpt->follower, &player, err);
    }
    transcriber_end(&transcriber);
    if (plan->pause)
        plan->pause(plan->user, player.term);
    player_close(&player);
    return ok;
}
