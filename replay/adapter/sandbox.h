/* The process in which an adapter runs. It has Lua's pure libraries, and nothing else. */
#ifndef REPLAY_ADAPTER_SANDBOX_H
#define REPLAY_ADAPTER_SANDBOX_H

enum { ADAPTER_SECONDS = 1, ADAPTER_MEGABYTES = 64 };

/*
 * Answers each request on descriptor 0 on descriptor 1, a line of JSON each. The first request has
 * the `source`. An answer has `value`, or `error` and the `line`. The line that runs is also kept
 * in *line, because a call that takes too long ends the process.
 */
void sandbox_serve(volatile int *line);

#endif
