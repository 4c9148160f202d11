/* Causes as JSON, text and Markdown. */
#ifndef REPLAY_QUERY_CAUSE_VIEWS_H
#define REPLAY_QUERY_CAUSE_VIEWS_H

#include "replay/cause/causes.h"
#include "replay/query/queries.h"

/*
 * For an excerpt opened with SHOWS_NONE: masks its output first, and keeps to its range or command.
 */
bool causes_of_excerpt(struct causes *causes, struct excerpt *excerpt,
                       const struct analysis *analysis, const char *good, struct error *err);

/* The objects that docs/formats.md describes under --why, with the lines that causes_fit chose. */
cJSON *causes_to_json(const struct causes *causes);

/*
 * Appends at most that many lines that are not blank, as text or Markdown. What there is no room to
 * say goes to `note`.
 */
void causes_write(struct buf *out, struct buf *note, struct causes *causes,
                  const struct query_request *request, size_t budget, bool always_comments);

#endif
