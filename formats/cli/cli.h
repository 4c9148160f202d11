/* What every tool's main does: --help, messages on stderr, and cleaning up after a fatal signal. */
#ifndef FORMATS_CLI_CLI_H
#define FORMATS_CLI_CLI_H

#include "formats/base/message.h"
#include "formats/config/arguments.h"

/* With this variable set, --help prints the options as JSON, for the shells' completions. */
#define OPTIONS_AS_JSON "TTYREEL_OPTIONS_AS_JSON"

/* Call first. From then on, temporary files and raw mode do not outlast an exit or a crash. */
void cli_start(const char *name);

/* As arguments_parse, with --quiet. --help, --help-all and --version print and exit. */
bool cli_parse(const struct command_line *line, int argc, char **argv, struct words *operands,
               struct error *err);

/* The same for a command with one table of options and no operands. */
bool cli_parse_options(const char *usage, const struct field *fields, void *values, int argc,
                       char **argv, struct error *err);

/* Appends a label and its explanation, in the columns of --help. */
void cli_write_help_row(struct buf *out, const char *label, const char *help);

/* Prints err as one line, and returns its status. */
int cli_fail(const struct error *err);

/* Returns status, or STATUS_ERROR with a message if stdout could not be written. */
int cli_finish(int status);

bool cli_is_quiet(void);

/* Whether stdout is a terminal and $NO_COLOR allows colour. */
bool cli_wants_color(void);

/* For --list-themes. */
void cli_print_themes(void);

#endif
