/* Decides what becomes of each command, and finds the output that it takes up. */
#ifndef EXPORT_EDIT_COMMAND_PLAN_H
#define EXPORT_EDIT_COMMAND_PLAN_H

#include "export/edit/edit_options.h"
#include "export/edit/entered_line.h"
#include "replay/analysis/analysis.h"
#include "replay/excerpt.h"

enum command_action {
    ACTION_KEEP,
    ACTION_RETYPE,
    ACTION_DROP,
    ACTION_CLOSE, /* the exit at the end, of which only the prompt stays */
};

/* Its boundaries lie just before a prompt begins. A step of UINT64_MAX is the end. */
struct planned_command {
    const struct command *command;
    enum command_action action;
    struct boundary from;   /* the first prompt after the command before it */
    struct boundary prompt; /* the last, at which it was entered */
    struct boundary to;     /* the first after it */
    bool has_line;
    struct entered_line line;
    bool is_mistyped;
    bool was_cleared; /* the screen, while it was typed */
};

/* Zeroed can be freed. */
struct command_plan {
    struct analysis analysis;
    struct planned_command *items; /* one for each command */
    size_t count;
    struct words dropped; /* the texts that no command that is kept has too */
};

/* The excerpt is of a whole recording. Says what it drops, and warns of what it cannot do. */
bool command_plan_make(struct command_plan *plan, struct excerpt *excerpt,
                       const struct edit_options *options, struct error *err);

/* The first of the dropped texts that stands in this one as whole words, or NULL. */
const char *command_plan_find_dropped(const struct command_plan *plan, const char *text);

void command_plan_free(struct command_plan *plan);

#endif
