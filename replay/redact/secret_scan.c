#include "replay/redact/secret_scan.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/source/log_reader.h"
#include "replay/parallel_segments.h"
#include "replay/redact/lookahead.h"
#include "replay/redact/piece_finder.h"
#include "replay/redact/secret_finder.h"

/* Tracing starts this many steps early, to know the secret that is just being deleted. */
enum { RUN_UP = 1 << 18 };

/* A player with a finder on it. */
struct scout {
    struct player *player;
    struct matcher *matcher;
    struct finder *finder;
};

struct study {
    struct redactor *redactor;
    const struct redact_options *options;
    struct recording *recording;
    bool uses_index; /* which has findings only for the usual patterns */
    struct player player;
    struct scout scout;
    struct key_state keys; /* after the last stretch that was taken in */
    struct buf packed;
};

static void scout_open(struct scout *scout, struct player *player, struct matcher *matcher)
{
    *scout = (struct scout){player, matcher, finder_new(matcher)};
    term_observe(player->term, &scout->finder->observer);
}

static void scout_play(struct scout *scout)
{
    const struct cast_event *event = &scout->player->event;
    if (event->code == CAST_MARKER)
        find_in_text(scout->matcher, event->data, IN_MARKER, event->time, &scout->finder->findings);
    player_play(scout->player, MOMENT_END);
}

/* Replaces `packed` with the findings, and the state of keys if one is near. */
static void scout_pack(struct scout *scout, struct buf *packed)
{
    struct finder *finder = scout->finder;
    packed->length = 0;
    findings_pack(&finder->findings, packed);
    if (!key_is_near(&finder->keys.state))
        finder->keys.state = (struct key_state){0};
    if (packed->length > 0 || key_is_near(&finder->keys.state))
        buf_add(packed, &finder->keys.state, sizeof finder->keys.state);
    findings_free(&finder->findings);
}

static bool scout_stretch(struct scout *scout, struct buf *packed, struct error *err)
{
    struct player *player = scout->player;
    enum cast_step step = CAST_GOT_EVENT;
    for (size_t stretch = player->stretch;
         player->stretch == stretch &&
         (step = player_peek(player, MOMENT_END, err)) == CAST_GOT_EVENT;)
        scout_play(scout);
    scout_pack(scout, packed);
    return step != CAST_FAILED && matcher_check(scout->matcher, err);
}

static void take_in(struct study *study, const struct buf *packed)
{
    struct findings findings = {0};
    study->keys = (struct key_state){0};
    if (packed->length == 0)
        return;
    size_t length = packed->length - sizeof study->keys;
    memcpy(&study->keys, packed->data + length, sizeof study->keys);
    findings_unpack(&findings, packed->data, length);
    redactor_absorb(study->redactor, &findings);
}

static void keep_and_take_in(struct study *study, size_t stretch, const struct buf *packed)
{
    if (study->uses_index)
        index_add_extra(&study->recording->index, stretch, EXTRA_FINDINGS, packed);
    take_in(study, packed);
}

static void *start_helper(void *user, struct player *player)
{
    const struct study *study = user;
    struct error ignored;
    struct scout *scout = mem_alloc(1, sizeof *scout);
    scout_open(scout, player, mem_checked(matcher_new(study->options, &ignored)));
    return scout;
}

static void end_helper(void *helper)
{
    struct scout *scout = helper;
    finder_free(scout->finder);
    matcher_free(scout->matcher);
    free(scout);
}

static bool work(void *helper, struct buf *result, size_t limit)
{
    (void)limit;
    struct scout *scout = helper;
    struct error ignored;
    scout->finder->keys.state = (struct key_state){0};
    return scout_stretch(scout, result, &ignored);
}

static bool go_to_stretch(struct study *study, size_t stretch, struct error *err)
{
    study->scout.finder->keys.state = study->keys;
    return player_jump(&study->player, stretch, err);
}

/* A helper cannot know that a key was near when its stretch began. */
static bool take(void *user, size_t stretch, const struct buf *result, struct error *err)
{
    struct study *study = user;
    if (!result || key_is_near(&study->keys)) {
        result = &study->packed;
        if (!go_to_stretch(study, stretch, err) ||
            !scout_stretch(&study->scout, &study->packed, err))
            return false;
    }
    keep_and_take_in(study, stretch, result);
    return true;
}

static bool find_in_stretches(struct study *study, size_t count, struct error *err)
{
    struct index *index = &study->recording->index;
    const struct stretch_job job = {study, false, start_helper, end_helper, work, take};
    for (size_t first = 0, end; first < count; first = end) {
        end = first + 1;
        if (study->uses_index && index_read_extra(index, first, EXTRA_FINDINGS, &study->packed)) {
            take_in(study, &study->packed);
            continue;
        }
        while (end < count &&
               !(study->uses_index && index->stretches[end].has_extra[EXTRA_FINDINGS]))
            end++;
        if (!parallel_run(study->recording, first, end, &job, err))
            return false;
    }
    return true;
}

static bool find_until_settled(struct study *study, struct moment end, struct error *err)
{
    struct player *player = &study->player;
    struct settling settling = {.matcher = study->redactor->matcher, .end = end};
    enum cast_step step;
    while ((step = settling_peek(&settling, player, err)) == CAST_GOT_EVENT) {
        size_t stretch = player->stretch;
        scout_play(&study->scout);
        if (study->uses_index && player->stretch > stretch) {
            scout_pack(&study->scout, &study->packed);
            keep_and_take_in(study, stretch, &study->packed);
        } else if (!study->uses_index && player->at_checkpoint) {
            redactor_absorb(study->redactor, &study->scout.finder->findings);
        }
    }
    redactor_absorb(study->redactor, &study->scout.finder->findings);
    settling_free(&settling);
    return step != CAST_FAILED;
}

static void learn_from_header(struct redactor *redactor, const struct cast_header *header)
{
    const char *texts[] = {header->command, header->title, header->term, header->shell};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        redactor_learn_text(redactor, texts[i], IN_HEADER, 0);
}

/* A label and its value, or two halves of a token, may have been sent one after the other. */
static void learn_from_log(struct redactor *redactor, const struct source *source, micros end)
{
    struct log_reader log;
    struct buf sent = {0};
    cJSON *entry = NULL;
    bool has_log = log_reader_open(&log, source->path, &source->header);
    while (has_log && (entry = log_reader_next(&log)) && eventlog_time(entry) <= end) {
        const char *text = eventlog_sent_text(entry);
        redactor_learn_json(redactor, entry, IN_EVENT_LOG, eventlog_time(entry));
        if (text && sent.length > 0 && is_among(sent.data[sent.length - 1], "=: \"'")) {
            buf_add_string(&sent, text);
            redactor_learn_text(redactor, buf_string(&sent), IN_EVENT_LOG, eventlog_time(entry));
        }
        if (text) {
            sent.length = 0;
            buf_add_string(&sent, text);
        }
        cJSON_Delete(entry);
    }
    cJSON_Delete(entry);
    buf_free(&sent);
    log_reader_close(&log);
}

bool study_find(struct redactor *redactor, const struct redact_options *options,
                struct recording *recording, struct moment end, struct error *err)
{
    const struct index *index = &recording->index;
    struct study study = {
        .redactor = redactor,
        .options = options,
        .recording = recording,
        .uses_index = index->is_kept && options->patterns.count + options->spared.count == 0,
    };
    size_t whole = stretches_before(index, end);
    learn_from_header(redactor, &recording->source.header);
    player_open(&study.player, recording, PLAYER_UNMASKED);
    scout_open(&study.scout, &study.player, redactor->matcher);
    bool ok = find_in_stretches(&study, whole, err) && go_to_stretch(&study, whole, err) &&
              find_until_settled(&study, end, err);
    if (ok)
        learn_from_log(redactor, &recording->source,
                       study.player.at_end ? NEVER : study.player.time);
    ok = ok && redactor_check(redactor, term_writes(study.player.term), err);
    player_close(&study.player);
    finder_free(study.scout.finder);
    buf_free(&study.packed);
    return ok;
}

static bool seek_run_up(struct player *player, struct moment from, struct error *err)
{
    if (!player_seek(player, from, err))
        return false;
    uint64_t step = player_moment(player).step;
    return player_seek(player, (struct moment){from.time, step - LESSER(step, RUN_UP)}, err);
}

bool study_trace(struct redactor *redactor, struct recording *recording, struct range range,
                 struct error *err)
{
    if (redactor->secrets.count == 0)
        return true;
    struct player player;
    struct settling settling = {.matcher = redactor->matcher, .end = range.to};
    struct tracer *tracer = tracer_new(redactor->matcher, &redactor->secrets, &redactor->masked);
    player_open(&player, recording, PLAYER_UNMASKED);
    enum cast_step step = seek_run_up(&player, range.from, err) ? CAST_GOT_EVENT : CAST_FAILED;
    tracer_review(tracer, term_grid(player.term, false));
    tracer_review(tracer, term_grid(player.term, true));
    term_observe(player.term, &tracer->observer);
    while (step == CAST_GOT_EVENT &&
           (step = settling_peek(&settling, &player, err)) == CAST_GOT_EVENT)
        player_play(&player, MOMENT_END);
    bool ok = step != CAST_FAILED && redactor_check(redactor, term_writes(player.term), err);
    player_close(&player);
    tracer_free(tracer);
    settling_free(&settling);
    return ok;
}
