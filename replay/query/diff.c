/* How two runs differ, as the objects that docs/formats.md describes under --diff. */
#include <stdlib.h>

#include "formats/base/map.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/analysis/analysis.h"
#include "replay/cause/causes.h"
#include "replay/excerpt.h"
#include "replay/query/commands.h"
#include "replay/query/diff_lines.h"
#include "replay/query/handlers.h"
#include "replay/query/report.h"

typedef void difference_reader(void *user, const cJSON *difference);

struct diff_totals {
    size_t differences; /* being slower is none */
    size_t ignored;     /* lines that differ only in what varies between good runs */
};

#define MIN_SLOWDOWN (500 * MILLISECOND)
#define MIN_SLOWDOWN_FACTOR 1.25

static const char *const side_names[] = {"a", "b"};

struct line_count {
    size_t seen[2], passed[2];
    size_t given_early; /* of the first run's, as a cause */
};

/* The percentages in similar lines of one run. If they only ever rise, they are progress. */
struct share_series {
    double last;
    int rises;
    bool has_fallen;
};

/* With fewer rises, they could be results that happen to be in order. */
enum { MIN_RISES = 2, MIN_RISES_OF_STEPS = 1 };

struct comparison {
    struct excerpt **sides;
    difference_reader *read;
    void *user;
    size_t count, ignored[2];
    struct line_normalizer *normalizer;
    struct map lines, exact_lines, progress_lines; /* their counts, by each of a line's hashes */
    struct map share_series;      /* two for each hash without shares, one a side */
    struct share_series steps[2]; /* for all lines that count steps */

    int side;
};

static cJSON *new_difference(const char *kind)
{
    cJSON *difference = cJSON_CreateObject();
    json_add_text(difference, "kind", kind);
    return difference;
}

static void give(struct comparison *comparison, cJSON *difference)
{
    comparison->read(comparison->user, difference);
    cJSON_Delete(difference);
}

static struct line_count *count_of(struct map *lines, uint64_t hash)
{
    struct line_count *count = map_get(lines, hash);
    if (!count) {
        count = mem_alloc(1, sizeof *count);
        map_put(lines, hash, count);
    }
    return count;
}

static struct share_series *series_of(struct comparison *comparison,
                                      const struct normalized_line *line)
{
    struct share_series *both = line->counts_steps
                                    ? comparison->steps
                                    : map_get(&comparison->share_series, line->hash_without_shares);
    if (!both) {
        both = mem_alloc(2, sizeof *both);
        both[0].last = both[1].last = -1;
        map_put(&comparison->share_series, line->hash_without_shares, both);
    }
    return both;
}

static void count_line(void *user, const struct diff_line *counted, const char *text)
{
    (void)text;
    struct comparison *comparison = user;
    const struct normalized_line *line = &counted->normalized;
    count_of(&comparison->lines, line->hash)->seen[comparison->side]++;
    if (line->exact_hash != line->hash || line->share >= 0)
        count_of(&comparison->exact_lines, line->exact_hash)->seen[comparison->side]++;
    if (line->share < 0)
        return;
    count_of(&comparison->progress_lines, line->hash_without_shares)->seen[comparison->side]++;
    struct share_series *share_series = series_of(comparison, line) + comparison->side;
    share_series->rises += share_series->last >= 0 && line->share > share_series->last;
    /* The next download begins once one is nearly done. */
    share_series->has_fallen |= line->share < share_series->last && share_series->rises < MIN_RISES;
    share_series->last = line->share;
}

static bool is_progress(struct comparison *comparison, const struct normalized_line *line)
{
    const struct share_series *both = line->share < 0 ? NULL : series_of(comparison, line);
    for (int side = 0; both && side < 2; side++)
        if (line->counts_steps ? both[side].rises >= MIN_RISES_OF_STEPS
                               : both[side].rises >= MIN_RISES && !both[side].has_fallen)
            return true;
    return false;
}

static bool has_partner(struct line_count *count, int side, bool may_repeat)
{
    return ++count->passed[side] <= count->seen[!side] || (may_repeat && count->seen[!side]);
}

static void give_line(struct comparison *comparison, const struct diff_line *line, const char *text,
                      bool is_cause)
{
    cJSON *difference = new_difference("line");
    json_add_text(difference, "only", side_names[comparison->side]);
    json_add_seconds(difference, "time", line->time);
    json_add_log_line(difference, line->log_line);
    json_add_text(difference, "text", text);
    if (is_cause)
        cJSON_AddTrueToObject(difference, "cause");
    comparison->count++;
    give(comparison, difference);
}

static void compare_line(void *user, const struct diff_line *compared, const char *text)
{
    struct comparison *comparison = user;
    int side = comparison->side;
    const struct normalized_line line = compared->normalized;
    bool is_found =
        is_progress(comparison, &line)
            ? has_partner(count_of(&comparison->progress_lines, line.hash_without_shares), side,
                          true)
            : has_partner(count_of(&comparison->lines, line.hash), side, line.has_rate);
    if (is_found) {
        struct line_count *exact = map_get(&comparison->exact_lines, line.exact_hash);
        comparison->ignored[side] += exact && !has_partner(exact, side, false);
        return;
    }
    struct line_count *count = count_of(&comparison->lines, line.hash);
    if (side == 0 && count->given_early > 0)
        count->given_early--;
    else
        give_line(comparison, compared, text, false);
}

/* Once the lines are counted: those of the first run's causes that the other run lacks. */
static bool give_causes(struct comparison *comparison, struct analysis *analysis, const char *other,
                        struct error *err)
{
    struct causes causes = {0};
    struct cause_plan plan = WHOLE_RUN;
    plan.good = recording_can_be_read_twice(other) ? other : NULL;
    struct recording *recording = &comparison->sides[0]->recording;
    bool ok = causes_find(&causes, recording, analysis, &plan, err);
    causes_fit(&causes, DEFAULT_CAUSE_LINES);
    comparison->side = 0;
    for (const struct cause *cause = causes.items; cause && cause < causes.items + causes.count;
         cause++) {
        for (const struct cause_line *at = cause->lines; at < cause->lines + cause->line_count;
             at++) {
            struct normalized_line line =
                line_normalizer_read(comparison->normalizer, at->text, strlen(at->text));
            struct line_count *count = count_of(&comparison->lines, line.hash);
            if (!at->is_shown || count->seen[1] || count->given_early == count->seen[0] ||
                is_progress(comparison, &line))
                continue;
            count->given_early++;
            give_line(comparison,
                      &(struct diff_line){line, at->time, at->log_line, strlen(at->text)}, at->text,
                      true);
        }
    }
    causes_free(&causes);
    return ok;
}

static bool pass(struct comparison *comparison, const struct diff_lines *lines, int side,
                 diff_line_reader *read, struct error *err)
{
    comparison->side = side;
    return diff_lines_each(lines, side, read, comparison, err);
}

static bool compare_lines(struct comparison *comparison, struct analysis *analysis,
                          const char *other, struct error *err)
{
    struct diff_lines lines = {0};
    bool ok = diff_lines_read(&lines, comparison->sides, err);
    if (ok && !lines.are_same)
        ok = pass(comparison, &lines, 1, count_line, err) &&
             pass(comparison, &lines, 0, count_line, err) &&
             give_causes(comparison, analysis, other, err) &&
             pass(comparison, &lines, 0, compare_line, err) &&
             pass(comparison, &lines, 1, compare_line, err);
    diff_lines_close(&lines);
    return ok;
}

struct result {
    int status;
    micros duration;
};

/* A NULL command is the whole run. */
static void compare(struct comparison *comparison, const struct command *command, struct result a,
                    struct result b)
{
    bool is_slower = b.duration >= 0 && a.duration >= b.duration + MIN_SLOWDOWN &&
                     (double)a.duration >= (double)b.duration * MIN_SLOWDOWN_FACTOR;
    /* A section that did not fail has no status. */
    bool has_other_status = MAX(a.status, 0) != MAX(b.status, 0) &&
                            ((command && command->is_section) || (a.status >= 0 && b.status >= 0));
    if (!is_slower && !has_other_status)
        return;
    char *text =
        recording_mask_text(&comparison->sides[0]->recording, command ? command->text : NULL);
    for (int is_status = !is_slower; is_status <= has_other_status; is_status++) {
        cJSON *difference = new_difference(is_status ? "status" : "slower");
        json_add_count(difference, "n", command ? (int64_t)command->number : -1);
        json_add_text(difference, "command", text);
        json_add_count(difference, "exitCode", a.status);
        json_add_count(difference, "otherExitCode", b.status);
        json_add_seconds(difference, "duration", a.duration);
        json_add_seconds(difference, "otherDuration", b.duration);
        give(comparison, difference);
    }
    comparison->count += has_other_status;
    free(text);
}

/* The key that pairs the Nth use of a command in one run with the Nth in the other. */
static uint64_t next_key(struct comparison *comparison, struct map *latest, struct command *command)
{
    const char *text = command->text ? command->text : "";
    uint64_t key[2] = {line_normalizer_read(comparison->normalizer, text, strlen(text)).hash, 0};
    uint64_t *times = map_get(latest, key[0]);
    if (!times) {
        times = mem_alloc(1, sizeof *times);
        map_put(latest, key[0], times);
    }
    key[1] = ++*times;
    return mem_hash(key, sizeof key);
}

static struct result ending_of(const struct command *command)
{
    return (struct result){command->status, command_duration(command)};
}

static void compare_commands(struct comparison *comparison, struct commands *a, struct commands *b)
{
    struct map times = {0};
    struct map twins = {0};
    for (size_t i = 0; i < b->count; i++)
        map_put(&twins, next_key(comparison, &times, &b->items[i]), &b->items[i]);
    map_free(&times, free);
    for (size_t i = 0; i < a->count; i++) {
        const struct command *twin = map_get(&twins, next_key(comparison, &times, &a->items[i]));
        if (twin && !twin->is_whole_run)
            compare(comparison, &a->items[i], ending_of(&a->items[i]), ending_of(twin));
    }
    map_free(&times, free);
    map_free(&twins, NULL);
}

/* The reports come first, so that the warnings about each file come in a fixed order. */
static bool compare_all(struct comparison *comparison, const char *other, struct error *err)
{
    struct analysis analyses[2] = {0};
    struct result endings[2];
    bool ok = true;
    for (int side = 0; ok && side < 2; side++) {
        cJSON *info = report_make(comparison->sides[side], REPORT_OF_RUN, &analyses[side], err);
        endings[side] =
            (struct result){json_integer(info, "exitCode", -1), json_seconds(info, "duration")};
        ok = info != NULL;
        cJSON_Delete(info);
    }
    ok = ok && compare_lines(comparison, &analyses[0], other, err);
    if (ok) {
        /* In a shell, most of the run's time is its user's. */
        if (analyses[0].commands.has_prompts)
            endings[1].duration = -1;
        compare(comparison, NULL, endings[0], endings[1]);
        compare_commands(comparison, &analyses[0].commands, &analyses[1].commands);
    }
    analysis_free(&analyses[0]);
    analysis_free(&analyses[1]);
    return ok;
}

/* Reads each several times. */
static bool compare_runs(struct excerpt *sides[2], const char *other, difference_reader *read,
                         void *user, struct diff_totals *totals, struct error *err)
{
    struct comparison comparison = {sides, read, user, .normalizer = line_normalizer_new(),
                                    .steps = {{.last = -1}, {.last = -1}}};
    bool ok = compare_all(&comparison, other, err);
    *totals =
        (struct diff_totals){comparison.count, MAX(comparison.ignored[0], comparison.ignored[1])};
    line_normalizer_free(comparison.normalizer);
    map_free(&comparison.lines, free);
    map_free(&comparison.exact_lines, free);
    map_free(&comparison.progress_lines, free);
    map_free(&comparison.share_series, free);
    return ok;
}

struct printer {
    const struct query_request *request;
    bool in_color;
    struct buf out;
    char side; /* of the last heading */
};

static void write_line(struct printer *printer, const cJSON *difference)
{
    const struct query_request *request = printer->request;
    char side = *json_text(difference, "only");
    bool is_first = side == 'a';
    if (side != printer->side) {
        buf_add_string(&printer->out, printer->side ? "\nOnly in " : "Only in ");
        text_add_printable(&printer->out, !is_first ? request->diff
                                          : request->plan.which
                                              ? request->plan.which
                                              : request->excerpt->recording.source.name);
        buf_add_string(&printer->out, ":\n");
    }
    printer->side = side;
    const char *tint = is_first ? "\033[32m" : "\033[31m";
    buf_printf(&printer->out, "%s%c%*s  %s%s\n", printer->in_color ? tint : "",
               is_first ? '+' : '-', TIME_COLUMN - 1,
               format_when_of(request->when, difference, "time").text,
               json_text(difference, "text"), printer->in_color ? "\033[m" : "");
}

static struct label measure(const cJSON *difference, bool is_status, bool of_other)
{
    if (is_status)
        return format_count(
            MAX(json_integer(difference, of_other ? "otherExitCode" : "exitCode", 0), 0));
    return format_duration(json_seconds(difference, of_other ? "otherDuration" : "duration"));
}

static void write_outcome(struct printer *printer, const cJSON *difference, bool is_status)
{
    const char *command = json_text(difference, "command");
    if (printer->side && printer->side != '-')
        buf_add_char(&printer->out, '\n');
    printer->side = '-';
    buf_printf(&printer->out, "%s %s, was %s: ", is_status ? "Status" : "Slower",
               measure(difference, is_status, false).text,
               measure(difference, is_status, true).text);
    if (json_integer(difference, "n", 0) == 0)
        command = "the whole run";
    text_add_on_one_line(&printer->out, command ? command : "(not shown)");
    buf_add_char(&printer->out, '\n');
}

static void print_difference(void *user, const cJSON *difference)
{
    struct printer *printer = user;
    const char *kind = json_text(difference, "kind");
    if (printer->request->format == VIEW_JSON)
        json_write_line(&printer->out, difference);
    else if (strcmp(kind, "line") == 0)
        write_line(printer, difference);
    else
        write_outcome(printer, difference, strcmp(kind, "status") == 0);
    buf_flush(&printer->out, printer->request->out);
}

bool query_diff(const struct query_request *request, struct error *err)
{
    struct printer printer = {request, query_has_color(request), {0}, 0};
    struct diff_totals totals;
    bool ok = compare_runs((struct excerpt *[]){request->excerpt, request->other}, request->diff,
                           print_difference, &printer, &totals, err);
    buf_free(&printer.out);
    fflush(request->out);
    char *ignored = format_string("%zu line%s only in times, progress or ids", totals.ignored,
                                  totals.ignored == 1 ? " that differs" : "s that differ");
    const char *detail = totals.ignored ? ignored : "";
    size_t count = totals.differences;
    if (ok && count == 0)
        inform("the runs printed the same%s%s", *detail ? ", but for " : "", detail);
    else if (ok)
        ok = fail_with(err, STATUS_NO_MATCH, "%zu difference%s%s%s", count, count == 1 ? "" : "s",
                       *detail ? ", not counting " : "", detail);
    free(ignored);
    return ok;
}
