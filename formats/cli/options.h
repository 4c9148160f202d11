/*
 * Command lines. One table gives each option's name, type, help and the field
 * it fills; tools share tables by combining them as groups.
 */
#ifndef FORMATS_CLI_OPTIONS_H
#define FORMATS_CLI_OPTIONS_H

#include <stddef.h>

#include "formats/base/buf.h"
#include "formats/base/units.h"

/* The comment gives the field's type. */
enum option_kind {
    OPTION_FLAG,    /* bool, set */
    OPTION_UNSET,   /* bool, cleared */
    OPTION_TEXT,    /* const char * */
    OPTION_TEXTS,   /* struct texts, one more each time */
    OPTION_LIST,    /* struct words, one more each time */
    OPTION_PAIRS,   /* struct words, two more each time */
    OPTION_TRIPLES, /* struct words, three more each time */
    OPTION_CHOICE,  /* int, the place in `value`, which reads "a|b|c" */
    OPTION_INTEGER, /* int, within low and high */
    OPTION_NUMBER,  /* double, within low and high */
    OPTION_TIME,    /* micros */
    OPTION_BYTES,   /* int64_t */
    OPTION_SIZE,    /* struct size */
};

/* A table ends with a zeroed entry. */
struct option_spec {
    const char *name;
    const char *value;
    const char *help;
    enum option_kind kind;
    size_t offset;
    char letter;
    double low, high;
};

/* A list of groups ends with a zeroed entry. */
struct option_group {
    const char *heading;
    const struct option_spec *specs;
    void *fields;
};

/* Borrowed strings in an owned array, with NULL after the last. */
struct words {
    const char **items;
    size_t count, capacity;
};

void words_add(struct words *words, const char *word);
bool words_have(const struct words *words, const char *word);
void words_free(struct words *words);

/* For a list whose strings were all allocated for it. */
void words_free_with_strings(struct words *words);

enum { MAX_TEXTS = 8 };

/* A few borrowed strings, as a plain value. */
struct texts {
    const char *items[MAX_TEXTS];
    int count;
};

struct command_line {
    const char *usage; /* NULL leaves out --help, --version and --quiet */
    const struct option_group *groups;
    bool ends_at_operand; /* what follows the first operand belongs to another command */
    struct words *given;  /* gets the long name of each option that is used; may be NULL */
};

/* With this variable set, --help prints the options as JSON, for the shells' completions. */
#define OPTIONS_AS_JSON "TTYREEL_OPTIONS_AS_JSON"

int option_value_count(const struct option_spec *spec);

/* Fills one field, as the option does. A text is borrowed. */
bool option_store(const struct option_spec *spec, void *field, const char *value,
                  struct error *err);

/* Fills the fields and adds the other words to operands. --help and --version print and exit. */
bool options_parse(const struct command_line *line, int argc, char **argv, struct words *operands,
                   struct error *err);

#endif
