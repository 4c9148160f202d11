/* Lines are compared as multisets, as a parallel build prints the same ones in another order. */
#include "replay/query/diff.h"

#include <stdlib.h>

#include "formats/base/map.h"
#include "replay/query/commands.h"
#include "replay/query/report.h"
#include "replay/query/transcript.h"
#include "replay/query/volatile.h"
#include "replay/story/story.h"

#define LEAST_SLOWDOWN (500 * MILLISECOND)
#define LEAST_SLOWDOWN_FACTOR 1.25

static const char *const side_names[] = {"a", "b"};

struct line_count {
    size_t seen[2], passed[2];
};

struct differ {
    struct excerpt **sides;
    difference_reader *read;
    void *user;
    size_t count;
    struct steadier *steadier;
    struct map lines;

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

static void take_line(struct differ *differ, struct buf *text)
{
    int side = differ->side;
    struct steady_line steady = steadier_read(differ->steadier, buf_string(text), text->length);
    struct line_count *count = map_get(&differ->lines, steady.hash);
    if (!count) {
        count = mem_alloc(1, sizeof *count);
        map_put(&differ->lines, steady.hash, count);
    }
    if (differ->is_counting) {
        count->seen[side]++;
        return;
    }
    if (++count->passed[side] <= count->seen[!side] || (steady.is_progress && count->seen[!side]))
        return;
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

bool query_diff(struct excerpt *sides[2], difference_reader *read, void *user, size_t *count,
                struct error *err)
{
    struct differ differ = {sides, read, user, .steadier = steadier_new()};
    bool ok = pass(&differ, 1, true, err) && pass(&differ, 0, true, err) &&
              pass(&differ, 0, false, err) && pass(&differ, 1, false, err) &&
              compare_outcomes(&differ, err);
    *count = differ.count;
    steadier_free(differ.steadier);
    map_free(&differ.lines, free);
    buf_free(&differ.line);
    return ok;
}
