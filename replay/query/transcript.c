#include "replay/query/transcript.h"

struct transcriber {
    micros from;
    transcript_reader *read;
    void *user;
    bool line_is_open, any_given;
    size_t blank_lines;
};

static void take_row(void *user, const struct term_event *event)
{
    struct transcriber *transcriber = user;
    struct departure left = event->departure;
    struct transcript_piece piece = {left.row, left.from, left.to, !transcriber->line_is_open,
                                     .ends = !left.goes_on};
    if (piece.begins) {
        transcriber->blank_lines += left.to == 0 && transcriber->any_given;
        if (left.to == 0 || left.row->time < transcriber->from)
            return;
        piece.blank_lines = transcriber->blank_lines;
        transcriber->blank_lines = 0;
    }
    transcriber->any_given = true;
    transcriber->line_is_open = left.goes_on;
    transcriber->read(transcriber->user, &piece);
}

bool query_transcript(struct recording *recording, struct range range, transcript_reader *read,
                      void *user, struct error *err)
{
    struct transcriber transcriber = {.from = range.from.time, .read = read, .user = user};
    struct observer observer = {TERM_ROW_LEAVES, take_row, &transcriber, NULL};
    struct player player;
    player_open(&player, recording, PLAYER_MASKED);
    bool ok = player_seek(&player, moment_before_time(range.from.time), err);
    term_observe(player.term, &observer);
    ok = ok && player_run_to(&player, range.to, err);
    term_finish(player.term);
    if (transcriber.line_is_open)
        read(user, &(struct transcript_piece){.ends = true});
    player_close(&player);
    return ok;
}
