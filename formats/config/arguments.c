#include "formats/config/arguments.h"

#include <getopt.h>

#include "formats/base/text.h"

enum { MAX_OPTIONS = 96, OPERAND = 1, FIRST_LONG_CODE = 256 };

/* The groups, flattened the way getopt_long wants them. */
struct table {
    struct option longs[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
    int count;
};

const struct field *options_find(const struct option_group *groups, const char *name,
                                 const struct option_group **group)
{
    const struct field *field = NULL;
    while (groups->fields && !(field = fields_find_name(groups->fields, name)))
        groups++;
    if (group)
        *group = groups;
    return field;
}

static void add_option(struct table *table, const struct field *field)
{
    int at = table->count++;
    table->longs[at] = (struct option){field->name, field->value != NULL, NULL,
                                       field->letter ? field->letter : FIRST_LONG_CODE + at};
    if (field->letter) {
        char *end = strchr(table->letters, '\0');
        end[0] = field->letter;
        end[1] = field->value ? ':' : '\0';
    }
}

static bool take_option(const struct command_line *line, const struct table *table, int code,
                        int argc, char **argv, struct error *err)
{
    int at = 0;
    while (at < table->count && table->longs[at].val != code)
        at++;
    if (code == ':')
        return fail(err, "%s needs a value", argv[optind - 1]);
    if (at == table->count && optopt > 0 && !text_starts_with(argv[optind - 1], "--"))
        return fail(err, "unknown option -%c (see --help-all)", optopt);
    if (at == table->count)
        return fail(err, "unknown option %s (see --help-all)", argv[optind - 1]);

    const struct option_group *group;
    const struct field *field = options_find(line->groups, table->longs[at].name, &group);
    void *target = group->object ? NULL : (char *)group->values + field->offset;
    if (!(target ? field_parse(field, target, optarg, err)
                 : field_parse_to_json(field, group->object, optarg, err)))
        return error_prefix(err, "invalid --%s '%s'", field->name, optarg);
    if (line->given)
        words_add(line->given, field->name);
    int count = field_value_count(field);
    if (optind + count - 1 > argc)
        return fail(err, "--%s needs %s values: %s", field->name, count == 2 ? "two" : "three",
                    field->value);
    for (int i = 1; i < count; i++)
        words_add(target, argv[optind++]);
    return true;
}

bool arguments_parse(const struct command_line *line, int argc, char **argv, struct words *operands,
                     struct error *err)
{
    struct table table = {.letters = {line->ends_at_operand ? '+' : '-', ':'}};
    for (const struct option_group *group = line->groups; group->fields; group++)
        for (const struct field *field = group->fields; field->type; field++)
            if (field->name && options_find(line->groups, field->name, NULL) == field)
                add_option(&table, field);

    optind = 0; /* makes getopt_long forget an earlier command line */
    int parsed = 1;
    for (int code; (code = getopt_long(argc, argv, table.letters, table.longs, NULL)) != -1;
         parsed = optind) {
        if (code == OPERAND)
            words_add(operands, optarg);
        else if (!take_option(line, &table, code, argc, argv, err))
            return false;
    }
    for (int i = optind; i < argc; i++)
        words_add(line->command ? line->command : operands, argv[i]);
    return !line->command || parsed == argc || optind < argc || fail(err, "-- needs a command");
}
