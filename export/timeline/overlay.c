#include "export/timeline/overlay.h"

#include <stdlib.h>

#define HALF_A_BLINK (500 * MILLISECOND)
#define KEYS_STAY (1200 * MILLISECOND)
#define SHORTEST_PROGRESS_STEP (100 * MILLISECOND)

enum { PROGRESS_STEPS = 100 };

void overlay_queue(void *user, const struct cue *cue, micros time)
{
    struct overlay *overlay = user;
    if (overlay->taken == overlay->count)
        overlay->taken = overlay->count = 0;
    overlay->queue =
        mem_grow(overlay->queue, &overlay->capacity, overlay->count + 1, sizeof *overlay->queue);
    overlay->queue[overlay->count++] = (struct passed_cue){cue, time};
}

static int64_t half_blinks(const struct overlay *overlay)
{
    return overlay->blinks ? MAX(overlay->now - overlay->lit_at, 0) / HALF_A_BLINK : 0;
}

static micros progress_step(const struct overlay *overlay)
{
    return MAX(overlay->length / PROGRESS_STEPS, SHORTEST_PROGRESS_STEP);
}

micros overlay_next_change(const struct overlay *overlay)
{
    micros next = overlay->taken < overlay->count ? overlay->queue[overlay->taken].time : NEVER;
    if (overlay->footer.key_count > 0)
        next = MIN(next, overlay->last_key + KEYS_STAY);
    if (overlay->click)
        next = MIN(next, overlay->clicked_at + KEYS_STAY);
    if (overlay->now < overlay->length)
        next = MIN(next, (overlay->now / progress_step(overlay) + 1) * progress_step(overlay));
    if (overlay->blinks)
        next = MIN(next, overlay->lit_at + (half_blinks(overlay) + 1) * HALF_A_BLINK);
    return next;
}

static void press(struct footer_text *footer, const struct cue *cue)
{
    struct keycap *keys = footer->keys;
    if (footer->key_count > 0 && strcmp(keys[footer->key_count - 1].label, cue->text) == 0) {
        int *presses = &keys[footer->key_count - 1].presses;
        *presses += MIN(cue->count, INT32_MAX - *presses);
        return;
    }
    if (footer->key_count == MAX_KEYCAPS)
        memmove(keys, keys + 1, --footer->key_count * sizeof *keys);
    keys[footer->key_count++] = (struct keycap){cue->text, cue->count};
}

static void take(struct overlay *overlay, struct passed_cue passed)
{
    const struct cue *cue = passed.cue;
    if (!cue) {
        overlay->footer = (struct footer_text){0};
        overlay->scrolled_back = 0;
        overlay->click = NULL;
    } else if (cue->kind == CUE_CLICK) {
        overlay->click = cue;
        overlay->clicked_at = passed.time;
    } else if (cue->kind == CUE_CAPTION) {
        overlay->footer.caption = cue->text;
    } else if (cue->kind == CUE_SCROLL) {
        overlay->scrolled_back = cue->count;
    } else if (cue->kind == CUE_KEY) {
        press(&overlay->footer, cue);
        overlay->last_key = passed.time;
    }
}

void overlay_advance(struct overlay *overlay, micros now, micros until)
{
    overlay->now = now;
    if (now >= overlay->last_key + KEYS_STAY)
        overlay->footer.key_count = 0;
    if (now >= overlay->clicked_at + KEYS_STAY)
        overlay->click = NULL;
    while (overlay->taken < overlay->count && overlay->queue[overlay->taken].time < until)
        take(overlay, overlay->queue[overlay->taken++]);
    micros step_end = (now / progress_step(overlay) + 1) * progress_step(overlay);
    if (overlay->length)
        overlay->footer.progress = (double)MIN(step_end, overlay->length) / (double)overlay->length;
}

bool overlay_prepare(const struct overlay *overlay, struct scene *scene)
{
    struct point pointer = overlay->click ? overlay->click->cell : (struct point){0, -1};
    bool has_changed = scene->scrolled_back != overlay->scrolled_back ||
                       scene->pointer.x != pointer.x || scene->pointer.y != pointer.y;
    scene->scrolled_back = overlay->scrolled_back;
    scene->pointer = pointer;
    return has_changed;
}

bool overlay_draw(const struct overlay *overlay, struct scene *scene)
{
    bool has_blinked = scene_blink(scene, half_blinks(overlay) % 2 == 0);
    return scene_set_footer(scene, &overlay->footer) || has_blinked;
}

void overlay_free(struct overlay *overlay)
{
    free(overlay->queue);
}

struct footer_plan overlay_plan_footer(const struct cues *cues, struct look *look, int cols)
{
    struct footer_plan plan = {0};
    for (size_t i = 0; i < cues->count; i++) {
        const struct cue *cue = &cues->items[i];
        bool is_caption = cue->kind == CUE_CAPTION && cue->text;
        int lines = is_caption ? footer_count_lines(look, cue->text, cols) : 0;
        plan.caption_lines = MAX(plan.caption_lines, lines);
        plan.has_keys |= cue->kind == CUE_KEY;
    }
    return plan;
}
