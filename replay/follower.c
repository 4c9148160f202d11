#include "replay/follower.h"

#include <stdlib.h>

#include "formats/os/os.h"
#include "formats/store/store.h"
#include "replay/redact/piece_finder.h"
#include "replay/redact/secret_finder.h"

enum { POLL_MILLISECONDS = 40 };

struct follower {
    struct recording *recording;
    bool is_live;

    /* Only with a redactor: two unmasked players go ahead of the one that is shown. */
    struct redactor *redactor;
    struct player finding, piece_pass;
    struct secret_finder *finder;
    struct piece_finder *piece_finder;
    struct log_reader log;
    uint64_t last_line_end; /* a step */
};

struct follower *follower_new(struct recording *recording)
{
    struct source *source = &recording->source;
    if (!source->is_plain_file || !file_is_live(source->path))
        return NULL;
    struct follower *follower = mem_alloc(1, sizeof *follower);
    *follower = (struct follower){recording, .is_live = true};
    recording->index.grows = false;
    source_measure_again(source, true);
    return follower;
}

void follower_free(struct follower *follower)
{
    if (!follower)
        return;
    player_close(&follower->finding);
    player_close(&follower->piece_pass);
    secret_finder_free(follower->finder);
    if (follower->piece_finder)
        piece_finder_free(follower->piece_finder);
    log_reader_close(&follower->log);
    free(follower);
}

static void learn_from_log(struct follower *follower)
{
    log_reader_catch_up(&follower->log);
    for (cJSON *entry; follower->log.is_open && (entry = log_reader_next(&follower->log));
         cJSON_Delete(entry))
        redactor_learn_json(follower->redactor, entry, IN_EVENT_LOG, eventlog_time(entry));
}

static bool scanner(struct follower *follower, struct error *err)
{
    struct player *player = &follower->finding;
    const struct cast_event *event = &player->event;
    enum cast_step step;
    learn_from_log(follower);
    player_resume(player);
    while ((step = player_peek(player, MOMENT_END, err)) == CAST_GOT_EVENT) {
        size_t whole = event->code == CAST_OUTPUT ? event->length : 0;
        while (whole > 0 && event->data[whole - 1] != '\n')
            whole--;
        if (whole > 0)
            follower->last_line_end = player_moment(player).step + whole;
        player_play(player, MOMENT_END);
        redactor_absorb(follower->redactor, &follower->finder->findings);
    }
    player_resume(&follower->piece_pass);
    if (step == CAST_FAILED || !player_run_to(&follower->piece_pass, MOMENT_END, err))
        return false;
    follower->recording->mask = redactor_mask(follower->redactor);
    return redactor_check(follower->redactor, term_char_count(player->term), err);
}

bool follower_redact(struct follower *follower, struct redactor *redactor, struct error *err)
{
    if (!follower)
        return true;
    const struct source *source = &follower->recording->source;
    follower->redactor = redactor;
    follower->finder = secret_finder_new(redactor->matcher);
    follower->piece_finder =
        piece_finder_new(redactor->matcher, &redactor->secrets, &redactor->masked);
    player_open(&follower->finding, follower->recording, PLAYER_UNMASKED);
    player_open(&follower->piece_pass, follower->recording, PLAYER_UNMASKED);
    term_observe(follower->finding.term, &follower->finder->observer);
    term_observe(follower->piece_pass.term, &follower->piece_finder->observer);
    log_reader_follow(&follower->log, source->path);
    return scanner(follower, err);
}

struct moment follower_limit(const struct follower *follower, struct moment wanted)
{
    if (follower_has_more(follower) && follower->redactor)
        wanted.step = MIN(wanted.step, follower->last_line_end);
    return wanted;
}

bool follower_has_more(const struct follower *follower)
{
    return follower && follower->is_live;
}

/* Sleeps a little, then lets the player go on into what has been added. */
static bool wait_for_more(struct follower *follower, struct player *player, struct error *err)
{
    struct source *source = &follower->recording->source;
    int64_t length = source->extent.length;
    os_poll(NULL, 0, POLL_MILLISECONDS);
    /* Check liveness before the length, so that nothing written before the end is missed. */
    follower->is_live = file_is_live(source->path);
    source_measure_again(source, follower->is_live);
    if (follower->redactor && source->extent.length == length)
        learn_from_log(follower);
    if (source->extent.length == length)
        return true;
    if (follower->redactor && !scanner(follower, err))
        return false;
    if (player)
        player_resume(player);
    return true;
}

bool follower_run(struct follower *follower, struct player *player,
                  bool (*catch_up)(void *user, struct error *err), void *user, struct error *err)
{
    while (catch_up(user, err)) {
        if (!follower_has_more(follower))
            return true;
        if (!wait_for_more(follower, player, err))
            break;
    }
    return false;
}
