#include "record/launch_options.h"

#include "formats/store/store.h"

#define FIELD(name) .offset = offsetof(struct launch_options, name)

const struct field launch_fields[] = {
    {"name", "NAME", "the session's name (from the command)", FIELD_TEXT, FIELD(name)},
    {"output", "FILE.cast", "write here instead of the store; - is stdout", FIELD_TEXT,
     FIELD(output), 'o'},
    {"overwrite", NULL, "replace an existing file", FIELD_FLAG, FIELD(overwrite)},
    {"size", "COLSxROWS", "a fixed size (the terminal's, else 120x30)", FIELD_SIZE, FIELD(size)},
    {"detach", NULL, "run in the background and print the name", FIELD_FLAG, FIELD(detach), 'd'},
    {"headless", NULL, "neither read stdin nor pass output through", FIELD_FLAG, FIELD(headless)},
    {"step", "'VERB ARG...'", "drive it with a reel-ctl verb (repeatable)", FIELD_LIST,
     FIELD(steps)},
    {"script", "FILE", "drive it with verbs, one a line", FIELD_TEXT, FIELD(script)},
    {"timeout", "TIME", "end the command then, with status 124", FIELD_TIME, FIELD(timeout)},
    {"title", "TEXT", "the recording's title", FIELD_TEXT, FIELD(title)},
    {"cwd", "DIR", "run the command here", FIELD_TEXT, FIELD(cwd)},
    {"cwd-of", "NAME", "run it where that session is", FIELD_TEXT, FIELD(cwd_of)},
    {"env", "KEY=VALUE", "set for the command (repeatable)", FIELD_LIST, FIELD(env)},
    {"keep", NULL, "stay reachable after the command ends", FIELD_FLAG, FIELD(keep)},
    {"pause-key", "KEY", "pauses and resumes the recording, such as ctrl-p", FIELD_TEXT,
     FIELD(pause_key)},
    {"no-log", NULL, "keep no files", FIELD_FLAG, FIELD(no_log)},
    {"adapter", "NAME|FILE.lua", "name the command's states: python, gdb, vim or claude-code",
     FIELD_TEXT, FIELD(adapter)},
    {"semantic", NULL, "take widget trees and logs from termwright's clients", FIELD_FLAG,
     FIELD(semantic)},
    {"no-shell-marks", NULL, "do not make bash, zsh or fish mark its commands", FIELD_FLAG,
     FIELD(no_shell_marks)},
    {"images", NULL, "with no real terminal, say that sixel and kitty images work", FIELD_FLAG,
     FIELD(images)},
    {"narrow-emoji", NULL, "U+FE0F widens nothing, as in xterm and tmux", FIELD_FLAG,
     FIELD(narrow_emoji)},
    {0}};

const struct field autopilot_fields[] = {
    {"auto", NULL, "answer the command's questions by rules", FIELD_FLAG, FIELD(autopilot)},
    {"policy", "FILE", "more rules; implies --auto", FIELD_TEXT, FIELD(policy.config.policy)},
    {"decider", "COMMAND", "is asked what no rule knows; implies --auto", FIELD_TEXT,
     FIELD(policy.decider)},
    {"prompt-timeout", "TIME", "give up on a question then, with status 130 (30)", FIELD_TIME,
     FIELD(policy.timeout)},
    {"no-config", NULL, "skip the user's and the project's configuration", FIELD_FLAG,
     FIELD(policy.config.skips_files)},
    {0}};

bool launch_options_check(const struct launch_options *options, struct error *err)
{
    if (options->name && !store_name_is_valid(options->name))
        return fail(
            err,
            "invalid --name '%s': expected 1 to %d letters, digits, _ and -, not starting with -",
            options->name, MAX_NAME);
    if (options->detach && options->output && strcmp(options->output, "-") == 0)
        return fail(err, "--detach cannot write the cast to stdout");
    if (options->no_log && options->output)
        return fail(err, "--no-log and --output do not go together");
    if (options->cwd && options->cwd_of)
        return fail(err, "--cwd and --cwd-of do not go together");
    if (options->policy.timeout == 0)
        return fail(err, "--prompt-timeout must be above 0");
    if (options->policy.decider && !*options->policy.decider)
        return fail(err, "--decider needs a command");
    for (size_t i = 0; i < options->env.count; i++)
        if (!strchr(options->env.items[i], '=') || options->env.items[i][0] == '=')
            return fail(err, "invalid --env '%s': expected KEY=VALUE", options->env.items[i]);
    return true;
}

void launch_options_free(struct launch_options *options)
{
    words_free(&options->command);
    words_free(&options->env);
    words_free(&options->steps);
}
