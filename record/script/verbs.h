/* The words of a verb, from reel-ctl's command line or a script's line, as a request. */
#ifndef RECORD_SCRIPT_VERBS_H
#define RECORD_SCRIPT_VERBS_H

#include "formats/cli/options.h"
#include "record/ops/ops.h"

struct verb {
    const struct op *op;
    const char *session; /* borrowed; NULL in a script */
    bool json;
    cJSON *request; /* checked; the caller deletes it */
};

/* argv[0] is the verb. A session's name follows it unless this is a script. */
bool verb_parse(struct verb *verb, int argc, char **argv, bool in_script, struct error *err);

/* Appends "send NAME TEXT". */
void verb_write_synopsis(const struct op *op, struct buf *out);

/* Appends the members of an `info` reply, one a line. */
void verb_write_info(const cJSON *reply, struct buf *out);

#endif
