#include "export/options.h"

#include <stdlib.h>
#include <unistd.h>

#include "formats/base/outfile.h"
#include "formats/base/text.h"
#include "formats/base/thread_pool.h"
#include "formats/os/os.h"

enum { MAX_JOBS = 256 };

#define FIELD(name) .offset = offsetof(struct export_options, name)

const struct field export_fields[] = {
    {"output", "FILE", "(NAME.gif); its ending picks the format; - is stdout (repeatable)",
     FIELD_LIST, FIELD(outputs), 'o'},
    {"format", CLIP_FORMATS, "where the name does not tell", FIELD_CHOICE, FIELD(format)},
    {"check", NULL, "write nothing; exit 1 if a FILE is out of date", FIELD_FLAG, FIELD(check)},
    {"player-only", NULL, "of a .html: no report, for embedding", FIELD_FLAG, FIELD(player_only)},
    {"autoplay", NULL, "that player starts by itself", FIELD_FLAG, FIELD(autoplays)},
    {"loop", NULL, "and starts again at its end", FIELD_FLAG, FIELD(player_loops)},
    {"good", "RECORDING", "of a .html: a run that passed, to show what is new", FIELD_TEXT,
     FIELD(good)},
    {"cast-version", "2|3", "of a .cast (2)", FIELD_INTEGER, FIELD(cast_version), 0, 2, 3},
    {"fps", "N", "the most frames a second (30)", FIELD_NUMBER, FIELD(fps), 0, 0.1, 1000},
    {"no-loop", NULL, "play once", FIELD_UNSET, FIELD(loops)},
    {"max-size", "SIZE", "lower the quality until it fits, such as 5MB", FIELD_BYTES,
     FIELD(max_size)},
    {"jobs", "N", "threads for a GIF (one a core)", FIELD_INTEGER, FIELD(jobs), 'j', 1, MAX_JOBS},
    {0}};

const struct field editing_fields[] = {
    {"from", "POS", "start here, such as 1.5 or match:error", FIELD_TEXT, FIELD(timeline.from)},
    {"to", "POS", "end here", FIELD_TEXT, FIELD(timeline.to)},
    {"command", "N|last|failed", "just this command", FIELD_TEXT, FIELD(timeline.command)},
    {"cut", "POS POS", "leave this part out (repeatable)", FIELD_PAIRS, FIELD(timeline.cuts)},
    {"drop-exit", NULL, "end on the last prompt, before the shell was left", FIELD_FLAG,
     FIELD(timeline.drops_exit)},
    {"speed", "X", "(1)", FIELD_NUMBER, FIELD(timeline.speed), 0, SLOWEST_SPEED, FASTEST_SPEED},
    {"speed-range", "X POS POS", "this part X times as fast (repeatable)", FIELD_TRIPLES,
     FIELD(timeline.speed_ranges)},
    {"idle-limit", "TIME", "the longest pause (the header's, else 5); 0 for none", FIELD_TIME,
     FIELD(timeline.idle_limit)},
    {"hold", "TIME", "how long the last frame stays (2)", FIELD_TIME, FIELD(hold)},
    {"caption", "TEXT POS POS", "below the screen (repeatable)", FIELD_TRIPLES,
     FIELD(timeline.captions)},
    {"show-keys", NULL, "below the screen, those that were scripted or sent", FIELD_FLAG,
     FIELD(timeline.shows_keys)},
    {"progress-bar", NULL, "a thin one, below the screen", FIELD_FLAG, FIELD(shows_progress)},
    {"cursor-blink", NULL, "let the cursor blink", FIELD_FLAG, FIELD(blinks)},
    {"poster", "POS", "the first frame, which previews show", FIELD_TEXT, FIELD(timeline.poster)},
    {"loop-offset", "POS", "start the loop here, and come round to it", FIELD_TEXT,
     FIELD(timeline.loop_offset)},
    {0}};

#define SCRIPT_OPTIONS COMMON_OPTIONS "from|to|command|cut|drop-exit|tidy|drop-command|replace|"
#define CLIP_OPTIONS SCRIPT_OPTIONS "jobs|retype|speed|idle-limit|"
#define ANIMATION_OPTIONS                                                                          \
    CLIP_OPTIONS DRAWN_LOOK_OPTIONS "fps|speed-range|hold|caption|show-keys|cursor-blink|poster|"  \
                                    "loop-offset|progress-bar|"

/* clang-format off */
const struct clip_format clip_formats[] = {
    {{"a GIF", ANIMATION_OPTIONS "max-size|antialias|no-loop"}, CLIP_HAS_NO_ALPHA, &gif_encoder, "gif", 6, NOTE_IN_GIF},
    {{"an SVG", ANIMATION_OPTIONS "max-size|no-loop|alt"}, CLIP_IS_TEXT | CLIP_FOR_BROWSERS, &svg_encoder, "svg", 0, NOTE_IN_MARKUP},
    {{"a cast", CLIP_OPTIONS "max-size|speed-range|hold|cast-version|title|no-images"}, .traits = CLIP_IS_TEXT | CLIP_IS_CAST},
    {{"an MP4", ANIMATION_OPTIONS "max-size|antialias"}, CLIP_IS_LOSSY, &video_encoder, "mp4", FULL_ANTIALIAS, NOTE_IN_MP4},
    {{"a WebM", ANIMATION_OPTIONS "max-size|antialias"}, CLIP_IS_LOSSY, &video_encoder, "webm", FULL_ANTIALIAS, NOTE_NOWHERE},
    {{"a WebP", ANIMATION_OPTIONS "max-size|antialias|no-loop"}, 0, &video_encoder, "webp", FULL_ANTIALIAS, NOTE_AFTER_END},
    {{"a page", CLIP_OPTIONS TEXT_LOOK_OPTIONS "max-size|poster|player-only|autoplay|loop|title|window|good"}, .traits = CLIP_IS_TEXT | CLIP_FOR_BROWSERS, .note = NOTE_IN_MARKUP},
    {{"a script", SCRIPT_OPTIONS}, .traits = CLIP_IS_TEXT | CLIP_IS_SCRIPT},
    {{"a folder of frames", ANIMATION_OPTIONS "antialias"}, CLIP_IS_FOLDER, &frames_encoder, "png", FULL_ANTIALIAS, NOTE_NOWHERE},
};
/* clang-format on */
_Static_assert(COUNT_OF(clip_formats) == CLIP_FRAMES + 1, "the folder of frames is last");

struct export_options export_options_default(void)
{
    return (struct export_options){
        .format = -1,
        .cast_version = 2,
        .jobs = clamp(os_core_count(), 1, MAX_JOBS),
        .timeline = {.speed = 1, .idle_limit = -1},
        .fps = 30,
        .hold = -1,
        .default_hold = DEFAULT_HOLD,
        .max_size = -1,
        .loops = true,
        .look = DEFAULT_LOOK,
    };
}

bool export_format_of(const struct export_options *options, const char *output, int *format,
                      struct error *err)
{
    *format = output && text_ends_with(output, "/") ? CLIP_FRAMES : options->format;
    /* Among several outputs, --format is for those whose names do not tell. */
    const char *ending = output ? text_after(strrchr(output, '.'), ".") : NULL;
    if (options->outputs.count > 1 && ending && text_choice(CLIP_FORMATS, ending) >= 0)
        *format = -1;
    return outfile_choose_format(output, CLIP_FORMATS, format, err);
}

static bool check_output(const struct export_options *options, size_t index, struct error *err)
{
    const char *output = options->outputs.items[index];
    int format;
    if (!export_format_of(options, output, &format, err))
        return false;
    for (size_t i = 0; i < index; i++)
        if (strcmp(options->outputs.items[i], output) == 0)
            return fail(err, "the output %s is named twice", output);
    bool is_text = clip_formats[format].traits & CLIP_IS_TEXT;
    if (strcmp(output, "-") != 0)
        return true;
    if (options->check)
        return fail(err, "--check needs a file to compare with");
    return is_text || !isatty(STDOUT_FILENO) ||
           fail(err, "will not write a binary clip to a terminal");
}

bool export_options_check(const struct export_options *options, struct error *err)
{
    const struct timeline_options *timeline = &options->timeline;
    if (timeline->command && (timeline->from || timeline->to))
        return fail(err, "--command goes with neither --from nor --to");
    if ((options->autoplays || options->player_loops) && !options->player_only)
        return fail(err, "--%s goes with --player-only", options->autoplays ? "autoplay" : "loop");
    if (options->good && options->player_only)
        return fail(err, "--good is for a report, and so does not go with --player-only");
    for (size_t i = 0; i < options->outputs.count; i++)
        if (!check_output(options, i, err))
            return false;
    return true;
}

bool export_options_check_given(const struct export_options *options, const struct words *given,
                                struct error *err)
{
    size_t count = options->outputs.count;
    struct output *outputs = mem_alloc(count, sizeof *outputs);
    bool ok = true;
    bool can_show_shadow = options->look.frame.background || !words_have(given, "shadow");
    for (size_t i = 0; ok && i < count; i++) {
        int format;
        ok = export_format_of(options, options->outputs.items[i], &format, err);
        if (!ok)
            break;
        const struct clip_format *clip = &clip_formats[format];
        outputs[i] = (struct output){options->outputs.items[i], &clip->output};
        can_show_shadow |= clip->encoder && !(clip->traits & CLIP_HAS_NO_ALPHA);
        ok = output_check_hiding(outputs[i], &options->look, err);
    }
    ok = ok && outputs_check_options(outputs, count, given, &options->look, err) &&
         (can_show_shadow || fail(err, "--shadow applies to a GIF only with a --background"));
    free(outputs);
    return ok;
}

void export_options_free(struct export_options *options)
{
    words_free(&options->outputs);
    edit_options_free(&options->edits);
    words_free(&options->timeline.cuts);
    words_free(&options->timeline.speed_ranges);
    words_free(&options->timeline.captions);
}
