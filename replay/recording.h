/*
 * A RECORDING argument, opened for one pass or several. Every pass sees the
 * same events, even if the file grows meanwhile. Passes do not overlap.
 */
#ifndef REPLAY_RECORDING_H
#define REPLAY_RECORDING_H

#include "formats/source/cast_reader.h"
#include "replay/redact/redact.h"

struct recording_options {
    bool raw;
    struct size size;
    struct redact_options redact;
};

/* Without those of redaction, which are a group of their own. */
extern const struct option_spec recording_option_specs[];

struct recording {
    char *path; /* NULL for stdin */
    struct cast_source source;
    struct cast_header header; /* masked, if redacting */
    struct redactor *redactor; /* NULL unless redacting */

    int fd;
    off_t start;
    struct cast_reader *unused_reader; /* has read the header and no more */
    uint64_t event_count;              /* UINT64_MAX until a pass reaches the end */
};

/*
 * `which` is a path, "-", a name in the store, or NULL for the newest run.
 * A pipe is copied to a temporary file if it must be read again. With
 * redaction, this makes the pass that finds the secrets.
 */
bool recording_open(struct recording *recording, const char *which,
                    const struct recording_options *options, bool several_passes,
                    struct error *err);

/* Starts a pass. */
struct cast_reader *recording_read(struct recording *recording, struct error *err);

/* Fails if writing to this path would replace the recording. */
bool recording_check_output(const struct recording *recording, const char *path, struct error *err);

/* Also after a failed open. */
void recording_close(struct recording *recording);

#endif
