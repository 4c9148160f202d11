#include "formats/cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/temp_files.h"
#include "formats/base/text.h"
#include "formats/base/tty.h"
#include "formats/theme.h"

enum { MAX_GROUPS = 8, HELP_COLUMN = 28, HELP_WIDTH = 80, BAR_WIDTH = 30 };

static struct general_options {
    bool quiet, help, help_all, version;
} general;

#define FIELD(name) .offset = offsetof(struct general_options, name)
static const struct field general_fields[] = {
    {"quiet", NULL, "print no warnings or summaries", FIELD_FLAG, FIELD(quiet), 'q'},
    {"help", NULL, "print the common options", FIELD_FLAG, FIELD(help), 'h'},
    {"help-all", NULL, "print all options", FIELD_FLAG, FIELD(help_all)},
    {"version", NULL, "print the version", FIELD_FLAG, FIELD(version)},
    {0}};

static void print_message(void *user, enum message_kind kind, const char *text)
{
    (void)user;
    if (general.quiet && kind < MESSAGE_ERROR)
        return;
    struct buf line = {0};
    message_write_line(&line, kind, text);
    if (kind == MESSAGE_DETAIL)
        fputs(buf_string(&line), stderr);
    else
        fprintf(stderr, "%s: %s", program_name, buf_string(&line));
    buf_free(&line);
}

/* The bar appears only once the work has taken a quarter of a second. */
static void print_progress(void *user, int64_t done, int64_t total)
{
    (void)user;
    static micros next_drawing;
    static bool is_drawn;
    if (total == 0 || general.quiet) {
        fputs(is_drawn ? "\r\033[K" : "", stderr);
        next_drawing = is_drawn = false;
    } else if (!next_drawing) {
        next_drawing = monotonic_now() + SECOND / 4;
    } else if (monotonic_now() >= next_drawing) {
        int percent = clamp((int)(100 * done / total), 0, 100);
        char bar[BAR_WIDTH + 1] = {0};
        memset(bar, '#', percent * BAR_WIDTH / 100);
        fprintf(stderr, "\r[%-*s] %3d%%", BAR_WIDTH, bar, percent);
        is_drawn = true;
        next_drawing = monotonic_now() + SECOND / 10;
    }
}

static void clean_up(void)
{
    tty_restore();
    temp_files_remove_all();
}

static void die_cleanly(int number)
{
    clean_up();
    raise(number);
}

void cli_start(const char *name)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGSEGV,
                                SIGBUS, SIGABRT, SIGFPE, SIGILL,  SIGALRM, SIGXCPU};
    program_name = name;
    message_sink =
        (struct message_sink){print_message, isatty(STDERR_FILENO) ? print_progress : NULL, NULL};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction action = {.sa_handler = die_cleanly, .sa_flags = SA_RESETHAND};
        struct sigaction before;
        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(fatal[i], &action, NULL);
    }
    /* A file that grows over its limit then gives an error that can be reported. */
    signal(SIGXFSZ, SIG_IGN);
    atexit(clean_up);
}

void cli_write_help_row(struct buf *out, const char *label, const char *help)
{
    enum { ROOM = HELP_WIDTH - HELP_COLUMN };
    buf_printf(out, "  %-*s", HELP_COLUMN - 2, label);
    if (strlen(label) + 2 >= HELP_COLUMN)
        buf_printf(out, "\n%*s", HELP_COLUMN, "");
    while (strlen(help) > ROOM) {
        int length = ROOM;
        while (length > 1 && help[length] != ' ' && help[length - 1] != '|')
            length--;
        buf_printf(out, "%.*s\n%*s", length, help, HELP_COLUMN, "");
        help += length + (help[length] == ' ');
    }
    buf_printf(out, "%s\n", help);
}

static void write_option(struct buf *out, const struct field *field)
{
    char *label = format_string(
        "%s--%s%s%s", field->letter ? (char[]){'-', field->letter, ',', ' ', 0} : "    ",
        field->name, field->value ? " " : "", field->value ? field->value : "");
    cli_write_help_row(out, label, field->help);
    free(label);
}

static void add_option(cJSON *list, const struct field *field)
{
    cJSON *option = json_push_object(list);
    char *name = format_string("--%s", field->name);
    json_add_text(option, "name", name);
    json_add_text(option, "letter", field->letter ? (char[]){'-', field->letter, 0} : NULL);
    json_add_text(option, "value", field->value);
    json_add_count(option, "values", field_value_count(field));
    json_add_text(option, "help", field->help);
    free(name);
}

/* Of two options with one name, the first counts. */
static bool is_option(const struct command_line *line, const struct field *field)
{
    return field->name && options_find(line->groups, field->name, NULL) == field;
}

static void print_options_as_json(const struct command_line *line)
{
    cJSON *list = cJSON_CreateArray();
    for (const struct option_group *group = line->groups; group->fields; group++)
        for (const struct field *field = group->fields; field->type; field++)
            if (is_option(line, field))
                add_option(list, field);
    json_print_line(list, stdout);
}

static void print_help(const struct command_line *line, bool is_whole)
{
    struct buf out = {0};
    bool is_short = !is_whole && line->common;
    buf_printf(&out, "Usage: %s\n", line->usage);
    if (is_whole && line->details)
        buf_printf(&out, "\n%s\n", line->details);
    if (is_short && *line->common)
        buf_add_string(&out, "\nCommon options:\n");
    for (const struct option_group *group = line->groups; group->fields; group++) {
        if (!is_whole && group->fields == general_fields)
            break;
        if (!is_short && group->heading)
            buf_printf(&out, "\n%s:\n", group->heading);
        for (const struct field *field = group->fields; field->type; field++)
            if (is_option(line, field) &&
                (!is_short || text_choice(line->common, field->name) >= 0))
                write_option(&out, field);
    }
    if (!is_whole)
        buf_printf(&out, "\n--help-all has the rest, and man %s explains it all.\n", program_name);
    buf_flush(&out, stdout);
    buf_free(&out);
}

bool cli_parse(const struct command_line *line, int argc, char **argv, struct words *operands,
               struct error *err)
{
    struct option_group groups[MAX_GROUPS + 2] = {0};
    size_t count = 0;
    for (; count < MAX_GROUPS && line->groups[count].fields; count++)
        groups[count] = line->groups[count];
    groups[count] = (struct option_group){"General", general_fields, .values = &general};
    struct command_line whole = *line;
    whole.groups = groups;
    if (!arguments_parse(&whole, argc, argv, operands, err))
        return false;
    if (general.help && getenv(OPTIONS_AS_JSON))
        print_options_as_json(&whole);
    else if (general.help || general.help_all)
        print_help(&whole, general.help_all);
    else if (general.version)
        printf("%s (ttyreel) %s\n", program_name, TTYREEL_VERSION);
    else
        return true;
    exit(cli_finish(STATUS_DONE));
}

bool cli_parse_options(const char *usage, const struct field *fields, void *values, int argc,
                       char **argv, struct error *err)
{
    const struct option_group groups[] = {{"Options", fields, .values = values}, {0}};
    struct words operands = {0};
    bool ok =
        cli_parse(&(struct command_line){usage, .groups = groups}, argc, argv, &operands, err) &&
        (operands.count == 0 || fail(err, "unexpected argument '%s'", operands.items[0]));
    words_free(&operands);
    return ok;
}

int cli_fail(const struct error *err)
{
    report_error(err);
    return err->status;
}

int cli_finish(int status)
{
    struct error err;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    error_set(&err, STATUS_ERROR, "cannot write to stdout: %s", strerror(errno));
    return cli_fail(&err);
}

bool cli_is_quiet(void)
{
    return general.quiet;
}

bool cli_wants_color(void)
{
    const char *no_color = getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(no_color && *no_color);
}

void cli_print_themes(void)
{
    struct words installed = {0};
    for (size_t i = 0; theme_name(i); i++)
        puts(theme_name(i));
    theme_list_installed(&installed);
    for (size_t i = 0; i < installed.count; i++)
        if (text_is_one_line(installed.items[i], strlen(installed.items[i])))
            puts(installed.items[i]);
    words_free_with_strings(&installed);
}
