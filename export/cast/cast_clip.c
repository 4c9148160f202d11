#include "export/cast/cast_clip.h"

#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/cast.h"
#include "formats/source/log_reader.h"
#include "replay/term/dump.h"

struct copier {
    struct cast_clip *clip;
    struct playhead head;
    struct cast_writer writer;
    struct buf lines, tee;
    bool owes_main_screen; /* a jump left it out, as it was hidden */
    int exit_code;         /* -1 if unknown */
};

static void write_event(struct copier *copier, enum cast_code code, const char *data, size_t length)
{
    cast_writer_event(&copier->writer, copier->head.time, code, data, length);
    copier->clip->events++;
}

static void write_header(struct copier *copier)
{
    const struct timeline *timeline = copier->clip->timeline;
    struct cast_header header = timeline->recording->header;
    header.is_export = true;
    header.version = copier->clip->version;
    header.size = copier->clip->size = copier->head.player.at.size;
    header.idle_limit =
        timeline->idle_limit ? 0 : (micros)((double)header.idle_limit / timeline->speed);
    if (copier->clip->title)
        header.title = (char *)copier->clip->title;
    cast_writer_start(&copier->writer, &copier->lines, &header);
}

static void write_resize(struct copier *copier)
{
    cast_writer_resize(&copier->writer, copier->head.time, copier->head.player.at.size);
    copier->clip->events++;
}

static bool shows_images(const struct term *term)
{
    const struct grid *grid = term_screen(term)->grid;
    for (int y = 0; y < grid->rows; y++)
        if (row_slice_count(grid->screen[y]) > 0)
            return true;
    return false;
}

static bool copy_jump(struct copier *copier, struct error *err)
{
    struct player *player = &copier->head.player;
    struct size before = player->at.size;
    uint64_t bytes_before = player->at.bytes + player->at.resizes;
    struct audience audience = CAST_AUDIENCE;
    audience.gets_images = copier->clip->with_images;
    term_tee_to(player->term, NULL, audience);
    if (!playhead_play(&copier->head, err))
        return false;
    if (copier->head.parts_done == 0)
        write_header(copier);
    else if (before.cols != player->at.size.cols || before.rows != player->at.size.rows)
        write_resize(copier);
    term_tee_to(player->term, NULL, audience);
    if (player->at.bytes + player->at.resizes > bytes_before) {
        copier->clip->has_lost_images |= audience.gets_images && shows_images(player->term);
        term_write_shown(player->term, NULL, &copier->tee);
        copier->owes_main_screen = term_screen(player->term)->alternate;
        write_event(copier, CAST_OUTPUT, copier->tee.data, copier->tee.length);
    }
    term_tee_to(player->term, &copier->tee, audience);
    return true;
}

static bool copy_event(struct copier *copier, struct error *err)
{
    const struct cast_event *event = &copier->head.player.event;
    if (event->code == CAST_MARKER) {
        char *label = recording_mask_text(copier->head.player.recording, event->data);
        write_event(copier, CAST_MARKER, label, strlen(label));
        free(label);
    }
    if (event->code == CAST_EXIT)
        copier->exit_code = event->exit_code;
    if (!playhead_play(&copier->head, err))
        return false;
    const struct term *term = copier->head.player.term;
    copier->clip->has_images |=
        copier->clip->with_images && term_screen(term)->image_store->last_serial;
    if (copier->owes_main_screen && !term_screen(term)->alternate) {
        term_write_shown(term, term, &copier->tee);
        copier->owes_main_screen = false;
    }
    if (event->code == CAST_OUTPUT)
        write_event(copier, CAST_OUTPUT, copier->tee.data, copier->tee.length);
    if (event->code == CAST_RESIZE)
        write_resize(copier);
    return true;
}

static void write_ending(struct copier *copier)
{
    struct cast_clip *clip = copier->clip;
    if (copier->exit_code < 0 && copier->head.player.at_end) {
        struct run_facts facts;
        const struct source *source = &clip->timeline->recording->source;
        run_facts_read(&facts, source->path, &source->header);
        copier->exit_code = json_integer(facts.exit, "exitCode", -1);
        run_facts_free(&facts);
    }
    clip->duration = copier->head.time += clip->hold;
    if (clip->version == 3 && copier->exit_code >= 0) {
        char *status = format_string("%d", copier->exit_code);
        write_event(copier, CAST_EXIT, status, strlen(status));
        free(status);
    } else if (clip->duration > copier->writer.previous) {
        write_event(copier, CAST_OUTPUT, "", 0);
    }
}

bool cast_clip_write(struct cast_clip *clip, struct outfile *out, struct error *err)
{
    struct copier copier = {.clip = clip, .exit_code = -1};
    enum cast_step step = CAST_FAILED;
    bool ok = true;
    playhead_open(&copier.head, clip->timeline, true);
    while (ok && (step = playhead_peek(&copier.head, err)) == CAST_GOT_EVENT) {
        copier.tee.length = 0;
        ok = (copier.head.jumping ? copy_jump : copy_event)(&copier, err);
        if (ok && copier.lines.length >= OUTPUT_BATCH) {
            buf_flush(&copier.lines, out->file);
            ok = outfile_check(out, err);
            report_progress(copier.head.time, clip->duration + 1);
        }
    }
    report_progress(0, 0);
    ok = ok && step != CAST_FAILED;
    if (ok)
        write_ending(&copier);
    buf_flush(&copier.lines, out->file);
    buf_free(&copier.lines);
    buf_free(&copier.tee);
    player_close(&copier.head.player);
    return ok && outfile_check(out, err);
}
