#include "replay/player.h"

#include <inttypes.h>

#include "formats/base/message.h"
#include "replay/term/snapshot.h"

static struct term *new_term(const struct recording *recording)
{
    struct term *term = term_new(recording->source.header.size);
    term_set_traits(term, recording->header.traits);
    if (source_is_log(&recording->source))
        term_read_as_log(term, recording->source.has_known_size);
    return term;
}

bool player_is_masked(const struct player *player)
{
    const struct masking *mask = &player->recording->mask;
    return player->traits & PLAYER_MASKED && (mask->char_ids || mask->text);
}

static bool may_extend_index(const struct player *player)
{
    return !(player->traits & PLAYER_WORKER) && !player_is_masked(player) &&
           player->recording->index.grows;
}

bool player_is_at_start_of_segment(const struct player *player)
{
    return player->played == 0 && player->at.position.part == 0 &&
           player->at.position.offset ==
               index_start_of(&player->recording->index, player->segment).position.offset;
}

static void update_terminal(struct player *player)
{
    if (player->backlog && player->term)
        backlog_flush(player->backlog, player->term);
}

void player_use_backlog(struct player *player, struct backlog *backlog)
{
    update_terminal(player);
    player->backlog = backlog;
}

static void begin_summary(struct player *player)
{
    summary_free(&player->summary);
    player->has_whole_summary = may_extend_index(player) && player_is_at_start_of_segment(player);
}

/* Follows the player into the segment that its position lies in. */
static void find_segment(struct player *player)
{
    const struct index *index = &player->recording->index;
    size_t before = player->segment;
    while (player->segment < index->count &&
           index->segments[player->segment].end.position.offset <= player->at.position.offset)
        player->segment++;
    if (player->segment == before)
        return;
    update_terminal(player);
    begin_summary(player);
}

static void apply_mask(struct player *player)
{
    struct masking mask = player->recording->mask;
    if (player->traits & PLAYER_WORKER)
        mask.text = NULL;
    if (player_is_masked(player))
        term_mask(player->term, mask);
}

void player_open(struct player *player, struct recording *recording, unsigned traits)
{
    *player = (struct player){
        .recording = recording,
        .traits = traits,
        .events =
            event_reader_open(&recording->source, traits & PLAYER_WORKER ? READ_WITHOUT_THREAD : 0),
        .term = traits & PLAYER_SKIMMING ? NULL : new_term(recording),
        .at = index_start_of(&recording->index, 0),
    };
    apply_mask(player);
    begin_summary(player);
}

static void warn_of_misreading(const struct player *player)
{
    if (!player->term || player->traits & PLAYER_WORKER ||
        player->recording->source.has_warned_of_misreading)
        return;
    struct source *source = &player->recording->source;
    uint64_t lines = term_hidden_lines(player->term);
    bool is_too_short = term_is_too_short_for_log(player->term);
    source->has_warned_of_misreading = lines > 0 || is_too_short;
    if (lines > 0)
        warn("%s: %" PRIu64 " line%s never showed, inside a control string that was not ended",
             source->name, lines, lines == 1 ? "" : "s");
    if (is_too_short)
        warn("%s redraws more rows than the screen has, so lines repeat; try --size 200x200",
             source->name);
}

void player_close(struct player *player)
{
    warn_of_misreading(player);
    event_reader_close(player->events);
    term_free(player->term);
    backlog_free(player->own_backlog);
    summary_free(&player->summary);
    *player = (struct player){0};
}

/* Skimming needs no terminal, but without one the index cannot grow for the next command. */
static void take_terminal_for_index(struct player *player)
{
    struct index *index = &player->recording->index;
    if (!index->is_kept || player->segment < index->count || !player->has_whole_summary ||
        !player_is_at_start_of_segment(player) || !index_wants(index, index->source->extent.length))
        return;
    struct buf snapshot = {0};
    if (index->count == 0 ||
        index_read(index, index->segments[index->count - 1].snapshot, &snapshot))
        player->term = new_term(player->recording);
    if (snapshot.length > 0)
        term_restore(player->term, snapshot.data);
    buf_free(&snapshot);
}

enum cast_step player_peek(struct player *player, struct moment limit, struct error *err)
{
    struct cast_event *event = &player->event;
    if (!player->has_event && !player->at_end) {
        if (!player->term)
            take_terminal_for_index(player);
        enum cast_step step = event_reader_next(player->events, event, err);
        if (step == CAST_FAILED)
            return step;
        player->has_event = step == CAST_GOT_EVENT;
        player->at_end = step == CAST_AT_END;
        if (player->at_end && !(player->traits & PLAYER_WORKER))
            player->recording->end = player->time;
        if (player->has_event && event->code == CAST_FAULT && !(player->traits & PLAYER_WORKER))
            source_warn(&player->recording->source, event);
        if (player->has_event) {
            event->data += player->played;
            event->length -= player->played;
        }
    }
    if (player->at_end || event->time > limit.time)
        return CAST_AT_END;
    bool takes_steps = event->code == CAST_OUTPUT || event->code == CAST_RESIZE;
    return takes_steps && player->at.bytes + player->at.resizes >= limit.step ? CAST_AT_END
                                                                              : CAST_GOT_EVENT;
}

static void offer_segment(struct player *player)
{
    struct index *index = &player->recording->index;
    int64_t offset = player->at.position.offset;
    bool can_add = player->term && player->has_whole_summary && player->segment >= index->count;
    if (!can_add || !index_wants(index, offset))
        return;
    /* What ends the file may be the beginning of something that is still to be written. */
    if (index->is_kept && offset >= index->source->extent.length)
        return;
    struct buf snapshot = {0};
    update_terminal(player);
    term_save(player->term, &snapshot);
    player->at.char_count = term_char_count(player->term);
    if (index_add(index, player->at, &snapshot, &player->summary))
        find_segment(player);
    buf_free(&snapshot);
}

static void finish_event(struct player *player)
{
    const struct cast_event *event = &player->event;
    player->at_checkpoint =
        event->after.offset / CHECKPOINT_BYTES != player->at.position.offset / CHECKPOINT_BYTES;
    player->at.position = event->after;
    player->has_event = false;
    player->played = 0;
    if (player->has_whole_summary && event->code != CAST_OUTPUT)
        summary_note(&player->summary, event);
    if (player->at_checkpoint) {
        find_segment(player);
        offer_segment(player);
    }
}

bool player_is_stalled(const struct player *player, micros until)
{
    return until - player->at.last_output >= SHORTEST_SILENCE &&
           !(player->term && term_is_at_prompt(player->term));
}

static void write_output(struct player *player, size_t length)
{
    const struct cast_event *event = &player->event;
    long line = player->played == 0 && source_is_log(&player->recording->source) ? event->line : 0;
    if (player->backlog) {
        backlog_write(player->backlog, player->term, event->time, line, event->data, length);
        return;
    }
    if (line)
        term_set_log_line(player->term, line);
    term_write(player->term, event->time, event->data, length);
}

static void play_output(struct player *player, struct moment limit)
{
    struct cast_event *event = &player->event;
    struct checkpoint *at = &player->at;
    uint64_t step = at->bytes + at->resizes;
    size_t length = MIN(event->length, limit.step - step);
    if (player->has_whole_summary && event->time - at->last_output >= SHORTEST_SILENCE)
        update_terminal(player);
    if (length > 0 && player->has_whole_summary && player_is_stalled(player, event->time))
        silences_add(&player->summary.silences,
                     (struct silence){at->last_output, event->time - at->last_output, step});
    if (length > 0)
        at->last_output = event->time;
    if (player->term)
        write_output(player, length);
    at->bytes += length;
    player->played += length;
    event->data += length;
    event->length -= length;
}

void player_play(struct player *player, struct moment limit)
{
    const struct cast_event *event = &player->event;
    player->time = event->time;
    player->at_checkpoint = false;
    if (event->code == CAST_RESIZE) {
        player->at.size = event->size;
        player->at.resizes++;
        update_terminal(player);
        if (player->term)
            term_resize(player->term, event->size);
    } else if (event->code == CAST_OUTPUT) {
        play_output(player, limit);
    }
    if (event->code != CAST_OUTPUT || event->length == 0)
        finish_event(player);
}

bool player_run_to(struct player *player, struct moment limit, struct error *err)
{
    enum cast_step step;
    if (!player->term || !term_has_observers(player->term)) {
        if (!player->own_backlog)
            player->own_backlog = backlog_new(NULL, NULL);
        player_use_backlog(player, player->own_backlog);
    }
    while ((step = player_peek(player, limit, err)) == CAST_GOT_EVENT)
        player_play(player, limit);
    player_use_backlog(player, NULL);
    return step != CAST_FAILED;
}

/* Repeats the warnings of skipped segments, so that the index changes no message. */
static void warn_of_faults_passed(const struct player *player)
{
    const struct index *index = &player->recording->index;
    struct cast_event fault;
    for (size_t i = 0; !(player->traits & PLAYER_WORKER) && i < player->segment; i++)
        for (size_t at = 0; summary_next(&index->segments[i].summary.faults, &at, &fault);)
            source_warn(&player->recording->source, &fault);
}

static void go_to(struct player *player, const struct bookmark *bookmark)
{
    if (player->traits & PLAYER_SKIMMING) {
        term_free(player->term);
        player->term = NULL;
    } else {
        term_restore(player->term, bookmark->snapshot.data);
    }
    apply_mask(player);
    event_reader_seek(player->events, bookmark->at.position);
    player->at = bookmark->at;
    player->time = bookmark->time;
    player->played = bookmark->played;
    player->has_event = player->at_end = player->at_checkpoint = false;
    player->segment = 0;
    find_segment(player);
    begin_summary(player);
    warn_of_faults_passed(player);
}

static struct bookmark start_of(const struct index *index, size_t segment)
{
    struct checkpoint at = index_start_of(index, segment);
    return (struct bookmark){.at = at, .time = at.position.time};
}

/* Fills in the snapshot. If that is damaged, it is made again from the nearest good one. */
static bool recover(struct recording *recording, size_t segment, struct buf *snapshot,
                    struct error *err)
{
    struct index *index = &recording->index;
    size_t good = segment;
    while (good > 0 && !index_read(index, index->segments[good - 1].snapshot, snapshot))
        good--;
    if (good == segment && good > 0)
        return true;
    struct player worker;
    struct bookmark start = start_of(index, good);
    start.snapshot = *snapshot;
    player_open(&worker, recording, PLAYER_WORKER);
    if (good > 0)
        go_to(&worker, &start);
    enum cast_step step = CAST_GOT_EVENT;
    while (worker.segment < segment &&
           (step = player_peek(&worker, MOMENT_END, err)) == CAST_GOT_EVENT)
        player_play(&worker, MOMENT_END);
    snapshot->length = 0;
    term_save(worker.term, snapshot);
    player_close(&worker);
    return step != CAST_FAILED;
}

bool player_jump(struct player *player, size_t segment, struct error *err)
{
    if (player->segment == segment && player_is_at_start_of_segment(player))
        return true;
    struct bookmark start = start_of(&player->recording->index, segment);
    bool ok = player->traits & PLAYER_SKIMMING ||
              recover(player->recording, segment, &start.snapshot, err);
    if (ok)
        go_to(player, &start);
    buf_free(&start.snapshot);
    return ok;
}

bool player_skip_segments(struct player *player,
                          bool (*can_skip)(void *user, const struct segment *segment), void *user,
                          struct error *err)
{
    const struct index *index = &player->recording->index;
    size_t segment = player->segment;
    if (segment == index->count || !player_is_at_start_of_segment(player))
        return true;
    while (segment < index->count && can_skip(user, &index->segments[segment]))
        segment++;
    return player_jump(player, segment, err);
}

size_t segments_before(const struct index *index, struct moment limit)
{
    size_t count = 0;
    for (; count < index->count; count++) {
        const struct checkpoint *end = &index->segments[count].end;
        if (end->position.time > limit.time || end->bytes + end->resizes >= limit.step)
            break;
    }
    return count;
}

static bool has_not_passed(struct checkpoint at, micros time, struct moment limit)
{
    return time <= limit.time && at.bytes + at.resizes <= limit.step;
}

bool player_seek(struct player *player, struct moment to, struct error *err)
{
    const struct index *index = &player->recording->index;
    const struct bookmark *bookmark = &player->recording->bookmark;
    size_t segment = segments_before(index, to);
    int64_t by_index = index_start_of(index, segment).position.offset;
    int64_t by_playing =
        has_not_passed(player->at, player->time, to) ? player->at.position.offset : -1;
    bool bookmark_is_nearest = bookmark->snapshot.length > 0 &&
                               has_not_passed(bookmark->at, bookmark->time, to) &&
                               bookmark->at.position.offset > MAX(by_index, by_playing);
    if (bookmark_is_nearest)
        go_to(player, bookmark);
    else if (by_index > by_playing && !player_jump(player, segment, err))
        return false;
    return player_run_to(player, to, err);
}

void player_resume(struct player *player)
{
    event_reader_seek(player->events, player->at.position);
    player->has_event = player->at_end = false;
    apply_mask(player);
}

void player_leave_bookmark(const struct player *player)
{
    struct bookmark *bookmark = &player->recording->bookmark;
    *bookmark = (struct bookmark){player->at, player->time, player->played, bookmark->snapshot};
    bookmark->snapshot.length = 0;
    term_save(player->term, &bookmark->snapshot);
}

struct moment player_moment(const struct player *player)
{
    return (struct moment){player->time, player->term ? term_steps(player->term)
                                                      : player->at.bytes + player->at.resizes};
}

micros player_time_at(const struct player *player, struct moment limit)
{
    return player->at_end ? player->time : limit.time;
}
