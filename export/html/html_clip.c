#include "export/html/html_clip.h"

#include <errno.h>
#include <stdlib.h>

#include "export/html/blocks.h"
#include "export/html/page.h"
#include "export/html/summary.h"
#include "formats/base/paths.h"
#include "formats/base/temp_files.h"
#include "formats/os/linked_file.h"

enum { LARGEST_PAGE = 100000000 };

/* Output compresses about tenfold, so more than this is not even tried. */
#define MAX_OUTPUT (10 * (int64_t)LARGEST_PAGE)

extern const char page_frames_js[], timeline_js[], player_js[], embed_js[], lines_js[], output_js[],
    panels_js[], downloads_js[], report_js[];
LINK_FILE(page_frames_js, "export/html/page/frames.js");
LINK_FILE(timeline_js, "export/html/page/timeline.js");
LINK_FILE(player_js, "export/html/page/player.js");
LINK_FILE(embed_js, "export/html/page/embed.js");
LINK_FILE(lines_js, "export/html/page/lines.js");
LINK_FILE(output_js, "export/html/page/output.js");
LINK_FILE(panels_js, "export/html/page/panels.js");
LINK_FILE(downloads_js, "export/html/page/downloads.js");
LINK_FILE(report_js, "export/html/page/report.js");

static bool check_amount(const struct timeline *timeline, struct error *err)
{
    struct player player;
    int64_t bytes = 0;
    bool ok = true;
    if (timeline->recording->source.extent.length < MAX_OUTPUT)
        return true;
    player_open(&player, timeline->recording, PLAYER_SKIMMING);
    for (size_t i = 0; ok && i < timeline->count; i++) {
        ok = player_seek(&player, timeline->parts[i].from, err);
        bytes -= (int64_t)player.at.bytes;
        ok = ok && player_seek(&player, timeline->parts[i].to, err);
        bytes += (int64_t)player.at.bytes;
    }
    player_close(&player);
    return ok &&
           (bytes <= MAX_OUTPUT || fail(err,
                                        "%s of output is over the limit of %s for a page; choose "
                                        "a range, such as --from -10m:end",
                                        format_bytes(bytes).text, format_bytes(MAX_OUTPUT).text));
}

static void describe(cJSON *manifest, const struct page_report *report,
                     const struct timeline *timeline, const struct export_options *options)
{
    micros usual = options->player_only ? report->end : page_report_opening(report);
    json_add_count(manifest, "start", report->start);
    json_add_count(manifest, "end", report->end);
    json_add_count(manifest, "opening",
                   timeline->has_poster ? MIN(timeline->poster.time, report->end) : usual);
    json_add_count(manifest, "idleLimit", timeline->idle_limit);
    cJSON_AddNumberToObject(manifest, "speed", timeline->speed);
    cJSON_AddBoolToObject(manifest, "autoplay", options->autoplays);
    cJSON_AddBoolToObject(manifest, "loop", options->player_loops);
    cJSON_AddItemToObject(manifest, "commands",
                          options->player_only ? cJSON_CreateArray()
                                               : cJSON_Duplicate(report->commands, true));
    cJSON *events = cJSON_AddArrayToObject(manifest, "events");
    const cJSON *event;
    cJSON_ArrayForEach (event, report->events)
        if (!options->player_only || json_is(event, "type", "mark"))
            cJSON_AddItemToArray(events, cJSON_Duplicate(event, true));
}

/* The script has a scope of its own, as a host page may embed several players. */
static void write_script(bool player_only, struct buf *script)
{
    buf_add_string(script, "(() => {\n\"use strict\";\n");
    page_add_scripts(script, !player_only);
    page_add_code(script, (const char *[]){page_frames_js, timeline_js, player_js, NULL});
    page_add_code(script, player_only ? (const char *[]){embed_js, NULL}
                                      : (const char *[]){lines_js, output_js, panels_js,
                                                         downloads_js, report_js, NULL});
    buf_printf(script, "%s(document.currentScript.parentElement);\n})();\n",
               player_only ? "openEmbed" : "openReport");
}

/* The caller frees it. */
static char *title_of(const struct look *look, const struct page_report *report,
                      const struct recording *recording)
{
    const char *const titles[] = {look->options.title, json_text(report->info, "title"),
                                  json_text(report->info, "command")};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (titles[i] && *titles[i])
            return mem_string(titles[i]);
    if (!source_is_log(&recording->source))
        return mem_string("A terminal recording");
    return recording_mask_text(
        recording, recording->source.path ? path_file_name(recording->source.name) : "A log");
}

/* An embed has no Content-Security-Policy: pasted into a page, that would restrict its host. */
static void write_opening(struct page_frames *frames, const struct page_report *report,
                          struct buf *script, struct buf *out)
{
    char *title = title_of(frames->look, report, frames->timeline->recording);
    struct buf css = {0};
    struct buf markdown = {0};
    page_add_css(&css);
    buf_add(&css, frames->last_screen_css.data, frames->last_screen_css.length);
    if (frames->with_text) {
        page_write_head(title, &css, script, false, out);
        buf_add_string(out, "<body>\n<div class=\"ttyreel tr-page\">\n");
        summary_write(report, title, !frames->timeline->has_poster, out, &markdown);
    } else {
        buf_printf(out,
                   "<div><template "
                   "shadowrootmode=\"open\"><style>\n:host>div{all:initial;display:block}\n%s</"
                   "style>\n<div><div class=\"ttyreel tr-embed\">\n",
                   buf_string(&css));
    }
    buf_printf(out, "<div class=\"tr-still\">%s</div>\n%s", buf_string(&frames->last_screen),
               frames->with_text ? "" : "</div></div></template>\n");
    json_add_text(frames->manifest, "markdown", buf_string(&markdown));
    const char *window_title = frames->look->options.title ? frames->look->options.title : "";
    json_add_text(frames->manifest, "windowTitle",
                  frames->look->options.window ? window_title : NULL);
    buf_free(&markdown);
    buf_free(&css);
    free(title);
}

static bool write_page(struct page_frames *frames, const struct page_report *report, FILE *file,
                       struct error *err)
{
    struct buf script = {0};
    struct buf text = {0};
    write_script(!frames->with_text, &script);
    write_opening(frames, report, &script, &text);
    buf_flush(&text, file);
    json_write_line(&text, frames->manifest);
    struct block_writer *writer = block_writer_new(file);
    block_writer_add(writer, &text);
    block_writer_close(writer);
    bool ok = (fflush(frames->blocks) == 0 && !ferror(frames->blocks)) ||
              fail(err, "cannot write a temporary file: %s", strerror(errno));
    rewind(frames->blocks);
    copy_stream(frames->blocks, file);
    fprintf(file, "<script>%s</script>\n</div>\n%s", buf_string(&script),
            frames->with_text ? "</body>\n</html>\n" : "");
    buf_free(&script);
    buf_free(&text);
    return ok;
}

bool html_clip_write(struct excerpt *excerpt, const struct timeline *timeline, struct look *look,
                     const struct export_options *options, struct outfile *out, struct error *err)
{
    struct page_report report = {0};
    struct page_frames frames = {
        timeline, look, !options->player_only,
        .max_bytes = options->max_size < 0 ? LARGEST_PAGE : MIN(options->max_size, LARGEST_PAGE),
        .manifest = cJSON_CreateObject()};
    bool ok = check_amount(timeline, err) && (frames.blocks = scratch_file(err)) &&
              page_report_read(&report, excerpt, timeline, options->good, err);
    frames.end = report.end;
    frames.bounds = report.bounds;
    frames.bound_count = report.bound_count;
    ok = ok && page_frames_write(&frames, err);
    if (ok)
        describe(frames.manifest, &report, timeline, options);
    ok = ok && write_page(&frames, &report, out->file, err) && outfile_check(out, err);
    if (frames.blocks)
        fclose(frames.blocks);
    cJSON_Delete(frames.manifest);
    buf_free(&frames.last_screen);
    buf_free(&frames.last_screen_css);
    page_report_free(&report);
    return ok;
}
