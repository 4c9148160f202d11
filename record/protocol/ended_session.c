#include "record/protocol/ended_session.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/source/log_reader.h"
#include "formats/store/registry.h"
#include "record/ops/replies.h"
#include "replay/excerpt.h"
#include "replay/query/states.h"

/* The text is that of the last `send`, unless more than one key followed it, which may be Enter. */
static micros find_last_input(const struct source *source, struct buf *text)
{
    struct log_reader log;
    micros time = -1;
    int others = 0;
    log_reader_open(&log, source->path, &source->header);
    for (cJSON *entry; log.is_open && (entry = log_reader_next(&log)); cJSON_Delete(entry)) {
        const char *type = json_text(entry, "type");
        if (!type || text_choice("send|keys|mouse", type) < 0)
            continue;
        time = eventlog_time(entry);
        others = eventlog_is(entry, "send") ? 0 : others + 1;
        text->length = others == 1 ? text->length : 0;
        if (eventlog_sent_text(entry))
            buf_printf(text, "%s\n", eventlog_sent_text(entry));
    }
    log_reader_close(&log);
    return time;
}

static bool play_since_input(struct player *player, struct since_input *since, struct error *err)
{
    struct buf text = {0};
    micros time = find_last_input(&player->recording->source, &text);
    bool ok = player_seek(player, time < 0 ? MOMENT_START : moment_before_time(time), err);
    if (ok && time >= 0)
        since_input_restart(since, player->term, buf_string(&text), ECHO_BY_PROGRAM);
    else if (ok)
        since_input_open(since, player->term);
    since->echo.is_submitted = true;
    ok = ok && player_run_to(player, MOMENT_END, err);
    buf_free(&text);
    return ok;
}

/* The run has ended, so the conditions are checked only once. */
static bool add_wait(cJSON *reply, const cJSON *request, struct player *player,
                     struct redactor *redactor, const struct activity *last, struct error *err)
{
    struct since_input since = {0};
    struct screen_wait wait = {0};
    bool ok = (!json_flag(request, "sinceInput") || play_since_input(player, &since, err)) &&
              wait_begin(&wait, request, player->term, &since, err);
    if (ok) {
        struct buf line = {0};
        wait_advance(&wait, last);
        buf_add(&line, wait.patterns.line.data, wait.patterns.line.length);
        if (redactor)
            redactor_mask_text(redactor, "", &line);
        reply_add_outcome(reply, &wait, &line);
        cJSON_AddFalseToObject(reply, "password");
        if (json_flag(request, "prompt"))
            cJSON_AddNullToObject(reply, "class");
        buf_free(&line);
    }
    ok = ok && wait_patterns_check(&wait.patterns, err);
    wait_free(&wait);
    since_input_free(&since);
    return ok;
}

static bool add_screen(cJSON *reply, const cJSON *request, struct excerpt *excerpt,
                       const struct session_status *status, const struct player *unmasked,
                       struct error *err)
{
    if (!excerpt->redactor) {
        reply_add_screen(reply, request, status, term_screen(unmasked->term));
        return true;
    }
    struct player player;
    player_open(&player, &excerpt->recording, PLAYER_MASKED);
    bool ok = player_seek(&player, MOMENT_END, err);
    reply_add_screen(reply, request, status, term_screen(player.term));
    json_add_count(reply, "masked", (int64_t)secrets_total(&excerpt->redactor->secrets));
    player_close(&player);
    return ok;
}

static void keep_last_state(void *user, const cJSON *state)
{
    cJSON **last = user;
    cJSON_Delete(*last);
    *last = cJSON_Duplicate(state, true);
}

/* The state and the widgets with which a run ended. */
struct final_state {
    cJSON *state;
    struct tree tree;
};

static bool read_final_state(struct final_state *last, const cJSON *request,
                             struct excerpt *excerpt, struct error *err)
{
    bool wants_tree = json_text(request, "widget") || json_text(request, "widgetGone") ||
                      json_is(request, "format", "tree");
    bool wants_state = json_get(request, "state") || json_is(request, "op", "state");
    return (!wants_tree || tree_read(&last->tree, &excerpt->recording.source, NEVER, err)) &&
           (!wants_state ||
            (states_read(excerpt, NULL, keep_last_state, &last->state, err) &&
             (last->state || fail(err, "the run has ended, and no states were logged"))));
}

static bool answer(cJSON *reply, const char *name, const cJSON *request, struct excerpt *excerpt,
                   struct error *err)
{
    const struct op *op = op_named(json_text(request, "op"));
    const struct source *source = &excerpt->recording.source;
    struct player player;
    struct run_facts facts;
    player_open(&player, &excerpt->recording, PLAYER_UNMASKED);
    bool ok = player_seek(&player, MOMENT_END, err);
    run_facts_read(&facts, source->path, &source->header);
    const struct session_status status = {
        .name = name,
        .command = source->header.command,
        .signal = json_text(facts.exit, "signal"),
        .path = source->path,
        .cast_error = json_text(facts.cast_error, "castError"),
        .pid = -1,
        .exit_code = json_integer(facts.exit, "exitCode", -1),
        .size = player.at.size,
        .date = source->header.date,
        .time = MAX(player.time, eventlog_time(facts.exit)),
    };
    struct final_state last = {0};
    ok = ok && read_final_state(&last, request, excerpt, err);
    const struct activity activity = {0, NEVER, false, json_text(last.state, "state"), &last.tree};
    if (op->traits & OP_TAKES_PATTERNS)
        ok = ok && add_wait(reply, request, &player, excerpt->redactor, &activity, err);
    if (json_flag(request, "command"))
        json_add_count(reply, "status", status.exit_code);
    if (op->traits & OP_SHOWS_SCREEN)
        ok = ok && add_screen(reply, request, excerpt, &status, &player, err);
    else if (json_is(request, "op", "state"))
        state_add_to(reply, last.state);
    else
        reply_add_info(reply, &status);
    if (op->traits & OP_SHOWS_SCREEN && json_is(request, "format", "tree"))
        reply_add_tree(reply, &last.tree, excerpt->redactor);
    cJSON_Delete(last.state);
    tree_free(&last.tree);
    run_facts_free(&facts);
    player_close(&player);
    return ok;
}

static bool can_answer(const char *name, const char *path, const cJSON *request, struct error *err)
{
    if (!path)
        return fail(err, "no session named %s (see reel-ctl list)", name);
    return op_named(json_text(request, "op"))->traits & OP_SERVES_ENDED ||
           fail(err, "the session %s has ended", name);
}

cJSON *ended_session_ask(const char *name, const cJSON *request, struct error *err)
{
    char *path;
    registry_sweep(NULL, NULL);
    if (!store_find(name, &path, err)) {
        error_prefix(err, "the session %s has ended", name);
        return NULL;
    }
    struct input_options options = {.redact = request_redaction(request)};
    const struct excerpt_plan plan = {.which = path, .shown = SHOWS_LAST};
    struct excerpt excerpt = {0};
    cJSON *reply = reply_new(NULL);
    if (!can_answer(name, path, request, err) || !excerpt_open(&excerpt, &plan, &options, err) ||
        !answer(reply, name, request, &excerpt, err)) {
        cJSON_Delete(reply);
        reply = NULL;
    }
    excerpt_close(&excerpt);
    redact_options_free(&options.redact);
    free(path);
    return reply;
}
