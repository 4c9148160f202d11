/* reel-ctl config: shows the merged configuration, or checks it. */
#ifndef RECORD_CLI_CONFIG_H
#define RECORD_CLI_CONFIG_H

#include "formats/base/error.h"

/* argv[0] is the verb. */
bool config_run(int argc, char **argv, struct error *err);

#endif
