/* reel-replay: what a recording showed, and when. */
#include "formats/base/text.h"
#include "formats/cli/cli.h"
#include "replay/cli/play.h"

enum { MAX_QUERIES = 32 };

static const char usage[] =
    "reel-replay [OPTIONS] [RECORDING]\n"
    "Answers a question about a recording or a log, or else prints its last screen.\n"
    "\n"
    "Examples:\n"
    "  reel-replay job-log.txt --why\n"
    "  reel-replay build --grep 'error|denied' -C 2";

static const char details[] =
    "RECORDING is a file, -, a name in the store (its newest run), or NAME~N (N runs\n"
    "before that). --grep and --why take several.\n"
    "POS is a time, start, end, 50%, marker:LABEL, match:REGEX, last-match:REGEX,\n"
    "alt, why, byte:N, line:N, command:N, command-start:N, clock:10:00:05, a date,\n"
    "or an offset such as -2s:end.";

#define COMMON "why|info|commands|list|grep|at|command"

/* The table's, and then --play; NULL after that. */
static const struct query *nth_query(size_t n)
{
    size_t count = 0;
    while (queries[count].option)
        count++;
    return n < count ? &queries[n] : n == count ? &play_query : NULL;
}

/* A flag for each query that no option with a value asks. Only their names are used. */
static void make_flags(struct field *flags)
{
    const struct query *query;
    for (size_t i = 0; i < MAX_QUERIES && (query = nth_query(i)); i++)
        if (!fields_find_name(query_fields, query->option))
            *flags++ = (struct field){query->option, NULL, query->help, .type = FIELD_FLAG};
}

/* Fails with "SUBJECT --a, --b or --c", of the queries that take the option and the format. */
static bool fail_with_list(const char *subject, const char *option, const char *format,
                           struct error *err)
{
    struct buf names = {0};
    struct buf list = {0};
    const struct query *query;
    for (size_t i = 0; (query = nth_query(i)); i++)
        if ((!option || query_takes(query, option)) &&
            (!format || text_choice(query->formats, format) >= 0))
            buf_printf(&names, "%s%s", names.length ? "|" : "", query->option);
    text_add_choices(&list, buf_string(&names), "--", option ? " or " : " and ");
    error_set(err, STATUS_ERROR, "%s %s", subject, buf_string(&list));
    buf_free(&names);
    buf_free(&list);
    return false;
}

static bool is_asked(const struct query *query, const struct words *given)
{
    /* --command needs no --transcript beside it, and --info has the states already. */
    bool is_implied = strcmp(query->option, "transcript") == 0 && words_have(given, "command") &&
                      !words_have(given, "why") && !words_have(given, "info");
    return (words_have(given, query->option) || is_implied) &&
           !(strcmp(query->option, "states") == 0 && words_have(given, "info"));
}

static bool choose_query(const struct words *given, const struct query **chosen, struct error *err)
{
    const struct query *query;
    size_t count = 0;
    for (size_t i = 0; (query = nth_query(i)); i++) {
        if (is_asked(query, given)) {
            *chosen = query;
            count++;
        }
    }
    return count <= 1 || fail_with_list("give only one of --command,", NULL, NULL, err);
}

static bool check_options(const struct query *query, const struct words *given, int format,
                          struct error *err)
{
    char subject[80];
    for (size_t i = 0; i < given->count; i++) {
        const char *name = given->items[i];
        bool is_limited = fields_find_name(query_fields, name) ||
                          fields_find_name(play_fields, name) ||
                          fields_find_name(recording_fields, name);
        snprintf(subject, sizeof subject, "--%s goes with", name);
        if (is_limited && !query_takes(query, name))
            return fail_with_list(subject, name, NULL, err);
    }
    struct label name = text_nth_choice(QUERY_FORMATS, format);
    snprintf(subject, sizeof subject, "--format %s goes with", name.text);
    return text_choice(query->formats, name.text) >= 0 ||
           fail_with_list(subject, "format", name.text, err);
}

int main(int argc, char **argv)
{
    cli_start("reel-replay");
    struct query_request request = DEFAULT_QUERY_REQUEST;
    request.out = stdout;
    request.is_terminal = cli_wants_color();
    struct field flags[MAX_QUERIES + 1] = {0};
    make_flags(flags);
    const struct option_group groups[] = {{"Views", flags, .values = &(bool){false}},
                                          {NULL, query_fields, .values = &request},
                                          {NULL, play_fields, .values = &play_options},
                                          INPUT_OPTION_GROUPS(request.input),
                                          {0}};
    const struct query *query = queries;
    struct words given = {0};
    struct error err;
    bool ok = cli_parse(&(struct command_line){usage, groups, .given = &given, .common = COMMON,
                                               .details = details},
                        argc, argv, &request.recordings, &err) &&
              choose_query(&given, &query, &err) &&
              check_options(query, &given, request.format, &err) &&
              (!query->run || request.all || recordings_choose(&request.recordings, &err));
    /* Markdown is made to be posted. */
    request.input.redact.secrets |=
        request.format == VIEW_MARKDOWN && !words_have(&given, "no-redact-secrets");
    ok = ok && query_run(query, request, &err);
    words_free(&request.recordings);
    words_free(&given);
    redact_options_free(&request.input.redact);
    return cli_finish(ok ? STATUS_DONE : cli_fail(&err));
}
