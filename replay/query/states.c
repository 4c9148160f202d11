#include "replay/query/states.h"

#include <stdlib.h>

#include "formats/base/map.h"
#include "formats/base/text.h"
#include "formats/source/log_reader.h"
#include "replay/query/handlers.h"

struct state_history {
    struct excerpt *excerpt;
    state_reader *read;
    void *user;
    cJSON *current;
    micros since;
};

static void end_state(struct state_history *history, micros time)
{
    struct range range = history->excerpt->range;
    if (!history->current || time < range.from.time || history->since > range.to.time)
        return;
    cJSON *state = cJSON_CreateObject();
    state_add_to(state, history->current);
    json_add_seconds(state, "start", history->since);
    json_add_seconds(state, "duration", MAX(time - history->since, 0));
    if (history->excerpt->redactor)
        redactor_mask_json(history->excerpt->redactor, state);
    history->read(history->user, state);
    cJSON_Delete(state);
}

/* Takes over the state. */
static void note_state(struct state_history *history, cJSON *state, micros since)
{
    if (cJSON_Compare(json_get(state, "state"), json_get(history->current, "state"), true)) {
        cJSON_Delete(state);
        return;
    }
    end_state(history, since);
    cJSON_Delete(history->current);
    history->current = state;
    history->since = since;
}

/* Returns the time of the last entry. */
static micros read_log(struct state_history *history, bool wants_states)
{
    const struct source *source = &history->excerpt->recording.source;
    struct log_reader log;
    micros end = 0;
    log_reader_open(&log, source->path, &source->header);
    for (cJSON *entry; log.is_open && (entry = log_reader_next(&log));) {
        end = MAX(end, eventlog_time(entry));
        if (wants_states && eventlog_is(entry, "state") && json_text(entry, "state"))
            note_state(history, entry, json_seconds(entry, "start"));
        else
            cJSON_Delete(entry);
    }
    log_reader_close(&log);
    return end;
}

/* The screen as it was last looked at. */
struct last_screen {
    uint64_t hash;
    micros time, changed_at;
    bool is_classified;
};

/* A screen has settled after a pause, or after output that does not change it. */
static bool classify_screen(struct state_history *history, struct adapter *adapter,
                            const struct player *player, bool rests, struct last_screen *seen,
                            struct error *err)
{
    micros time = player->time;
    if (term_is_updating(player->term) || (!rests && time - seen->time < SETTLING_TIME))
        return true;
    uint64_t hash = screen_hash(term_screen(player->term));
    bool has_changed = hash != seen->hash;
    *seen = has_changed ? (struct last_screen){hash, time, time, false}
                        : (struct last_screen){hash, time, seen->changed_at, seen->is_classified};
    if (!rests && (has_changed || seen->is_classified))
        return true;
    adapter_ask_state(adapter, term_screen(player->term), time);
    cJSON *state = adapter_receive(adapter, err);
    if (!state)
        return error_prefix(err, "at %s", format_time(time).text);
    note_state(history, state, seen->is_classified ? time : seen->changed_at);
    seen->is_classified = true;
    return true;
}

static bool apply(struct state_history *history, struct adapter *adapter, struct player *player,
                  struct error *err)
{
    struct moment end = history->excerpt->range.to;
    struct last_screen seen = {0};
    bool is_fresh = false;
    for (enum cast_step step = CAST_GOT_EVENT; step == CAST_GOT_EVENT;) {
        step = player_peek(player, end, err);
        bool is_last = step != CAST_GOT_EVENT;
        bool rests = is_last || player->event.time - player->time >= SETTLING_TIME;
        if (step == CAST_FAILED ||
            (is_fresh && !classify_screen(history, adapter, player, rests, &seen, err)))
            return false;
        if (is_last)
            break;
        is_fresh = (is_fresh && !rests) || player->event.code == CAST_OUTPUT ||
                   player->event.code == CAST_RESIZE;
        player_play(player, end);
    }
    return true;
}

bool states_read(struct excerpt *excerpt, struct adapter *adapter, state_reader *read, void *user,
                 struct error *err)
{
    struct state_history history = {excerpt, read, .user = user};
    micros end = read_log(&history, !adapter);
    if (!adapter && !history.current)
        return true;
    struct player player;
    player_open(&player, &excerpt->recording, adapter ? PLAYER_MASKED : PLAYER_SKIMMING);
    bool ok =
        adapter ? apply(&history, adapter, &player, err) : player_seek(&player, MOMENT_END, err);
    if (ok)
        end_state(&history, MIN(MAX(end, player_time_at(&player, excerpt->range.to)),
                                excerpt->range.to.time));
    player_close(&player);
    cJSON_Delete(history.current);
    return ok;
}

struct total {
    char *state;
    micros duration;
    int64_t count;
};

static void add_to_total(void *user, const cJSON *state)
{
    const char *name = json_text(state, "state");
    struct total *total = map_get(user, mem_hash(name, strlen(name)));
    if (!total) {
        total = mem_alloc(1, sizeof *total);
        total->state = mem_string(name);
        map_put(user, mem_hash(name, strlen(name)), total);
    }
    total->duration += json_seconds(state, "duration");
    total->count++;
}

static int compare_totals(const void *first, const void *second)
{
    const struct total *a = first;
    const struct total *b = second;
    return a->duration == b->duration  ? strcmp(a->state, b->state)
           : a->duration < b->duration ? 1
                                       : -1;
}

bool states_add_totals(cJSON *info, struct excerpt *excerpt, struct adapter *adapter,
                       struct error *err)
{
    struct map by_name = {0};
    bool ok = states_read(excerpt, adapter, add_to_total, &by_name, err);
    struct total *totals = mem_alloc(by_name.count + 1, sizeof *totals);
    size_t count = 0;
    for (size_t i = 0; i < by_name.capacity; i++)
        if (by_name.slots[i].value)
            totals[count++] = *(struct total *)by_name.slots[i].value;
    qsort(totals, count, sizeof *totals, compare_totals);
    cJSON *list = cJSON_AddArrayToObject(info, "states");
    for (size_t i = 0; i < count; i++) {
        cJSON *item = json_push_object(list);
        json_add_text(item, "state", totals[i].state);
        json_add_seconds(item, "duration", totals[i].duration);
        json_add_count(item, "count", totals[i].count);
        free(totals[i].state);
    }
    free(totals);
    map_free(&by_name, free);
    return ok;
}

struct printer {
    const struct query_request *request;
    size_t count;
};

static void print_state(void *user, const cJSON *state)
{
    struct printer *printer = user;
    struct buf line = {0};
    printer->count++;
    if (printer->request->format == VIEW_JSON) {
        json_write_line(&line, state);
    } else {
        buf_printf(&line, "%*s  for %-7s  ", TIME_COLUMN,
                   format_time(json_seconds(state, "start")).text,
                   format_duration(json_seconds(state, "duration")).text);
        text_add_printable(&line, json_text(state, "state"));
        const char *evidence = json_text(state, "evidence");
        if (evidence && *evidence) {
            buf_add_string(&line, "  ");
            text_add_printable(&line, evidence);
        }
        buf_add_char(&line, '\n');
    }
    buf_flush(&line, printer->request->out);
    buf_free(&line);
}

bool query_states(const struct query_request *request, struct error *err)
{
    struct printer printer = {.request = request};
    return states_read(request->excerpt, request->adapter, print_state, &printer, err) &&
           (printer.count > 0 || request->adapter ||
            fail_with(err, STATUS_NO_MATCH,
                      "no states were logged there; give --adapter NAME|FILE.lua"));
}
