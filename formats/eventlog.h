/* The JSONL event log beside a cast: who did what, and how the run ended. */
#ifndef FORMATS_EVENTLOG_H
#define FORMATS_EVENTLOG_H

#include "formats/cast.h"

enum { EVENTLOG_VERSION = 1 };

/* The log that belongs to a cast; the caller frees it. */
char *eventlog_path(const char *cast_path);

/* A new entry. A date of 0 is left out, as is a NULL source. */
cJSON *eventlog_entry(micros date, micros time, const char *type, const char *source);

micros eventlog_time(const cJSON *entry);
bool eventlog_is(const cJSON *entry, const char *type);

/* What was sent to the command, if the entry tells; else NULL. */
const char *eventlog_sent_text(const cJSON *entry);

/* The type of the entry that says the same as such an event of the cast, or NULL. */
const char *eventlog_type_of(enum cast_code code);

#endif
