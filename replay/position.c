#include "replay/position.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/eventlog.h"
#include "formats/source/log_reader.h"
#include "replay/analysis/analysis.h"
#include "replay/analysis/commands.h"
#include "replay/cause/causes.h"
#include "replay/pattern.h"
#include "replay/search_filter.h"

static bool is_known_at_once(const struct position *position)
{
    return position->offset == 0 &&
           (position->kind == POSITION_TIME || position->kind == POSITION_END);
}

bool position_needs_pass(const char *text)
{
    struct position position;
    struct error ignored;
    return text && !(position_parse(&position, text, &ignored) && is_known_at_once(&position));
}

struct search {
    const struct position *position;
    struct player player;
    struct observer observer;
    struct pattern *pattern;
    struct search_filter filter;
    struct moment after;
    struct moment moment;
    bool found;
    long last_line;                /* of the log, so far */
    struct moment before_clearing; /* the last with text on the alternate screen */
};

static void settle(struct search *search, struct moment moment)
{
    search->moment = moment;
    search->found = true;
}

static void on_line_for_match(void *user, const struct term_event *event)
{
    struct search *search = user;
    if (search->found && search->position->kind != POSITION_LAST_MATCH)
        return;
    struct line *line = line_event_line(event->line);
    bool matches =
        pattern_find_in_line(search->pattern, line, search->found ? line->on_screen : 0, NULL);
    search_filter_see(&search->filter, line, matches);
    if (!matches)
        return;
    settle(search, player_moment(&search->player));
    line_event_recall(event->line, RECALL_WHEN_GONE);
}

static bool shows_text(const struct screen *screen)
{
    for (int y = 0; y < screen->grid->rows; y++)
        if (row_text_end(screen->grid->screen[y]) > 0)
            return true;
    return false;
}

/* Many programs wipe their screen on the way out; a blank picture is never what is meant. */
static void on_leaving_alternate(void *user, const struct term_event *event)
{
    struct search *search = user;
    const struct screen *screen = term_screen(search->player.term);
    struct moment now = player_moment(&search->player);
    if (!screen->alternate)
        return;
    if (shows_text(screen))
        search->before_clearing = now;
    if (event->kind == TERM_LEAVING_ALTERNATE) {
        settle(search, search->before_clearing.step ? search->before_clearing : now);
        search->before_clearing.step = 0;
    }
}

static bool is_wanted_marker(const struct search *search, const struct cast_event *event)
{
    return event->code == CAST_MARKER && event->time >= search->after.time &&
           strcmp(event->data, search->position->argument) == 0;
}

/* The line's moment is just before its line feed, so that it is the last on the screen. */
static void look_for_line(struct search *search)
{
    const struct player *player = &search->player;
    const struct cast_event *event = &player->event;
    int64_t wanted = search->position->count;
    bool has_many = player->recording->source.format->traits & FORMAT_IS_PLAIN;
    struct moment moment = player_moment(player);
    if (event->line > wanted) {
        settle(search, moment);
    } else if (has_many && event->after.line >= wanted) {
        const char *end = event->data - 1;
        for (int64_t line = event->line; line <= wanted; line++)
            end = memchr(end + 1, '\n', event->data + event->length - end - 1);
        settle(search, (struct moment){event->time, moment.step + (end - event->data)});
    }
    search->last_line = MAX(event->line, event->after.line);
}

/* Returns true if the readied event is the one sought. */
static bool is_sought_event(struct search *search)
{
    const struct position *position = search->position;
    const struct checkpoint *at = &search->player.at;
    const struct cast_event *event = &search->player.event;
    if (position->kind == POSITION_MARKER && is_wanted_marker(search, event))
        settle(search, (struct moment){event->time, ANY_STEP});
    if (position->kind == POSITION_BYTE && event->code == CAST_OUTPUT &&
        at->bytes + event->length >= (uint64_t)position->count)
        settle(search, (struct moment){position->count ? event->time : 0,
                                       (uint64_t)position->count + at->resizes});
    if (position->kind == POSITION_LINE)
        look_for_line(search);
    if (position->kind == POSITION_TIME && event->time > position->time)
        settle(search, (struct moment){position->time, ANY_STEP});
    return search->found && position->kind != POSITION_LAST_MATCH && position->kind != POSITION_ALT;
}

static bool can_skip(void *user, const struct segment *segment)
{
    struct search *search = user;
    const struct position *position = search->position;
    struct cast_event note;
    switch (position->kind) {
    case POSITION_MATCH:
    case POSITION_LAST_MATCH:
        return search_filter_rules_out(&search->filter, &search->player,
                                       segment - search->player.recording->index.segments);
    case POSITION_MARKER:
        for (size_t at = 0; summary_next(&segment->summary.notes, &at, &note);)
            if (is_wanted_marker(search, &note))
                return false;
        return !segment->summary.omits_notes;
    case POSITION_BYTE:
        return segment->end.bytes < (uint64_t)position->count;
    case POSITION_LINE:
        return segment->end.position.line < position->count;
    case POSITION_TIME:
        return segment->end.position.time <= position->time;
    default:
        return position->kind == POSITION_END || position->kind == POSITION_SHARE;
    }
}

/* The player is not masked, as a moment may be named by a secret. */
static bool start_search(struct search *search, struct recording *recording, struct error *err)
{
    struct player *player = &search->player;
    enum position_kind kind = search->position->kind;
    bool wants_match = kind == POSITION_MATCH || kind == POSITION_LAST_MATCH;
    bool wants_screen = wants_match || kind == POSITION_ALT;
    player_open(player, recording, wants_screen ? PLAYER_UNMASKED : PLAYER_SKIMMING);
    if (!wants_screen)
        return true;
    if ((wants_match && !(search->pattern = pattern_new(search->position->argument, 0, err))) ||
        !player_seek(player, search->after, err))
        return false;
    search->observer = wants_match ? (struct observer){TERM_LINE, on_line_for_match, search, NULL}
                                   : (struct observer){TERM_CLEARING | TERM_LEAVING_ALTERNATE,
                                                       on_leaving_alternate, search, NULL};
    search->filter.pattern = search->position->argument;
    term_observe(player->term, &search->observer);
    term_report_changes(player->term);
    return true;
}

static bool skip_segments(struct search *search, struct error *err)
{
    struct player *player = &search->player;
    size_t before = player->segment;
    bool ok = player_skip_segments(player, can_skip, search, err);
    /* A snapshot does not say which of its lines this search has seen. */
    if (search->pattern && player->segment > before)
        term_review_lines(player->term);
    return ok;
}

static bool run_search(struct search *search, struct error *err)
{
    struct player *player = &search->player;
    enum cast_step step = CAST_FAILED;
    while (skip_segments(search, err) &&
           (step = player_peek(player, MOMENT_END, err)) == CAST_GOT_EVENT) {
        if (is_sought_event(search))
            return true;
        if (search->pattern)
            search_filter_play(&search->filter, player, MOMENT_END);
        else
            player_play(player, MOMENT_END);
        step = CAST_FAILED;
    }
    return step == CAST_AT_END;
}

static bool finish_search(struct search *search, struct error *err)
{
    const struct position *position = search->position;
    const char *name = search->player.recording->source.name;
    micros duration = search->player.time;
    struct term *term = search->player.term;
    if (search->observer.notify && search->player.at_end)
        term_finish(term);
    if (position->kind == POSITION_ALT && term_screen(term)->alternate)
        settle(search, player_moment(&search->player));
    if (!pattern_check(search->pattern, err))
        return false;
    if (search->found)
        return true;
    if (position->kind == POSITION_MARKER)
        return fail_with(err, STATUS_NO_MATCH, "%s has no marker '%s'", name, position->argument);
    if (position->kind == POSITION_ALT)
        return fail_with(err, STATUS_NO_MATCH, "%s never shows the alternate screen", name);
    if (search->pattern)
        return fail_with(err, STATUS_NO_MATCH, "%s never shows a match for '%s'", name,
                         position->argument);
    if (position->kind == POSITION_LINE && position->count > search->last_line)
        warn("'line:%s' is past the end of %s, which has %ld lines", position->argument, name,
             search->last_line);
    if (position->kind == POSITION_BYTE && (uint64_t)position->count > search->player.at.bytes)
        warn("'byte:%s' is past the end of %s, which has %" PRIu64 " bytes of output",
             position->argument, name, search->player.at.bytes);
    if (position->kind == POSITION_SHARE)
        duration = llround((double)duration * position->share);
    settle(search, (struct moment){duration, ANY_STEP});
    return true;
}

bool position_find_end(struct recording *recording, struct moment *moment, struct error *err)
{
    struct player player;
    player_open(&player, recording, PLAYER_SKIMMING);
    bool ok = player_seek(&player, MOMENT_END, err);
    *moment = (struct moment){player.time, ANY_STEP};
    player_close(&player);
    return ok;
}

bool command_find(struct recording *recording, const char *choice, struct command *command,
                  struct range *range, struct error *err)
{
    if (!command_choice_is_valid(choice))
        return fail(err, "invalid --command '%s': expected a number from 1, last or failed",
                    choice);
    struct analysis analysis;
    const struct command *found =
        analysis_read(&analysis, recording, err)
            ? commands_choose(&analysis.commands, choice, recording->source.name, err)
            : NULL;
    if (found) {
        *command = *found;
        command->text = mem_string(found->text);
        command->folder = command->prompt = NULL;
        *range = (struct range){
            moment_of(found->start),
            .to = found->has_ended && !found->is_whole_run ? moment_of(found->end) : MOMENT_END};
    }
    analysis_free(&analysis);
    return found != NULL;
}

bool cause_find(struct recording *recording, struct command *block, struct moment *shown,
                char **headline, struct error *err)
{
    struct analysis analysis;
    struct causes causes = {0};
    bool ok = analysis_read(&analysis, recording, err) &&
              causes_find(&causes, recording, &analysis, &WHOLE_RUN, err) &&
              (causes.count > 0 || fail_with(err, STATUS_NO_MATCH, "%s shows no cause of a failure",
                                             recording->source.name));
    if (ok) {
        const struct cause *cause = causes.items;
        struct moment before = moment_before_time(cause->start.time);
        const struct boundary start = {before.time, before.step,
                                       .char_count = cause->start.char_count};
        *block = (struct command){.number = cause->command->number,
                                  .line = start,
                                  .start = start,
                                  .end = cause->end,
                                  .has_ended = true,
                                  .on_alternate = cause->command->on_alternate};
        *shown = cause->shown;
        if (headline)
            *headline =
                cause_headline(cause)->is_ours ? NULL : mem_string(cause_headline(cause)->text);
    }
    causes_free(&causes);
    analysis_free(&analysis);
    return ok;
}

/* Sections serve as markers also where nobody wrote one, as in a cast of another recorder. */
static bool find_section(struct search *search, struct recording *recording)
{
    struct analysis analysis;
    struct error ignored;
    analysis_read(&analysis, recording, &ignored);
    for (size_t i = 0; i < analysis.commands.count && !search->found; i++) {
        const struct command *section = &analysis.commands.items[i];
        if (section->is_section && section->text && section->start.time >= search->after.time &&
            strcasecmp(section->text, search->position->argument) == 0)
            settle(search, moment_of(section->start));
    }
    analysis_free(&analysis);
    return search->found;
}

static bool find_by_command(struct search *search, struct recording *recording, struct error *err)
{
    const struct position *position = search->position;
    struct command command;
    struct range range;
    if (!command_find(recording, position->argument, &command, &range, err))
        return false;
    command_free_texts(&command);
    settle(search, position->kind == POSITION_COMMAND ? range.to : range.from);
    return search->moment.time != NEVER || position_find_end(recording, &search->moment, err);
}

static bool find(struct search *search, struct recording *recording, struct error *err)
{
    enum position_kind kind = search->position->kind;
    if (kind == POSITION_COMMAND || kind == POSITION_COMMAND_START)
        return find_by_command(search, recording, err);
    if (kind == POSITION_WHY)
        return cause_find(recording, &(struct command){0}, &search->moment, NULL, err);
    if (kind == POSITION_LINE && !source_is_log(&recording->source))
        return fail(err, "line:N is a line of a log, and %s is none; match:REGEX finds text",
                    recording->source.name);
    return start_search(search, recording, err) && run_search(search, err) &&
           (finish_search(search, err) ||
            (kind == POSITION_MARKER && find_section(search, recording)));
}

static void note_asked(struct recording *recording, const char *text, micros time)
{
    if (time != NEVER && time > recording->latest_asked) {
        recording->latest_asked = time;
        recording->latest_position = text;
    }
}

void position_warn_if_past_end(const struct recording *recording)
{
    const struct source *source = &recording->source;
    micros end = recording->end;
    if (end < 0 || recording->latest_asked <= end)
        return;
    /* A run may have gone on in silence after its last event. */
    struct run_facts facts;
    run_facts_read(&facts, source->path, &source->header);
    end = MAX(end, eventlog_time(facts.exit));
    if (!facts.exit && source->path && file_is_live(source->path))
        end = MAX(end, date_now() - source->header.date);
    run_facts_free(&facts);
    if (recording->latest_asked > end)
        warn("'%s' is past the end of %s, which lasts %s%s", recording->latest_position,
             source->name, format_duration(end).text,
             strpbrk(recording->latest_position, "kT")
                 ? ""
                 : "; a time counts from the start, and clock:TIME is a time of day");
}

/* A time of day is its first occurrence in the run, or else the one that is nearest to the run. */
static micros date_of_clock(micros start, micros time_of_day)
{
    time_t seconds = start / SECOND;
    struct tm day;
    localtime_r(&seconds, &day);
    micros dates[2];
    for (int later = 0; later < 2; later++) {
        struct tm parts = {.tm_year = day.tm_year,
                           .tm_mon = day.tm_mon,
                           .tm_mday = day.tm_mday + later,
                           .tm_hour = (int)(time_of_day / SECOND / 3600),
                           .tm_isdst = -1};
        dates[later] = mktime(&parts) * SECOND + time_of_day % (3600 * SECOND);
    }
    return dates[0] > start - SECOND ? dates[0] : dates[1];
}

/* Makes a date or a time of day a time since the start. */
static bool count_from_start(struct position *position, struct recording *recording,
                             const char *text, struct error *err)
{
    const char *name = recording->source.name;
    micros start = recording_start_date(recording);
    if (!start)
        return fail(err, "%s does not say when it was made, so '%s' cannot be found", name, text);
    micros date =
        position->kind == POSITION_DATE ? position->time : date_of_clock(start, position->time);
    struct moment end = MOMENT_END;
    if (position->kind == POSITION_CLOCK && date - start > DAY / 2 &&
        !position_find_end(recording, &end, err))
        return false;
    date -= date - start > end.time && date - start - end.time > start + DAY - date ? DAY : 0;
    if (date <= start - SECOND)
        warn("'%s' is before the start of %s, at %s", text, name, format_date(start).text);
    position->kind = POSITION_TIME;
    position->time = MAX(date - start, 0);
    return true;
}

bool position_find(struct recording *recording, const char *text, struct moment after,
                   struct moment *moment, struct error *err)
{
    struct position position;
    if (!position_parse(&position, text, err))
        return false;
    if ((position.kind == POSITION_DATE || position.kind == POSITION_CLOCK) &&
        !count_from_start(&position, recording, text, err))
        return false;
    if (is_known_at_once(&position)) {
        *moment = (struct moment){position.kind == POSITION_END ? NEVER : position.time, ANY_STEP};
        note_asked(recording, text, moment->time);
        return true;
    }
    struct search search = {.position = &position, .after = after};
    bool ok = find(&search, recording, err);
    *moment = search.pattern && moment_before(search.moment, after) ? after : search.moment;
    if (position.offset)
        *moment = (struct moment){MAX(moment->time + position.offset, 0), ANY_STEP};
    if (ok && position.kind == POSITION_TIME)
        note_asked(recording, text, position.time + position.offset);
    pattern_free(search.pattern);
    search_filter_free(&search.filter);
    player_close(&search.player);
    return ok;
}

bool range_find(struct recording *recording, const char *from, const char *to, struct range *range,
                struct error *err)
{
    *range = (struct range){.to = MOMENT_END};
    if (from && !position_find(recording, from, MOMENT_START, &range->from, err))
        return false;
    struct position start;
    if (from && position_parse(&start, from, err) && start.kind == POSITION_LINE && !start.offset)
        range->first_log_line = start.count;
    if (to && !position_find(recording, to, range->from, &range->to, err))
        return false;
    return (range->first_log_line ? !moment_before(range->to, range->from)
                                  : range->to.time >= range->from.time) ||
           fail(err, "the range ends ('%s') before it starts ('%s')", to, from);
}
