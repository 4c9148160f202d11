/* Writes a private, temporary recording with its event log, for the later stages of an export. */
#ifndef EXPORT_CAST_TEMP_CAST_H
#define EXPORT_CAST_TEMP_CAST_H

#include "formats/base/temp_files.h"
#include "formats/cast.h"

/* It must not be moved. */
struct temp_cast {
    const char *path;
    FILE *cast_file, *log_file;
    struct buf cast, log;
    struct cast_writer writer;
    struct size size;

    /* Output of one instant is one event, however it was cut. */
    struct buf output;
    micros output_time;
};

/* Close it even if this fails. */
bool temp_cast_open(struct temp_cast *temp, enum scratch_name name, struct cast_header header,
                    struct error *err);

void temp_cast_add_output(struct temp_cast *temp, micros time, const char *bytes, size_t length);
void temp_cast_add_resize(struct temp_cast *temp, micros time, struct size size);

/* Any other kind, or the empty output that keeps a final pause. */
void temp_cast_add_event(struct temp_cast *temp, micros time, enum cast_code code, const char *data,
                         size_t length);

/* Gives the entry that time, and no date. */
void temp_cast_add_entry(struct temp_cast *temp, micros time, cJSON *entry);

/*
 * Returns the cast's path; NULL unless it `is_complete` and could be written. Accepts a zeroed one.
 */
const char *temp_cast_close(struct temp_cast *temp, bool is_complete, struct error *err);

#endif
