#include "export/edit/edit.h"

#include "export/edit/command_edits.h"
#include "export/edit/replace.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/position.h"

#define FIELD(name) .offset = offsetof(struct edit_options, name)

const struct field edit_fields[] = {
    {"tidy", NULL, "retype; drop slips and the last exit; shorten pauses; trim", FIELD_FLAG,
     FIELD(tidies)},
    {"retype", NULL, "type each command evenly, in its final form", FIELD_FLAG, FIELD(retypes)},
    {"drop-command", "N|last|failed", "leave out its line and its output (repeatable)", FIELD_LIST,
     FIELD(drops)},
    {"replace", "REGEX TEXT", "wherever it shows (repeatable)", FIELD_PAIRS, FIELD(replacements)},
    {0}};

void edit_options_free(struct edit_options *options)
{
    words_free(&options->drops);
    words_free(&options->replacements);
}

struct mover {
    struct recording *original;
    const struct edited_commands *edited;
    struct words *owned;
};

static const char *own(struct words *owned, char *text)
{
    words_add(owned, text);
    return text;
}

/* Times and numbers are the original's, as its reports show them. Text is looked for afterwards. */
static bool move_position(const struct mover *mover, const char **text, struct error *err)
{
    const unsigned of_original = 1 << POSITION_TIME | 1 << POSITION_BYTE | 1 << POSITION_COMMAND |
                                 1 << POSITION_COMMAND_START | 1 << POSITION_LINE |
                                 1 << POSITION_CLOCK | 1 << POSITION_DATE;
    struct position position;
    struct moment moment;
    if (!*text)
        return true;
    if (!position_parse(&position, *text, err))
        return false;
    if (!(of_original >> position.kind & 1))
        return true;
    if (!position_find(mover->original, *text, MOMENT_START, &moment, err))
        return false;
    micros time = time_shifts_apply(&mover->edited->shifts, moment.time);
    *text = own(mover->owned, mem_string(format_seconds(time).text));
    return true;
}

/* The last two of each group of words are positions. */
static bool move_ranges(const struct mover *mover, struct words *words, size_t group,
                        struct error *err)
{
    for (size_t i = 0; i < words->count; i++)
        if (i % group >= group - 2 && !move_position(mover, &words->items[i], err))
            return false;
    return true;
}

static bool move_command(const struct mover *mover, const char **choice, struct error *err)
{
    int64_t number;
    if (!*choice || !parse_integer(*choice, 1, (int64_t)mover->edited->command_count, &number))
        return true;
    if (!mover->edited->numbers[number - 1])
        return fail(err, "--command %s is one that is dropped", *choice);
    *choice = own(mover->owned, format_string("%zu", mover->edited->numbers[number - 1]));
    return true;
}

static bool move_positions(const struct mover *mover, struct timeline_options *timeline,
                           struct error *err)
{
    const char **single[] = {&timeline->from, &timeline->to, &timeline->poster,
                             &timeline->loop_offset};
    for (size_t i = 0; i < COUNT_OF(single); i++)
        if (!move_position(mover, single[i], err))
            return false;
    return move_ranges(mover, &timeline->cuts, 2, err) &&
           move_ranges(mover, &timeline->speed_ranges, 3, err) &&
           move_ranges(mover, &timeline->captions, 3, err) &&
           move_command(mover, &timeline->command, err);
}

static void imply_options(struct export_options *options, const struct edited_commands *edited,
                          struct words *owned)
{
    struct timeline_options *timeline = &options->timeline;
    /* Its best frame could lie in a part that is left out. */
    bool is_whole = !timeline->from && !timeline->to && !timeline->command && !timeline->cuts.count;
    options->look.trim = true;
    timeline->drops_exit |= edited->may_end_in_exit;
    if (!timeline->poster && !timeline->loop_offset)
        timeline->poster = is_whole && edited->poster != NEVER
                               ? own(owned, mem_string(format_seconds(edited->poster).text))
                               : "end";
}

static const char *edit_commands(struct excerpt *original, struct export_options *options,
                                 struct words *owned, struct error *err)
{
    struct edited_commands edited;
    const char *path = command_edits_write(&edited, original, &options->edits, err);
    if (path && !move_positions(&(struct mover){&original->recording, &edited, owned},
                                &options->timeline, err))
        path = NULL;
    if (path && options->edits.tidies)
        imply_options(options, &edited, owned);
    edited_commands_free(&edited);
    return path;
}

static const char *replace_in_edited(const char *path, const struct words *pairs, struct error *err)
{
    struct excerpt edited;
    const struct input_options input = {.recording.alias = "the edited recording"};
    bool ok =
        excerpt_open(&edited, &(struct excerpt_plan){path, .several_passes = true}, &input, err);
    path = ok ? replace_write(&edited, pairs, err) : NULL;
    excerpt_close(&edited);
    return path;
}

const char *edit_recording(const char *which, const struct input_options *input,
                           struct export_options *options, struct words *owned, struct error *err)
{
    const struct words *pairs = &options->edits.replacements;
    const struct excerpt_plan plan = {which, .shown = SHOWS_ANY, .several_passes = true};
    struct excerpt original;
    const char *path = NULL;
    bool ok = excerpt_open(&original, &plan, input, err);
    for (size_t i = 0; ok && i < options->outputs.count; i++)
        ok = source_check_output(&original.recording.source, options->outputs.items[i], err);
    if (ok && edits_commands(&options->edits)) {
        path = edit_commands(&original, options, owned, err);
        path = path && pairs->count > 0 ? replace_in_edited(path, pairs, err) : path;
    } else if (ok) {
        path = replace_write(&original, pairs, err);
    }
    if (path) {
        position_warn_if_past_end(&original.recording);
        redactor_report(original.redactor);
    }
    if (path && original.recording.newest)
        inform("edited the newest run, %s", original.recording.newest);
    excerpt_close(&original);
    return path;
}
