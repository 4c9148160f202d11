#include "replay/analysis/analysis.h"

struct packed_item {
    bool is_error;    /* and then the mark has only a time and a text */
    struct mark mark; /* its two texts follow, each with a NUL */
};

static void pack(struct buf *out, bool is_error, const struct mark *mark)
{
    struct packed_item item;
    memset(&item, 0, sizeof item);
    item.is_error = is_error;
    item.mark = *mark;
    item.mark.text = item.mark.folder = NULL;
    buf_add(out, &item, sizeof item);
    buf_add(out, mark->text, strlen(mark->text) + 1);
    buf_add(out, mark->folder, strlen(mark->folder) + 1);
}

static void set_line(struct error_line *line, micros time, const char *text)
{
    line->time = time;
    line->text.length = 0;
    buf_add_string(&line->text, text);
    buf_string(&line->text);
}

static void note_error(struct error_lines *errors, micros time, const char *text)
{
    if (errors->first.text.length == 0)
        set_line(&errors->first, time, text);
    set_line(&errors->last, time, text);
}

static bool may_be_error(const struct story *story, const struct row *row)
{
    char sketch[MAX_SCREEN_SIDE + 1];
    row_sketch(row, sketch);
    return error_words_may_match(story->words, sketch, row->length);
}

/* A line is judged as its first row leaves, as all of it is still there. */
static void look_at_departure(struct story *story, struct departure left)
{
    if (left.from > 0 || left.row->is_typed || !left.grid)
        return;
    if (!left.row->wrapped && !may_be_error(story, left.row))
        return;
    bool continues_line =
        left.y > -left.grid->history_count && grid_row(left.grid, left.y - 1)->wrapped;
    if (continues_line)
        return;
    const struct buf *text = &story->line.text;
    line_read(&story->line, left.grid, left.y);
    if (!error_words_match(story->words, text))
        return;
    const char *trimmed = text->data + strspn(text->data, " ");
    note_error(&story->errors, line_time(&story->line), trimmed);
    note_error(&story->local, line_time(&story->line), trimmed);
}

static bool is_for_index(const struct story *story)
{
    return story->player->recording->index.grows;
}

static void notify(void *user, const struct term_event *event)
{
    struct story *story = user;
    if (event->kind == TERM_ROW_LEAVES) {
        look_at_departure(story, event->departure);
        return;
    }
    commands_take(&story->commands, event->mark);
    if (is_for_index(story))
        pack(&story->packed, false, event->mark);
}

void story_begin(struct story *story, struct player *player)
{
    *story = (struct story){.player = player,
                            .observer = {TERM_MARK | TERM_ROW_LEAVES, notify, story, NULL},
                            .words = error_words_new()};
    term_observe(player->term, &story->observer);
}

bool story_skip(void *user, const struct stretch *stretch)
{
    struct story *story = user;
    struct index *index = &story->player->recording->index;
    struct buf *packed = &story->packed;
    if (!index_read_extra(index, stretch - index->stretches, EXTRA_STORY, packed))
        return false;
    for (size_t at = 0; at < packed->length;) {
        struct packed_item item;
        const char *next = packed->data + at;
        mem_take(&next, &item, sizeof item);
        item.mark.text = next;
        item.mark.folder = next + strlen(next) + 1;
        at = item.mark.folder + strlen(item.mark.folder) + 1 - packed->data;
        if (item.is_error)
            note_error(&story->errors, item.mark.at.time, item.mark.text);
        else
            commands_take(&story->commands, &item.mark);
    }
    packed->length = 0;
    return true;
}

static void pack_error(struct story *story, struct error_line *line)
{
    if (line->text.length > 0)
        pack(&story->packed, true,
             &(struct mark){.at.time = line->time, .text = line->text.data, .folder = ""});
    line->text.length = 0;
}

void story_play(struct story *story)
{
    struct player *player = story->player;
    size_t stretch = player->stretch;
    player_play(player, MOMENT_END);
    if (player->stretch == stretch)
        return;
    pack_error(story, &story->local.first);
    pack_error(story, &story->local.last);
    if (is_for_index(story))
        index_add_extra(&player->recording->index, stretch, EXTRA_STORY, &story->packed);
    story->packed.length = 0;
}

bool story_catch_up(struct story *story, struct error *err)
{
    while (player_leap(story->player, story_skip, story, err)) {
        enum cast_step step = player_peek(story->player, MOMENT_END, err);
        if (step != CAST_GOT_EVENT)
            return step == CAST_AT_END;
        story_play(story);
    }
    return false;
}

void story_end(struct story *story)
{
    term_unobserve(story->player->term, &story->observer);
    term_show_remaining_rows(story->player->term, story->observer);
    story->player = NULL;
}

bool story_read(struct story *story, struct recording *recording, struct error *err)
{
    struct player player;
    player_open(&player, recording, PLAYER_UNMASKED);
    story_begin(story, &player);
    bool ok = story_catch_up(story, err);
    story_end(story);
    player_close(&player);
    return ok;
}

static void error_lines_free(struct error_lines *errors)
{
    buf_free(&errors->first.text);
    buf_free(&errors->last.text);
}

void story_free(struct story *story)
{
    commands_free(&story->commands);
    error_lines_free(&story->errors);
    error_lines_free(&story->local);
    error_words_free(story->words);
    line_free(&story->line);
    buf_free(&story->packed);
}
