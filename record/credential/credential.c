#include "record/credential/credential.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "formats/base/text.h"
#include "record/credential/keyring.h"

bool credential_check_ref(const char *ref, struct error *err)
{
    const char *variable = text_after(ref, "env:");
    const char *path = text_after(ref, "file:");
    /* Not quoted back: it may be the password itself. */
    return (variable && *variable) || (path && *path) || keyring_name_is_valid(ref) ||
           fail(err, "a credential is env:NAME, file:PATH, or " KEYRING_NAME_RULE);
}

bool credential_clean(struct buf *value, struct error *err)
{
    bool is_text = text_take_file(value);
    text_trim_end(value, "\r\n");
    if (value->length == 0)
        return fail(err, "it is empty");
    if (value->length > MAX_CREDENTIAL)
        return fail(err, "it is over the limit of %d bytes", MAX_CREDENTIAL);
    return (is_text && text_is_one_line(buf_string(value), value->length)) ||
           fail(err, "expected one line of UTF-8, with no control characters");
}

/* Only a regular file is read, as a pipe could block the recorder. */
static bool read_file(struct buf *value, const char *path, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(err, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode) || strcmp(path, "-") == 0)
        return fail(err, "it is not a regular file");
    return buf_read_file(value, path, 2 * (size_t)MAX_CREDENTIAL, err);
}

void fetch_begin(struct fetch *fetch, const char *ref, const char *known)
{
    *fetch = (struct fetch){.ref = ref};
    const char *variable = text_after(ref, "env:");
    const char *path = text_after(ref, "file:");
    if (variable && !known)
        known = getenv(variable);
    if (known)
        buf_add_string(&fetch->value, known);
    else if (variable)
        fetch->has_failed = !fail(&fetch->err, "the variable is not set");
    else if (path)
        fetch->has_failed = !read_file(&fetch->value, path, &fetch->err);
    else
        fetch->has_failed = !keyring_begin_lookup(&fetch->keyring, ref, &fetch->err);
}

micros fetch_advance(struct fetch *fetch)
{
    if (!fetch->keyring.pid)
        return 0;
    micros due = job_advance(&fetch->keyring);
    if (due)
        return due;
    fetch->has_failed = !keyring_end_lookup(&fetch->keyring, &fetch->value, &fetch->err);
    job_free(&fetch->keyring);
    return 0;
}

bool fetch_check(struct fetch *fetch, struct error *err)
{
    if (fetch->has_failed)
        *err = fetch->err;
    return (!fetch->has_failed && credential_clean(&fetch->value, err)) ||
           error_prefix(err, "credential %s", fetch->ref);
}

void fetch_free(struct fetch *fetch)
{
    job_free(&fetch->keyring);
    buf_free(&fetch->value);
}
