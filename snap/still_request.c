#include "snap/still_request.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/outfile.h"
#include "formats/base/text.h"
#include "replay/position.h"
#include "replay/widgets/selector.h"
#include "snap/scene/contact_sheet.h"

#define FIELD(name) .offset = offsetof(struct still_request, name)

const struct field still_fields[] = {
    {"output", "FILE", "FILE.png, .svg, .html or .txt (NAME.png); - is stdout", FIELD_TEXT,
     FIELD(still.output), 'o'},
    {"at", "POS", "the moment (end), such as 1.5 or match:error", FIELD_TEXT, FIELD(at)},
    {"command", "N|last|failed", "a command's line, and all of its output", FIELD_TEXT,
     FIELD(command)},
    {"why", NULL, "the cause of its failure, marked", FIELD_FLAG, FIELD(why)},
    {"full", NULL, "all the output up to that moment, not just its screen", FIELD_FLAG,
     FIELD(still.is_full)},
    {"widget", "WIDGET", "crop to this one: ROLE, ROLE:NAME or #TESTID", FIELD_TEXT, FIELD(widget)},
    {"format", STILL_FORMATS, "where the name does not tell", FIELD_CHOICE, FIELD(still.format)},
    {"check", NULL, "write nothing; exit 1 if FILE is out of date", FIELD_FLAG, FIELD(still.check)},
    {"check-content", NULL, "the same by what it shows, however it was drawn", FIELD_FLAG,
     FIELD(still.checks_content)},
    {"sheet", "N", "a contact sheet of N moments", FIELD_INTEGER, FIELD(still.sheet), 0, 1,
     MAX_SHEET},
    {0}};

bool still_request_check(const struct still_request *request, struct error *err)
{
    const struct still_options *still = &request->still;
    if (request->command && (request->at || still->sheet))
        return fail(err, "--command goes with neither --at nor --sheet");
    if (request->why &&
        (request->command || request->at || request->widget || still->is_full || still->sheet))
        return fail(err, "--why goes with none of --at, --command, --full, --sheet and --widget");
    if (request->widget && (request->command || still->is_full || still->sheet || still->look.crop))
        return fail(err, "--widget goes with none of --command, --full, --sheet and --crop");
    if (request->widget && !selector_check(request->widget, err))
        return false;
    if (still->is_full && still->sheet)
        return fail(err, "--full does not go with --sheet");
    if (still->sheet && (still->look.frame.width || still->look.frame.height))
        return fail(err, "--sheet goes with neither --width nor --height");
    return true;
}

bool still_request_choose_format(struct still_request *request, const struct words *given,
                                 struct error *err)
{
    struct still_options *still = &request->still;
    if (!outfile_choose_format(still->output, STILL_FORMATS, &still->format, err))
        return false;
    const struct output output = {still->output, &still_formats[still->format]};
    return outputs_check_options(&output, 1, given, &still->look, err);
}

bool still_request_searches(const struct still_request *request)
{
    return request->at || request->command || request->why || request->still.is_full ||
           request->still.sheet;
}

static bool wants_all_text(const struct still_request *request)
{
    return !request->at && !request->command && !request->why && !request->still.sheet;
}

bool still_request_open(const struct still_request *request, const char *which,
                        const struct excerpt *longer, struct excerpt *excerpt, struct error *err)
{
    bool is_sheet = request->still.sheet > 0;
    enum shown_screens shown =
        request->command || request->why || request->still.is_full ? SHOWS_WRITTEN : SHOWS_LAST;
    const struct excerpt_plan plan = {which,
                                      NULL,
                                      request->at,
                                      is_sheet ? SHOWS_RANGE : shown,
                                      request->command,
                                      .several_passes = is_sheet,
                                      .is_cause = request->why,
                                      .longer = longer};
    struct input_options input = request->input;
    input.recording.unwraps_text = wants_all_text(request);
    return excerpt_open(excerpt, &plan, &input, err);
}

static bool crop_to_widget(const char *selector, const struct excerpt *excerpt, micros time,
                           struct label *crop, struct error *err)
{
    struct tree tree;
    const cJSON *widget = tree_read(&tree, &excerpt->recording.source, time, err)
                              ? selector_find_one(&tree, selector, err)
                              : NULL;
    struct rect area = tree_area_to_picture(&tree, widget);
    snprintf(crop->text, sizeof crop->text, "%hd,%hd,%hdx%hd", (short)area.left, (short)area.top,
             (short)(area.right - area.left), (short)(area.bottom - area.top));
    tree_free(&tree);
    return widget != NULL;
}

/* The headline as the picture has it, masked, as a pattern. The caller frees it. */
static char *pattern_of_headline(struct excerpt *excerpt, struct error *err)
{
    struct command block;
    struct moment shown;
    char *line = NULL;
    struct buf pattern = {0};
    if (!cause_find(&excerpt->recording, &block, &shown, &line, err) || !line)
        return NULL;
    for (const char *at = line + strspn(line, " "); *at && !text_starts_with(at, "…"); at++)
        buf_printf(&pattern, "%s%c", ispunct((unsigned char)*at) ? "\\" : "", *at);
    free(line);
    return buf_string(&pattern);
}

bool still_request_make(const struct still_request *request, struct excerpt *excerpt,
                        struct moment at, size_t *stale, struct error *err)
{
    struct label crop;
    struct still_options still = request->still;
    still.is_full |= wants_all_text(request) && source_is_text(&excerpt->recording.source);
    if (request->widget && !crop_to_widget(request->widget, excerpt, at.time, &crop, err))
        return false;
    if (request->widget)
        still.look.crop = crop.text;
    char *mark = request->why && !still.look.highlight ? pattern_of_headline(excerpt, err) : NULL;
    still.look.highlight = mark ? mark : still.look.highlight;
    bool ok = still_make(excerpt, at, &still, stale, err);
    free(mark);
    return ok;
}
