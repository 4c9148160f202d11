/* The JSONL event log beside a cast: who did what, and how the run ended. */
#ifndef FORMATS_EVENTLOG_H
#define FORMATS_EVENTLOG_H

#include "formats/json/json.h"
#include "formats/source/input.h"

enum { EVENTLOG_VERSION = 1 };

/* The log that belongs to a cast; the caller frees it. */
char *eventlog_path(const char *cast_path);

/* A new entry. A date of 0 is left out, as is a NULL source. */
cJSON *eventlog_entry(micros date, micros time, const char *type, const char *source);

micros eventlog_time(const cJSON *entry);
bool eventlog_is(const cJSON *entry, const char *type);

/* False if the cast has no log, or cast_path is NULL. Close it with input_close. */
bool eventlog_open(struct input *log, const char *cast_path);

/* The next entry, for the caller to delete, or NULL at the end. Damaged lines are skipped. */
cJSON *eventlog_next(struct input *log);

/* The entries that tell a run's story; each may be NULL. */
struct run_story {
    bool has_log;
    cJSON *start, *kill, *exit;
};

void run_story_read(struct run_story *story, const char *cast_path);
void run_story_free(struct run_story *story);

#endif
