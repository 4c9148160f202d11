/* reel-ctl cred, and the client's share of send --cred. */
#ifndef RECORD_CLI_CRED_H
#define RECORD_CLI_CRED_H

#include "formats/json/json.h"

/* argv[0] is the verb. */
bool cred_run(int argc, char **argv, struct error *err);

/*
 * Puts the value of the request's credential, if it has one, into its "data". Variables, relative
 * paths and the keyring are the caller's, and may not be the recorder's.
 */
bool cred_resolve(cJSON *request, struct error *err);

#endif
