#include "record/credential/keyring.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "formats/base/text.h"

#define TOOL "secret-tool"
#define OURS "service", "ttyreel"
#define CURE                                                                                       \
    "install libsecret-tools and gnome-keyring, and log in with a D-Bus session; or use env:NAME " \
    "or file:PATH"

/* A person may have to unlock it. */
#define KEYRING_TIMEOUT (60 * SECOND)

enum { LONGEST_NAME = 64 };

bool keyring_name_is_valid(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (length > 0 && is_among(name[length], "_-.@/")))
        length++;
    return length > 0 && length <= LONGEST_NAME && !name[length];
}

static bool fail_to_start(struct error *err)
{
    return fail(err, "no keyring (cannot run " TOOL ": %s); " CURE, strerror(errno));
}

bool keyring_begin_lookup(struct job *job, const char *name, struct error *err)
{
    const char *const argv[] = {TOOL, "lookup", OURS, "name", name, NULL};
    return job_start(job, (struct job_plan){argv, .timeout = KEYRING_TIMEOUT}) ||
           fail_to_start(err);
}

bool keyring_check(const struct job *job, struct error *err)
{
    if (job->pid)
        return fail(err, "the keyring does not answer; it may be locked");
    if (job->status == 0)
        return true;
    if (job->errors.length == 0)
        return fail(err, "the keyring does not have it, or is locked (see reel-ctl cred list)");
    const char *why = job->errors.data + strspn(job->errors.data, "\n");
    return fail(err, "no keyring (%.*s); " CURE, (int)MIN(strcspn(why, "\n"), 300), why);
}

static bool run(struct job *job, const char *const *argv, const char *input, struct error *err)
{
    return job_run(job, (struct job_plan){argv, .input = input, .timeout = KEYRING_TIMEOUT})
               ? keyring_check(job, err)
               : fail_to_start(err);
}

bool keyring_store(const char *name, const char *value, struct error *err)
{
    struct job job = {0};
    char *label = format_string("--label=ttyreel: %s", name);
    bool ok = run(&job, (const char *const[]){TOOL, "store", label, OURS, "name", name, NULL},
                  value, err);
    free(label);
    job_free(&job);
    return ok;
}

bool keyring_remove(const char *name, struct error *err)
{
    struct job job = {0};
    bool ok = run(&job, (const char *const[]){TOOL, "clear", OURS, "name", name, NULL}, "", err);
    job_free(&job);
    return ok;
}

/* Versions of the tool differ in which stream has the attributes. */
static void find_names(struct buf *listing, struct words *names)
{
    char *rest;
    for (char *line = strtok_r(buf_string(listing), "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        const char *name = text_after(line, "attribute.name = ");
        if (name && keyring_name_is_valid(name))
            words_add(names, name);
    }
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool keyring_list(struct buf *names, struct error *err)
{
    struct job job = {0};
    struct words found = {0};
    bool ok = run(&job, (const char *const[]){TOOL, "search", "--all", OURS, NULL}, "", err);
    find_names(&job.output, &found);
    find_names(&job.errors, &found);
    if (found.count > 0)
        qsort(found.items, found.count, sizeof *found.items, compare_words);
    for (size_t i = 0; i < found.count; i++)
        buf_printf(names, "%s\n", found.items[i]);
    words_free(&found);
    job_free(&job);
    return ok;
}
