#include "replay/query/queries.h"

#include "formats/base/text.h"
#include "replay/query/handlers.h"

/* clang-format off */
const struct query queries[] = {
    {"screen", "at", "Give a run's screen at one moment",
     "", VIEW_FORMATS, NULL, SHOWS_LAST, .run = query_screen},
    {"transcript", "transcript", "Give every line that stood on the main screen",
     "command|from|to|follow|alt-screen|timestamps|clock", "text|ansi|json|markdown", "lines", SHOWS_WRITTEN,
     .run = query_transcript},
    {"grep", "grep", "Find every line that a run ever showed, with its time",
     "all|ignore-case|context|before-context|after-context|count|from|to|follow|timestamps|clock", "text|ansi|json",
     "matches", SHOWS_WRITTEN, query_grep, query_grep_runs, QUERY_STATUS_1_IS_AN_ANSWER},
    {"why", "why", "Name the cause of a failed run or CI log, in the program's own lines",
     "lines|good|all|command|from|to|clock", "text|ansi|json|markdown", "causes", SHOWS_NONE, query_why, query_why_runs,
     QUERY_SEEKS},
    {"report", "info", "Report on a run: how it ended, what failed, and its last lines",
     "adapter|lines|good|command|from|to|clock", "text|json|markdown", NULL, SHOWS_NONE, query_report, .traits = QUERY_SEEKS},
    {"commands", "commands", "List a shell's commands or a log's sections, with their status",
     "from|to|follow|timestamps|clock", "text|ansi|json", "commands", SHOWS_NONE, .run = query_commands},
    {"diff", "diff", "Tell how a run differs from another",
     "timestamps", "text|ansi|json", "differences", SHOWS_WRITTEN, query_diff,
     .traits = QUERY_STATUS_1_IS_AN_ANSWER | QUERY_SEEKS},
    {"events", "events", "List a run's event log, markers and resizes",
     "from|to|follow|timestamps|clock", "text|json", "events", SHOWS_NONE, .run = query_events},
    {"states", "states", "List the states that a run was in",
     "adapter|from|to", "text|json", "states", SHOWS_NONE, .run = query_states},
    {"runs", "list", "List the runs in the store, or those of one name",
     "", "text|json", "runs", SHOWS_NONE, .run_on_many = query_runs},
    {"secrets", "list-secrets", "List what pictures would mask, without the values",
     "from|to", "text|json", "secrets", SHOWS_NONE, query_secrets, .traits = QUERY_FINDS_SECRETS},
    {0}};

#define FIELD(name) .offset = offsetof(struct query_request, name)
const struct field query_fields[] = {
    {"at", "POS", "the screen at this moment (end)", FIELD_TEXT, FIELD(at), .key = "at"},
    {"grep", "REGEX", "each line ever shown that matches this regular expression", FIELD_TEXT, FIELD(grep),
     .key = "pattern", true},
    {"ignore-case", NULL, "ignore case", FIELD_FLAG, FIELD(ignore_case), 'i', .key = "ignoreCase"},
    {"context", "N", "lines around each match", FIELD_INTEGER, FIELD(context), 'C', 0, 1000, "context"},
    {"before-context", "N", "lines before each", FIELD_INTEGER, FIELD(before), 'B', 0, 1000, "before"},
    {"after-context", "N", "lines after each", FIELD_INTEGER, FIELD(after), 'A', 0, 1000, "after"},
    {"count", NULL, "only how many matches there are", FIELD_FLAG, FIELD(counts), 'c', .key = "count"},
    {"all", NULL, "every run, or all of that name", FIELD_FLAG, FIELD(all), .key = "all"},
    {"command", "N|last|failed", "only one: N, last or failed", FIELD_TEXT, FIELD(command),
     .key = "command"},
    {"alt-screen", NULL, "with the alternate screen, as in tmux", FIELD_FLAG, FIELD(with_alternate), .key = "altScreen"},
    {"timestamps", NULL, "with the time of each line", FIELD_FLAG, FIELD(timestamps)},
    {"clock", NULL, "the same, as local times of day", FIELD_FLAG, FIELD(clock)},
    {"format", QUERY_FORMATS, "how to print it (text)", FIELD_CHOICE, FIELD(format)},
    {"from", "POS", "start here", FIELD_TEXT, FIELD(from), .key = "from"},
    {"to", "POS", "end here", FIELD_TEXT, FIELD(to), .key = "to"},
    {"follow", NULL, "keep printing until the run ends", FIELD_FLAG, FIELD(follow), 'f'},
    {"lines", "N", "at most this many lines (40)", FIELD_INTEGER, FIELD(lines), 0, 1, 100000, "lines"},
    {"good", "RECORDING", "a run that passed (the last of that name)", FIELD_TEXT, FIELD(good), .key = "good"},
    {"diff", "RECORDING", "the run to compare this one with", FIELD_TEXT, FIELD(diff), .key = "other", true},
    {"adapter", "NAME|FILE.lua", "names its states: python, gdb, vim, claude-code", FIELD_TEXT, FIELD(adapter_name),
     .key = "adapter"},
    {.type = FIELD_FLAG, FIELD(only_stored), .key = "onlyStored"},
    {0}};
/* clang-format on */

bool query_takes(const struct query *query, const char *option)
{
    if (fields_find_name(recording_fields, option))
        return query->run != NULL;
    return strcmp(option, query->option) == 0 || strcmp(option, "format") == 0 ||
           text_choice(query->options, option) >= 0;
}

static bool check(const struct query *query, const struct query_request *request, struct error *err)
{
    size_t count = request->recordings.count;
    if (request->follow && (request->to || request->all || count > 1))
        return fail(err, "--follow reads one run to its end, so it takes no --to or --all");
    if (request->command &&
        (request->from || request->to || request->follow || request->with_alternate))
        return fail(err, "--command goes with none of --from, --to, --follow and --alt-screen");
    if (request->follow && request->format == VIEW_MARKDOWN)
        return fail(err, "--follow does not go with --format markdown");
    if (request->clock && request->format == VIEW_JSON)
        return fail(err, "--clock goes with text: JSON has times since the start");
    if (request->counts && query_has_context(request))
        return fail(err, "--count prints no lines, so it takes no -A, -B or -C");
    if (count > 1 && (!query->run || !query->run_on_many || request->all))
        return fail(err, "unexpected argument '%s'", request->recordings.items[count - 1]);
    return true;
}

static bool run_on_one(const struct query *query, struct query_request request, struct error *err)
{
    struct adapter adapter = {0};
    struct excerpt excerpt = {0};
    struct excerpt other = {0};
    struct excerpt_plan other_plan = request.plan;
    other_plan.which = request.diff;
    request.excerpt = &excerpt;
    request.other = &other;
    request.adapter = request.adapter_name ? &adapter : NULL;
    bool ok = (!request.adapter || adapter_open(&adapter, request.adapter_name, err)) &&
              excerpt_open(&excerpt, &request.plan, &request.input, err) &&
              (!request.diff || excerpt_open(&other, &other_plan, &request.input, err)) &&
              time_style_of(&request.when, &excerpt.recording, request.clock, err) &&
              query->run(&request, err);
    excerpt_warn(&excerpt);
    excerpt_warn(&other);
    if (ok && !(query->traits & QUERY_FINDS_SECRETS))
        redactor_report(excerpt.redactor);
    adapter_close(&adapter);
    excerpt_close(&other);
    excerpt_close(&excerpt);
    return ok;
}

static bool find_runs(const struct query *query, const struct query_request *request,
                      struct runs *runs, struct error *err)
{
    const char *name = request->plan.which;
    if (query->run && !request->all)
        return recordings_find(&request->recordings, runs, err);
    if (request->only_stored)
        store_list_own(runs);
    else
        store_list_readable(runs, name);
    if (runs->count > 0 || (!query->run && !name))
        return true;
    return name ? fail(err, "the store has no run named %s (see reel-replay --list)", name)
                : fail(err, "the store has no recordings");
}

bool query_run(const struct query *query, struct query_request request, struct error *err)
{
    request.before = request.before < 0 ? request.context : request.before;
    request.after = request.after < 0 ? request.context : request.after;
    request.timestamps |= request.clock;
    request.input.redact.secrets |= !!(query->traits & QUERY_FINDS_SECRETS);
    request.plan = (struct excerpt_plan){
        .which = request.recordings.count ? request.recordings.items[0] : NULL,
        .from = request.from,
        .to = request.at ? request.at : request.to,
        .shown = request.adapter_name ? SHOWS_ANY : query->shown,
        .command = request.command,
        .several_passes =
            query->traits & QUERY_SEEKS || request.adapter_name || request.format == VIEW_MARKDOWN,
        .follows = request.follow,
    };
    if (!check(query, &request, err))
        return false;
    if (query->run && !request.all && request.recordings.count <= 1)
        return run_on_one(query, request, err);
    struct runs runs = {0};
    bool ok = find_runs(query, &request, &runs, err) && query->run_on_many(&request, &runs, err);
    runs_free(&runs);
    return ok;
}
