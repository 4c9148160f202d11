/* The environment that the command starts with. */
#ifndef RECORD_ENVIRONMENT_H
#define RECORD_ENVIRONMENT_H

#include "formats/base/words.h"
#include "record/session/session.h"

/* Changes this process's own. The settings are KEY=VALUE, and come last. */
void environment_prepare(const struct session *session, const struct words *settings);

/*
 * Makes this process's environment the same anywhere, for a picture: a UTF-8 locale, no history,
 * and nothing that tells of a CI job or of a person's colours. The second puts it back.
 */
void environment_enter_neutral(void);
void environment_leave_neutral(void);

#endif
