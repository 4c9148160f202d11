/* reel-ctl serve and reel-ctl mcp. */
#ifndef RECORD_CLI_SERVERS_H
#define RECORD_CLI_SERVERS_H

#include "formats/base/error.h"

/* argv[0] is the verb, and `self` this program's own. */
bool servers_run(const char *self, int argc, char **argv, struct error *err);

#endif
