#include "record/rpc/ended.h"

#include <signal.h>
#include <stdlib.h>

#include "formats/eventlog.h"
#include "replay/player.h"

static void restore_ending(struct session *session, const struct player *player)
{
    struct run_story story;
    run_story_read(&story, player->recording->path);
    session->ended_at = GREATER(player->time, eventlog_time(story.exit));
    session->child.exit_code = json_integer(story.exit, "exitCode", -1);
    int signal = session->child.exit_code - 128;
    if (json_text(story.exit, "signal") && signal > 0 && signal < NSIG)
        session->child.signal = signal;
    run_story_free(&story);
}

static cJSON *answer_from(struct player *player, const char *name, const cJSON *request)
{
    struct session session;
    session_init(&session);
    snprintf(session.claim.name, sizeof session.claim.name, "%s", name);
    session.term = player->term;
    player->term = NULL;
    session.command = mem_string(player->recording->header.command);
    session.tape.cast.path = mem_string(player->recording->path);
    session.tape.date = player->recording->header.date;
    restore_ending(&session, player);

    struct caller caller;
    session_add_caller(&session, &caller, -1, "cli");
    ops_run(&session, &caller, request);
    ops_advance(&session);
    ops_conclude(&session);
    cJSON *reply = json_parse(caller.replies.queue.data, caller.replies.queue.length);
    session_remove_caller(&session, &caller);
    session_free(&session);
    return reply;
}

cJSON *ended_session_ask(const char *name, const cJSON *request, struct error *err)
{
    char *path = store_find(name);
    if (!path || text_choice("read|info|wait|kill", json_text(request, "op")) < 0) {
        if (path)
            error_set(err, STATUS_ERROR, "the session %s has ended", name);
        else
            error_set(err, STATUS_ERROR, "no session named %s (see reel-ctl list)", name);
        free(path);
        return NULL;
    }
    struct recording recording;
    struct player player = {0};
    bool ok = recording_open(&recording, path, &(struct recording_options){0}, false, err) &&
              player_open(&player, &recording, err) && player_run_to(&player, MOMENT_END, err);
    cJSON *reply = ok ? answer_from(&player, name, request) : NULL;
    player_close(&player);
    recording_close(&recording);
    free(path);
    return reply;
}
