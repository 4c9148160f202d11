/* The post-mortem of a run, as the object that docs/formats.md describes under --info. */
#ifndef REPLAY_QUERY_REPORT_H
#define REPLAY_QUERY_REPORT_H

#include "replay/analysis/analysis.h"
#include "replay/excerpt.h"

/*
 * The excerpt may be opened with SHOWS_NONE: this masks the screens that it quotes. The caller
 * deletes the result, and frees the analysis.
 */
cJSON *report_make(struct excerpt *excerpt, struct analysis *analysis, struct error *err);

#endif
