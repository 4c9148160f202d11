/* What macOS's `security` is told, and what it prints. */
#ifndef RECORD_CREDENTIAL_KEYCHAIN_H
#define RECORD_CREDENTIAL_KEYCHAIN_H

#include "formats/base/buf.h"
#include "formats/base/words.h"

#define KEYCHAIN_SERVICE "ttyreel"

enum { KEYCHAIN_NOT_FOUND = 44 };

/* For the stdin of `security -i`, as any user could read an argument. */
bool keychain_write_addition(const char *name, const char *value, struct buf *out,
                             struct error *err);

/* From the stderr of `find-generic-password -g`. With -w, a value of hex digits is ambiguous. */
bool keychain_read_value(const char *printed, struct buf *value, struct error *err);

/* From the output of `dump-keychain`, which it cuts up and the names borrow from. */
void keychain_find_names(struct buf *dump, struct words *names);

#endif
