#include "record/session/pacer.h"

#include <stdlib.h>

#include "formats/base/text.h"

/* Some programs take an Enter within 120 ms of fast typing as part of a paste. */
#define BEFORE_ENTER (150 * MILLISECOND)
/* Programs wait from 25 to 500 ms for the rest of a sequence; output shows that one has stopped. */
#define AFTER_ANSWERED_ESCAPE (120 * MILLISECOND)
#define AFTER_ESCAPE (600 * MILLISECOND)
/* For a shell to hand the terminal to the command that is to be interrupted. */
#define BEFORE_INTERRUPT (100 * MILLISECOND)
/* With a program that does not read, pieces pile up as they would in a terminal. */
#define TIMEOUT (10 * SECOND)
#define URGENT_TIMEOUT (250 * MILLISECOND)

struct queued_piece {
    struct queued_piece *next;
    enum piece_kind kind;
    struct key key; /* if it has no bytes */
    size_t length;
    char bytes[];
};

static struct queued_piece *add_piece(struct pacer *pacer, enum piece_kind kind, size_t length)
{
    struct queued_piece *piece = mem_alloc(1, sizeof *piece + length);
    piece->kind = kind;
    piece->length = length;
    *(pacer->first ? &pacer->last->next : &pacer->first) = piece;
    pacer->last = piece;
    pacer->bytes += MAX(length, 1);
    pacer->added++;
    if (kind == PIECE_LIVE || kind == PIECE_INTERRUPT)
        pacer->last_urgent = pacer->added;
    return piece;
}

void pacer_add(struct pacer *pacer, enum piece_kind kind, const char *bytes, size_t length)
{
    if (length > 0)
        memcpy(add_piece(pacer, kind, length)->bytes, bytes, length);
}

void pacer_add_key(struct pacer *pacer, struct key key)
{
    bool is_character = key.name == KEY_CHARACTER;
    bool is_control = is_character && key.modifiers == WITH_CTRL && key.code < 0x80;
    enum piece_kind kind =
        is_character && !(key.modifiers & NOT_FOR_TEXT) ? PIECE_CHARACTER : PIECE_KEY;
    if (key.name == KEY_ENTER)
        kind = PIECE_ENTER;
    else if (key.name == KEY_ESCAPE || (is_control && key.code == '['))
        kind = PIECE_ESCAPE;
    else if (is_control && is_among((char)key.code, "cCzZ\\"))
        kind = PIECE_INTERRUPT;
    add_piece(pacer, kind, 0)->key = key;
}

static bool is_text(enum piece_kind kind)
{
    return kind == PIECE_TEXT || kind == PIECE_LINE_TEXT;
}

static micros gap_before(const struct pacer *pacer, enum piece_kind kind, micros last_output)
{
    if (pacer->adds_no_gaps)
        return 0;
    if (pacer->previous == PIECE_ESCAPE)
        return last_output > pacer->released_at ? AFTER_ANSWERED_ESCAPE : AFTER_ESCAPE;
    bool follows_burst = pacer->previous == PIECE_TEXT || pacer->previous == PIECE_CHARACTER;
    return kind == PIECE_ENTER && follows_burst ? BEFORE_ENTER : 0;
}

/* When the first piece may go; 0 if now. */
static micros first_due(struct pacer *pacer, const struct input_queue *input, micros last_output)
{
    enum piece_kind kind = pacer->first->kind;
    micros now = monotonic_now();
    if (pacer->previous == PIECE_ENTER && kind == PIECE_INTERRUPT &&
        now < pacer->released_at + BEFORE_INTERRUPT)
        return pacer->released_at + BEFORE_INTERRUPT;
    if (kind == PIECE_LIVE || pacer->previous == PIECE_LIVE || child_reads_lines(input->child) ||
        (is_text(kind) && is_text(pacer->previous)) || !input->child->alive)
        return 0;
    if (write_queue_pending(&input->write_queue) == 0 && !child_has_unread_input(input->child)) {
        micros due = pacer->unread_at + gap_before(pacer, kind, last_output);
        return due > now ? due : 0;
    }
    pacer->unread_at = now;
    micros stuck = now - MAX(pacer->released_at, input->last_fed);
    if (stuck >= (pacer->last_urgent > pacer->released ? URGENT_TIMEOUT : TIMEOUT)) {
        pacer->last_overdue = pacer->added;
        return 0;
    }
    /* Nothing tells us when it reads. */
    return now + MIN(MILLISECOND + stuck / 10, 20 * MILLISECOND);
}

static void drop_first(struct pacer *pacer)
{
    struct queued_piece *piece = pacer->first;
    pacer->first = piece->next;
    pacer->bytes -= MAX(piece->length, 1);
    pacer->released++;
    free(piece);
}

/* Escape, then [ or O, and then parameters up to a final character. */
static bool goes_on_with_sequence(const struct pacer *pacer, const struct queued_piece *piece)
{
    if (piece->kind == PIECE_ESCAPE)
        return pacer->adds_no_gaps;
    const char *next = pacer->previous == PIECE_ESCAPE ? "[O" : "0123456789;:<=>?";
    return pacer->is_in_sequence && piece->length == 1 && is_among(piece->bytes[0], next);
}

micros pacer_release(struct pacer *pacer, struct input_queue *input, struct term *term,
                     micros last_output)
{
    micros due = 0;
    while (pacer->first) {
        due = pacer->released < pacer->last_overdue ? 0 : first_due(pacer, input, last_output);
        if (due)
            break;
        input_queue_add(input, pacer->first->bytes, pacer->first->length);
        if (pacer->first->length == 0)
            term_encode_key(term, pacer->first->key, &input->write_queue.queue);
        pacer->is_in_sequence = goes_on_with_sequence(pacer, pacer->first);
        pacer->previous = pacer->first->kind;
        pacer->unread_at = pacer->released_at = monotonic_now();
        drop_first(pacer);
    }
    input->expects_more = pacer->first != NULL;
    return pacer->first ? due : NEVER;
}

void pacer_free(struct pacer *pacer)
{
    while (pacer->first)
        drop_first(pacer);
}
