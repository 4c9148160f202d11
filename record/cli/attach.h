/* reel-ctl attach: this terminal as a window on a live session. */
#ifndef RECORD_CLI_ATTACH_H
#define RECORD_CLI_ATTACH_H

#include "record/ops/ops.h"

/* Returns when the user detaches or the command ends, with the terminal as it was. */
bool attach(const char *name, const cJSON *request, struct error *err);

#endif
