#include "export/demo/outputs.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "export/export.h"
#include "formats/base/message.h"
#include "formats/base/outfile.h"
#include "formats/base/text.h"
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
    return kind_of(path) != OUTPUT_CLIP || export_format_of(&demo->clip, path, &format, err) ||
           (demo->is_tape && strchr(path, '.')) ||
           fail(err,
                "cannot tell the format of '%s': end it in " CLIP_FORMATS
                "|png|txt, or in / for frames",
                path);
}

static bool takes_screenshots(const struct demo *demo)
{
    bool any = false;
    for (size_t i = 0; i < demo->script.count; i++)
        any |= demo->script.steps[i].verb.op->traits & OP_MARKS_RESULT &&
               json_text(demo->script.steps[i].verb.request, "path");
    return any;
}

bool outputs_exist(const struct demo *demo)
{
    return demo->clip.outputs.count > 0 || takes_screenshots(demo);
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
static void warn_of_unused(const struct demo *demo, const char *demo_path,
                           const struct output *outputs, size_t count)
{
    struct error err;
    for (size_t i = 0; !demo->is_tape && i < demo->given.count; i++) {
        const char *option = demo->given.items[i];
        /*
         * These options also affect the run itself: its size, or the colours that the program is
         * told.
         */
        bool shapes_run = text_choice("theme|width|height", option) >= 0;
        if (is_for_outputs(option) && !shapes_run &&
            !outputs_check_options(outputs, count, &(struct words){&option, .count = 1},
                                   &demo->clip.look, &err))
            warn("%s: %s", demo_path, err.message);
    }
}

bool outputs_check_settings(const struct demo *demo, const char *demo_path, bool are_its_own,
                            struct error *err)
{
    const struct words *paths = &demo->clip.outputs;
    struct output *outputs = mem_alloc(paths->count + 1, sizeof *outputs);
    size_t count = 0;
    bool ok = true;
    for (; ok && count < paths->count; count++) {
        outputs[count] = (struct output){paths->items[count], format_of(demo, paths->items[count])};
        ok = output_check_hiding(outputs[count], &demo->clip.look, err);
    }
    if (takes_screenshots(demo))
        outputs[count++] = (struct output){"a screenshot", &still_formats[STILL_PNG]};
    if (ok && are_its_own)
        warn_of_unused(demo, demo_path, outputs, count);
    free(outputs);
    return ok;
}

bool outputs_check(const struct demo *demo, const char *demo_path, struct error *err)
{
    struct stat own;
    struct stat output;
    for (size_t i = 0; i < demo->clip.outputs.count; i++) {
        const char *path = demo->clip.outputs.items[i];
        if (!output_check_name(demo, path, err))
            return false;
        if (stat(demo_path, &own) == 0 && stat(path, &output) == 0 && own.st_dev == output.st_dev &&
            own.st_ino == output.st_ino)
            return fail(err, "%s is the demo itself; name another output", path);
    }
    return true;
}

/* A failure is reported later, when the file is written. */
static void make_folders_for(const char *path)
{
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        char *folder = mem_string_part(path, slash - path);
        (void)mkdir(folder, 0777);
        free(folder);
    }
}

static bool make_still(const struct demo *demo, struct excerpt *excerpt,
                       struct screenshot screenshot, struct error *err)
{
    struct still_options options = {screenshot.path,
                                    text_ends_with(screenshot.path, ".svg") ? STILL_SVG : STILL_PNG,
                                    .check = demo->clip.check, .look = demo->clip.look};
    options.look.scrolled_back = screenshot.scrolled_back;
    struct moment at =
        screenshot.time == NEVER ? excerpt->range.to : (struct moment){screenshot.time, ANY_STEP};
    if (!still_make(excerpt, at, &options, err))
        return false;
    if (!options.check)
        inform("%s: a still", screenshot.path);
    return true;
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
        if (screenshot->path)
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

static bool make_text(const struct demo *demo, struct excerpt *excerpt, const char *path,
                      struct error *err)
{
    struct outfile out;
    struct player player;
    bool checks = demo->clip.check;
    if (!(checks ? outfile_open_trial : outfile_open)(&out, path, err))
        return false;
    player_open(&player, &excerpt->recording, PLAYER_MASKED);
    bool ok = write_screens(demo, &player, out.file, err) && outfile_check(&out, err) &&
              (checks ? stream_compare(out.file, path, err) : outfile_commit(&out, err));
    if (ok && !checks)
        inform("%s: text", path);
    player_close(&player);
    outfile_discard(&out);
    return ok;
}

static bool make_output(const struct demo *demo, struct excerpt *excerpt, const char *path,
                        size_t *stale, struct error *err)
{
    if (kind_of(path) == OUTPUT_TEXT)
        return make_text(demo, excerpt, path, err) || count_if_stale(err, stale);
    if (kind_of(path) == OUTPUT_STILL)
        return make_still(demo, excerpt, (struct screenshot){path, NEVER, 0}, err) ||
               count_if_stale(err, stale);
    struct export_options clip = demo->clip;
    clip.outputs = (struct words){&path, .count = 1};
    if (!export_format_of(&demo->clip, path, &clip.format, err))
        clip.format = CLIP_GIF;
    return export_clips(excerpt, &clip, stale, err);
}

/* A later one of the same name would replace it. */
static bool is_last_of_its_name(const struct demo *demo, const struct screenshot *screenshot)
{
    for (const struct screenshot *later = screenshot + 1;
         later < demo->screenshots + demo->screenshot_count; later++)
        if (later->path && strcmp(later->path, screenshot->path) == 0)
            return false;
    return true;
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
    for (size_t i = 0; ok && i < demo->clip.outputs.count; i++) {
        const char *path = demo->clip.outputs.items[i];
        if (!demo->clip.check)
            make_folders_for(path);
        ok = make_output(demo, &excerpt, path, stale, err);
    }
    for (size_t i = 0; ok && i < demo->screenshot_count; i++) {
        const struct screenshot *screenshot = &demo->screenshots[i];
        if (!screenshot->path || !is_last_of_its_name(demo, screenshot))
            continue;
        if (!demo->clip.check)
            make_folders_for(screenshot->path);
        ok = make_still(demo, &excerpt, *screenshot, err) || count_if_stale(err, stale);
    }
    excerpt_warn(&excerpt);
    if (ok)
        redactor_report(excerpt.redactor);
    excerpt_close(&excerpt);
    return ok;
}
