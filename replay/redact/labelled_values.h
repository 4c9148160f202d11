/*
 * Values that have no shape of their own, and are known by a label before them. Source code
 * and manuals have the same labels, so each is judged too. These are a kind's `refine`.
 */
#ifndef REPLAY_REDACT_LABELLED_VALUES_H
#define REPLAY_REDACT_LABELLED_VALUES_H

#include "replay/pattern.h"

/* The match is the end of a name such as DB_PASSWORD or --api-key. */
bool refine_named_value(const char *text, size_t length, struct span *match);

/* The match is a name, and a field called "value" follows it. */
bool refine_name_and_value(const char *text, size_t length, struct span *match);

/* The match is the value. */
bool refine_url_password(const char *text, size_t length, struct span *match);
bool refine_credential(const char *text, size_t length, struct span *match);
bool refine_generated(const char *text, size_t length, struct span *match);
bool refine_cookie(const char *text, size_t length, struct span *match);

#endif
