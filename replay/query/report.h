/* The post-mortem of a run, as the object that docs/formats.md describes under --info. */
#ifndef REPLAY_QUERY_REPORT_H
#define REPLAY_QUERY_REPORT_H

#include "replay/cause/cause.h"
#include "replay/excerpt.h"

/* A part is the excerpt's range or command. How the run ended is told in either case. */
enum report_extent { REPORT_OF_RUN, REPORT_OF_PART };

/*
 * All but the causes. The excerpt may be opened with SHOWS_NONE: this masks the screens that it
 * quotes. The caller deletes the result, and frees the analysis.
 */
cJSON *report_make(struct excerpt *excerpt, enum report_extent extent, struct analysis *analysis,
                   struct error *err);

/* With at most that many lines in all. */
void report_add_causes(cJSON *info, struct causes *causes, size_t budget);

#endif
