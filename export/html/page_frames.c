#include "export/html/page_frames.h"

#include <stdlib.h>

#include "export/html/blocks.h"
#include "export/html/chunk.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/analysis/transcriber.h"
#include "snap/html/fragment.h"

enum { ACTIVITY_BINS = 240, MAX_ROWS_A_LINE = 64 };

struct frames_pass {
    struct page_frames *frames;
    struct player player;
    struct chunk chunk;
    cJSON *directory, *entry; /* of the chunks, and of this one */
    color colors[COLOR_SLOTS];
    bool reverse_video;
    struct size largest;
    double activity[ACTIVITY_BINS];
    struct block_writer *blocks;
    int64_t bytes;

    struct transcriber transcriber;
    uint32_t line[MAX_ROWS_A_LINE];
    size_t line_rows, line_units, bounds_passed;
    int64_t line_count;
    micros line_time;

    struct observer line_events;
    struct map sighted;
    struct entries before_line_event;
    struct buf last_sighted;
    uint64_t last_sighted_row;
};

static void begin_chunk(struct frames_pass *pass)
{
    pass->entry = json_push_object(pass->directory);
    json_add_count(pass->entry, "line", pass->line_count);
    pass->last_sighted_row = 0;
    map_free(&pass->sighted, NULL);
}

static void end_chunk(struct frames_pass *pass)
{
    struct buf json = {0};
    chunk_write(&pass->chunk, &json);
    pass->bytes = block_writer_add(pass->blocks, &json);
}

static void end_line(struct frames_pass *pass)
{
    entries_add(&pass->chunk.lines, pass->line_time, 0, pass->line, pass->line_rows);
    pass->line_count++;
    pass->line_rows = pass->line_units = 0;
}

/* Starts a new chunk when this one is full or the palette changes. An open line is split there. */
static void make_room(struct frames_pass *pass)
{
    const struct screen *screen = term_screen(pass->player.term);
    bool is_recolored = screen->reverse_video != pass->reverse_video ||
                        memcmp(screen->colors, pass->colors, sizeof pass->colors) != 0;
    if (!is_recolored && !chunk_is_full(&pass->chunk))
        return;
    if (pass->line_rows > 0)
        end_line(pass);
    end_chunk(pass);
    begin_chunk(pass);
    pass->reverse_video = screen->reverse_video;
    memcpy(pass->colors, screen->colors, sizeof pass->colors);
}

static const struct output_bound *next_bound(const struct frames_pass *pass, uint64_t before_char)
{
    const struct output_bound *next = pass->frames->bounds + pass->bounds_passed;
    return pass->bounds_passed < pass->frames->bound_count && next->char_count < before_char ? next
                                                                                             : NULL;
}

static void pass_bounds(struct frames_pass *pass, uint64_t char_id, bool only_starts)
{
    for (const struct output_bound *next;
         (next = next_bound(pass, char_id)) && !(only_starts && next->is_end);
         pass->bounds_passed++)
        json_add_count(next->command, next->is_end ? "endLine" : "firstLine", pass->line_count);
}

/* In units of UTF-16, by which a browser counts. */
static size_t length_of_cells(const struct row *row, int count)
{
    struct buf text = {0};
    size_t units = 0;
    row_write_text(row, 0, count, &text);
    for (size_t i = 0; i < text.length; i++)
        units += is_continuation_byte(text.data[i]) ? 0 : (uint8_t)text.data[i] >= 0xf0 ? 2 : 1;
    buf_free(&text);
    return units;
}

/* Output without a final newline shares its line with the next prompt. */
static void note_end_in_row(struct frames_pass *pass, const struct transcript_row *piece)
{
    const struct row *row = piece->row;
    const struct output_bound *next = next_bound(pass, term_char_count(pass->player.term));
    if (!next || !next->is_end || json_get(next->command, "lastLength"))
        return;
    for (int x = 0; x < row->length; x++) {
        if (row->cells[x].char_id &&
            term_widen_char_id(pass->player.term, row->cells[x].char_id) > next->char_count) {
            json_add_count(next->command, "lastLength",
                           (int64_t)(pass->line_units + length_of_cells(row, x)));
            return;
        }
    }
    pass->line_units += piece->ends ? 0 : length_of_cells(row, row->length);
}

/* Widens the row's first 32-bit character id to 64 bits. 0 if the row has none. */
static uint64_t first_char_id(const struct frames_pass *pass, const struct row *row)
{
    uint64_t char_count = term_char_count(pass->player.term);
    for (int x = 0; x < row->length; x++)
        if (row->cells[x].char_id)
            return char_count - (uint32_t)((uint32_t)char_count - row->cells[x].char_id);
    return 0;
}

/* A row written in a part that was cut can scroll off in a part that is kept. It is left out. */
static void take_piece(void *user, const struct transcript_row *piece)
{
    struct frames_pass *pass = user;
    if (piece->row && timeline_keeps(pass->frames->timeline, piece->row->time)) {
        /* Blank lines belong to the command that has started before them. */
        if (pass->line_rows == 0)
            pass_bounds(pass, first_char_id(pass, piece->row), true);
        for (size_t i = 0; i < piece->blank_lines && pass->line_rows == 0; i++)
            end_line(pass);
        if (pass->line_rows == 0) {
            make_room(pass);
            pass_bounds(pass, first_char_id(pass, piece->row), false);
        }
        note_end_in_row(pass, piece);
        pass->line_time = piece->row->time;
        pass->line[pass->line_rows++] =
            chunk_add_row(&pass->chunk, term_screen(pass->player.term), piece->row);
    }
    if (pass->line_rows == MAX_ROWS_A_LINE || (piece->ends && pass->line_rows > 0))
        end_line(pass);
}

/* Of a line that only grows, as when it is typed, only the final form is kept. */
static bool extends_last_line(struct frames_pass *pass, struct line_event *line_event)
{
    const struct buf *text = &line_event_line(line_event)->text;
    struct buf *last = &pass->last_sighted;
    uint64_t row = grid_row(line_event->grid, line_event->first_row)->id;
    bool extends = row == pass->last_sighted_row && text->length >= last->length &&
                   memcmp(text->data, buf_string(last), last->length) == 0;
    pass->last_sighted_row = row;
    last->length = 0;
    buf_add(last, text->data, text->length);
    return extends;
}

static void take_line_event(void *user, const struct term_event *event)
{
    struct frames_pass *pass = user;
    struct line_event *line_event = event->line;
    if (line_event->first_changed > line_event->last_changed ||
        line_event_line(line_event)->text.length == 0)
        return;
    if (pass->line_rows == 0)
        make_room(pass);
    uint32_t rows[MAX_SCREEN_SIDE + 1];
    rows[0] = (uint32_t)grid_row(line_event->grid, line_event->first_row)->id;
    size_t count = 0;
    for (int y = line_event->first_row; y <= line_event->last_row; y++)
        rows[++count] = chunk_add_row(&pass->chunk, term_screen(pass->player.term),
                                      grid_row(line_event->grid, y));
    uint64_t key = mem_hash(rows, (count + 1) * sizeof *rows);
    if (map_get(&pass->sighted, key))
        return;
    map_put(&pass->sighted, key, pass);
    struct entries *seen = &pass->chunk.seen;
    if (extends_last_line(pass, line_event))
        *seen = (struct entries){
            {seen->json.data, pass->before_line_event.json.length, seen->json.capacity},
            pass->before_line_event.time,
            pass->before_line_event.place,
            pass->before_line_event.row};
    pass->before_line_event = *seen;
    entries_add(seen, event->time, rows[0], rows + 1, count);
}

static void add_frame(struct frames_pass *pass, micros time)
{
    const struct screen *screen = term_screen(pass->player.term);
    struct images *images = &pass->frames->look->images;
    make_room(pass);
    if (!pass->chunk.first_frame_bytes)
        json_add_count(pass->entry, "time", time);
    chunk_add_frame(&pass->chunk, screen, time);
    pass->largest = (struct size){MAX(pass->largest.cols, screen->grid->cols),
                                  MAX(pass->largest.rows, screen->grid->rows)};
    images->faults |= pass->frames->look->options.images ? screen->image_store->faults : 0;
    if (images_need_sweep(images))
        images_sweep(images);
}

static void note_activity(struct frames_pass *pass, const struct cast_event *event)
{
    micros start = pass->frames->timeline->parts->from.time;
    double share = (double)(event->time - start) / (double)MAX(pass->frames->end - start, 1);
    pass->activity[(int)(MIN(MAX(share, 0), 1) * (ACTIVITY_BINS - 1))] += (double)event->length;
}

static bool refuse_size(const struct frames_pass *pass, struct error *err)
{
    return fail(err,
                "the page would be over the limit of %s; choose a range with --from and --to, such "
                "as --to %s",
                format_bytes(pass->frames->max_bytes).text,
                format_time(pass->player.time - pass->player.time / 10).text);
}

static bool play_part(struct frames_pass *pass, struct range part, struct error *err)
{
    struct player *player = &pass->player;
    micros time = player_time_at(player, part.from);
    enum cast_step step;
    bool is_drawn = false;
    while ((step = player_peek(player, part.to, err)) == CAST_GOT_EVENT) {
        if (player->event.time > time && !is_drawn)
            add_frame(pass, time);
        is_drawn |= player->event.time > time;
        if (player->event.code == CAST_OUTPUT || player->event.code == CAST_RESIZE) {
            time = MAX(time, player->event.time);
            is_drawn = false;
            note_activity(pass, &player->event);
        }
        player_play(player, part.to);
        report_progress(player->time, pass->frames->end + 1);
        if (pass->bytes > pass->frames->max_bytes)
            return refuse_size(pass, err);
    }
    if (!is_drawn)
        add_frame(pass, time);
    return step != CAST_FAILED;
}

static bool write_part(struct frames_pass *pass, struct range part, struct error *err)
{
    if (!player_seek(&pass->player, part.from, err))
        return false;
    /* A terminal that was restored counts its revisions anew. */
    map_free(&pass->chunk.by_revision, NULL);
    if (!pass->frames->with_text)
        return play_part(pass, part, err);
    pass->transcriber = (struct transcriber){take_piece, pass, .from = part.from.time};
    pass->line_events = (struct observer){TERM_LINE, take_line_event, pass, NULL};
    transcriber_begin(&pass->transcriber, pass->player.term);
    term_observe(pass->player.term, &pass->line_events);
    bool ok = play_part(pass, part, err);
    term_unobserve(pass->player.term, &pass->line_events);
    transcriber_end(&pass->transcriber);
    return ok;
}

static int compare_bounds(const void *first, const void *second)
{
    const struct output_bound *a = first;
    const struct output_bound *b = second;
    return a->char_count == b->char_count  ? a->is_end - b->is_end
           : a->char_count > b->char_count ? 1
                                           : -1;
}

static void wrap_up(struct frames_pass *pass)
{
    struct page_frames *frames = pass->frames;
    const struct screen *screen = term_screen(pass->player.term);
    pass_bounds(pass, UINT64_MAX, false);
    end_chunk(pass);
    json_add_count(frames->manifest, "lineCount", pass->line_count);
    json_add_count(frames->manifest, "cols", pass->largest.cols);
    json_add_count(frames->manifest, "rows", pass->largest.rows);
    cJSON_AddItemToObject(frames->manifest, "activity",
                          cJSON_CreateDoubleArray(pass->activity, ACTIVITY_BINS));
    fragment_write(frames->look, screen,
                   (struct rect){0, 0, screen->grid->cols, screen->grid->rows},
                   &frames->last_screen_css, &frames->last_screen);
}

bool page_frames_write(struct page_frames *frames, struct error *err)
{
    const struct timeline *timeline = frames->timeline;
    struct frames_pass pass = {frames, .chunk.table.look = frames->look,
                               .directory = cJSON_AddArrayToObject(frames->manifest, "chunks")};
    if (frames->bound_count > 0)
        qsort(frames->bounds, frames->bound_count, sizeof *frames->bounds, compare_bounds);
    player_open(&pass.player, timeline->recording, PLAYER_MASKED);
    pass.blocks = block_writer_new(frames->blocks);
    begin_chunk(&pass);
    bool ok = true;
    for (size_t i = 0; ok && i < timeline->count; i++)
        ok = write_part(&pass, timeline->parts[i], err);
    if (ok)
        wrap_up(&pass);
    pass.bytes = block_writer_close(pass.blocks);
    ok = ok && (pass.bytes <= frames->max_bytes || refuse_size(&pass, err));
    report_progress(0, 0);
    player_close(&pass.player);
    chunk_free(&pass.chunk);
    map_free(&pass.sighted, NULL);
    buf_free(&pass.last_sighted);
    return ok;
}
