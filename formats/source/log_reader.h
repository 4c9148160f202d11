/* Reads the event log beside a cast. */
#ifndef FORMATS_SOURCE_LOG_READER_H
#define FORMATS_SOURCE_LOG_READER_H

#include "formats/eventlog.h"
#include "formats/source/input.h"

/* Zeroed is closed. */
struct log_reader {
    bool is_open;
    struct input input;
    cJSON *first;
};

/*
 * False if cast_path is NULL, if there is no log, or if it is left over from another cast
 * that had this path. A NULL header leaves that last check out.
 */
bool log_reader_open(struct log_reader *log, const char *cast_path,
                     const struct cast_header *header);

/* Opens the log of a live cast. It ends at its last whole line until it is made to catch up. */
bool log_reader_follow(struct log_reader *log, const char *cast_path);
void log_reader_catch_up(struct log_reader *log);

/* The next entry, for the caller to delete, or NULL at the end. Damaged lines are skipped. */
cJSON *log_reader_next(struct log_reader *log);
void log_reader_close(struct log_reader *log);

/* The entries that tell how a run began and ended; each may be NULL. */
struct run_facts {
    bool has_log;
    cJSON *start, *kill, *cast_error, *exit, *processes;
};

void run_facts_read(struct run_facts *facts, const char *cast_path,
                    const struct cast_header *header);
void run_facts_free(struct run_facts *facts);

/* Why the cast ends early, or NULL; the caller frees it. Reads only the end of the log. */
char *log_read_cast_error(const char *cast_path, const struct cast_header *header);

#endif
