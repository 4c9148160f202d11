/* The words of a verb, from reel-ctl's command line or a script's line, as a request. */
#ifndef RECORD_SCRIPT_VERBS_H
#define RECORD_SCRIPT_VERBS_H

#include "formats/base/words.h"
#include "formats/config/arguments.h"
#include "record/ops/ops.h"

/* In place of the status that a command is expected to have. */
enum { ANY_STATUS = -1 };

struct verb {
    const struct op *op;
    const char *session; /* borrowed; NULL in a script */
    bool json;
    bool has_status; /* a script's `run` says which to expect */
    int status;
    cJSON *request; /* checked; the caller deletes it */
};

typedef bool argument_parser(const struct command_line *line, int argc, char **argv,
                             struct words *operands, struct error *err);

/* argv[0] is the verb. reel-ctl passes its parser. A script passes NULL, and names no session. */
bool verb_parse(struct verb *verb, int argc, char **argv, argument_parser *parse,
                struct error *err);

/* Takes a number from 0 to 255, or "any". */
bool expected_status_parse(const char *text, int *status, struct error *err);

/* Appends "send NAME TEXT". */
void verb_write_synopsis(const struct op *op, struct buf *out);

/* Appends the members of an `info` reply, one a line. */
void verb_write_info(const cJSON *reply, struct buf *out);

#endif
