/* The environment that the command starts with. */
#ifndef RECORD_ENVIRONMENT_H
#define RECORD_ENVIRONMENT_H

#include "formats/base/words.h"
#include "record/session/session.h"

/* Changes this process's own. The settings are KEY=VALUE, and come last. */
void environment_prepare(const struct session *session, const struct words *settings);

/* Removes each KEY=VALUE that starts with one of these. NULL ends the list. */
void environment_forget(const char *const *prefixes);

#endif
