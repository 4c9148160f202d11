/*
 * The lines of two runs, read on a core each, and normalized once for the passes that compare them.
 */
#ifndef REPLAY_QUERY_DIFF_LINES_H
#define REPLAY_QUERY_DIFF_LINES_H

#include "replay/excerpt.h"
#include "replay/query/line_normalizer.h"

struct diff_line {
    struct normalized_line normalized;
    micros time;
    long log_line;
    size_t length; /* of its text */
};

/* Zeroed can be closed. */
struct diff_lines {
    bool are_same;  /* exactly so; then none are kept, as normalizing is the slow part */
    FILE *files[2]; /* each line, and then its text */
};

bool diff_lines_read(struct diff_lines *lines, struct excerpt *sides[2], struct error *err);
void diff_lines_close(struct diff_lines *lines);

typedef void diff_line_reader(void *user, const struct diff_line *line, const char *text);
bool diff_lines_each(const struct diff_lines *lines, int side, diff_line_reader *read, void *user,
                     struct error *err);

#endif
