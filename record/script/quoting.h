/* Words and their quoting, as a POSIX shell has them, without any expansion. */
#ifndef RECORD_SCRIPT_QUOTING_H
#define RECORD_SCRIPT_QUOTING_H

#include "formats/base/buf.h"
#include "formats/base/words.h"

/* Splits line in place. A word that starts with # begins a comment. */
bool quoting_split(char *line, struct words *words, struct error *err);

/* The words as one line that splits back into them; the caller frees it. */
char *quoting_join(const char *const *words);

#endif
