#include "export/html/page_frames.h"

#include <stdlib.h>

#include "export/html/chunk.h"
#include "export/html/page.h"
#include "export/timeline/progress.h"
#include "replay/query/transcriber.h"
#include "snap/html/fragment.h"

enum { ACTIVITY_BINS = 240, MOST_ROWS_A_LINE = 64 };

struct shoot {
    struct footage *footage;
    struct player player;
    struct chunk chunk;
    cJSON *directory, *entry; /* of the chunks, and of this one */
    color colors[COLOR_SLOTS];
    bool reverse_video;
    struct size largest;
    double activity[ACTIVITY_BINS];
    int64_t bytes;

    struct transcriber transcriber;
    uint32_t line[MOST_ROWS_A_LINE];
    size_t line_rows, landmarks_passed;
    int64_t line_count;
    micros line_time;

    struct observer sightings;
    struct map sighted;
    struct entries before_sighting;
    struct buf last_sighted;
    uint64_t last_sighted_row;
};

static void begin_chunk(struct shoot *shoot)
{
    shoot->entry = json_push_object(shoot->directory);
    json_add_count(shoot->entry, "line", shoot->line_count);
    shoot->last_sighted_row = 0;
    map_free(&shoot->sighted, NULL);
}

static void end_chunk(struct shoot *shoot)
{
    struct buf json = {0};
    chunk_write(&shoot->chunk, &json);
    shoot->bytes += page_write_block(&json, shoot->footage->blocks);
    buf_free(&json);
}

static void end_line(struct shoot *shoot)
{
    entries_add(&shoot->chunk.lines, shoot->line_time, shoot->line, shoot->line_rows);
    shoot->line_count++;
    shoot->line_rows = 0;
}

/* A chunk's styles hold for one palette. A line that is under way is broken there. */
static void make_room(struct shoot *shoot)
{
    const struct screen *screen = term_screen(shoot->player.term);
    bool is_recolored = screen->reverse_video != shoot->reverse_video ||
                        memcmp(screen->colors, shoot->colors, sizeof shoot->colors) != 0;
    if (!is_recolored && !chunk_is_full(&shoot->chunk))
        return;
    if (shoot->line_rows > 0)
        end_line(shoot);
    end_chunk(shoot);
    begin_chunk(shoot);
    shoot->reverse_video = screen->reverse_video;
    memcpy(shoot->colors, screen->colors, sizeof shoot->colors);
}

static void pass_landmarks(struct shoot *shoot, uint64_t write)
{
    const struct footage *footage = shoot->footage;
    for (; shoot->landmarks_passed < footage->landmark_count &&
           footage->landmarks[shoot->landmarks_passed].writes < write;
         shoot->landmarks_passed++)
        cJSON_SetNumberValue(footage->landmarks[shoot->landmarks_passed].line,
                             (double)shoot->line_count);
}

/* Cells count their writes in 32 bits. 0 if it has none. */
static uint64_t first_write(const struct shoot *shoot, const struct row *row)
{
    uint64_t writes = term_writes(shoot->player.term);
    for (int x = 0; x < row->length; x++)
        if (row->cells[x].write)
            return writes - (uint32_t)((uint32_t)writes - row->cells[x].write);
    return 0;
}

/* A row that was written in a part that is left out may still leave the screen in one that is kept.
 */
static void take_piece(void *user, const struct transcript_piece *piece)
{
    struct shoot *shoot = user;
    if (piece->row && timeline_keeps(shoot->footage->timeline, piece->row->time)) {
        for (size_t i = 0; i < piece->blank_lines && shoot->line_rows == 0; i++)
            end_line(shoot);
        if (shoot->line_rows == 0) {
            make_room(shoot);
            pass_landmarks(shoot, first_write(shoot, piece->row));
        }
        shoot->line_time = piece->row->time;
        shoot->line[shoot->line_rows++] =
            chunk_add_row(&shoot->chunk, term_screen(shoot->player.term), piece->row);
    }
    if (shoot->line_rows == MOST_ROWS_A_LINE || (piece->ends && shoot->line_rows > 0))
        end_line(shoot);
}

/* A line that only grows, as when it is typed, is kept as it ends up. */
static bool extends_last_sighting(struct shoot *shoot, struct sighting *sighting)
{
    const struct buf *text = &sighting_line(sighting)->text;
    struct buf *last = &shoot->last_sighted;
    uint64_t row = grid_row(sighting->grid, sighting->first_row)->id;
    bool extends = row == shoot->last_sighted_row && text->length >= last->length &&
                   memcmp(text->data, buf_string(last), last->length) == 0;
    shoot->last_sighted_row = row;
    last->length = 0;
    buf_add(last, text->data, text->length);
    return extends;
}

static void take_sighting(void *user, const struct term_event *event)
{
    struct shoot *shoot = user;
    struct sighting *sighting = event->line;
    if (sighting->first_changed > sighting->last_changed ||
        sighting_line(sighting)->text.length == 0)
        return;
    if (shoot->line_rows == 0)
        make_room(shoot);
    uint32_t rows[MAX_SCREEN_SIDE + 1] = {
        (uint32_t)grid_row(sighting->grid, sighting->first_row)->id};
    size_t count = 0;
    for (int y = sighting->first_row; y <= sighting->last_row; y++)
        rows[++count] = chunk_add_row(&shoot->chunk, term_screen(shoot->player.term),
                                      grid_row(sighting->grid, y));
    uint64_t key = mem_hash(rows, (count + 1) * sizeof *rows);
    if (map_get(&shoot->sighted, key))
        return;
    map_put(&shoot->sighted, key, shoot);
    struct entries *seen = &shoot->chunk.seen;
    if (extends_last_sighting(shoot, sighting))
        *seen = (struct entries){
            {seen->json.data, shoot->before_sighting.json.length, seen->json.capacity},
            shoot->before_sighting.time,
            shoot->before_sighting.row};
    shoot->before_sighting = *seen;
    entries_add(seen, event->time, rows + 1, count);
}

static void add_frame(struct shoot *shoot, micros time)
{
    const struct screen *screen = term_screen(shoot->player.term);
    struct images *images = &shoot->footage->look->images;
    make_room(shoot);
    if (!shoot->chunk.first_frame_bytes)
        json_add_count(shoot->entry, "time", time);
    chunk_add_frame(&shoot->chunk, screen, time);
    shoot->largest = (struct size){GREATER(shoot->largest.cols, screen->grid->cols),
                                   GREATER(shoot->largest.rows, screen->grid->rows)};
    images->faults |= shoot->footage->look->options.images ? screen->gallery->faults : 0;
    if (images_are_crowded(images))
        images_sweep(images);
}

static void note_activity(struct shoot *shoot, const struct cast_event *event)
{
    micros start = shoot->footage->timeline->parts->from.time;
    double share = (double)(event->time - start) / (double)GREATER(shoot->footage->end - start, 1);
    shoot->activity[(int)(LESSER(GREATER(share, 0), 1) * (ACTIVITY_BINS - 1))] +=
        (double)event->length;
}

static bool refuse_size(const struct shoot *shoot, struct error *err)
{
    return fail(err,
                "the page would be over the limit of %s; choose a range with --from and --to, such "
                "as --to %s",
                format_bytes(shoot->footage->most_bytes).text,
                format_time(shoot->player.time - shoot->player.time / 10).text);
}

static bool play_part(struct shoot *shoot, struct range part, struct progress *progress,
                      struct error *err)
{
    struct player *player = &shoot->player;
    micros time = player_time_at(player, part.from);
    enum cast_step step;
    bool is_drawn = false;
    while ((step = player_peek(player, part.to, err)) == CAST_GOT_EVENT) {
        if (player->event.time > time && !is_drawn)
            add_frame(shoot, time);
        is_drawn |= player->event.time > time;
        if (player->event.code == CAST_OUTPUT || player->event.code == CAST_RESIZE) {
            time = GREATER(time, player->event.time);
            is_drawn = false;
            note_activity(shoot, &player->event);
        }
        player_play(player, part.to);
        progress_show(progress, player->time);
        if (shoot->bytes > shoot->footage->most_bytes)
            return refuse_size(shoot, err);
    }
    if (!is_drawn)
        add_frame(shoot, time);
    return step != CAST_FAILED;
}

static bool shoot_part(struct shoot *shoot, struct range part, struct progress *progress,
                       struct error *err)
{
    if (!player_seek(&shoot->player, part.from, err))
        return false;
    /* A terminal that was restored counts its revisions anew. */
    map_free(&shoot->chunk.by_revision, free);
    if (!shoot->footage->with_text)
        return play_part(shoot, part, progress, err);
    shoot->transcriber = (struct transcriber){take_piece, shoot, .from = part.from.time};
    shoot->sightings = (struct observer){TERM_LINE, take_sighting, shoot, NULL};
    transcriber_begin(&shoot->transcriber, shoot->player.term);
    term_observe(shoot->player.term, &shoot->sightings);
    bool ok = play_part(shoot, part, progress, err);
    term_unobserve(shoot->player.term, &shoot->sightings);
    transcriber_end(&shoot->transcriber);
    return ok;
}

static int compare_landmarks(const void *first, const void *second)
{
    uint64_t a = ((const struct landmark *)first)->writes;
    uint64_t b = ((const struct landmark *)second)->writes;
    return (a > b) - (a < b);
}

static void wrap_up(struct shoot *shoot)
{
    struct footage *footage = shoot->footage;
    const struct screen *screen = term_screen(shoot->player.term);
    pass_landmarks(shoot, UINT64_MAX);
    end_chunk(shoot);
    json_add_count(footage->manifest, "lineCount", shoot->line_count);
    json_add_count(footage->manifest, "cols", shoot->largest.cols);
    json_add_count(footage->manifest, "rows", shoot->largest.rows);
    cJSON_AddItemToObject(footage->manifest, "activity",
                          cJSON_CreateDoubleArray(shoot->activity, ACTIVITY_BINS));
    fragment_write(footage->look, screen,
                   (struct rect){0, 0, screen->grid->cols, screen->grid->rows},
                   &footage->last_screen_css, &footage->last_screen);
}

bool footage_shoot(struct footage *footage, struct error *err)
{
    const struct timeline *timeline = footage->timeline;
    struct shoot shoot = {footage, .chunk.book.look = footage->look,
                          .directory = cJSON_AddArrayToObject(footage->manifest, "chunks")};
    struct progress progress;
    if (footage->landmark_count > 0)
        qsort(footage->landmarks, footage->landmark_count, sizeof *footage->landmarks,
              compare_landmarks);
    progress_start(&progress, footage->end);
    player_open(&shoot.player, timeline->recording, PLAYER_MASKED);
    begin_chunk(&shoot);
    bool ok = true;
    for (size_t i = 0; ok && i < timeline->count; i++)
        ok = shoot_part(&shoot, timeline->parts[i], &progress, err);
    if (ok)
        wrap_up(&shoot);
    ok = ok && (shoot.bytes <= footage->most_bytes || refuse_size(&shoot, err));
    progress_end(&progress);
    player_close(&shoot.player);
    chunk_free(&shoot.chunk);
    map_free(&shoot.sighted, NULL);
    buf_free(&shoot.last_sighted);
    return ok;
}
