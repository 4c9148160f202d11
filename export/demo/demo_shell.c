#include "export/demo/demo_shell.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/paths.h"
#include "formats/base/text.h"

#define VIOLET "\033[38;2;90;86;224m"

/* In the arguments and the setting, PROMPT stands for the prompt. */
static const struct shell {
    const char *names;
    const char *arguments[8];
    const char *setting;
    const char *tape_prompt;
} shells[] = {
    {"bash", {"--noprofile", "--norc"}, "PS1=PROMPT", "\\[" VIOLET "\\]> \\[\033[0m\\]"},
    {"osh", {"--norc"}, "PS1=PROMPT", "\\[" VIOLET "\\]> \\[\033[0m\\]"},
    {"zsh", {"--no-rcs", "--no-globalrcs"}, "PS1=PROMPT", "%F{#5B56E0}> %f"},
    {"fish",
     {"--no-config", "--private", "-C",
      "function fish_greeting; end; function fish_prompt; printf 'PROMPT'; end"},
     NULL,
     VIOLET "> \033[0m"},
    {"nu",
     {"--no-config-file", "--no-history", "--execute",
      "$env.PROMPT_COMMAND = {'PROMPT'}; $env.PROMPT_COMMAND_RIGHT = {''}; $env.PROMPT_INDICATOR = "
      "''"},
     NULL,
     VIOLET "> \033[0m"},
    {"xonsh", {"--no-rc", "-D", "PROMPT=PROMPT"}, NULL, VIOLET "> \033[0m"},
    {"pwsh|powershell",
     {"-NoLogo", "-NoExit", "-NoProfile", "-Command",
      "Set-PSReadLineOption -HistorySaveStyle SaveNothing; function prompt { 'PROMPT' }"},
     NULL,
     VIOLET "> \033[0m"},
    {"", {NULL}, "PS1=PROMPT", "> "},
};

/* The last PROMPT that is not part of a longer name. */
static const char *fill_in(struct demo *demo, const char *text, const char *prompt)
{
    const char *place = NULL;
    for (const char *at = text; (at = strstr(at, "PROMPT")); at++)
        place = is_among(at[strlen("PROMPT")], "_=") ? place : at;
    if (!place)
        return text;
    return demo_own(demo, format_string("%.*s%s%s", (int)(place - text), text, prompt,
                                        place + strlen("PROMPT")));
}

void demo_shell_choose(struct demo *demo)
{
    struct launch_options *launch = &demo->launch;
    if (launch->command.count > 0)
        return;
    const char *name = path_file_name(demo->shell);
    const struct shell *shell = shells;
    while (*shell->names && text_choice(shell->names, name) < 0)
        shell++;
    const char *prompt = demo->is_tape ? shell->tape_prompt : "$ ";
    words_add(&launch->command, demo->shell);
    for (const char *const *argument = shell->arguments; *argument; argument++)
        words_add(&launch->command, fill_in(demo, *argument, prompt));

    /* As vhs starts it. With a history, a ! between double quotes would be expanded. */
    if (demo->is_tape && strcmp(name, "bash") == 0) {
        words_add(&launch->command, "+o");
        words_add(&launch->command, "history");
    }
    struct words settings = {0};
    if (shell->setting)
        words_add(&settings, fill_in(demo, shell->setting, prompt));
    for (size_t i = 0; i < launch->env.count; i++)
        words_add(&settings, launch->env.items[i]);
    words_free(&launch->env);
    launch->env = settings;
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool is_on_path(const char *program, const char *folders)
{
    if (strchr(program, '/'))
        return is_program(program);
    bool found = false;
    while (folders && !found) {
        int length = (int)strcspn(folders, ":");
        char *path = format_string("%.*s%s%s", length, folders, length ? "/" : "", program);
        found = is_program(path);
        free(path);
        folders = text_after(folders + length, ":");
    }
    return found;
}

bool demo_shell_check_required(const struct demo *demo, struct error *err)
{
    const char *folders = getenv("PATH");
    for (size_t i = 0; i < demo->launch.env.count; i++)
        if (text_starts_with(demo->launch.env.items[i], "PATH="))
            folders = text_after(demo->launch.env.items[i], "PATH=");
    const struct words *required = &demo->required;
    for (size_t i = 0; i < required->count; i += 2)
        if (!is_on_path(required->items[i], folders))
            return fail(err, "%s: the demo requires %s, which is not on the PATH",
                        required->items[i + 1], required->items[i]);
    return true;
}
