/*
 * What the logs of GitHub Actions and Azure Pipelines share, as one runner came from the other: a
 * date before each line, and "##[WORD]" for what the runner says.
 */
#ifndef FORMATS_SOURCE_RUNNER_LOG_H
#define FORMATS_SOURCE_RUNNER_LOG_H

#include "formats/source/ci_log.h"

/* Returns the text after the stamp, or NULL. `gh run view --log` puts two names before it. */
const char *runner_scan_stamp(const char *line, micros *date);

/* Whether the next line begins with this, after its stamp. */
bool runner_next_line_is(const struct reader *reader, const char *start);

/* Prints a line as the service's page shows it, and notes the failure that an error states. */
void runner_read_output(struct reader *reader, struct text_range text);

#endif
