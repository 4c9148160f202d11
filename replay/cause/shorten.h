/* Fits a command's output into a number of bytes, and keeps what says why it failed. */
#ifndef REPLAY_CAUSE_SHORTEN_H
#define REPLAY_CAUSE_SHORTEN_H

#include "formats/base/buf.h"

enum { SHORTEST_OUTPUT = 200 };

/*
 * Keeps the first lines, the last, and causes between, with a line for each gap. Each line of the
 * text has its newline. Returns how many were left out, wholly or in part.
 */
size_t output_shorten(struct buf *text, size_t max_bytes, bool has_failed);

#endif
