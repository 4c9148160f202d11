/* Parses a command line, or a line of a script, into fields. It prints nothing. */
#ifndef FORMATS_CONFIG_ARGUMENTS_H
#define FORMATS_CONFIG_ARGUMENTS_H

#include "formats/config/fields.h"

/* A list of groups ends with a zeroed entry. Of two options with one name, the first counts. */
struct option_group {
    const char *heading;
    const struct field *fields;
    void *values;  /* the struct that the fields' offsets refer to */
    cJSON *object; /* if not NULL, it gets the values instead */
};

struct command_line {
    const char *usage; /* for --help */
    const struct option_group *groups;
    bool ends_at_operand;  /* what follows the first operand belongs to another command */
    struct words *given;   /* gets the long name of each option that is used; may be NULL */
    struct words *command; /* gets what follows --; if it is NULL, those words are operands */
    const char *common;    /* the options that --help shows, as "one|two"; NULL for all */
    const char *details;   /* follows the usage in --help-all; may be NULL */
};

/* The option with that long name, or NULL. Sets *group to its group, unless that is NULL. */
const struct field *options_find(const struct option_group *groups, const char *name,
                                 const struct option_group **group);

/* Stores the options' values, and adds the other words to operands. */
bool arguments_parse(const struct command_line *line, int argc, char **argv, struct words *operands,
                     struct error *err);

#endif
