#include "export/html/chunk.h"

#include <inttypes.h>

#include "formats/json/json_string.h"

/* About what a browser unpacks in 10 ms. */
enum { DEFAULT_BYTES = 1 << 18, BYTES_FOR_A_FIRST_FRAME = 4 };

/* A map holds pointers that are not NULL, so a row's number is stored as one, from 1. */
static void remember(struct map *map, uint64_t key, uint32_t number)
{
    map_put(map, key, (void *)(number + (uintptr_t)1)); // NOLINT(performance-no-int-to-ptr)
}

static uint32_t number_in(const void *remembered)
{
    return (uintptr_t)remembered - 1;
}

static uint32_t number_content(struct chunk *chunk)
{
    if (chunk->runs.count == 0)
        return 0;
    size_t start = chunk->rows.length;
    buf_add_char(&chunk->rows, ',');
    row_runs_write_json(&chunk->runs, &chunk->rows);
    uint64_t key = mem_hash(chunk->rows.data + start, chunk->rows.length - start);
    const void *known = map_get(&chunk->by_content, key);
    if (known)
        chunk->rows.length = start;
    else
        remember(&chunk->by_content, key, ++chunk->row_count);
    return known ? number_in(known) : chunk->row_count;
}

uint32_t chunk_add_row(struct chunk *chunk, const struct screen *screen, const struct row *row)
{
    enum { MAX_REVISIONS = 1 << 16 };
    uint64_t key = row->revision << 1 | row->wrapped;
    const void *known = map_get(&chunk->by_revision, key);
    if (known)
        return number_in(known);
    if (chunk->by_revision.count == MAX_REVISIONS)
        map_free(&chunk->by_revision, NULL);
    row_runs_fill(&chunk->runs, &chunk->table, screen, row, 0,
                  MAX(screen->grid->cols, row->length));
    uint32_t number = number_content(chunk);
    remember(&chunk->by_revision, key, number);
    return number;
}

static void begin_entry(struct entries *entries, micros time)
{
    buf_add_string(&entries->json, entries->json.length ? ",[" : "[");
    buf_add_integer(&entries->json, time - entries->time);
    entries->time = time;
}

static void add_number(struct entries *entries, int64_t number)
{
    buf_add_char(&entries->json, ',');
    buf_add_integer(&entries->json, number);
}

static void add_row_number(struct entries *entries, uint32_t row)
{
    add_number(entries, row - entries->row);
    entries->row = row;
}

void entries_add(struct entries *entries, micros time, int64_t place, const uint32_t *rows,
                 size_t count)
{
    begin_entry(entries, time);
    add_number(entries, place - entries->place);
    entries->place = place;
    for (size_t i = 0; i < count; i++)
        add_row_number(entries, rows[i]);
    buf_add_char(&entries->json, ']');
}

static size_t chunk_bytes(const struct chunk *chunk)
{
    return chunk->rows.length + chunk->table.bytes + chunk->frames.json.length +
           chunk->lines.json.length + chunk->seen.json.length;
}

bool chunk_add_frame(struct chunk *chunk, const struct screen *screen, micros time)
{
    const struct grid *grid = screen->grid;
    struct entries *frames = &chunk->frames;
    const struct entries before = *frames;
    size_t bytes_before = chunk_bytes(chunk);
    bool has_cursor = screen->cursor_visible && chunk->table.look->options.cursor;
    const int64_t frame[] = {grid->cols, grid->rows, has_cursor ? screen->cursor.x : 0,
                             has_cursor ? screen->cursor.y : -1};
    bool has_changed = memcmp(frame, chunk->last_frame, sizeof frame) != 0;
    memcpy(chunk->last_frame, frame, sizeof frame);
    begin_entry(frames, time);
    for (size_t i = 0; i < COUNT_OF(frame); i++)
        add_number(frames, frame[i]);
    for (int y = 0, last = 0; y < grid->rows; y++) {
        uint32_t row = chunk_add_row(chunk, screen, grid->screen[y]);
        if (row == chunk->on_screen[y])
            continue;
        add_number(frames, y - last);
        add_row_number(frames, row);
        chunk->on_screen[y] = row;
        last = y;
        has_changed = true;
    }
    buf_add_char(&frames->json, ']');
    if (!has_changed) {
        frames->json.length = before.json.length;
        frames->time = before.time;
    }
    if (!chunk->first_frame_bytes) {
        chunk->first_frame_bytes = chunk_bytes(chunk) - bytes_before;
        style_table_write_ground(&chunk->table, screen, &chunk->ground);
    }
    return has_changed;
}

bool chunk_is_full(const struct chunk *chunk)
{
    return chunk_bytes(chunk) > DEFAULT_BYTES + BYTES_FOR_A_FIRST_FRAME * chunk->first_frame_bytes;
}

static void write_string(const char *before, const char *text, struct buf *out)
{
    buf_add_string(out, before);
    json_string_write(out, text, strlen(text));
}

static void write_part(const char *before, const struct buf *json, struct buf *out)
{
    buf_add_string(out, before);
    buf_add(out, json->data, json->length);
}

void chunk_write(struct chunk *chunk, struct buf *out)
{
    struct style_table *table = &chunk->table;
    write_string("{\"ground\":", buf_string(&chunk->ground), out);
    buf_add_string(out, ",\"styles\":[[\"\",\"\"]");
    for (const struct run_style *style = table->styles;
         style && style < table->styles + table->count; style++) {
        write_string(",[", style->declarations, out);
        write_string(",", run_kind_class(style->kind), out);
        if (style->link)
            write_string(",", style->link, out);
        buf_add_char(out, ']');
    }
    buf_add_string(out, "],\"images\":{");
    for (size_t i = 0; i < table->image_count; i++)
        buf_printf(out, "%s\"--i%" PRIx64 "\":\"%s\"", i ? "," : "", table->images[i].key,
                   buf_string(&table->images[i].base64));
    write_part("},\"rows\":[\"\"", &chunk->rows, out);
    write_part("],\"frames\":[", &chunk->frames.json, out);
    write_part("],\"lines\":[", &chunk->lines.json, out);
    write_part("],\"seen\":[", &chunk->seen.json, out);
    buf_add_string(out, "]}");
    chunk_free(chunk);
}

void chunk_free(struct chunk *chunk)
{
    style_table_empty(&chunk->table);
    row_runs_free(&chunk->runs);
    buf_free(&chunk->rows);
    buf_free(&chunk->ground);
    buf_free(&chunk->frames.json);
    buf_free(&chunk->lines.json);
    buf_free(&chunk->seen.json);
    map_free(&chunk->by_revision, NULL);
    map_free(&chunk->by_content, NULL);
    *chunk = (struct chunk){.table = chunk->table};
}
