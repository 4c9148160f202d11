/* reel-replay: what a recording showed, and when. */
#include "formats/base/message.h"
#include "replay/view/views.h"

struct arguments {
    struct view_request request;
    struct input_options input;
    const char *at, *from, *to;
    bool transcript, info, events, list, play, list_secrets;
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
    {"list-secrets", NULL, "what pictures and clips would mask, without the values", OPTION_FLAG,
     FIELD(list_secrets)},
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
    bool ranged =
        args->transcript || args->request.grep || args->events || args->play || args->list_secrets;
    int views = args->transcript + !!args->request.grep + args->events + args->play + args->info +
                args->list + args->list_secrets + !!args->at;
    if (views > 1)
        return fail(err, "give only one of --at, --transcript, --grep, --info, --events, --list, "
                         "--list-secrets and --play");
    if ((args->from || args->to) && !ranged)
        return fail(
            err,
            "--from and --to go with --transcript, --grep, --events, --list-secrets or --play");
    if (operands->count > (args->list ? 0 : 1))
        return fail(err, "unexpected argument '%s'", operands->items[operands->count - 1]);
    return true;
}

struct view {
    bool (*show)(const struct view_request *request, struct error *err);
    enum shown_screens shown;
};

static struct view choose_view(const struct arguments *args)
{
    if (args->transcript)
        return (struct view){view_transcript, SHOWS_WRITTEN};
    if (args->request.grep)
        return (struct view){view_grep, SHOWS_WRITTEN};
    if (args->info)
        return (struct view){view_info, SHOWS_NONE};
    if (args->events)
        return (struct view){view_events, SHOWS_NONE};
    if (args->list_secrets)
        return (struct view){view_secrets, SHOWS_NONE};
    return args->play ? (struct view){view_play, SHOWS_RANGE}
                      : (struct view){view_screen, SHOWS_LAST};
}

static bool replay(struct arguments *args, const char *which, struct error *err)
{
    struct excerpt excerpt;
    struct view view = choose_view(args);
    const struct excerpt_plan plan = {which, args->from, args->at ? args->at : args->to, view.shown,
                                      .several_passes = args->play};
    struct view_request request = args->request;
    request.excerpt = &excerpt;
    args->input.redact.secrets |= args->list_secrets;
    bool ok = excerpt_open(&excerpt, &plan, &args->input, err) && view.show(&request, err);
    if (ok && !args->list_secrets)
        redactor_report(excerpt.redactor);
    excerpt_close(&excerpt);
    return ok;
}

int main(int argc, char **argv)
{
    program_name = "reel-replay";
    struct arguments args = {.request = {.speed = 1, .idle_limit = -1}};
    const struct option_group groups[] = {
        {"Views", specs, &args}, INPUT_OPTION_GROUPS(args.input), {0}};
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
    redact_options_free(&args.input.redact);
    return flush_results(ok ? STATUS_DONE : error_report(&err));
}
