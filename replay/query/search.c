/*
 * Indexed segments are searched by workers, whose occurrences are folded into hits in order. Every
 * searcher reviews the screen at each checkpoint, so one that starts there sees just the same.
 */
#include "replay/query/search.h"

#include <stdlib.h>

#include "replay/parallel_segments.h"
#include "replay/pattern.h"
#include "replay/search_filter.h"

struct searcher {
    const struct search_plan *plan;
    struct range range;
    struct player *player;
    struct pattern *pattern;
    struct search_filter filter;
    struct backlog *backlog;
    struct observer observer, departures;
    struct line neighbour;
    struct buf departing; /* the line that is leaving the screen, for context */
    struct follower *follower;
    int idle_polls; /* in a row, of a followed run */
    bool is_following, is_finishing;

    struct hits *hits; /* NULL in a worker, which packs its occurrences */
    struct buf *packed;
    size_t limit;
    bool gives_up; /* the segment is left to the leader */
    struct hit context;
};

/* The last byte of a worker's result, unless that is empty. */
enum { RESULT_IS_OCCURRENCES, RESULT_IS_FILTER };

struct packed_occurrence {
    struct occurrence occurrence;
    uint32_t text, before, after; /* the lengths of what follows */
};

/* Returns how many there were. */
static int gather_lines(struct searcher *searcher, const struct grid *grid, int y, int end, int max,
                        struct buf *out)
{
    int count = 0;
    for (out->length = 0; y < end && count < max; count++) {
        line_read(&searcher->neighbour, grid, y);
        buf_add(out, searcher->neighbour.text.data, searcher->neighbour.text.length);
        buf_add_char(out, '\n');
        y = searcher->neighbour.last_row + 1;
    }
    return count;
}

/* False if the screen does not have all the lines that are to follow. */
static bool gather_context(struct searcher *searcher, const struct line *line, struct hit *hit)
{
    const struct search_plan *plan = searcher->plan;
    if (plan->before == 0 && plan->after == 0)
        return true;
    const struct grid *grid = line->grid;
    int top = line->first_row;
    for (int left = plan->before; left > 0 && top > -grid->history_count; left--) {
        line_read(&searcher->neighbour, grid, top - 1);
        top = searcher->neighbour.first_row;
    }
    int bottom = grid->rows;
    while (bottom > line->last_row && row_text_end(grid_row(grid, bottom - 1)) == 0 && bottom > 1)
        bottom--;
    gather_lines(searcher, grid, top, line->first_row, plan->before, &hit->before);
    int count = gather_lines(searcher, grid, line->last_row + 1, bottom, plan->after, &hit->after);
    return count == plan->after;
}

static void pack(struct searcher *searcher, const struct line *line, struct occurrence occurrence,
                 bool enters_history)
{
    struct hit *context = &searcher->context;
    searcher->gives_up |= searcher->packed->length > searcher->limit;
    if (searcher->gives_up)
        return;
    searcher->gives_up = !gather_context(searcher, line, context) && enters_history;
    const struct packed_occurrence head = {occurrence, line->text.length, context->before.length,
                                           context->after.length};
    buf_add(searcher->packed, &head, sizeof head);
    buf_add(searcher->packed, line->text.data, line->text.length);
    buf_add(searcher->packed, context->before.data, context->before.length);
    buf_add(searcher->packed, context->after.data, context->after.length);
}

static void unpack(struct hits *hits, const struct buf *packed)
{
    for (const char *at = packed->data; at < packed->data + packed->length;) {
        struct packed_occurrence head;
        mem_take(&at, &head, sizeof head);
        struct hit *hit = hits_note(hits, &(struct buf){(char *)at, head.text, 0}, head.occurrence);
        if (hit) {
            hit->before.length = hit->after.length = 0;
            buf_add(&hit->before, at + head.text, head.before);
            buf_add(&hit->after, at + head.text + head.before, head.after);
        }
        at += head.text + head.before + head.after;
    }
}

/* Most hits scroll away as they were last seen, and need not be read and matched again. */
static bool see_unchanged_hit_leave(struct searcher *searcher, struct line_event *line_event)
{
    const struct grid *grid = line_event->grid;
    if (!searcher->hits || searcher->plan->before > 0 || searcher->plan->after > 0 ||
        line_event->end_reason != LINE_SCROLLING_AWAY || line_event->last_row > 0 ||
        grid->screen[0]->unseen || line_first_row(grid, 0) < 0 ||
        !hits_note_leaving(searcher->hits, grid->screen[0]->id, searcher->player->time))
        return false;
    line_event_recall(line_event, RECALL_WHEN_GONE);
    searcher->filter.is_making = false;
    return true;
}

static void on_line(void *user, const struct term_event *event)
{
    struct searcher *searcher = user;
    if (see_unchanged_hit_leave(searcher, event->line))
        return;
    struct line *line = line_event_line(event->line);
    bool matches = line->text.length > 0 && pattern_find_in_line(searcher->pattern, line, 0, NULL);
    search_filter_see(&searcher->filter, line, matches);
    if (!matches || line_time(line) < searcher->range.from.time ||
        grid_row(line->grid, line->first_row)->log_line < searcher->range.first_log_line)
        return;
    line_event_recall(event->line, RECALL_WHEN_GONE);
    const struct line_event *line_event = event->line;
    uint64_t row_id = grid_row(line->grid, line->first_row)->id;
    if (line_event->end_reason == LINE_STANDING) {
        struct hit *hit =
            searcher->is_following ? hits_wanting_context(searcher->hits, row_id) : NULL;
        if (hit)
            hit->context_is_final = gather_context(searcher, line, hit);
        return;
    }
    const struct occurrence occurrence = {
        .row_id = row_id,
        .time = searcher->player->time,
        .written = line_time(line),
        .log_line = grid_row(line->grid, line->first_row)->log_line,
        .bytes = term_bytes(searcher->player->term),
        .has_changed = line_event->first_changed <= line_event->last_changed,
        .end_reason = searcher->is_finishing        ? LINE_STANDING
                      : line_event->is_scrolled_off ? LINE_SCROLLING_AWAY
                                                    : line_event->end_reason,
    };
    bool enters_history = line_event->end_reason == LINE_SCROLLING_AWAY;
    if (!searcher->hits) {
        pack(searcher, line, occurrence, enters_history);
        return;
    }
    struct hit *hit = hits_note(searcher->hits, &line->text, occurrence);
    if (hit && !gather_context(searcher, line, hit) && enters_history)
        hits_owe_context(searcher->hits, hit, searcher->plan->after);
}

/* Context that is taller than the screen is taken from the lines that leave it. */
static void on_row_leaves(void *user, const struct term_event *event)
{
    struct searcher *leader = user;
    struct departure left = event->departure;
    if (!hits_are_owed_context(leader->hits))
        return;
    row_write_text(left.row, left.from, left.to, &leader->departing);
    if (left.goes_on)
        return;
    hits_add_context(leader->hits, &leader->departing);
    leader->departing.length = 0;
}

static bool wants_text(void *user, const struct buf *text)
{
    struct searcher *searcher = user;
    return (searcher->hits && hits_are_owed_context(searcher->hits)) ||
           search_filter_wants(&searcher->filter, text);
}

static bool searcher_open(struct searcher *searcher, const struct search_plan *plan,
                          struct player *player, struct error *err)
{
    *searcher = (struct searcher){
        .plan = plan,
        .player = player,
        .pattern = pattern_new(plan->pattern, plan->ignore_case ? PATTERN_IGNORES_CASE : 0, err),
        .filter = {.pattern = plan->pattern, .ignores_case = plan->ignore_case},
        .observer = {TERM_LINE, on_line, searcher, NULL},
        .departures = {TERM_ROW_LEAVES, on_row_leaves, searcher, NULL},
    };
    if (searcher->pattern)
        searcher->backlog = backlog_new(wants_text, searcher);
    return searcher->pattern != NULL;
}

static void searcher_close(struct searcher *searcher)
{
    pattern_free(searcher->pattern);
    search_filter_free(&searcher->filter);
    backlog_free(searcher->backlog);
    line_free(&searcher->neighbour);
    buf_free(&searcher->departing);
    buf_free(&searcher->context.before);
    buf_free(&searcher->context.after);
}

/* Plays on until the player is in this segment, or at the end of the range. */
static bool search_until(struct searcher *searcher, size_t segment, struct error *err)
{
    struct player *player = searcher->player;
    struct moment end = searcher->range.to;
    enum cast_step step = CAST_AT_END;
    term_review_lines(player->term);
    player_use_backlog(player, player_is_masked(player) ? NULL : searcher->backlog);
    while (!searcher->gives_up && player->segment < segment &&
           (step = player_peek(player, end, err)) == CAST_GOT_EVENT) {
        search_filter_play(&searcher->filter, player, end);
        if (player->at_checkpoint && backlog_is_empty(searcher->backlog))
            term_review_lines(player->term);
    }
    player_use_backlog(player, NULL);
    return !searcher->gives_up && step != CAST_FAILED;
}

static void *start_worker(void *user, struct player *player)
{
    const struct searcher *leader = user;
    struct searcher *worker = mem_alloc(1, sizeof *worker);
    struct error ignored;
    searcher_open(worker, leader->plan, player, &ignored);
    worker->range = leader->range;
    term_observe(player->term, &worker->observer);
    return worker;
}

static void end_worker(void *worker)
{
    searcher_close(worker);
    free(worker);
}

static bool can_skip(void *user, size_t segment)
{
    struct searcher *worker = user;
    return search_filter_rules_out(&worker->filter, worker->player, segment);
}

static bool work(void *user, struct buf *result, size_t limit)
{
    struct searcher *worker = user;
    struct error ignored;
    worker->packed = result;
    worker->limit = limit;
    worker->gives_up = false;
    bool ok = search_until(worker, worker->player->segment + 1, &ignored) &&
              pattern_check(worker->pattern, &ignored);
    const struct buf *made = &worker->filter.made;
    if (made->length > 0)
        result->length = 0;
    buf_add(result, made->data, made->length);
    buf_add_char(result, made->length > 0 ? RESULT_IS_FILTER : RESULT_IS_OCCURRENCES);
    return ok;
}

static bool take(void *user, size_t segment, const struct buf *result, struct error *err)
{
    struct searcher *leader = user;
    if (!result || hits_are_owed_context(leader->hits))
        return player_jump(leader->player, segment, err) && search_until(leader, segment + 1, err);
    if (result->length == 0)
        return true;
    const struct buf content = {result->data, result->length - 1, 0};
    if (result->data[content.length] == RESULT_IS_FILTER)
        index_add_extra(&leader->player->recording->index, segment, EXTRA_TEXT_FILTER, &content);
    else
        unpack(leader->hits, &content);
    return true;
}

static bool search_range(struct searcher *leader, struct error *err)
{
    struct player *player = leader->player;
    struct range range = leader->range;
    if (!player_seek(player, moment_before_time(range.from.time), err))
        return false;
    term_observe(player->term, &leader->observer);
    if (leader->plan->after > 0)
        term_observe(player->term, &leader->departures);
    size_t first = player->segment + 1;
    size_t end = segments_before(&player->recording->index, range.to);
    const struct segment_job job = {leader, true, start_worker, end_worker, can_skip, work, take};
    if (first < end &&
        !(search_until(leader, first, err) &&
          parallel_run(player->recording, first, end, &job, err) && player_jump(player, end, err)))
        return false;
    return search_until(leader, SIZE_MAX, err);
}

static bool catch_up(void *user, struct error *err)
{
    enum { IDLE_POLLS = 12 };
    struct searcher *leader = user;
    struct player *player = leader->player;
    uint64_t steps = term_steps(player->term);
    if (!player_run_to(player, follower_limit(leader->follower, MOMENT_END), err))
        return false;
    if (!follower_has_more(leader->follower))
        return true;
    leader->idle_polls =
        term_steps(player->term) == steps ? MIN(leader->idle_polls + 1, IDLE_POLLS) : 0;
    const struct screen *screen = term_screen(player->term);
    const struct row *row = grid_row(screen->grid, line_first_row(screen->grid, screen->cursor.y));
    leader->is_following = leader->plan->after > 0;
    if (leader->is_following)
        term_review_lines(player->term);
    bool waits = leader->idle_polls < IDLE_POLLS;
    hits_give_early(leader->hits, waits ? row->id : 0, waits && leader->is_following);
    leader->plan->pause(leader->plan->user);
    return true;
}

struct search {
    struct search_plan plan;
    struct player player;
    struct searcher leader;
};

struct search *search_new(struct search_plan plan, struct error *err)
{
    struct search *search = mem_alloc(1, sizeof *search);
    search->plan = plan;
    if (!searcher_open(&search->leader, &search->plan, &search->player, err)) {
        free(search);
        return NULL;
    }
    search->leader.hits = hits_new(plan.read, plan.user);
    return search;
}

void search_free(struct search *search)
{
    if (!search)
        return;
    hits_free(search->leader.hits);
    searcher_close(&search->leader);
    free(search);
}

bool search_run(struct search *search, struct recording *recording, struct range range,
                struct follower *follower, struct error *err)
{
    struct searcher *leader = &search->leader;
    leader->range =
        (struct range){range.from, follower_limit(follower, range.to), range.first_log_line};
    leader->is_finishing = leader->filter.is_making = false;
    leader->follower = follower;
    player_open(&search->player, recording, PLAYER_MASKED);
    bool ok = search_range(leader, err) &&
              (!follower || follower_run(follower, &search->player, catch_up, leader, err));
    leader->is_finishing = true;
    term_finish(search->player.term);
    term_show_remaining_rows(search->player.term, leader->departures);
    uint64_t count = hits_finish(leader->hits);
    player_close(&search->player);
    return ok && pattern_check(leader->pattern, err) &&
           (count > 0 ||
            fail_with(err, STATUS_NO_MATCH, "no line matches '%s'", search->plan.pattern));
}
