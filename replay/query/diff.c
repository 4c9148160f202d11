/* Lines are compared as multisets, as a parallel build prints the same ones in another order. */
#include "replay/query/diff.h"

#include <stdlib.h>

#include "formats/base/map.h"
#include "replay/analysis/analysis.h"
#include "replay/query/commands.h"
#include "replay/query/line_normalizer.h"
#include "replay/query/report.h"
#include "replay/query/transcript.h"

#define LEAST_SLOWDOWN (500 * MILLISECOND)
#define LEAST_SLOWDOWN_FACTOR 1.25

static const char *const side_names[] = {"a", "b"};

struct line_count {
    size_t seen[2], passed[2];
};

/* The shares in the like lines of one run. They are progress if they only ever rise. */
struct series {
    double last;
    int rises;
    bool has_fallen;
};

/* Fewer could well be results that happen to be in order. */
enum { FEWEST_RISES = 2, FEWEST_RISES_OF_STEPS = 1 };

struct differ {
    struct excerpt **sides;
    difference_reader *read;
    void *user;
    size_t count, ignored[2];
    struct steadier *steadier;
    struct map lines, exact_lines, progress_lines; /* their counts, by each of a line's hashes */
    struct map series;      /* two for each hash without shares, one a side */
    struct series steps[2]; /* for all lines that count steps */

    int side;
    bool is_counting;
    struct buf line;
    micros time;
};

static cJSON *new_difference(const char *kind)
{
    cJSON *difference = cJSON_CreateObject();
    json_add_text(difference, "kind", kind);
    return difference;
}

static void give(struct differ *differ, cJSON *difference)
{
    differ->read(differ->user, difference);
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

static struct series *series_of(struct differ *differ, const struct steady_line *line)
{
    struct series *both =
        line->counts_steps ? differ->steps : map_get(&differ->series, line->hash_without_shares);
    if (!both) {
        both = mem_alloc(2, sizeof *both);
        both[0].last = both[1].last = -1;
        map_put(&differ->series, line->hash_without_shares, both);
    }
    return both;
}

static void count_line(struct differ *differ, const struct steady_line *line)
{
    count_of(&differ->lines, line->hash)->seen[differ->side]++;
    if (line->exact_hash != line->hash || line->share >= 0)
        count_of(&differ->exact_lines, line->exact_hash)->seen[differ->side]++;
    if (line->share < 0)
        return;
    count_of(&differ->progress_lines, line->hash_without_shares)->seen[differ->side]++;
    struct series *series = series_of(differ, line) + differ->side;
    series->rises += series->last >= 0 && line->share > series->last;
    /* The next download begins once one is nearly done. */
    series->has_fallen |= line->share < series->last && series->rises < FEWEST_RISES;
    series->last = line->share;
}

static bool is_progress(struct differ *differ, const struct steady_line *line)
{
    const struct series *both = line->share < 0 ? NULL : series_of(differ, line);
    for (int side = 0; both && side < 2; side++)
        if (line->counts_steps ? both[side].rises >= FEWEST_RISES_OF_STEPS
                               : both[side].rises >= FEWEST_RISES && !both[side].has_fallen)
            return true;
    return false;
}

static bool has_partner(struct line_count *count, int side, bool may_repeat)
{
    return ++count->passed[side] <= count->seen[!side] || (may_repeat && count->seen[!side]);
}

static void take_line(struct differ *differ, struct buf *text)
{
    int side = differ->side;
    struct steady_line line = steadier_read(differ->steadier, buf_string(text), text->length);
    if (differ->is_counting) {
        count_line(differ, &line);
        return;
    }
    bool is_found =
        is_progress(differ, &line)
            ? has_partner(count_of(&differ->progress_lines, line.hash_without_shares), side, true)
            : has_partner(count_of(&differ->lines, line.hash), side, line.has_rate);
    if (is_found) {
        struct line_count *exact = map_get(&differ->exact_lines, line.exact_hash);
        differ->ignored[side] += exact && !has_partner(exact, side, false);
        return;
    }
    cJSON *difference = new_difference("line");
    json_add_text(difference, "only", side_names[side]);
    json_add_seconds(difference, "time", differ->time);
    json_add_text(difference, "text", text->data);
    differ->count++;
    give(differ, difference);
}

static void take_piece(void *user, const struct transcript_piece *piece)
{
    struct differ *differ = user;
    if (piece->row && piece->begins)
        differ->time = piece->row->time;
    if (piece->row)
        row_write_text(piece->row, piece->from, piece->to, &differ->line);
    if (!piece->ends)
        return;
    take_line(differ, &differ->line);
    differ->line.length = 0;
}

static bool pass(struct differ *differ, int side, bool is_counting, struct error *err)
{
    differ->side = side;
    differ->is_counting = is_counting;
    return query_transcript(differ->sides[side],
                            &(struct transcript_plan){take_piece, .user = differ}, err);
}

struct outcome {
    int status;
    micros duration;
};

/* A NULL command is the whole run. */
static void compare(struct differ *differ, const struct command *command, struct outcome a,
                    struct outcome b)
{
    bool is_slower = b.duration >= 0 && a.duration >= b.duration + LEAST_SLOWDOWN &&
                     (double)a.duration >= (double)b.duration * LEAST_SLOWDOWN_FACTOR;
    /* A section that did not fail has no status. */
    bool has_other_status = GREATER(a.status, 0) != GREATER(b.status, 0) &&
                            ((command && command->is_section) || (a.status >= 0 && b.status >= 0));
    if (!is_slower && !has_other_status)
        return;
    char *text = recording_mask_text(&differ->sides[0]->recording, command ? command->text : NULL);
    for (int is_status = !is_slower; is_status <= has_other_status; is_status++) {
        cJSON *difference = new_difference(is_status ? "status" : "slower");
        json_add_count(difference, "n", command ? (int64_t)command->number : -1);
        json_add_text(difference, "command", text);
        json_add_count(difference, "exitCode", a.status);
        json_add_count(difference, "otherExitCode", b.status);
        json_add_seconds(difference, "duration", a.duration);
        json_add_seconds(difference, "otherDuration", b.duration);
        give(differ, difference);
    }
    differ->count += has_other_status;
    free(text);
}

/* The same for the Nth time that a command comes in either run. */
static uint64_t next_key(struct differ *differ, struct map *latest, struct command *command)
{
    const char *text = command->text ? command->text : "";
    uint64_t key[2] = {steadier_read(differ->steadier, text, strlen(text)).hash, 0};
    uint64_t *times = map_get(latest, key[0]);
    if (!times) {
        times = mem_alloc(1, sizeof *times);
        map_put(latest, key[0], times);
    }
    key[1] = ++*times;
    return mem_hash(key, sizeof key);
}

static struct outcome outcome_of(const struct command *command)
{
    return (struct outcome){command->status, command_duration(command)};
}

static void compare_commands(struct differ *differ, struct commands *a, struct commands *b)
{
    struct map times = {0};
    struct map twins = {0};
    for (size_t i = 0; i < b->count; i++)
        map_put(&twins, next_key(differ, &times, &b->items[i]), &b->items[i]);
    map_free(&times, free);
    for (size_t i = 0; i < a->count; i++) {
        const struct command *twin = map_get(&twins, next_key(differ, &times, &a->items[i]));
        if (twin)
            compare(differ, &a->items[i], outcome_of(&a->items[i]), outcome_of(twin));
    }
    map_free(&times, free);
    map_free(&twins, NULL);
}

static bool compare_outcomes(struct differ *differ, struct error *err)
{
    struct story stories[2] = {0};
    struct outcome outcomes[2];
    bool ok = true;
    for (int side = 0; ok && side < 2; side++) {
        cJSON *info = query_report(differ->sides[side], &stories[side], err);
        outcomes[side] =
            (struct outcome){json_integer(info, "exitCode", -1), json_seconds(info, "duration")};
        ok = info != NULL;
        cJSON_Delete(info);
    }
    if (ok) {
        /* In a shell, most of the run's time is its user's. */
        if (stories[0].commands.has_prompts)
            outcomes[1].duration = -1;
        compare(differ, NULL, outcomes[0], outcomes[1]);
        compare_commands(differ, &stories[0].commands, &stories[1].commands);
    }
    story_free(&stories[0]);
    story_free(&stories[1]);
    return ok;
}

bool query_diff(struct excerpt *sides[2], difference_reader *read, void *user,
                struct diff_totals *totals, struct error *err)
{
    struct differ differ = {sides, read, user, .steadier = steadier_new(),
                            .steps = {{.last = -1}, {.last = -1}}};
    bool ok = pass(&differ, 1, true, err) && pass(&differ, 0, true, err) &&
              pass(&differ, 0, false, err) && pass(&differ, 1, false, err) &&
              compare_outcomes(&differ, err);
    *totals = (struct diff_totals){differ.count, GREATER(differ.ignored[0], differ.ignored[1])};
    steadier_free(differ.steadier);
    map_free(&differ.lines, free);
    map_free(&differ.exact_lines, free);
    map_free(&differ.progress_lines, free);
    map_free(&differ.series, free);
    buf_free(&differ.line);
    return ok;
}
