/* A run's commands and sections, put together from its marks. */
#ifndef REPLAY_ANALYSIS_COMMANDS_H
#define REPLAY_ANALYSIS_COMMANDS_H

#include <stddef.h>

#include "formats/base/error.h"
#include "replay/term/mark.h"

/* Its texts are not masked. */
struct command {
    size_t number; /* from 1, in order of beginning */
    size_t parent; /* the number of the one that it lies in, or 0 */
    int depth;     /* how many it lies in */
    bool is_section;
    char *text, *folder; /* NULL if they are not known */
    struct boundary line, start, end;
    bool has_ended;
    int status; /* -1 if it is not known */
    enum outcome outcome;
    bool is_group, is_branch, is_spared;
    bool is_whole_run;
    int shell;         /* that marked it, as in struct mark */
    bool hosts_shell;  /* another shell has prompted inside it, as in ssh */
    bool on_alternate; /* its output is on the alternate screen, as in tmux */

    /* If it was inferred, the prompt that it was entered at; else NULL. */
    char *prompt;
    enum line_editor editor;
};

/* Zeroed is empty. */
struct commands {
    struct command *items;
    size_t count, capacity;
    bool has_prompts;
    enum outcome outcome; /* of the job, as its log states it */

    /*
     * The run as one command. commands_add_run lists it only if there is nothing else, but it may
     * be chosen as the one that failed in any case. Until then only its text is set, or NULL.
     */
    struct command run;

    /* Optional: told of each as it ends. */
    void (*ended)(void *user, const struct command *command);
    void *user;

    size_t *open; /* the numbers of those that have not ended, innermost last */
    size_t open_count, open_capacity;
    size_t last_blamable, last_failed;
    uint64_t chars_at_empty_line; /* when an inferred line was last empty */
};

/* Not for inferred marks: see inferred_commands.h. */
void commands_take(struct commands *commands, const struct mark *mark);

/* Call once, after the last mark. */
void commands_add_run(struct commands *commands, struct boundary end, int status,
                      enum outcome outcome);

void commands_free(struct commands *commands);
void command_free_texts(struct command *command);

/* Begins one inside those that are open. It is borrowed until the next begins. */
struct command *commands_begin(struct commands *commands, const struct mark *mark);

/* Ends an open one, and those that lie in it. */
void commands_end(struct commands *commands, const struct command *command, struct boundary at);

/* NULL for 0. */
static inline struct command *commands_at(const struct commands *commands, size_t number)
{
    return number ? &commands->items[number - 1] : NULL;
}

/* Whether the command is the one with that number, or lies in it. */
static inline bool commands_nests(const struct commands *commands, const struct command *command,
                                  size_t outer)
{
    while (command && command->number != outer)
        command = commands_at(commands, command->parent);
    return command != NULL;
}

static inline bool command_has_failed(const struct command *command)
{
    return outcome_is_failure(command->outcome);
}

/* -1 unless it has ended. */
static inline micros command_duration(const struct command *command)
{
    return command->has_ended ? command->end.time - command->start.time : -1;
}

/* Whether it is a number from 1, "last" or "failed". */
bool command_choice_is_valid(const char *choice);

/* If there is no such command in the recording `name`, err says why, with STATUS_NO_MATCH. */
const struct command *commands_choose(const struct commands *commands, const char *choice,
                                      const char *name, struct error *err);

/* Fails with STATUS_NO_MATCH, and says why, if there are none. */
bool commands_check(const struct commands *commands, const char *name, struct error *err);

#endif
