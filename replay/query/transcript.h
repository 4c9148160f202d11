/* Every line that stood on the main screen, as it was when it left. */
#ifndef REPLAY_QUERY_TRANSCRIPT_H
#define REPLAY_QUERY_TRANSCRIPT_H

#include "replay/player.h"

/* A line comes a row at a time, as it may have no end. */
struct transcript_piece {
    const struct row *row; /* NULL in a piece that only ends the last line */
    int from, to;
    bool begins, ends;
    size_t blank_lines; /* before a line that begins; none lead or trail */
};

typedef void transcript_reader(void *user, const struct transcript_piece *piece);

bool query_transcript(struct recording *recording, struct range range, transcript_reader *read,
                      void *user, struct error *err);

#endif
