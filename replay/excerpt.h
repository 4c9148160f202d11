/* The part of a recording that a tool shows, with its secrets masked: where every tool starts. */
#ifndef REPLAY_EXCERPT_H
#define REPLAY_EXCERPT_H

#include "replay/analysis/commands.h"
#include "replay/follower.h"

struct input_options {
    struct recording_options recording;
    struct redact_options redact;
};

/* For a tool's list of option groups. */
#define INPUT_OPTION_GROUPS(options)                                                               \
    {"Input", recording_fields, .values = &(options).recording},                                   \
    {                                                                                              \
        "Redaction", redact_fields, .values = &(options).redact                                    \
    }

/* Which screens will be shown, and so must be searched for parts of secrets. */
enum shown_screens {
    SHOWS_RANGE,
    SHOWS_ANY,     /* also those outside the range */
    SHOWS_LAST,    /* only that at the end of the range */
    SHOWS_WRITTEN, /* all that was written at the range's times, whatever its steps */
    SHOWS_NONE,    /* or only those given to excerpt_cover */
};

struct excerpt_plan {
    const char *which;     /* as for recording_open */
    const char *from, *to; /* POS, or NULL */
    enum shown_screens shown;
    const char *command; /* N, last or failed, instead of the two positions; or NULL */
    bool several_passes;
    bool follows;
    bool is_cause;                /* the block of the first cause, instead of a command */
    const struct excerpt *longer; /* optional: one of the same run, whose masks it borrows */
};

/* Zeroed can be closed. It must not be moved once it is open. */
struct excerpt {
    struct recording recording;
    struct range range;
    struct redactor *redactor; /* NULL unless redacting */
    struct follower *follower; /* NULL unless it is followed, and live */
    struct command command;    /* the one that was chosen; else its number is 0 */
};

/* Fails if the options are wrong for any recording. */
bool excerpt_check(const struct excerpt_plan *plan, const struct input_options *options,
                   struct error *err);

/* Finds the range and the secrets. Masked players of the recording then show none in it. */
bool excerpt_open(struct excerpt *excerpt, const struct excerpt_plan *plan,
                  const struct input_options *options, struct error *err);

/* Makes the screen at one more moment safe to show, for masked players opened after this. */
bool excerpt_cover(struct excerpt *excerpt, struct moment moment, struct error *err);

/* The same for every screen up to the end of the range. */
bool excerpt_cover_all(struct excerpt *excerpt, struct error *err);

/* Once it has been shown: warns if it holds less than was asked for. Also after a failed open. */
void excerpt_warn(struct excerpt *excerpt);

/* Also after a failed open. */
void excerpt_close(struct excerpt *excerpt);

#endif
