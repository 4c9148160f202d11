/* The verbs of reel-ctl that are more than one request to a session. */
#ifndef RECORD_CLI_CTL_COMMANDS_H
#define RECORD_CLI_CTL_COMMANDS_H

#include "formats/base/error.h"
#include "formats/json/json.h"
#include "record/ops/ops.h"

/* attach.c. reel-ctl attach: this terminal as a window on a live session. */
/* Returns when the user detaches or the command ends, with the terminal as it was. */
bool attach(const char *name, const cJSON *request, struct error *err);

/* complete.c. reel-ctl complete: what a shell may offer for the word that is being typed. */
/*
 * The words are a tool's name and its arguments, of which the last is unfinished. Prints each
 * candidate, a tab and its description; a line with only a tab asks for file names too.
 * `verbs` has a line for each verb of reel-ctl: its synopsis, a tab and its help.
 */
bool complete_run(const char *self, const char *verbs, int count, char **words, struct error *err);

/* config.c. reel-ctl config: shows the merged configuration, or checks it. */
/* argv[0] is the verb. */
bool config_run(int argc, char **argv, struct error *err);

/* cred.c. reel-ctl cred, and the client's share of send --cred. */
/* argv[0] is the verb. */
bool cred_run(int argc, char **argv, struct error *err);

/*
 * Puts the value of the request's credential, if it has one, into its "data". Variables, relative
 * paths and the keyring are the caller's, and may not be the recorder's.
 */
bool cred_resolve(cJSON *request, struct error *err);

/* doctor.c. reel-ctl doctor: tries what the tools depend on, and gives the cure for what is
 * missing. */
/* argv[0] is the verb, and `self` this program's own. Returns the exit status. */
int doctor_run(const char *self, int argc, char **argv);

/* servers.c. reel-ctl serve and reel-ctl mcp. */
/* argv[0] is the verb, and `self` this program's own. */
bool servers_run(const char *self, int argc, char **argv, struct error *err);

#endif
