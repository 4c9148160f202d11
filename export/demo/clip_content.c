#include "export/demo/clip_content.h"

#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "formats/base/text.h"
#include "snap/scene/content.h"

/* A screen is still changing if it did so this often, when it is sampled over this long. */
enum { MANY_CHANGES = 2 };
#define RECENTLY (600 * MILLISECOND)
#define SAMPLE_INTERVAL (30 * MILLISECOND)

/* Only options that differ from their defaults count, so that a new option changes nothing. */
static void describe_options(const struct field *fields, const struct export_options *options,
                             struct buf *out)
{
    const struct export_options defaults = export_options_default();
    for (const struct field *field = fields; field->type; field++) {
        struct buf value = {0};
        struct buf usual = {0};
        field_describe(field, options, &value);
        field_describe(field, &defaults, &usual);
        if (text_choice("output|format|check|jobs", field->name) < 0 &&
            strcmp(buf_string(&value), buf_string(&usual)) != 0)
            buf_printf(out, "%s %s\n", field->name, value.data);
        buf_free(&value);
        buf_free(&usual);
    }
}

/* What is typed is left out: it may be a password, and any other text is on the screens. */
static void describe_steps(const struct script *script, struct buf *out)
{
    for (size_t i = 0; i < script->count; i++) {
        cJSON *request = cJSON_Duplicate(script->steps[i].verb.request, true);
        cJSON_DeleteItemFromObjectCaseSensitive(request, "data");
        cJSON_DeleteItemFromObjectCaseSensitive(request, "keys");
        json_write_line(out, request);
        cJSON_Delete(request);
    }
}

static struct step_screen *add_screen(struct clip_content *content)
{
    content->screens = mem_grow(content->screens, &content->capacity, content->count + 1,
                                sizeof *content->screens);
    content->screens[content->count] = (struct step_screen){0};
    return &content->screens[content->count++];
}

static struct shown_rows read_rows(const struct player *player, struct rect crop)
{
    const struct grid *grid = term_screen(player->term)->grid;
    struct shown_rows rows = {0};
    for (int y = crop.top; y < MIN(crop.bottom, grid->rows); y++)
        shown_rows_add_cells(&rows, y, grid->screen[y], crop, grid->cols);
    return rows;
}

static uint32_t checksum_at(const struct shown_rows *rows, size_t index)
{
    return index < rows->count ? rows->items[index].checksum : 0;
}

/* SIZE_MAX if none does. */
static size_t first_that_differs(const struct shown_rows *a, const struct shown_rows *b)
{
    for (size_t i = 0; i < MAX(a->count, b->count); i++)
        if (checksum_at(a, i) != checksum_at(b, i))
            return i;
    return SIZE_MAX;
}

static void keep_first(struct shown_rows *rows, size_t count)
{
    while (rows->count > count)
        free(rows->items[--rows->count].text);
}

/* One pass samples the screen ahead of each step's end, and remembers the latest changes. */
struct sampler {
    struct player player;
    struct rect crop;
    struct shown_rows rows;
    micros time;
    struct change {
        micros time;
        size_t row;
    } changes[RECENTLY / SAMPLE_INTERVAL];
    size_t change_count;
};

static bool sample(struct sampler *sampler, struct moment at, struct error *err)
{
    if (!player_run_to(&sampler->player, at, err))
        return false;
    struct shown_rows rows = read_rows(&sampler->player, sampler->crop);
    size_t row = first_that_differs(&sampler->rows, &rows);
    if (row != SIZE_MAX)
        sampler->changes[sampler->change_count++ % COUNT_OF(sampler->changes)] =
            (struct change){at.time, row};
    shown_rows_free(&sampler->rows);
    sampler->rows = rows;
    sampler->time = at.time;
    return true;
}

static bool read_screen(struct sampler *sampler, const struct step_end *end,
                        struct step_screen *screen, struct error *err)
{
    micros from = end->moment.time - RECENTLY;
    bool ok = true;
    for (micros time = MAX(from, sampler->time); ok && !end->is_at_rest && time < end->moment.time;
         time += SAMPLE_INTERVAL)
        ok = sample(sampler, (struct moment){time, ANY_STEP}, err);
    if (!ok || !sample(sampler, end->moment, err))
        return false;
    *screen =
        (struct step_screen){end->where, read_rows(&sampler->player, sampler->crop),
                             .scrolled = term_screen(sampler->player.term)->grid->history_count};
    size_t top = SIZE_MAX;
    int count = 0;
    for (size_t i = 0; i < MIN(sampler->change_count, COUNT_OF(sampler->changes)); i++) {
        count += sampler->changes[i].time > from;
        top = sampler->changes[i].time > from ? MIN(top, sampler->changes[i].row) : top;
    }
    screen->is_partial = !end->is_at_rest && count >= MANY_CHANGES;
    if (screen->is_partial)
        keep_first(&screen->rows, top);
    return true;
}

bool clip_content_read(struct clip_content *content, const struct demo *demo,
                       struct recording *recording, struct error *err)
{
    struct look look;
    struct buf text = {0};
    bool ok = look_open(&look, &demo->clip.look, &recording->header, true, err);
    struct sampler sampler = {.crop = look.crop};
    buf_printf(&text, "%dx%d\n", recording->header.size.cols, recording->header.size.rows);
    describe_options(export_fields, &demo->clip, &text);
    describe_options(editing_fields, &demo->clip, &text);
    describe_steps(&demo->script, &text);
    *content = (struct clip_content){
        .checksum = crc32_z(content_of_look(&look), (const Bytef *)text.data, text.length)};
    player_open(&sampler.player, recording, PLAYER_MASKED);
    for (size_t i = 0; ok && i < demo->step_end_count; i++)
        ok = read_screen(&sampler, &demo->step_ends[i], add_screen(content), err);
    player_close(&sampler.player);
    shown_rows_free(&sampler.rows);
    buf_free(&text);
    look_close(&look);
    return ok;
}

/* The checksum, and for each screen " SCROLLED=ROWS", with + for = if it is partial. */
char *clip_content_to_note(const struct clip_content *content)
{
    struct buf note = {0};
    buf_printf(&note, "%08x", content->checksum);
    for (const struct step_screen *screen = content->screens;
         screen < content->screens + content->count; screen++) {
        size_t count = screen->rows.count;
        while (!screen->is_partial && count > 0 && !screen->rows.items[count - 1].checksum)
            count--;
        buf_printf(&note, " %d%c", screen->scrolled, screen->is_partial ? '+' : '=');
        shown_rows_write_checksums(&screen->rows, count, &note);
    }
    return buf_string(&note);
}

static void read_note(struct clip_content *content, const char *note)
{
    char *at;
    *content = (struct clip_content){.checksum = strtoul(note, &at, 16)};
    while (*at == ' ') {
        struct step_screen *screen = add_screen(content);
        screen->scrolled = (int)strtol(at + 1, &at, 10);
        screen->is_partial = *at == '+';
        at = (char *)shown_rows_read_checksums(&screen->rows, at + is_among(*at, "+="));
    }
}

static bool screens_agree(const struct step_screen *stored, const struct step_screen *ours,
                          struct buf *details)
{
    size_t known = MIN(stored->is_partial ? stored->rows.count : SIZE_MAX,
                       ours->is_partial ? ours->rows.count : SIZE_MAX);
    if (first_that_differs(&stored->rows, &ours->rows) >= known ||
        (known != SIZE_MAX && stored->scrolled != ours->scrolled))
        return true;
    struct shown_rows before = stored->rows;
    struct shown_rows now = ours->rows;
    before.count = MIN(before.count, known);
    now.count = MIN(now.count, known);
    shown_rows_write_difference(&before, &now, details);
    return false;
}

static bool compare(const struct clip_content *stored, const struct clip_content *ours,
                    const char *path, struct buf *details, struct error *err)
{
    if (stored->checksum != ours->checksum || stored->count != ours->count)
        return fail_with(err, STATUS_NO_MATCH, "%s is out of date: its steps or its options differ",
                         path);
    for (size_t i = 0; i < ours->count; i++)
        if (!screens_agree(&stored->screens[i], &ours->screens[i], details))
            return fail_with(err, STATUS_NO_MATCH, "%s is out of date: the screen differs after %s",
                             path, ours->screens[i].where);
    return true;
}

bool clip_content_compare(const struct clip_content *content, const char *path, struct buf *details,
                          struct error *err)
{
    struct buf note = {0};
    struct clip_content stored = {0};
    bool ok = clip_note_read(path, &note) >= 0 ||
              fail_with(err, STATUS_NO_MATCH, "%s is out of date: %s", path,
                        access(path, F_OK) != 0
                            ? "it does not exist"
                            : "it has no note of its content, which an optimiser may have "
                              "stripped; make it again");
    if (ok)
        read_note(&stored, buf_string(&note));
    ok = ok && compare(&stored, content, path, details, err);
    clip_content_free(&stored);
    buf_free(&note);
    return ok;
}

void clip_content_free(struct clip_content *content)
{
    for (size_t i = 0; i < content->count; i++)
        shown_rows_free(&content->screens[i].rows);
    free(content->screens);
}
