/* Parses a name and its value, in the syntax of shells, JSON, YAML, XML, SQL and options. */
#ifndef REPLAY_REDACT_ASSIGNMENT_H
#define REPLAY_REDACT_ASSIGNMENT_H

#include "formats/base/slice.h"
#include "replay/pattern.h"

struct assignment {
    struct slice name, value;
    bool is_option;     /* --name value */
    bool is_tight;      /* NAME=value, or "name": "value" */
    bool is_quoted;     /* the value */
    bool is_in_query;   /* of a URL */
    bool follows_colon; /* the name */
    bool is_variable;   /* the name is all capitals */
    bool begins_line;   /* the name */
    bool ends_line;     /* the value */
    bool has_colon;
    bool is_prose;    /* nothing but a space, or "is", parts the two */
    bool is_argument; /* a comma or a bracket ends the value */
};

/* The match is the end of the name. */
struct assignment assignment_read_name(const char *text, struct span match);

/*
 * Reads the sign and the value, given the text on both sides of the name. False if there is none.
 */
bool assignment_read_rest(struct assignment *found, struct slice before, struct slice rest);

/* The same where the value is in a later field that is called "value", or in a plist's <string>. */
bool assignment_read_value_field(struct assignment *found, struct slice rest, bool may_have_spaces);

#endif
