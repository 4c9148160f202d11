/* reel-replay: what a recording showed, and when. */
#include "formats/base/message.h"
#include "replay/view/views.h"

struct arguments {
    struct view_request request;
    struct recording_options recording;
    const char *at, *from, *to;
    bool transcript, info, events, list, play;
};

#define FIELD(name) .offset = offsetof(struct arguments, name)

static const struct option_spec specs[] = {
    {"at", "POS", "the screen at this moment (end)", OPTION_TEXT, FIELD(at)},
    {"format", VIEW_FORMATS, "how to print it (text)", OPTION_CHOICE, FIELD(request.format)},
    {"transcript", NULL, "every line that stood on the main screen", OPTION_FLAG,
     FIELD(transcript)},
    {"timestamps", NULL, "with the time of each line", OPTION_FLAG, FIELD(request.timestamps)},
    {"grep", "REGEX", "each matching line ever shown", OPTION_TEXT, FIELD(request.grep)},
    {"ignore-case", NULL, "for --grep", OPTION_FLAG, FIELD(request.ignore_case), 'i'},
    {"context", "N", "lines around each match", OPTION_INTEGER, FIELD(request.context), 'C', 0,
     1000},
    {"info", NULL, "the post-mortem", OPTION_FLAG, FIELD(info)},
    {"events", NULL, "the event log, markers and resizes", OPTION_FLAG, FIELD(events)},
    {"list", NULL, "the recordings in the store", OPTION_FLAG, FIELD(list)},
    {"play", NULL, "play here; keys: space . ] left right + - q", OPTION_FLAG, FIELD(play)},
    {"speed", "X", "for --play (1)", OPTION_NUMBER, FIELD(request.speed), 0, 0.01, 1000},
    {"idle-limit", "TIME", "for --play: the longest pause", OPTION_TIME, FIELD(request.idle_limit)},
    {"from", "POS", "start of --transcript, --grep, --events, --play", OPTION_TEXT, FIELD(from)},
    {"to", "POS", "their end", OPTION_TEXT, FIELD(to)},
    {0}};

static const char usage[] =
    "reel-replay [OPTIONS] [RECORDING]\n"
    "Prints what a recording showed. RECORDING is a file, -, or a name in the store (the newest).\n"
    "POS is a time, start, end, 50%, marker:LABEL, match:REGEX, last-match:REGEX, alt, byte:N,\n"
    "or an offset from one of them, such as -2s:end.";

static bool check_arguments(const struct arguments *args, const struct words *operands,
                            struct error *err)
{
    bool ranged = args->transcript || args->request.grep || args->events || args->play;
    int views = args->transcript + !!args->request.grep + args->events + args->play + args->info +
                args->list + !!args->at;
    if (views > 1)
        return fail(err, "give only one of --at, --transcript, --grep, --info, --events, --list "
                         "and --play");
    if ((args->from || args->to) && !ranged)
        return fail(err, "--from and --to go with --transcript, --grep, --events or --play");
    if (operands->count > (args->list ? 0 : 1))
        return fail(err, "unexpected argument '%s'", operands->items[operands->count - 1]);
    return true;
}

static bool print_screen(const struct view_request *request, struct error *err)
{
    struct player player;
    bool ok = player_open(&player, request->recording, err) &&
              player_run_to(&player, request->range.to, err);
    if (ok) {
        struct screen_view view = {.format = request->format,
                                   .time = player_time_at(&player, request->range.to)};
        struct buf out = {0};
        screen_view_write(&view, term_screen(player.term), &out);
        buf_flush(&out, stdout);
        buf_free(&out);
    }
    player_close(&player);
    return ok;
}

static bool replay(struct arguments *args, const char *which, struct error *err)
{
    struct recording recording;
    struct view_request request = args->request;
    request.recording = &recording;
    const char *to = args->at ? args->at : args->to;
    bool several_passes = args->play || position_needs_pass(args->from) || position_needs_pass(to);
    bool ok = recording_open(&recording, which, &args->recording, several_passes, err) &&
              range_find(&recording, args->from, to, &request.range, err);
    if (ok)
        ok = (args->transcript ? view_transcript
              : request.grep   ? view_grep
              : args->info     ? view_info
              : args->events   ? view_events
              : args->play     ? view_play
                               : print_screen)(&request, err);
    if (ok)
        redact_report(redactor_count(recording.redactor));
    recording_close(&recording);
    return ok;
}

int main(int argc, char **argv)
{
    program_name = "reel-replay";
    struct arguments args = {.request = {.speed = 1, .idle_limit = -1}};
    const struct option_group groups[] = {
        {"Views", specs, &args},
        {"Input", recording_option_specs, &args.recording},
        {"Redaction", redact_option_specs, &args.recording.redact},
        {0}};
    struct words operands = {0};
    struct error err;
    bool ok =
        options_parse(&(struct command_line){usage, groups, false}, argc, argv, &operands, &err) &&
        check_arguments(&args, &operands, &err);
    if (ok && args.list)
        view_list(args.request.format);
    else if (ok)
        ok = replay(&args, operands.count ? operands.items[0] : NULL, &err);
    words_free(&operands);
    words_free(&args.recording.redact.patterns);
    return flush_results(ok ? STATUS_DONE : error_report(&err));
}
