#include "export/html/html_clip.h"

#include <errno.h>
#include <stdlib.h>

#include "export/html/page.h"
#include "export/html/summary.h"
#include "formats/base/temp_files.h"
#include "formats/os/linked_file.h"

enum { LARGEST_PAGE = 100000000 };

/* Output compresses about tenfold, so more than this is not even tried. */
#define MOST_OUTPUT (10 * (int64_t)LARGEST_PAGE)

extern const char footage_js[], timeline_js[], player_js[], report_js[];
LINK_FILE(footage_js, "export/html/page/frames.js");
LINK_FILE(timeline_js, "export/html/page/timeline.js");
LINK_FILE(player_js, "export/html/page/player.js");
LINK_FILE(report_js, "export/html/page/report.js");

static bool check_amount(const struct timeline *timeline, struct error *err)
{
    struct player player;
    int64_t bytes = 0;
    bool ok = true;
    if (timeline->recording->source.extent.length < MOST_OUTPUT)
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
           (bytes <= MOST_OUTPUT || fail(err,
                                         "%s of output is over the limit of %s for a page; choose "
                                         "a range, such as --from -10m:end",
                                         format_bytes(bytes).text, format_bytes(MOST_OUTPUT).text));
}

static void describe(cJSON *manifest, const struct account *account,
                     const struct timeline *timeline, const struct export_options *options)
{
    micros usual = options->player_only ? account->end : account_opening(account);
    json_add_count(manifest, "start", account->start);
    json_add_count(manifest, "end", account->end);
    json_add_count(manifest, "opening",
                   timeline->has_poster ? LESSER(timeline->poster.time, account->end) : usual);
    json_add_count(manifest, "idleLimit", timeline->idle_limit);
    cJSON_AddNumberToObject(manifest, "speed", timeline->speed);
    cJSON_AddItemToObject(manifest, "commands",
                          options->player_only ? cJSON_CreateArray()
                                               : cJSON_Duplicate(account->commands, true));
    cJSON *events = cJSON_AddArrayToObject(manifest, "events");
    const cJSON *event;
    cJSON_ArrayForEach (event, account->events)
        if (!options->player_only || json_is(event, "type", "mark"))
            cJSON_AddItemToArray(events, cJSON_Duplicate(event, true));
}

/* It keeps its names to itself, as a page may have several. */
static void write_script(bool player_only, struct buf *script)
{
    buf_add_string(script, "(() => {\n\"use strict\";\n");
    page_add_scripts(script);
    buf_printf(script, "%s%s%s%s%s(document.currentScript.parentElement);\n})();\n", footage_js,
               timeline_js, player_js, player_only ? "" : report_js,
               player_only ? "openEmbed" : "openReport");
}

static const char *title_of(const struct look *look, const struct account *account,
                            const struct recording *recording)
{
    const char *const titles[] = {look->options.title, json_text(account->report, "title"),
                                  json_text(account->report, "command")};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (titles[i] && *titles[i])
            return titles[i];
    return recording->source.format->traits & FORMAT_IS_LOG ? "A log" : "A terminal recording";
}

/* An embed is a document, and yet can be pasted into another, where a policy would bind its host.
 */
static void write_opening(struct footage *footage, const struct account *account,
                          struct buf *script, struct buf *out)
{
    const char *title = title_of(footage->look, account, footage->timeline->recording);
    struct buf css = {0};
    page_add_css(&css);
    buf_add(&css, footage->last_screen_css.data, footage->last_screen_css.length);
    if (footage->with_text) {
        page_write_head(title, &css, script, false, out);
        buf_add_string(out, "<body>\n<div class=\"ttyreel tr-page\">\n");
        summary_write(account, title, out);
    } else {
        buf_printf(out, "<!doctype html>\n<div class=\"ttyreel tr-embed\">\n<style>%s</style>\n",
                   buf_string(&css));
    }
    buf_printf(out, "<div class=\"tr-still\">%s</div>\n", buf_string(&footage->last_screen));
    buf_free(&css);
}

static bool write_page(struct footage *footage, const struct account *account, FILE *file,
                       struct error *err)
{
    struct buf script = {0};
    struct buf text = {0};
    write_script(!footage->with_text, &script);
    write_opening(footage, account, &script, &text);
    buf_flush(&text, file);
    json_write_line(&text, footage->manifest);
    page_write_block(&text, file);
    bool ok = (fflush(footage->blocks) == 0 && !ferror(footage->blocks)) ||
              fail(err, "cannot write a temporary file: %s", strerror(errno));
    rewind(footage->blocks);
    copy_stream(footage->blocks, file);
    fprintf(file, "<script>%s</script>\n</div>\n%s", buf_string(&script),
            footage->with_text ? "</body>\n</html>\n" : "");
    buf_free(&script);
    buf_free(&text);
    return ok;
}

bool html_clip_write(struct excerpt *excerpt, const struct timeline *timeline, struct look *look,
                     const struct export_options *options, struct outfile *out, struct error *err)
{
    struct account account = {0};
    struct footage footage = {timeline, look, !options->player_only,
                              .most_bytes = options->max_size < 0
                                                ? LARGEST_PAGE
                                                : LESSER(options->max_size, LARGEST_PAGE),
                              .manifest = cJSON_CreateObject()};
    bool ok = check_amount(timeline, err) && (footage.blocks = scratch_file(err)) &&
              account_take(&account, excerpt, timeline, err);
    footage.end = account.end;
    footage.landmarks = account.landmarks;
    footage.landmark_count = account.landmark_count;
    ok = ok && footage_shoot(&footage, err);
    if (ok)
        describe(footage.manifest, &account, timeline, options);
    ok = ok && write_page(&footage, &account, out->file, err) && outfile_check(out, err);
    if (footage.blocks)
        fclose(footage.blocks);
    cJSON_Delete(footage.manifest);
    buf_free(&footage.last_screen);
    buf_free(&footage.last_screen_css);
    account_free(&account);
    return ok;
}
