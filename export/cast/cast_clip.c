#include "export/cast/cast_clip.h"

#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/cast.h"
#include "formats/source/log_reader.h"
#include "replay/term/dump.h"

struct cast_pass {
    struct cast_clip *clip;
    struct playhead head;
    struct cast_writer writer;
    struct buf lines, tee;
    bool owes_main_screen; /* a jump left it out, as it was hidden */
    int exit_code;         /* -1 if unknown */
};

static void write_event(struct cast_pass *pass, enum cast_code code, const char *data,
                        size_t length)
{
    cast_writer_event(&pass->writer, pass->head.time, code, data, length);
    pass->clip->events++;
}

static void write_header(struct cast_pass *pass)
{
    const struct timeline *timeline = pass->clip->timeline;
    struct cast_header header = timeline->recording->header;
    header.is_export = true;
    header.version = pass->clip->version;
    header.size = pass->clip->size = pass->head.player.at.size;
    header.idle_limit =
        timeline->idle_limit ? 0 : (micros)((double)header.idle_limit / timeline->speed);
    if (pass->clip->title)
        header.title = (char *)pass->clip->title;
    cast_writer_start(&pass->writer, &pass->lines, &header);
}

static void write_resize(struct cast_pass *pass)
{
    cast_writer_resize(&pass->writer, pass->head.time, pass->head.player.at.size);
    pass->clip->events++;
}

static bool shows_images(const struct term *term)
{
    const struct grid *grid = term_screen(term)->grid;
    for (int y = 0; y < grid->rows; y++)
        if (row_slice_count(grid->screen[y]) > 0)
            return true;
    return false;
}

static bool copy_jump(struct cast_pass *pass, struct error *err)
{
    struct player *player = &pass->head.player;
    struct size before = player->at.size;
    uint64_t bytes_before = player->at.bytes + player->at.resizes;
    struct audience audience = CAST_AUDIENCE;
    audience.gets_images = pass->clip->with_images;
    term_tee_to(player->term, NULL, audience);
    if (!playhead_play(&pass->head, err))
        return false;
    if (pass->head.parts_done == 0)
        write_header(pass);
    else if (before.cols != player->at.size.cols || before.rows != player->at.size.rows)
        write_resize(pass);
    term_tee_to(player->term, NULL, audience);
    if (player->at.bytes + player->at.resizes > bytes_before) {
        pass->clip->has_lost_images |= audience.gets_images && shows_images(player->term);
        term_write_shown(player->term, NULL, &pass->tee);
        pass->owes_main_screen = term_screen(player->term)->alternate;
        write_event(pass, CAST_OUTPUT, pass->tee.data, pass->tee.length);
    }
    term_tee_to(player->term, &pass->tee, audience);
    return true;
}

static bool copy_event(struct cast_pass *pass, struct error *err)
{
    const struct cast_event *event = &pass->head.player.event;
    if (event->code == CAST_MARKER) {
        char *label = recording_mask_text(pass->head.player.recording, event->data);
        write_event(pass, CAST_MARKER, label, strlen(label));
        free(label);
    }
    if (event->code == CAST_EXIT)
        pass->exit_code = event->exit_code;
    if (!playhead_play(&pass->head, err))
        return false;
    const struct term *term = pass->head.player.term;
    pass->clip->has_images |=
        pass->clip->with_images && term_screen(term)->image_store->last_serial;
    if (pass->owes_main_screen && !term_screen(term)->alternate) {
        term_write_shown(term, term, &pass->tee);
        pass->owes_main_screen = false;
    }
    if (event->code == CAST_OUTPUT)
        write_event(pass, CAST_OUTPUT, pass->tee.data, pass->tee.length);
    if (event->code == CAST_RESIZE)
        write_resize(pass);
    return true;
}

static void write_ending(struct cast_pass *pass)
{
    struct cast_clip *clip = pass->clip;
    if (pass->exit_code < 0 && pass->head.player.at_end) {
        struct run_facts facts;
        const struct source *source = &clip->timeline->recording->source;
        run_facts_read(&facts, source->path, &source->header);
        pass->exit_code = json_integer(facts.exit, "exitCode", -1);
        run_facts_free(&facts);
    }
    clip->duration = pass->head.time += clip->hold;
    if (clip->version == 3 && pass->exit_code >= 0) {
        char *status = format_string("%d", pass->exit_code);
        write_event(pass, CAST_EXIT, status, strlen(status));
        free(status);
    } else if (clip->duration > pass->writer.previous) {
        write_event(pass, CAST_OUTPUT, "", 0);
    }
}

bool cast_clip_write(struct cast_clip *clip, struct outfile *out, struct error *err)
{
    struct cast_pass pass = {.clip = clip, .exit_code = -1};
    enum cast_step step = CAST_FAILED;
    bool ok = true;
    playhead_open(&pass.head, clip->timeline, true);
    while (ok && (step = playhead_peek(&pass.head, err)) == CAST_GOT_EVENT) {
        pass.tee.length = 0;
        ok = (pass.head.jumping ? copy_jump : copy_event)(&pass, err);
        if (ok && pass.lines.length >= OUTPUT_BATCH) {
            buf_flush(&pass.lines, out->file);
            ok = outfile_check(out, err);
            report_progress(pass.head.time, clip->duration + 1);
        }
    }
    report_progress(0, 0);
    ok = ok && step != CAST_FAILED;
    if (ok)
        write_ending(&pass);
    buf_flush(&pass.lines, out->file);
    buf_free(&pass.lines);
    buf_free(&pass.tee);
    player_close(&pass.head.player);
    return ok && outfile_check(out, err);
}
