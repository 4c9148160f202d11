/*
 * Cuts terminal output into whole, bounded tokens, the same ones however the
 * bytes are split. Invalid UTF-8 reads as U+FFFD, and C1 controls are dropped.
 * A control string comes out in pieces of up to MAX_STRING bytes.
 */
#ifndef REPLAY_TERM_TOKENIZER_H
#define REPLAY_TERM_TOKENIZER_H

#include "formats/base/scan.h"
#include "formats/base/text.h"
#include "replay/term/observer.h"

enum {
    ESC = 0x1b,
    DEL = 0x7f,
    MAX_PARAMS = 64,
    MAX_PARAM = 9999,
    PARAM_MISSING = -1,
    MAX_STRING = 8192
};

enum token_kind {
    TOKEN_NONE,    /* the bytes finished nothing */
    TOKEN_ASCII,   /* `length` printable bytes at `text` */
    TOKEN_CODE,    /* the character in `code`, which is beyond ASCII, `length` times */
    TOKEN_CONTROL, /* a C0 control, in `code` */
    TOKEN_ESCAPE,  /* in `sequence` */
    TOKEN_CSI,     /* in `sequence` */
    TOKEN_STRING,  /* in `piece` */
};

enum tokenizer_state { IN_GROUND, IN_CHARACTER, IN_ESCAPE, IN_CSI, IN_STRING, IN_STRING_ESCAPE };

struct sequence {
    char leader, intermediate, final; /* 0 where absent */
    int count;
    uint64_t after_colon; /* bit N: parameter N is a part of the one before */
    int params[MAX_PARAMS];
};

/* Zeroed is ready. The token's fields hold until the next call. */
struct tokenizer {
    enum token_kind kind;
    const char *text;
    size_t length;
    uint32_t code;
    struct sequence sequence;
    struct string_piece piece;

    enum tokenizer_state state;
    bool ignored; /* the sequence is malformed or too long */
    char partial[UTF8_MAX];
    size_t partial_length;
    char introducer;
    bool string_goes_on; /* a piece of it has been given */
    bool is_passthrough; /* known once it goes on */
    bool reads_log;
    bool may_span_lines; /* known once it has a newline, or goes on */
    uint64_t string_lines, hidden_lines;
    size_t string_length;
    char string[MAX_STRING + 1];
};

/* For tokenizer_next: all but plain text between tokens. */
size_t tokenizer_next_rare(struct tokenizer *tokenizer, const char *bytes, size_t length);

static inline bool is_printable(unsigned char byte)
{
    return byte >= ' ' && byte < DEL;
}

static inline size_t printable_run(const char *bytes, size_t length)
{
    size_t run = 0;
    for (; run + SCAN_BYTES <= length; run += SCAN_BYTES) {
        scanned some = scan_load(bytes + run);
        int printable = scan_first((some < ' ') | (some == DEL));
        if (printable < SCAN_BYTES)
            return run + printable;
    }
    while (run < length && is_printable(bytes[run]))
        run++;
    return run;
}

/* Nearly every sequence is whole, and only numbers and semicolons. Returns 0 for any other. */
static inline size_t take_plain_csi(struct tokenizer *t, const char *bytes, size_t length)
{
    struct sequence *s = &t->sequence;
    int count = 0;
    int value = PARAM_MISSING;
    for (size_t at = 2; at < length; at++) {
        char byte = bytes[at];
        if (byte >= '0' && byte <= '9' && value <= MAX_PARAM / 10) {
            value = MAX(value, 0) * 10 + byte - '0';
        } else if (byte == ';' && count < MAX_PARAMS - 1) {
            s->params[count++] = value;
            value = PARAM_MISSING;
        } else if (byte >= '@' && byte <= '~') {
            s->params[count] = value;
            s->count = at > 2 ? count + 1 : 0;
            s->leader = s->intermediate = 0;
            s->final = byte;
            s->after_colon = 0;
            t->kind = TOKEN_CSI;
            return at + 1;
        } else {
            break;
        }
    }
    return 0;
}

/*
 * Reads up to one token from length > 0 bytes. Returns how many it took, which may be none.
 * The commonest tokens are read here, without a call.
 */
static inline size_t tokenizer_next(struct tokenizer *t, const char *bytes, size_t length)
{
    char first = bytes[0];
    size_t used = 0;
    if (t->state != IN_GROUND)
        return tokenizer_next_rare(t, bytes, length);
    if (is_printable(first)) {
        t->kind = TOKEN_ASCII;
        t->text = bytes;
        used = t->length = printable_run(bytes, length);
    } else if (first == '\r' || first == '\n') {
        t->kind = TOKEN_CONTROL;
        t->code = (unsigned char)first;
        used = 1;
    } else if (first == ESC && length > 2 && bytes[1] == '[') {
        used = take_plain_csi(t, bytes, length);
    }
    return used ? used : tokenizer_next_rare(t, bytes, length);
}

uint64_t tokenizer_hidden_lines(const struct tokenizer *tokenizer);

/* Appends bytes that bring another parser to the same point inside an unfinished token. */
void tokenizer_write_unfinished(const struct tokenizer *tokenizer, struct buf *out);

/* Appends an escape or control sequence in its plainest spelling. */
void sequence_write(const struct sequence *sequence, enum token_kind kind, struct buf *out);

/* A parameter, or fallback where it is missing or 0. */
static inline int sequence_param(const struct sequence *sequence, int index, int fallback)
{
    return index < sequence->count && sequence->params[index] > 0 ? sequence->params[index]
                                                                  : fallback;
}

#endif
