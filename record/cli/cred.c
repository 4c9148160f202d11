/* reel-ctl cred, and the client's part of send --cred. */
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/text.h"
#include "formats/cli/signals.h"
#include "formats/os/os.h"
#include "record/cli/ctl_commands.h"
#include "record/credential/credential.h"
#include "record/credential/keyring.h"

static const char usage[] = "reel-ctl cred set NAME | list | rm NAME\n"
                            "Keeps credentials in the system keyring.\n"
                            "set asks for the value, or reads it from a pipe.";

static const struct field fields[] = {{"json", NULL, "list as JSON lines", FIELD_FLAG, .offset = 0},
                                      {0}};

static bool set_credential(const char *name, struct error *err)
{
    struct buf value = {0};
    struct buf names = {0};
    /* Nobody should type a password only to hear that there is no keyring. */
    bool ok = keyring_list(&names, err);
    if (ok && isatty(STDIN_FILENO)) {
        char *prompt = format_string("Password for %s: ", name);
        const char *typed = getpass(prompt);
        buf_add_string(&value, typed ? typed : "");
        free(prompt);
    } else if (ok) {
        ok = buf_read_file(&value, "-", 2 * (size_t)MAX_CREDENTIAL, err);
    }
    ok = ok && credential_clean(&value, err) && keyring_store(name, buf_string(&value), err);
    buf_free(&value);
    buf_free(&names);
    return ok;
}

static bool list_credentials(bool json, struct error *err)
{
    struct buf names = {0};
    bool ok = keyring_list(&names, err);
    char *rest;
    for (char *name = strtok_r(buf_string(&names), "\n", &rest); name;
         name = strtok_r(NULL, "\n", &rest))
        printf(json ? "{\"name\":\"%s\"}\n" : "%s\n", name);
    buf_free(&names);
    return ok;
}

static bool run_action(const struct words *operands, bool json, struct error *err)
{
    enum { LIST, SET, REMOVE };
    int action = operands->count > 0 ? text_choice("list|set|rm", operands->items[0]) : -1;
    /* Nothing is quoted back: it may be the password. */
    if (action < 0 || operands->count != (action == LIST ? 1 : 2))
        return fail(
            err, "expected cred set NAME, cred list or cred rm NAME; a value is never an argument");
    if (action == LIST)
        return list_credentials(json, err);
    const char *name = operands->items[1];
    if (!keyring_name_is_valid(name))
        return fail(err, "expected " KEYRING_NAME_RULE);
    return (action == SET ? set_credential(name, err) : keyring_remove(name, err)) ||
           error_prefix(err, "credential %s", name);
}

int cred_main(const char *self, int argc, char **argv)
{
    (void)self;
    struct error err;
    bool json = false;
    struct words operands = {0};
    const struct option_group groups[] = {{"Options", fields, .values = &json}, {0}};
    bool ok =
        cli_parse(&(struct command_line){usage, .groups = groups}, argc, argv, &operands, &err) &&
        run_action(&operands, json, &err);
    words_free(&operands);
    return ok ? STATUS_DONE : cli_fail(&err);
}

bool cred_resolve(cJSON *request, struct error *err)
{
    const char *ref = json_text(request, "cred");
    const char *variable = text_after(ref, "env:");
    if (!ref || (variable && !getenv(variable)))
        return true;
    struct fetch fetch;
    fetch_begin(&fetch, ref, NULL);
    for (micros due; (due = fetch_advance(&fetch));)
        os_poll(NULL, 0, poll_timeout(due));
    bool ok = fetch_check(&fetch, err);
    if (ok)
        json_add_text(request, "data", buf_string(&fetch.value));
    fetch_free(&fetch);
    return ok;
}
