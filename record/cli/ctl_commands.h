/* The verbs of reel-ctl that are more than one request to a session. */
#ifndef RECORD_CLI_CTL_COMMANDS_H
#define RECORD_CLI_CTL_COMMANDS_H

#include "formats/cli/cli.h"

/*
 * For each, argv[0] is the verb, and `self` is this program's argv[0]. It returns the exit status.
 */
int cred_main(const char *self, int argc, char **argv);
int config_main(const char *self, int argc, char **argv);
int adapters_main(const char *self, int argc, char **argv);
int doctor_main(const char *self, int argc, char **argv);
int serve_main(const char *self, int argc, char **argv);
int mcp_main(const char *self, int argc, char **argv);

/* Shows a live session in this terminal, until the user detaches or the command ends. */
bool attach(const char *name, const cJSON *request, struct error *err);

/*
 * The words are a tool's name and its arguments, of which the last is unfinished. Prints each
 * candidate, a tab and its description; a line with only a tab asks for file names too.
 * `verbs` has a line for each verb of reel-ctl: its synopsis, a tab and its help.
 */
bool complete_run(const char *self, const char *verbs, int count, char **words, struct error *err);

/*
 * Puts the value of the request's credential, if it has one, into its "data". The caller looks it
 * up, because its variables, folder and keyring may differ from the recorder's.
 */
bool cred_resolve(cJSON *request, struct error *err);

#endif
