#include "record/environment.h"

#include <stdlib.h>

#include "formats/base/text.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): only Linux declares it */

/* These describe the terminal that we were started from, and would mislead the command. */
static const char *const terminal_prefixes[] = {
    "TERM=",
    "TERMCAP=",
    "TERM_PROGRAM",
    "TERM_SESSION_ID=",
    "TERM_FEATURES=",
    "TERMINAL_EMULATOR=",
    "LC_TERMINAL",
    "COLORFGBG=",
    "WINDOWID=",
    "TMUX=",
    "TMUX_PANE=",
    "STY=",
    "WINDOW=",
    "ZELLIJ=",
    "ZELLIJ_PANE_ID=",
    "ZELLIJ_SESSION_NAME=",
    "KITTY_WINDOW_ID=",
    "KITTY_PID=",
    "KITTY_LISTEN_ON=",
    "KITTY_PUBLIC_KEY=",
    "KITTY_SHELL_INTEGRATION=",
    "KITTY_INSTALLATION_DIR=",
    "WEZTERM_",
    "ITERM_",
    "GHOSTTY_",
    "ALACRITTY_",
    "KONSOLE_",
    "GNOME_TERMINAL_",
    "VTE_VERSION=",
    "XTERM_",
    "WT_SESSION=",
    "WT_PROFILE_ID=",
    "VSCODE_INJECTION=",
    "TERMWRIGHT_ENDPOINT=",
    "TERMWRIGHT_TOKEN=",
    NULL,
};

static bool starts_with_any(const char *setting, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (text_starts_with(setting, *prefixes) && strchr(setting, '='))
            return true;
    return false;
}

static void environment_forget(const char *const *prefixes)
{
    for (size_t i = 0; environ[i];) {
        if (!starts_with_any(environ[i], prefixes)) {
            i++;
            continue;
        }
        char *name = mem_string_until(environ[i], "=");
        unsetenv(name);
        free(name);
    }
}

void environment_prepare(const struct session *session, const struct words *settings)
{
    const struct console *console = &session->console;
    if (!console->stdin_is_terminal || !console->stdout_is_terminal) {
        environment_forget(terminal_prefixes);
        setenv("COLORTERM", "truecolor", 1);
        if (!store_setting("LC_ALL") && !store_setting("LC_CTYPE") && !store_setting("LANG"))
            setenv("LANG", "C.UTF-8", 1);
    }
    if (!store_setting("TERM"))
        setenv("TERM", "xterm-256color", 1);
    /* The command may change directory, and then call reel-ctl. */
    char *store = store_setting("TTYREEL_HOME") ? store_folder("") : NULL;
    char *absolute = store && *store != '/' ? realpath(store, NULL) : NULL;
    if (absolute)
        setenv("TTYREEL_HOME", absolute, 1);
    free(absolute);
    free(store);
    /* They would override the PTY's size. */
    unsetenv("COLUMNS");
    unsetenv("LINES");
    if (session->name_lock.lock_path)
        setenv("TTYREEL_SESSION", session->name_lock.name, 1);
    else
        unsetenv("TTYREEL_SESSION");
    for (size_t i = 0; i < settings->count; i++) {
        char *key = mem_string(settings->items[i]);
        char *value = key + strcspn(key, "=");
        *value++ = '\0';
        setenv(key, value, 1);
        free(key);
    }
}

static char **outer_environment;

void environment_enter_neutral(void)
{
    /* Programs read these to detect CI, or a user's colours, shell or language. */
    static const char *const unwanted[] = {"CI=",
                                           "CONTINUOUS_INTEGRATION=",
                                           "GITHUB_ACTIONS=",
                                           "GITLAB_CI=",
                                           "BUILDKITE=",
                                           "CIRCLECI=",
                                           "TRAVIS=",
                                           "TF_BUILD=",
                                           "JENKINS_URL=",
                                           "TEAMCITY_VERSION=",
                                           "BUILD_NUMBER=",
                                           "NO_COLOR=",
                                           "FORCE_COLOR=",
                                           "CLICOLOR",
                                           "LS_COLORS=",
                                           "GREP_COLOR",
                                           "PS0=",
                                           "PS1=",
                                           "PS2=",
                                           "PROMPT",
                                           "RPROMPT=",
                                           "RPS1=",
                                           "BASH_ENV=",
                                           "BASH_FUNC_",
                                           "SHELLOPTS=",
                                           "BASHOPTS=",
                                           "ENV=",
                                           "HIST",
                                           "TMOUT=",
                                           "LC_",
                                           "LANGUAGE=",
                                           "MAKEFLAGS=",
                                           "MFLAGS=",
                                           "MAKELEVEL=",
                                           NULL};
    static const char *const settings[][2] = {{"LANG", "C.UTF-8"},
                                              {"HISTFILE", "/dev/null"},
                                              {"INPUTRC", "/dev/null"},
                                              {"LESSHISTFILE", "-"},
                                              {"PYTHON_HISTORY", "/dev/null"},
                                              {"NODE_REPL_HISTORY", ""},
                                              {"BASH_SILENCE_DEPRECATION_WARNING", "1"}};
    size_t count = 0;
    while (environ[count])
        count++;
    outer_environment =
        memcpy(mem_alloc(count + 1, sizeof *environ), environ, count * sizeof *environ);
    environment_forget(unwanted);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        setenv(settings[i][0], settings[i][1], 1);
}

void environment_leave_neutral(void)
{
    environ = outer_environment;
}
