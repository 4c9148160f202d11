/* The words of a vhs tape. Line ends mean nothing, and comments are left out. */
#ifndef EXPORT_DEMO_TAPE_WORDS_H
#define EXPORT_DEMO_TAPE_WORDS_H

#include "formats/base/buf.h"

enum tape_word_kind {
    TAPE_END,
    TAPE_BARE,   /* a command, a setting, a unit, or else a text */
    TAPE_QUOTED, /* in any of the three quotes, which know no escapes */
    TAPE_NUMBER,
    TAPE_PATTERN, /* between slashes */
    TAPE_JSON,
    TAPE_SIGN, /* one character */
};

struct tape_word {
    enum tape_word_kind kind;
    const char *start; /* of its content */
    size_t length;
    int line;
};

struct tape_words {
    const char *rest;
    int line;
    struct tape_word next;
};

void tape_words_open(struct tape_words *words, const char *text);
struct tape_word tape_words_take(struct tape_words *words);

/* Takes the next if it is this bare word or sign. */
bool tape_words_accept(struct tape_words *words, const char *word);

/* Whether it is bare or a sign, and one of "a|b|c". Case counts. */
bool tape_word_is(struct tape_word word, const char *choices);

/* The caller frees it. */
char *tape_word_text(struct tape_word word);

#endif
