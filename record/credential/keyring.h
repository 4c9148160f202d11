/* The system keyring, through libsecret's secret-tool, so that only its users need it installed. */
#ifndef RECORD_CREDENTIAL_KEYRING_H
#define RECORD_CREDENTIAL_KEYRING_H

#include "formats/base/job.h"

#define KEYRING_NAME_RULE                                                                          \
    "a name in the keyring of 1 to 64 letters, digits and _ - . @ /, starting with no sign"

bool keyring_name_is_valid(const char *name);

/* The value comes as the job's output. */
bool keyring_begin_lookup(struct job *job, const char *name, struct error *err);

/* Fails if the job has failed, or still runs. */
bool keyring_check(const struct job *job, struct error *err);

/* These block. */
bool keyring_store(const char *name, const char *value, struct error *err);
bool keyring_remove(const char *name, struct error *err);

/* Appends the names, sorted, each with a newline. */
bool keyring_list(struct buf *names, struct error *err);

#endif
