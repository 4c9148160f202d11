/* A run's commands and sections, put together from its marks. */
#ifndef REPLAY_ANALYSIS_COMMANDS_H
#define REPLAY_ANALYSIS_COMMANDS_H

#include <stddef.h>

#include "formats/base/error.h"
#include "replay/term/mark.h"

/* Its texts are not masked. */
struct command {
    size_t number; /* from 1, in order of beginning */
    bool is_section;
    char *text, *folder; /* NULL if they are not known */
    struct boundary line, start, end;
    bool has_ended;
    int status; /* -1 if it is not known */
    int depth;  /* how many others it lies in */
    bool is_group, is_spared;
};

/* Zeroed is empty. */
struct commands {
    struct command *items;
    size_t count, capacity;
    bool has_prompts;

    /* Optional: told of each as it ends. */
    void (*ended)(void *user, const struct command *command);
    void *user;

    size_t *open; /* the numbers of those that have not ended, innermost last */
    size_t open_count, open_capacity;
    size_t last_blamable;
};

void commands_take(struct commands *commands, const struct mark *mark);
void commands_free(struct commands *commands);

static inline bool command_has_failed(const struct command *command)
{
    return command->status > 0;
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
