#include "export/demo/outputs.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "export/demo/clip_content.h"
#include "export/demo/screenshots.h"
#include "export/export.h"
#include "formats/base/message.h"
#include "formats/base/outfile.h"
#include "formats/base/text.h"
#include "snap/stamp.h"
#include "snap/still.h"

enum output_kind { OUTPUT_CLIP, OUTPUT_STILL, OUTPUT_TEXT };

/* Between the screens of a tape's text, as vhs has it. */
enum { RULE_LENGTH = 80 };

static enum output_kind kind_of(const char *path)
{
    const char *ending = strrchr(path, '.') ? strrchr(path, '.') + 1 : "";
    if (text_choice("txt|ascii|test", ending) >= 0)
        return OUTPUT_TEXT;
    return text_choice("png", ending) >= 0 ? OUTPUT_STILL : OUTPUT_CLIP;
}

bool output_check_name(const struct demo *demo, const char *path, struct error *err)
{
    int format;
    if (text_ends_with(path, ".reel"))
        return fail(err, "a demo cannot write the script %s", path);
    return kind_of(path) != OUTPUT_CLIP || export_format_of(&demo->clip, path, &format, err) ||
           (demo->is_tape && strchr(path, '.')) ||
           fail(err,
                "cannot tell the format of '%s': end it in " CLIP_FORMATS
                "|png|txt, or in / for frames",
                path);
}

bool outputs_exist(const struct demo *demo)
{
    return demo->clip.outputs.count > 0 || demo->plan_count > 0;
}

static const struct output_format *format_of(const struct demo *demo, const char *path)
{
    static const struct output_format text = {"a text file", COMMON_OPTIONS "no-images|crop"};
    struct error ignored;
    int format;
    if (kind_of(path) != OUTPUT_CLIP)
        return kind_of(path) == OUTPUT_TEXT ? &text : &still_formats[STILL_PNG];
    return &clip_formats[export_format_of(&demo->clip, path, &format, &ignored) ? format : CLIP_GIF]
                .output;
}

static bool is_for_outputs(const char *option)
{
    const struct field *const tables[] = {export_fields, editing_fields, look_fields};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct field *spec = tables[i]; spec->name; spec++)
            if (strcmp(spec->name, option) == 0)
                return true;
    return false;
}

/* A demo's settings are defaults for whatever outputs it is given, so an unused one is no error. */
static void warn_of_unused(const struct demo *demo, const struct words *settings,
                           const struct output *outputs, size_t count)
{
    struct error err;
    for (size_t i = 0; i < settings->count; i++) {
        const char *option = settings->items[i];
        /* These also affect the run itself: its size, or the colours that the program is told. */
        bool shapes_run = text_choice("theme|width|height", option) >= 0;
        if (is_for_outputs(option) && !shapes_run &&
            !outputs_check_options(outputs, count, &(struct words){&option, .count = 1},
                                   &demo->clip.look, &err))
            warn("%s: %s", demo->name, err.message);
    }
}

bool outputs_check_settings(const struct demo *demo, const struct words *settings,
                            struct error *err)
{
    const struct words *paths = &demo->clip.outputs;
    struct output *outputs = mem_alloc(paths->count + demo->plan_count + 1, sizeof *outputs);
    size_t count = 0;
    bool ok = true;
    for (; ok && count < paths->count; count++) {
        outputs[count] = (struct output){paths->items[count], format_of(demo, paths->items[count])};
        ok = output_check_hiding(outputs[count], &demo->clip.look, err);
    }
    for (size_t i = 0; i < demo->plan_count; i++) {
        const struct still_options *still = &demo->plans[i].request.still;
        outputs[count++] = (struct output){still->output, &still_formats[still->format]};
    }
    if (ok)
        warn_of_unused(demo, settings, outputs, count);
    free(outputs);
    return ok;
}

void outputs_list(const struct demo *demo, struct words *paths)
{
    for (size_t i = 0; i < demo->clip.outputs.count; i++)
        words_add(paths, demo->clip.outputs.items[i]);
    for (size_t i = 0; i < demo->plan_count; i++)
        words_add(paths, demo->plans[i].request.still.output);
}

bool outputs_check(const struct demo *demo, const char *demo_path, struct error *err)
{
    struct stat own;
    struct stat output;
    struct words paths = {0};
    outputs_list(demo, &paths);
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        const char *path = paths.items[i];
        ok = i >= demo->clip.outputs.count || output_check_name(demo, path, err);
        if (stat(demo_path, &own) == 0 && stat(path, &output) == 0 && own.st_dev == output.st_dev &&
            own.st_ino == output.st_ino)
            ok = fail(err, "%s is the demo itself; name another output", path);
    }
    words_free(&paths);
    return ok;
}

static bool make_last_screen(const struct demo *demo, struct excerpt *excerpt, const char *path,
                             size_t *stale, struct error *err)
{
    const struct still_options options = {path,
                                          STILL_PNG,
                                          .check = demo->clip.check,
                                          .checks_content = demo->checks_content,
                                          .is_of_demo = true,
                                          .look = demo->clip.look};
    return still_make(excerpt, excerpt->range.to, &options, stale, err);
}

static void write_screen(const struct screen *screen, struct rect crop, bool has_every_row,
                         FILE *file)
{
    struct buf text = {0};
    int rows = MIN(screen->grid->rows, crop.bottom);
    while (!has_every_row && rows > 0 && row_text_end(screen->grid->screen[rows - 1]) == 0)
        rows--;
    for (int y = crop.top; y < rows; y++) {
        const struct row *row = screen->grid->screen[y];
        int end = MIN(row_text_end(row), crop.right);
        row_write_text(row, MIN(crop.left, end), end, &text);
        text_trim_end(&text, " ");
        buf_add_char(&text, '\n');
    }
    buf_flush(&text, file);
    buf_free(&text);
}

/* For a tape, writes the screen after each visible command; for any other demo, the last screen. */
static bool write_screens(const struct demo *demo, struct player *player, FILE *file,
                          struct error *err)
{
    struct rect crop = {0};
    if (!look_parse_crop(demo->clip.look.crop, &crop, err))
        return false;
    for (const struct screenshot *screenshot = demo->screenshots;
         screenshot < demo->screenshots + demo->screenshot_count; screenshot++) {
        if (screenshot->plan)
            continue;
        if (!player_seek(player, (struct moment){screenshot->time, ANY_STEP}, err))
            return false;
        write_screen(term_screen(player->term), crop, true, file);
        for (int i = 0; i < RULE_LENGTH; i++)
            fputs("─", file);
        fputc('\n', file);
    }
    if (demo->is_tape)
        return true;
    bool ok = player_seek(player, MOMENT_END, err);
    write_screen(term_screen(player->term), crop, false, file);
    return ok;
}

static bool compare_text(struct outfile *out, const struct recording *recording, size_t *stale,
                         struct error *err)
{
    struct shown_rows rows = {0};
    stamp_read_rows(out->temporary, true, &rows);
    bool ok = stream_compare(out->file, out->name, err) ||
              still_count_if_stale(out->name, true, &rows, recording, stale, err);
    shown_rows_free(&rows);
    return ok;
}

static bool make_text(const struct demo *demo, struct excerpt *excerpt, const char *path,
                      size_t *stale, struct error *err)
{
    struct outfile out;
    struct player player;
    bool checks = demo->clip.check;
    if (!(checks ? outfile_open_trial : outfile_open)(&out, path, err))
        return false;
    out.spares_same = true;
    player_open(&player, &excerpt->recording, PLAYER_MASKED);
    bool ok =
        write_screens(demo, &player, out.file, err) && outfile_check(&out, err) &&
        (checks ? compare_text(&out, &excerpt->recording, stale, err) : outfile_commit(&out, err));
    if (ok && !checks)
        inform("%s: %s", path, out.was_same ? "unchanged" : "text");
    player_close(&player);
    outfile_discard(&out);
    return ok;
}

static bool make_clip(const struct demo *demo, struct excerpt *excerpt,
                      const struct clip_content *content, const char *path, size_t *stale,
                      struct error *err)
{
    struct export_options clip = demo->clip;
    clip.outputs = (struct words){&path, .count = 1};
    if (!export_format_of(&demo->clip, path, &clip.format, err))
        clip.format = CLIP_GIF;
    bool has_note = clip_formats[clip.format].note;
    struct buf rows = {0};
    bool is_current = !has_note || clip_content_compare(content, path, &rows, err);
    char *note = clip_content_to_note(content);
    clip.note = note;
    clip.spares_same = is_current;
    /* Where the screens differ, that says more than the first byte that does. */
    bool is_decided = clip.check && has_note && (demo->checks_content || rows.length > 0);
    bool ok = is_decided ? is_current || count_if_stale(err, stale)
                         : export_clips(excerpt, &clip, stale, err);
    if (is_decided)
        report_details(buf_string(&rows));
    buf_free(&rows);
    free(note);
    return ok;
}

static bool make_outputs(const struct demo *demo, struct excerpt *excerpt, size_t *stale,
                         struct error *err)
{
    struct clip_content content = {0};
    bool ok = demo->clip.outputs.count == 0 ||
              clip_content_read(&content, demo, &excerpt->recording, err);
    for (size_t i = 0; ok && i < demo->clip.outputs.count; i++) {
        const char *path = demo->clip.outputs.items[i];
        if (!demo->clip.check)
            make_folders_for(path);
        if (kind_of(path) == OUTPUT_CLIP)
            ok = make_clip(demo, excerpt, &content, path, stale, err);
        else
            ok = (kind_of(path) == OUTPUT_TEXT ? make_text : make_last_screen)(demo, excerpt, path,
                                                                               stale, err);
    }
    clip_content_free(&content);
    return ok;
}

bool outputs_make(struct demo *demo, const char *recording, size_t *stale, struct error *err)
{
    const struct timeline_options *timeline = &demo->clip.timeline;
    const struct input_options input = {.recording.alias = "the demo", .redact = demo->redact};
    const struct excerpt_plan plan = {recording, timeline->from,    timeline->to,
                                      SHOWS_ANY, timeline->command, .several_passes = true};
    struct excerpt excerpt;
    bool ok = excerpt_open(&excerpt, &plan, &input, err);
    /* A screenshot shows its own moment, even if the clips keep only one command. */
    excerpt.command.number = 0;
    ok = ok && make_outputs(demo, &excerpt, stale, err) &&
         screenshots_make(demo, &excerpt, stale, err);
    excerpt_warn(&excerpt);
    if (ok)
        redactor_report(excerpt.redactor);
    excerpt_close(&excerpt);
    return ok;
}
