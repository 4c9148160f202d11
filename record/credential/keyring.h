/* The system keyring, through libsecret's secret-tool or macOS's security, so we link neither. */
#ifndef RECORD_CREDENTIAL_KEYRING_H
#define RECORD_CREDENTIAL_KEYRING_H

#include "formats/base/job.h"

#define KEYRING_NAME_RULE                                                                          \
    "a name in the keyring of 1 to 64 letters, digits and _ - . @ /, starting with no sign"

bool keyring_name_is_valid(const char *name);

/* What a user can do if there is none. */
const char *keyring_cure(void);

/* Call the second, which appends the value, once the job has ended or its time is up. */
bool keyring_begin_lookup(struct job *job, const char *name, struct error *err);
bool keyring_end_lookup(struct job *job, struct buf *value, struct error *err);

/* These block. */
bool keyring_store(const char *name, const char *value, struct error *err);
bool keyring_remove(const char *name, struct error *err);

/* Appends the names, sorted, each with a newline. */
bool keyring_list(struct buf *names, struct error *err);

#endif
