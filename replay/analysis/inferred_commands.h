/*
 * Makes commands of the lines that were entered at prompts without marks. It decides which prompts
 * are a shell's, and which shell lies in which. Such a command has no status.
 */
#ifndef REPLAY_ANALYSIS_INFERRED_COMMANDS_H
#define REPLAY_ANALYSIS_INFERRED_COMMANDS_H

#include "replay/analysis/commands.h"

static inline bool mark_is_inferred(const struct mark *mark)
{
    return mark->kind >= MARK_INFERRED_PROMPT;
}

/* Returns whether the mark is that of a shell's prompt. */
bool inferred_commands_take(struct commands *commands, const struct mark *mark);

/* Stricter tests, for a prompt that is to be typed at: by its text, and by the command it is in. */
bool inferred_prompt_looks_like_shell(const char *text, enum line_editor editor);
bool inferred_commands_expect_shell(const struct commands *commands);

#endif
