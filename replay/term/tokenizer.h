/*
 * Cuts terminal output into whole, bounded tokens, the same ones however the
 * bytes are split. Invalid UTF-8 reads as U+FFFD, and C1 controls are dropped.
 * A control string comes out in pieces of up to MAX_STRING bytes.
 */
#ifndef REPLAY_TERM_TOKENIZER_H
#define REPLAY_TERM_TOKENIZER_H

#include "formats/base/text.h"
#include "replay/term/observer.h"

enum { ESC = 0x1b, MAX_PARAMS = 64, MAX_PARAM = 9999, PARAM_MISSING = -1, MAX_STRING = 8192 };

enum token_kind {
    TOKEN_NONE,    /* the bytes finished nothing */
    TOKEN_ASCII,   /* `length` printable bytes at `text` */
    TOKEN_CODE,    /* one character beyond ASCII, in `code` */
    TOKEN_CONTROL, /* a C0 control, in `code` */
    TOKEN_ESCAPE,  /* in `sequence` */
    TOKEN_CSI,     /* in `sequence` */
    TOKEN_STRING,  /* in `piece` */
};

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

    int state;
    bool ignored; /* the sequence is malformed or too long */
    char partial[UTF8_MAX];
    size_t partial_length;
    char introducer;
    bool string_goes_on; /* a piece of it has been given */
    bool is_passthrough; /* known once it goes on */
    size_t string_length;
    char string[MAX_STRING + 1];
};

/* Reads up to one token from length > 0 bytes. Returns how many it took, which may be none. */
size_t tokenizer_next(struct tokenizer *tokenizer, const char *bytes, size_t length);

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
