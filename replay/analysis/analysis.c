#include "replay/analysis/analysis.h"

#include <signal.h>

#include "formats/base/text.h"
#include "replay/analysis/inferred_commands.h"

struct packed_item {
    int weight; /* of an error, and then there is no mark */
    uint64_t page;
    struct mark mark; /* its three texts follow, each with a NUL */
};

static void pack(struct buf *out, const struct mark *mark)
{
    struct packed_item item;
    memset(&item, 0, sizeof item);
    item.mark = *mark;
    item.mark.text = item.mark.folder = item.mark.prompt = NULL;
    buf_add(out, &item, sizeof item);
    buf_add(out, mark->text, strlen(mark->text) + 1);
    buf_add(out, mark->folder, strlen(mark->folder) + 1);
    buf_add(out, mark->prompt, strlen(mark->prompt) + 1);
}

static void take_mark(struct analysis *analysis, const struct mark *mark)
{
    if (mark_is_inferred(mark))
        inferred_commands_take(&analysis->commands, mark);
    else
        commands_take(&analysis->commands, mark);
}

static bool is_for_index(const struct analysis *analysis)
{
    return analysis->player->recording->index.grows;
}

static void on_row_leaves(struct analysis *analysis, struct departure left)
{
    uint64_t page;
    int weight = error_pages_weigh(&analysis->error_pages, analysis->player->term, left, &page);
    if (weight == 0 || (page == analysis->packed_page && weight <= analysis->packed_weight))
        return;
    error_pages_raise(&analysis->error_pages, page, weight);
    analysis->packed_page = page;
    analysis->packed_weight = weight;
    struct packed_item item;
    memset(&item, 0, sizeof item);
    item.weight = weight;
    item.page = page;
    if (is_for_index(analysis))
        buf_add(&analysis->packed, &item, sizeof item);
}

static void notify(void *user, const struct term_event *event)
{
    struct analysis *analysis = user;
    if (event->kind == TERM_ROW_LEAVES) {
        on_row_leaves(analysis, event->departure);
        return;
    }
    take_mark(analysis, event->mark);
    if (is_for_index(analysis))
        pack(&analysis->packed, event->mark);
}

void analysis_begin(struct analysis *analysis, struct player *player)
{
    *analysis = (struct analysis){.player = player,
                                  .observer = {TERM_MARK | TERM_ROW_LEAVES, notify, analysis, NULL},

                                  .exit_code = -1};
    analysis->commands.run.text = mem_string(player->recording->source.header.command);
    term_observe(player->term, &analysis->observer);
}

bool analysis_skip(void *user, const struct segment *segment)
{
    struct analysis *analysis = user;
    struct index *index = &analysis->player->recording->index;
    struct buf *packed = &analysis->packed;
    if (!index_read_extra(index, segment - index->segments, EXTRA_ANALYSIS, packed))
        return false;
    struct cast_event note;
    for (size_t at = 0; summary_next(&segment->summary.notes, &at, &note);)
        if (note.code == CAST_EXIT)
            analysis->exit_code = note.exit_code;
    for (size_t at = 0; at < packed->length;) {
        struct packed_item item;
        const char *next = packed->data + at;
        mem_take(&next, &item, sizeof item);
        if (item.weight) {
            error_pages_raise(&analysis->error_pages, item.page, item.weight);
            at += sizeof item;
            continue;
        }
        item.mark.text = next;
        item.mark.folder = next + strlen(next) + 1;
        item.mark.prompt = item.mark.folder + strlen(item.mark.folder) + 1;
        at = item.mark.prompt + strlen(item.mark.prompt) + 1 - packed->data;
        take_mark(analysis, &item.mark);
    }
    packed->length = 0;
    return true;
}

void analysis_play(struct analysis *analysis)
{
    struct player *player = analysis->player;
    size_t segment = player->segment;
    if (player->event.code == CAST_EXIT)
        analysis->exit_code = player->event.exit_code;
    player_play(player, MOMENT_END);
    if (player->segment == segment)
        return;
    analysis->packed_weight = 0;
    if (is_for_index(analysis))
        index_add_extra(&player->recording->index, segment, EXTRA_ANALYSIS, &analysis->packed);
    analysis->packed.length = 0;
}

bool analysis_catch_up(struct analysis *analysis, struct error *err)
{
    while (player_skip_segments(analysis->player, analysis_skip, analysis, err)) {
        enum cast_step step = player_peek(analysis->player, MOMENT_END, err);
        if (step != CAST_GOT_EVENT) {
            term_report_prompt(analysis->player->term);
            return step == CAST_AT_END;
        }
        analysis_play(analysis);
    }
    return false;
}

static enum outcome outcome_of_run(const struct analysis *analysis)
{
    const char *reason = json_text(analysis->facts.kill, "reason");
    if (analysis->commands.outcome != OUTCOME_UNKNOWN)
        return analysis->commands.outcome;
    if (reason && strcmp(reason, "timeout") == 0)
        return OUTCOME_TIMEOUT;
    if (analysis->exit_code <= 0)
        return outcome_of_status(analysis->exit_code);
    /* A script that has done its steps ends its command. */
    if (json_is(analysis->facts.exit, "signal", "SIGINT") || analysis->exit_code == 128 + SIGINT ||
        (reason && strcmp(reason, "end of script") == 0))
        return OUTCOME_INTERRUPTED;
    return reason                                      ? OUTCOME_CANCELLED
           : json_text(analysis->facts.exit, "signal") ? OUTCOME_KILLED
                                                       : OUTCOME_FAILED;
}

static void add_run(struct analysis *analysis)
{
    const struct player *player = analysis->player;
    const struct source *source = &player->recording->source;
    struct command *run = &analysis->commands.run;
    run_facts_read(&analysis->facts, source->path, &source->header);
    analysis->exit_code = json_integer(analysis->facts.exit, "exitCode", analysis->exit_code);
    if (!run->text)
        run->text = mem_string(json_text(analysis->facts.start, "command"));
    run->folder = mem_string(json_text(analysis->facts.start, "cwd"));
    const struct boundary end = {MAX(player->time, eventlog_time(analysis->facts.exit)), ANY_STEP,
                                 term_char_count(player->term), 0};
    commands_add_run(&analysis->commands, end, analysis->exit_code, outcome_of_run(analysis));
}

void analysis_end(struct analysis *analysis)
{
    term_report_prompt(analysis->player->term);
    add_run(analysis);
    term_unobserve(analysis->player->term, &analysis->observer);
    analysis->player = NULL;
}

bool analysis_read(struct analysis *analysis, struct recording *recording, struct error *err)
{
    struct player player;
    player_open(&player, recording, PLAYER_UNMASKED);
    analysis_begin(analysis, &player);
    bool ok = analysis_catch_up(analysis, err);
    analysis_end(analysis);
    player_close(&player);
    return ok;
}

void analysis_free(struct analysis *analysis)
{
    commands_free(&analysis->commands);
    run_facts_free(&analysis->facts);
    error_pages_free(&analysis->error_pages);
    buf_free(&analysis->packed);
}
