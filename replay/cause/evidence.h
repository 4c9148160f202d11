/* Makes causes of ranked blocks: copies the lines that show each, and says which matter most. */
#ifndef REPLAY_CAUSE_EVIDENCE_H
#define REPLAY_CAUSE_EVIDENCE_H

#include "replay/cause/cause.h"
#include "replay/cause/ranking.h"

/* Adds a cause for each candidate. No line is in two of them. */
void evidence_add_causes(struct causes *causes, const struct ranking *ranking,
                         const struct judged_output *output);

/* Adds one whose headline is these words, before the last lines of the output. */
void evidence_add_ending(struct causes *causes, const char *words,
                         const struct judged_output *output);

#endif
