#include "export/timeline/timeline.h"

#include <stdlib.h>

#include "export/timeline/closing_exit.h"
#include "export/timeline/key_cues.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/position.h"

static int compare_starts(const void *first, const void *second)
{
    const struct range *a = first;
    const struct range *b = second;
    return moment_before(b->from, a->from) - moment_before(a->from, b->from);
}

static bool find_cut(struct recording *recording, const char *const *texts, struct moment after,
                     struct range *cut, struct error *err)
{
    if (!position_find(recording, texts[0], after, &cut->from, err) ||
        !position_find(recording, texts[1], cut->from, &cut->to, err))
        return false;
    return cut->to.time >= cut->from.time ||
           fail(err, "--cut ends ('%s') before it starts ('%s')", texts[1], texts[0]);
}

static void keep_between(struct timeline *timeline, struct range whole, const struct range *cuts,
                         size_t count)
{
    for (const struct range *cut = cuts; cut < cuts + count; cut++) {
        if (!moment_before(cut->from, whole.to) || !moment_before(whole.from, cut->to))
            continue;
        if (moment_before(whole.from, cut->from) && whole.from.time < cut->from.time)
            timeline->parts[timeline->count++] = (struct range){whole.from, .to = cut->from};
        if (!moment_before(cut->to, whole.to))
            return;
        whole.from = cut->to;
    }
    timeline->parts[timeline->count++] = whole;
}

/* A line such as "me@host:~$ ", with the cursor after it. */
static bool is_bare_prompt(const struct term *term, int y)
{
    const struct screen *screen = term_screen(term);
    const struct row *row = screen->grid->screen[y];
    int end = row_text_end(row);
    uint32_t sign = end > 0 ? row_text(row, end - 1) : 0;
    return y == screen->cursor.y && screen->cursor.x == end + 1 &&
           (sign == u'❯' || (sign < 0x80 && is_among((char)sign, "$#%>")));
}

static bool shows_text_after(const struct term *term, uint64_t char_count)
{
    const struct grid *grid = term_screen(term)->grid;
    for (int y = 0; y < grid->rows; y++) {
        const struct row *row = grid->screen[y];
        for (int x = 0; x < row->length && !is_bare_prompt(term, y); x++)
            if (row->cells[x].text != ' ' &&
                char_id_is_after(row->cells[x].char_id, (uint32_t)char_count))
                return true;
    }
    return false;
}

/* A cut removes time and not text, so warn if text from it is still on the screen. */
static bool warn_if_text_outlasts(struct recording *recording, struct range cut,
                                  const char *const *texts, struct error *err)
{
    struct player player;
    player_open(&player, recording, PLAYER_UNMASKED);
    bool ok = player_seek(&player, cut.from.time > 0 ? cut.from : MOMENT_START, err);
    uint64_t char_count = term_char_count(player.term);
    ok = ok && player_seek(&player, cut.to, err);
    if (ok && shows_text_after(player.term, char_count))
        warn("--cut %s %s leaves out time, but text that was printed then is still on the screen "
             "afterwards; --drop-command leaves out a command, and --redact hides text",
             texts[0], texts[1]);
    player_close(&player);
    return ok;
}

static bool plan_parts(struct timeline *timeline, struct range whole, const struct words *texts,
                       struct error *err)
{
    size_t count = texts->count / 2;
    struct range *cuts = mem_alloc(count, sizeof *cuts);
    timeline->parts = mem_alloc(count + 2, sizeof(struct range));
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const char *const *pair = texts->items + 2 * i;
        ok = find_cut(timeline->recording, pair, whole.from, &cuts[i], err) &&
             (!moment_before(cuts[i].to, whole.to) ||
              warn_if_text_outlasts(timeline->recording, cuts[i], pair, err));
    }
    if (ok) {
        qsort(cuts, count, sizeof *cuts, compare_starts);
        keep_between(timeline, whole, cuts, count);
    }
    free(cuts);
    return ok && (timeline->count > 0 || fail(err, "--cut leaves nothing of the recording"));
}

static bool plan_loop(struct timeline *timeline, const char *offset, struct error *err)
{
    struct range *parts = timeline->parts;
    struct moment at;
    if (!position_find(timeline->recording, offset, parts[0].from, &at, err))
        return false;
    size_t i = 0;
    while (i < timeline->count && parts[i].to.time <= at.time)
        i++;
    if (i < timeline->count && parts[i].from.time < at.time) {
        memmove(parts + i + 1, parts + i, (timeline->count++ - i) * sizeof *parts);
        parts[i].to = parts[i + 1].from = at;
        i++;
    }
    timeline->first_part = i % timeline->count;
    return true;
}

static bool plan_cues(struct timeline *timeline, struct excerpt *excerpt,
                      const struct timeline_options *options, struct error *err)
{
    struct cues *cues = &timeline->cues;
    struct recording *recording = timeline->recording;
    struct moment start = excerpt->range.from;
    for (size_t i = 0; options->cues && i < options->cues->count; i++) {
        struct cue copy = options->cues->items[i];
        copy.text = mem_string(copy.text);
        cues_add(cues, copy);
    }
    bool ok = cues_add_ranges(cues, CUE_SPEED, &options->speed_ranges, recording, start, err) &&
              cues_add_ranges(cues, CUE_CAPTION, &options->captions, recording, start, err);
    for (size_t i = 0; i < cues->count; i++) {
        char *masked = recording_mask_text(recording, cues->items[i].text);
        free(cues->items[i].text);
        cues->items[i].text = masked;
    }
    ok = ok && (!options->shows_keys || key_cues_add(cues, excerpt, err));
    cues_sort(cues);
    return ok;
}

bool timeline_open_excerpt(struct excerpt *excerpt, const char *which,
                           const struct timeline_options *options,
                           const struct input_options *input, struct error *err)
{
    const struct excerpt_plan plan = {which,
                                      options->from,
                                      options->to,
                                      options->poster ? SHOWS_ANY : SHOWS_RANGE,
                                      options->command,
                                      .several_passes = true};
    return excerpt_open(excerpt, &plan, input, err);
}

bool timeline_plan(struct timeline *timeline, struct excerpt *excerpt,
                   const struct timeline_options *options, struct error *err)
{
    struct recording *recording = &excerpt->recording;
    *timeline = (struct timeline){
        .recording = recording, .speed = options->speed, .has_poster = options->poster != NULL};
    struct range whole = excerpt->range;
    if (options->drops_exit && !closing_exit_drop(recording, &whole.to, err))
        return false;
    if (moment_before(whole.to, whole.from))
        whole.from = whole.to;
    if (options->poster &&
        !position_find(recording, options->poster, MOMENT_START, &timeline->poster, err))
        return false;
    /* A poster at "end" means the end of the clip, and not of the recording. */
    if (timeline->poster.time == NEVER)
        timeline->poster = whole.to;
    return plan_parts(timeline, whole, &options->cuts, err) &&
           (!options->loop_offset || plan_loop(timeline, options->loop_offset, err)) &&
           plan_cues(timeline, excerpt, options, err);
}

bool timeline_keeps(const struct timeline *timeline, micros time)
{
    for (size_t i = 0; i < timeline->count; i++)
        if (time >= timeline->parts[i].from.time && time <= timeline->parts[i].to.time)
            return true;
    return false;
}

void timeline_free(struct timeline *timeline)
{
    free(timeline->parts);
    cues_free(&timeline->cues);
}
