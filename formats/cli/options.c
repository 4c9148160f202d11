#include "formats/cli/options.h"

#include <getopt.h>
#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/json/json.h"

enum { MAX_OPTIONS = 96, OPERAND = 1, FIRST_LONG_CODE = 256, HELP_COLUMN = 30 };

struct standard {
    bool quiet, help, version;
};

static const struct option_spec standard_specs[] = {
    {"quiet", NULL, "print no warnings or summaries", OPTION_FLAG, offsetof(struct standard, quiet),
     .letter = 'q'},
    {"help", NULL, "print this help", OPTION_FLAG, offsetof(struct standard, help), .letter = 'h'},
    {"version", NULL, "print the version", OPTION_FLAG,
     .offset = offsetof(struct standard, version)},
    {0}};

/* The groups, flattened the way getopt_long wants them. */
struct table {
    struct option longs[MAX_OPTIONS + 1];
    const struct option_spec *specs[MAX_OPTIONS];
    void *fields[MAX_OPTIONS];
    char letters[2 * MAX_OPTIONS + 3];
    int count;
    struct words *given;
};

void words_add(struct words *words, const char *word)
{
    words->items = mem_grow(words->items, &words->capacity, words->count + 2, sizeof(char *));
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

bool words_have(const struct words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

void words_free(struct words *words)
{
    free(words->items);
    *words = (struct words){0};
}

void words_free_with_strings(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free((char *)words->items[i]);
    words_free(words);
}

static void add_group(struct table *table, const struct option_group *group)
{
    for (const struct option_spec *spec = group->specs; spec->name; spec++) {
        int at = table->count++;
        table->longs[at] = (struct option){spec->name, spec->value != NULL, NULL,
                                           spec->letter ? spec->letter : FIRST_LONG_CODE + at};
        table->specs[at] = spec;
        table->fields[at] = (char *)group->fields + spec->offset;
        if (spec->letter) {
            char *end = strchr(table->letters, '\0');
            end[0] = spec->letter;
            end[1] = spec->value ? ':' : '\0';
        }
    }
}

static void print_group(const struct option_group *group)
{
    printf("\n%s:\n", group->heading);
    for (const struct option_spec *spec = group->specs; spec->name; spec++) {
        int width = spec->letter ? printf("  -%c, ", spec->letter) : printf("      ");
        width += printf("--%s %s", spec->name, spec->value ? spec->value : "");
        if (width >= HELP_COLUMN) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - width, "", spec->help);
    }
}

static bool store_number(const struct option_spec *spec, void *field, const char *value,
                         struct error *err)
{
    char *end;
    double number = strtod(value, &end);
    bool whole = spec->kind == OPTION_INTEGER;
    if (end == value || *end || !(number >= spec->low && number <= spec->high) ||
        (whole && number != (int)number))
        return fail(err, "expected a %snumber from %g to %g", whole ? "whole " : "", spec->low,
                    spec->high);
    if (whole)
        *(int *)field = (int)number;
    else
        *(double *)field = number;
    return true;
}

static bool add_text(struct texts *texts, const char *text, struct error *err)
{
    if (texts->count == MAX_TEXTS)
        return fail(err, "it can be given at most %d times", MAX_TEXTS);
    texts->items[texts->count++] = text;
    return true;
}

bool option_store(const struct option_spec *spec, void *field, const char *value, struct error *err)
{
    switch (spec->kind) {
    case OPTION_FLAG:
    case OPTION_UNSET:
        *(bool *)field = spec->kind == OPTION_FLAG;
        break;
    case OPTION_TEXT:
        *(const char **)field = value;
        break;
    case OPTION_TEXTS:
        return add_text(field, value, err);
    case OPTION_LIST:
    case OPTION_PAIRS:
    case OPTION_TRIPLES:
        words_add(field, value);
        break;
    case OPTION_CHOICE:
        *(int *)field = text_choice(spec->value, value);
        return *(int *)field >= 0 || fail(err, "expected %s", spec->value);
    case OPTION_INTEGER:
    case OPTION_NUMBER:
        return store_number(spec, field, value, err);
    case OPTION_TIME:
        return parse_time(value, field) || fail(err, "expected a time such as 2.5, 300ms or 1:30");
    case OPTION_BYTES:
        return parse_bytes(value, field) || fail(err, "expected a size such as 700KB or 5MB");
    case OPTION_SIZE:
        return (parse_size(value, field) && size_is_allowed(*(struct size *)field)) ||
               fail(err, "expected COLSxROWS, each from 1 to %d", MAX_SCREEN_SIDE);
    }
    return true;
}

int option_value_count(const struct option_spec *spec)
{
    if (spec->kind == OPTION_TRIPLES)
        return 3;
    return spec->kind == OPTION_PAIRS ? 2 : spec->value != NULL;
}

static bool take_option(const struct table *table, int code, int argc, char **argv,
                        struct error *err)
{
    int at = 0;
    while (at < table->count && table->longs[at].val != code)
        at++;
    if (code == ':')
        return fail(err, "%s needs a value", argv[optind - 1]);
    if (at == table->count && optopt > 0 && !text_starts_with(argv[optind - 1], "--"))
        return fail(err, "unknown option -%c (see --help)", optopt);
    if (at == table->count)
        return fail(err, "unknown option %s (see --help)", argv[optind - 1]);
    const struct option_spec *spec = table->specs[at];
    if (!option_store(spec, table->fields[at], optarg, err))
        return error_prefix(err, "invalid --%s '%s'", spec->name, optarg);
    if (table->given)
        words_add(table->given, spec->name);
    int count = option_value_count(spec);
    if (optind + count - 1 > argc)
        return fail(err, "--%s needs %s values: %s", spec->name, count == 2 ? "two" : "three",
                    spec->value);
    for (int i = 1; i < count; i++)
        words_add(table->fields[at], argv[optind++]);
    return true;
}

static void print_as_json(const struct table *table)
{
    cJSON *list = cJSON_CreateArray();
    for (int i = 0; i < table->count; i++) {
        const struct option_spec *spec = table->specs[i];
        cJSON *option = json_push_object(list);
        char *name = format_string("--%s", spec->name);
        json_add_text(option, "name", name);
        json_add_text(option, "letter", spec->letter ? (char[]){'-', spec->letter, 0} : NULL);
        json_add_text(option, "value", spec->value);
        json_add_count(option, "values", option_value_count(spec));
        json_add_text(option, "help", spec->help);
        free(name);
    }
    struct buf out = {0};
    json_write_line(&out, list);
    buf_flush(&out, stdout);
    buf_free(&out);
    cJSON_Delete(list);
}

static void obey_standard(const struct command_line *line, const struct table *table,
                          const struct option_group *general)
{
    const struct standard *standard = general->fields;
    quiet |= standard->quiet;
    if (standard->help && getenv(OPTIONS_AS_JSON)) {
        print_as_json(table);
    } else if (standard->help) {
        printf("Usage: %s\n", line->usage);
        for (const struct option_group *group = line->groups; group->specs; group++)
            if (group->specs->name)
                print_group(group);
        print_group(general);
    } else if (standard->version) {
        printf("%s (ttyreel) %s\n", program_name, TTYREEL_VERSION);
    } else {
        return;
    }
    exit(flush_results(STATUS_DONE));
}

bool options_parse(const struct command_line *line, int argc, char **argv, struct words *operands,
                   struct error *err)
{
    struct standard standard = {0};
    const struct option_group general = {"General", standard_specs, &standard};
    struct table table = {.letters = {line->ends_at_operand ? '+' : '-', ':'},
                          .given = line->given};
    for (const struct option_group *group = line->groups; group->specs; group++)
        add_group(&table, group);
    if (line->usage)
        add_group(&table, &general);

    optind = 0; /* makes getopt_long forget an earlier command line */
    for (int code; (code = getopt_long(argc, argv, table.letters, table.longs, NULL)) != -1;) {
        if (code == OPERAND)
            words_add(operands, optarg);
        else if (!take_option(&table, code, argc, argv, err))
            return false;
    }
    for (int i = optind; i < argc; i++)
        words_add(operands, argv[i]);
    obey_standard(line, &table, &general);
    return true;
}
