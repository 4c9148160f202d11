/* What a still can be asked to be, on reel-snap's command line and in a demo's `screenshot`. */
#ifndef SNAP_STILL_REQUEST_H
#define SNAP_STILL_REQUEST_H

#include "snap/still.h"

struct still_request {
    const char *at, *command, *widget;
    bool why;
    struct still_options still;
    struct input_options input;
};

#define DEFAULT_STILL_REQUEST                                                                      \
    ((struct still_request){.still = {.format = -1, .look = DEFAULT_LOOK},                         \
                            .input.redact.secrets = true})

extern const struct field still_fields[];

/* Fails if options do not go together. Call it before stdin is looked at. */
bool still_request_check(const struct still_request *request, struct error *err);

/* Chooses the format for the output, and fails if that would ignore a given option. */
bool still_request_choose_format(struct still_request *request, const struct words *given,
                                 struct error *err);

/* Whether it wants more of a recording than one screen at a time that the caller knows. */
bool still_request_searches(const struct still_request *request);

/* Opens the recording as the request needs it. Close the excerpt even if this fails. */
bool still_request_open(const struct still_request *request, const char *which,
                        const struct excerpt *longer, struct excerpt *excerpt, struct error *err);

/* As still_make. */
bool still_request_make(const struct still_request *request, struct excerpt *excerpt,
                        struct moment at, size_t *stale, struct error *err);

#endif
