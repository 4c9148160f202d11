/* What the name of a variable, a field or an option says of its value. */
#ifndef REPLAY_REDACT_SECRET_NAMES_H
#define REPLAY_REDACT_SECRET_NAMES_H

#include <stdbool.h>
#include <stddef.h>

enum name_kind {
    NOT_A_SECRET,
    SECRET_IF_GENERATED, /* such as SIGNING_KEY: only a value that a machine drew */
    SECRET_IF_JUMBLED,   /* such as pass: only a value that looks like one */
    NAMES_A_TOKEN,
    NAMES_A_PASSWORD, /* a person may have chosen it, so it can be words, or have spaces */
};

/* Its words are parted by _, -, a space or a capital. */
enum name_kind name_kind_of(const char *name, size_t length);

#endif
