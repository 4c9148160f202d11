/* reel-replay: what a recording showed, and when. */
#include "formats/base/message.h"
#include "replay/view/views.h"

struct arguments {
    struct view_request request;
    struct input_options input;
    const char *at, *from, *to, *command, *diff, *adapter;
    bool transcript, info, events, commands, list, play, list_secrets, all, follow, states;
};

#define FIELD(name) .offset = offsetof(struct arguments, name)

static const struct option_spec specs[] = {
    {"info", NULL, "the post-mortem", OPTION_FLAG, FIELD(info)},
    {"at", "POS", "the screen at this moment (end)", OPTION_TEXT, FIELD(at)},
    {"grep", "REGEX", "each matching line ever shown", OPTION_TEXT, FIELD(request.grep)},
    {"ignore-case", NULL, "for --grep", OPTION_FLAG, FIELD(request.ignore_case), 'i'},
    {"context", "N", "lines around each match", OPTION_INTEGER, FIELD(request.context), 'C', 0,
     1000},
    {"all", NULL, "for --grep: every run in the store, or of the NAME given", OPTION_FLAG,
     FIELD(all)},
    {"commands", NULL, "a shell's commands, or a log's sections", OPTION_FLAG, FIELD(commands)},
    {"command", "N|last|failed", "the output of one of them", OPTION_TEXT, FIELD(command)},
    {"transcript", NULL, "every line that stood on the main screen", OPTION_FLAG,
     FIELD(transcript)},
    {"alt-screen", NULL, "and on the alternate screen, as in tmux", OPTION_FLAG,
     FIELD(request.with_alternate)},
    {"timestamps", NULL, "with the time of each line", OPTION_FLAG, FIELD(request.timestamps)},
    {"format", VIEW_FORMATS, "how to print it (text)", OPTION_CHOICE, FIELD(request.format)},
    {"from", "POS", "start of --transcript, --grep, --commands, --events, --play", OPTION_TEXT,
     FIELD(from)},
    {"to", "POS", "their end", OPTION_TEXT, FIELD(to)},
    {"follow", NULL, "keep printing until the run ends", OPTION_FLAG, FIELD(follow), 'f'},
    {"list", NULL, "the runs in the store, or of the NAME given", OPTION_FLAG, FIELD(list)},
    {"diff", "RECORDING", "how this run differs from that one", OPTION_TEXT, FIELD(diff)},
    {"events", NULL, "the event log, markers and resizes", OPTION_FLAG, FIELD(events)},
    {"states", NULL, "the states that the program was in", OPTION_FLAG, FIELD(states)},
    {"adapter", "NAME|FILE.lua", "finds them, for --states and --info: python, gdb or vim",
     OPTION_TEXT, FIELD(adapter)},
    {"list-secrets", NULL, "what pictures and clips would mask, without the values", OPTION_FLAG,
     FIELD(list_secrets)},
    {"play", NULL, "play here; keys: space . ] left right + - q", OPTION_FLAG, FIELD(play)},
    {"speed", "X", "for --play (1)", OPTION_NUMBER, FIELD(request.speed), 0, 0.01, 1000},
    {"idle-limit", "TIME", "for --play: the longest pause", OPTION_TIME, FIELD(request.idle_limit)},
    {0}};

static const char usage[] =
    "reel-replay [OPTIONS] [RECORDING]\n"
    "Prints what a recording showed. RECORDING is a file, -, a name in the store (its newest "
    "run),\n"
    "or NAME~N (N runs before that). --grep takes several.\n"
    "POS is a time, start, end, 50%, marker:LABEL, match:REGEX, last-match:REGEX, alt, byte:N,\n"
    "command:N, command-start:N, or an offset from one of them, such as -2s:end.\n"
    "Example: reel-replay build --grep error";

static bool check_arguments(const struct arguments *args, const struct words *operands,
                            struct error *err)
{
    bool greps = args->request.grep;
    bool streams = args->transcript || greps || args->events || args->commands;
    const bool asked[] = {args->transcript,   greps,      args->events,
                          args->play,         args->info, args->list,
                          args->list_secrets, args->at,   args->commands,
                          args->command,      args->diff, args->states && !args->info};
    int views = 0;
    for (size_t i = 0; i < COUNT_OF(asked); i++)
        views += asked[i];
    if (views > 1)
        return fail(err,
                    "give only one of --at, --transcript, --grep, --info, --commands, --command, "
                    "--diff, --events, --states, --list, --list-secrets and --play");
    if ((args->from || args->to) && !streams && !args->play && !args->list_secrets &&
        (!args->states || args->info))
        return fail(err, "--from and --to go with --transcript, --grep, --commands, --events, "
                         "--states, --list-secrets or --play");
    if (args->adapter && !args->states && !args->info)
        return fail(err, "--adapter goes with --states or --info");
    if (args->request.format == VIEW_TREE && views == 1 && !args->at)
        return fail(err, "--format tree shows one moment, so it goes only with --at");
    if (args->follow && !streams)
        return fail(err, "--follow goes with --transcript, --grep, --commands or --events");
    if (args->follow && (args->to || args->all || operands->count > 1))
        return fail(err, "--follow reads one run to its end, so it takes no --to or --all");
    if (args->all && !greps)
        return fail(err, "--all goes with --grep");
    if (args->request.with_alternate && !args->transcript)
        return fail(err, "--alt-screen goes with --transcript");
    if (operands->count > 1 && (!greps || args->all))
        return fail(err, "unexpected argument '%s'", operands->items[operands->count - 1]);
    return true;
}

struct view {
    bool (*show)(const struct view_request *request, struct error *err);
    enum shown_screens shown;
};

static struct view choose_view(const struct arguments *args)
{
    if (args->transcript || args->command)
        return (struct view){view_transcript, SHOWS_WRITTEN};
    if (args->request.grep)
        return (struct view){view_grep, SHOWS_WRITTEN};
    if (args->diff)
        return (struct view){view_diff, SHOWS_WRITTEN};
    if (args->info)
        return (struct view){view_info, args->adapter ? SHOWS_RANGE : SHOWS_NONE};
    if (args->states)
        return (struct view){view_states, args->adapter ? SHOWS_ANY : SHOWS_NONE};
    if (args->commands)
        return (struct view){view_commands, SHOWS_NONE};
    if (args->events)
        return (struct view){view_events, SHOWS_NONE};
    if (args->list_secrets)
        return (struct view){view_secrets, SHOWS_NONE};
    return args->play ? (struct view){view_play, SHOWS_RANGE}
                      : (struct view){view_screen, SHOWS_LAST};
}

static struct excerpt_plan plan_for(const struct arguments *args, const char *which)
{
    return (struct excerpt_plan){which,
                                 args->from,
                                 args->at ? args->at : args->to,
                                 choose_view(args).shown,
                                 args->command,
                                 .several_passes = args->play || args->diff || args->adapter,
                                 .follows = args->follow};
}

static bool replay(const struct arguments *args, const char *which, struct error *err)
{
    struct adapter adapter = {0};
    struct excerpt excerpt = {0};
    struct excerpt other = {0};
    const struct excerpt_plan plan = plan_for(args, which);
    const struct excerpt_plan other_plan = plan_for(args, args->diff);
    struct view_request request = args->request;
    request.excerpt = &excerpt;
    request.other = &other;
    request.names[0] = which;
    request.names[1] = args->diff;
    request.adapter = args->adapter ? &adapter : NULL;
    bool ok = (!args->adapter || adapter_open(&adapter, args->adapter, err)) &&
              excerpt_open(&excerpt, &plan, &args->input, err) &&
              (!args->diff || excerpt_open(&other, &other_plan, &args->input, err));
    if (ok && args->diff && !which)
        request.names[0] = excerpt.recording.source.name;
    ok = ok && choose_view(args).show(&request, err);
    if (ok && !args->list_secrets)
        redactor_report(excerpt.redactor);
    adapter_close(&adapter);
    excerpt_close(&other);
    excerpt_close(&excerpt);
    return ok;
}

static bool gather_runs(const struct arguments *args, const struct words *operands,
                        struct runs *runs, struct error *err)
{
    const char *name = operands->count ? operands->items[0] : NULL;
    if (!args->all && !args->list)
        return recordings_find(operands, runs, err);
    store_list_named(runs, name);
    if (runs->count > 0 || (args->list && !name))
        return true;
    return name ? fail(err, "the store has no run named %s (see reel-replay --list)", name)
                : fail(err, "the store has no recordings");
}

static bool replay_runs(const struct arguments *args, const struct words *operands,
                        struct error *err)
{
    struct runs runs = {0};
    const struct excerpt_plan plan = plan_for(args, NULL);
    bool ok = gather_runs(args, operands, &runs, err);
    if (ok && args->list)
        view_list(&runs, args->request.format);
    else if (ok)
        ok = view_grep_runs(&args->request, &runs, &plan, &args->input, err);
    runs_free(&runs);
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
    bool ok = options_parse(&(struct command_line){usage, groups, false, NULL}, argc, argv,
                            &operands, &err) &&
              check_arguments(&args, &operands, &err);
    args.input.redact.secrets |= args.list_secrets;
    if (ok && (args.list || args.all || operands.count > 1))
        ok = replay_runs(&args, &operands, &err);
    else if (ok)
        ok = replay(&args, operands.count ? operands.items[0] : NULL, &err);
    words_free(&operands);
    redact_options_free(&args.input.redact);
    return flush_results(ok ? STATUS_DONE : error_report(&err));
}
