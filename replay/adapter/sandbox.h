/* The process in which an adapter runs. It has Lua's pure libraries, and nothing else. */
#ifndef REPLAY_ADAPTER_SANDBOX_H
#define REPLAY_ADAPTER_SANDBOX_H

#include <stdio.h>

#include "formats/base/buf.h"

enum { ADAPTER_SECONDS = 1, ADAPTER_MEGABYTES = 64 };

/*
 * Answers once for loading the source, and then once for each request, a line of JSON each. An
 * answer has `value`, or `error` and the `line`. The line that runs is also kept in *line, because
 * a call that takes too long ends the process.
 */
void sandbox_serve(const struct buf *source, FILE *requests, FILE *answers, volatile int *line);

#endif
