/* reel-replay: what a recording showed, and when. */
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/view/views.h"

struct arguments {
    struct view_request request;
    struct input_options input;
    const char *at, *from, *to, *command, *diff, *adapter;
    int context;
    bool transcript, info, events, commands, list, play, list_secrets, all, follow, states;
};

#define FIELD(name) .offset = offsetof(struct arguments, name)

static const struct option_spec specs[] = {
    {"info", NULL, "the post-mortem", OPTION_FLAG, FIELD(info)},
    {"at", "POS", "the screen at this moment (end)", OPTION_TEXT, FIELD(at)},
    {"grep", "REGEX", "each matching line ever shown", OPTION_TEXT, FIELD(request.grep)},
    {"ignore-case", NULL, "for --grep", OPTION_FLAG, FIELD(request.ignore_case), 'i'},
    {"context", "N", "lines around each match", OPTION_INTEGER, FIELD(context), 'C', 0, 1000},
    {"before-context", "N", "lines before each", OPTION_INTEGER, FIELD(request.before), 'B', 0,
     1000},
    {"after-context", "N", "lines after each", OPTION_INTEGER, FIELD(request.after), 'A', 0, 1000},
    {"count", NULL, "for --grep: only how many there are", OPTION_FLAG, FIELD(request.counts), 'c'},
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

#define VIEWS "at|transcript|grep|info|commands|command|diff|events|states|list|list-secrets|play"
#define VIEWS_OF_A_RUN                                                                             \
    "at|transcript|grep|info|commands|command|diff|events|states|list-secrets|play"

/* The options that only some views honour. */
static const struct {
    const char *options, *views;
} limited_options[] = {
    {"from|to", "transcript|grep|commands|events|states|list-secrets|play"},
    {"follow", "transcript|grep|commands|events"},
    {"all|ignore-case|context|before-context|after-context|count", "grep"},
    {"adapter", "states|info"},
    {"alt-screen", "transcript"},
    {"timestamps", "transcript|command|grep|diff|events|commands"},
    {"speed|idle-limit", "play"},
    {"input-format|raw|timing|size|narrow-emoji", VIEWS_OF_A_RUN},
};

/* The views that can print each --format. */
static const char *const views_by_format[] = {
    [VIEW_TEXT] = VIEWS,
    [VIEW_ANSI] = "at|transcript|command|grep|commands|diff|play",
    [VIEW_JSON] = "at|transcript|command|grep|info|commands|diff|events|states|list|list-secrets",
    [VIEW_ATTRS] = "at",
    [VIEW_TREE] = "at",
};

/* The long name of the option that chooses the view, or NULL if several do. */
static const char *name_view(const struct arguments *args, const struct words *given)
{
    const char *view = NULL;
    for (size_t i = 0; i < given->count; i++) {
        const char *name = given->items[i];
        if (text_choice(VIEWS, name) < 0 || (args->info && strcmp(name, "states") == 0))
            continue;
        if (view && strcmp(view, name) != 0)
            return NULL;
        view = name;
    }
    return view ? view : "at";
}

static bool check_view(const char *view, const char *option, const char *views, struct error *err)
{
    if (text_choice(views, view) >= 0)
        return true;
    struct buf list = {0};
    text_add_choices(&list, views, "--", " or ");
    error_set(err, STATUS_ERROR, "--%s goes with %s", option, buf_string(&list));
    buf_free(&list);
    return false;
}

static bool check_arguments(const struct arguments *args, const struct words *given,
                            const struct words *operands, struct error *err)
{
    static const char *const formats[] = {[VIEW_TEXT] = "format text",
                                          [VIEW_ANSI] = "format ansi",
                                          [VIEW_JSON] = "format json",
                                          [VIEW_ATTRS] = "format attrs",
                                          [VIEW_TREE] = "format tree"};
    const struct view_request *request = &args->request;
    const char *view = name_view(args, given);
    if (!view)
        return fail(err,
                    "give only one of --at, --transcript, --grep, --info, --commands, --command, "
                    "--diff, --events, --states, --list, --list-secrets and --play");
    for (size_t i = 0; i < given->count; i++)
        for (size_t row = 0; row < COUNT_OF(limited_options); row++)
            if (text_choice(limited_options[row].options, given->items[i]) >= 0 &&
                !check_view(view, given->items[i], limited_options[row].views, err))
                return false;
    if (!check_view(view, formats[request->format], views_by_format[request->format], err))
        return false;
    if (args->follow && (args->to || args->all || operands->count > 1))
        return fail(err, "--follow reads one run to its end, so it takes no --to or --all");
    if (request->counts && view_has_context(request))
        return fail(err, "--count prints no lines, so it takes no -A, -B or -C");
    if (operands->count > 1 && (!request->grep || args->all))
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
    excerpt_warn(&excerpt);
    excerpt_warn(&other);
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
    store_list_readable(runs, name);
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
        ok = view_list(&runs, args->request.format, &args->input.redact, err);
    else if (ok)
        ok = view_grep_runs(&args->request, &runs, &plan, &args->input, err);
    runs_free(&runs);
    return ok;
}

int main(int argc, char **argv)
{
    program_name = "reel-replay";
    struct arguments args = {.request = {.before = -1, .after = -1, .speed = 1, .idle_limit = -1}};
    const struct option_group groups[] = {
        {"Views", specs, &args}, INPUT_OPTION_GROUPS(args.input), {0}};
    struct words operands = {0};
    struct words given = {0};
    struct error err;
    bool ok = options_parse(&(struct command_line){usage, groups, false, &given}, argc, argv,
                            &operands, &err);
    args.request.before = args.request.before < 0 ? args.context : args.request.before;
    args.request.after = args.request.after < 0 ? args.context : args.request.after;
    ok = ok && check_arguments(&args, &given, &operands, &err);
    args.input.redact.secrets |= args.list_secrets;
    const char *which = operands.count ? operands.items[0] : NULL;
    if (ok && (args.list || args.all || operands.count > 1))
        ok = replay_runs(&args, &operands, &err);
    else if (ok)
        ok = recording_choose(&which, &args.input.recording, &err) && replay(&args, which, &err);
    words_free(&operands);
    words_free(&given);
    redact_options_free(&args.input.redact);
    return flush_results(ok ? STATUS_DONE : error_report(&err));
}
