#include "record/credential/keyring.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/os/os.h"
#include "record/credential/keychain.h"

#define SECRET_TOOL "secret-tool"
#define OURS "service", "ttyreel"
#define SECURITY "security"
#define OURS_IN_KEYCHAIN "-s", KEYCHAIN_SERVICE
#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A person may have to unlock it. */
#define KEYRING_TIMEOUT (60 * SECOND)

enum { LONGEST_NAME = 64, LONGEST_LISTING = 1 << 28 };

bool keyring_name_is_valid(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (length > 0 && is_among(name[length], "_-.@/")))
        length++;
    return length > 0 && length <= LONGEST_NAME && !name[length];
}

const char *keyring_cure(void)
{
    return os_has_keychain()
               ? "unlock the login keychain with `security unlock-keychain`"
               : "install libsecret-tools and gnome-keyring, and log in with a D-Bus session";
}

static bool fail_to_start(const char *tool, struct error *err)
{
    return fail(err, "no keyring (cannot run %s: %s); %s; or use env:NAME or file:PATH", tool,
                strerror(errno), keyring_cure());
}

bool keyring_begin_lookup(struct job *job, const char *name, struct error *err)
{
    const char *const *argv = os_has_keychain() ? ARGV(SECURITY, "find-generic-password", "-g",
                                                       OURS_IN_KEYCHAIN, "-a", name)
                                                : ARGV(SECRET_TOOL, "lookup", OURS, "name", name);
    return job_start(job, (struct job_plan){argv, .timeout = KEYRING_TIMEOUT}) ||
           fail_to_start(argv[0], err);
}

/* Fails if the job has failed, or still runs. */
static bool check(const struct job *job, struct error *err)
{
    if (job->pid)
        return fail(err, "the keyring does not answer; it may be locked");
    if (job->status == 0)
        return true;
    if (job->errors.length == 0 || (os_has_keychain() && job->status == KEYCHAIN_NOT_FOUND))
        return fail(err, "the keyring does not have it, or is locked (see reel-ctl cred list)");
    const char *why = job->errors.data + strspn(job->errors.data, "\n");
    return fail(err, "no keyring (%.*s); %s; or use env:NAME or file:PATH",
                (int)MIN(strcspn(why, "\n"), 300), why, keyring_cure());
}

bool keyring_end_lookup(struct job *job, struct buf *value, struct error *err)
{
    if (!check(job, err))
        return false;
    if (os_has_keychain())
        return keychain_read_value(buf_string(&job->errors), value, err);
    buf_add(value, job->output.data, job->output.length);
    return true;
}

static bool run(struct job *job, const char *const *argv, const char *input, struct error *err)
{
    const struct job_plan plan = {argv, .input = input, .timeout = KEYRING_TIMEOUT,
                                  .max_output = LONGEST_LISTING};
    return job_run(job, plan) ? check(job, err) : fail_to_start(argv[0], err);
}

bool keyring_store(const char *name, const char *value, struct error *err)
{
    struct job job = {0};
    struct buf text = {0};
    bool ok;
    if (os_has_keychain()) {
        ok = keychain_write_addition(name, value, &text, err) &&
             run(&job, ARGV(SECURITY, "-i"), buf_string(&text), err);
    } else {
        buf_printf(&text, "--label=ttyreel: %s", name);
        ok = run(&job, ARGV(SECRET_TOOL, "store", text.data, OURS, "name", name), value, err);
    }
    buf_free(&text);
    job_free(&job);
    return ok;
}

bool keyring_remove(const char *name, struct error *err)
{
    struct job job = {0};
    bool ok = run(&job,
                  os_has_keychain()
                      ? ARGV(SECURITY, "delete-generic-password", OURS_IN_KEYCHAIN, "-a", name)
                      : ARGV(SECRET_TOOL, "clear", OURS, "name", name),
                  "", err);
    job_free(&job);
    return ok;
}

/* Versions of secret-tool differ in which stream has the attributes. */
static void find_names(struct buf *listing, struct words *names)
{
    char *rest;
    for (char *line = strtok_r(buf_string(listing), "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        const char *name = text_after(line, "attribute.name = ");
        if (name)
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
    bool ok = run(&job,
                  os_has_keychain() ? ARGV(SECURITY, "dump-keychain")
                                    : ARGV(SECRET_TOOL, "search", "--all", OURS),
                  "", err);
    (os_has_keychain() ? keychain_find_names : find_names)(&job.output, &found);
    find_names(&job.errors, &found);
    if (found.count > 0)
        qsort(found.items, found.count, sizeof *found.items, compare_words);
    for (size_t i = 0; i < found.count; i++)
        if (keyring_name_is_valid(found.items[i]))
            buf_printf(names, "%s\n", found.items[i]);
    words_free(&found);
    job_free(&job);
    return ok;
}
