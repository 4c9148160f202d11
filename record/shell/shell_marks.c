#include "record/shell/shell_marks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/outfile.h"
#include "formats/base/paths.h"
#include "formats/base/text.h"
#include "formats/os/linked_file.h"
#include "formats/store/store.h"

LINK_FILE(bash_marks, "record/shell/marks.bash");
LINK_FILE(zsh_marks, "record/shell/marks.zsh");
LINK_FILE(fish_marks, "record/shell/marks.fish");

/* A command line as far as it has been understood. */
struct invocation {
    struct marked_shell *shell;
    const struct words *command;
    size_t program;       /* its place, after any `env` */
    struct words options; /* those that are passed on */
    struct words settings;
};

static const char *own(struct marked_shell *shell, char *text)
{
    words_add(&shell->owned, text);
    return text;
}

/* A folder is named by its content, so that releases and recorders never disturb one another. */
static const char *install(struct marked_shell *shell, const char *script, const char *name)
{
    struct error err;
    struct outfile out;
    char *relative = format_string("shell/%016" PRIx64, mem_hash(script, strlen(script)));
    char *folder = store_make_folder(relative, &err);
    const char *path = folder ? own(shell, format_string("%s/%s", folder, name)) : NULL;
    bool ok = path && access(path, R_OK) == 0;
    if (!ok && path && outfile_open(&out, path, &err)) {
        fputs(script, out.file);
        ok = outfile_commit(&out, &err);
        outfile_discard(&out);
    }
    if (!ok)
        warn("%s; the shell will not mark its commands", err.message);
    free(relative);
    free(folder);
    return ok ? path : NULL;
}

/* The variable's value in the shell's environment. */
static const char *setting_of(const struct invocation *call, const char *name)
{
    const char *value = getenv(name);
    for (size_t i = 1; i < call->program; i++) {
        const char *word = call->command->items[i];
        if (text_after(text_after(word, name), "="))
            value = word + strlen(name) + 1;
        else if (strcmp(word, "-i") == 0 || strcmp(word, name) == 0)
            value = NULL;
    }
    return value;
}

static void set(struct invocation *call, const char *name, const char *value)
{
    if (value && call->program > 0)
        words_add(&call->settings, own(call->shell, format_string("%s=%s", name, value)));
    else if (value)
        setenv(name, value, 1);
}

static bool has_letter(const char *word, const char *letters)
{
    return word[0] == '-' && word[1] != '-' && strpbrk(word, letters);
}

/* A file that is run, or `-c`, makes a shell not interactive. */
static bool is_option(const char *word)
{
    return is_among(word[0], "-+") && word[1] && strcmp(word, "--") != 0 &&
           !has_letter(word, "c") && text_choice("--help|--version", word) < 0;
}

/* In POSIX mode, bash expands the value of ENV. */
static const char *escape(struct marked_shell *shell, const char *path, const char *special)
{
    struct buf escaped = {0};
    for (; *path; path++) {
        buf_add(&escaped, "\\", is_among(*path, special));
        buf_add_char(&escaped, *path);
    }
    return own(shell, buf_string(&escaped));
}

static void start_bash_as_posix(struct invocation *call, const char *path)
{
    const char *home = setting_of(call, "HOME");
    set(call, "TTYREEL_SHELL_POSIX", "1");
    set(call, "TTYREEL_SHELL_ENV", setting_of(call, "ENV"));
    set(call, "ENV", escape(call->shell, path, "$`\\\""));
    if (home && !setting_of(call, "HISTFILE")) {
        set(call, "TTYREEL_SHELL_HISTORY", "1");
        set(call, "HISTFILE", own(call->shell, format_string("%s/.bash_history", home)));
    }
}

static bool prepare_bash(struct invocation *call, const char *const *word, struct words *ours)
{
    const char *files = "usual";
    bool is_login = false;
    bool skips_profile = false;
    bool skips_rc = false;
    for (; *word; word++) {
        if (!is_option(*word) || has_letter(*word, "rpnDt") ||
            text_choice("--posix|--restricted", *word) >= 0)
            return false;
        if (text_choice("--rcfile|--init-file", *word) >= 0 && word[1]) {
            word++;
            files = own(call->shell, format_string("%s%s", **word == '/' ? "" : "./", *word));
            continue;
        }
        is_login |= has_letter(*word, "l") || strcmp(*word, "--login") == 0;
        skips_profile |= strcmp(*word, "--noprofile") == 0;
        skips_rc |= strcmp(*word, "--norc") == 0;
        words_add(&call->options, *word);
        if ((*word)[1] != '-' && strpbrk(*word, "oO") && word[1] && strcmp(word[1], "posix") != 0)
            words_add(&call->options, *++word);
    }
    const char *path =
        setting_of(call, "POSIXLY_CORRECT") ? NULL : install(call->shell, bash_marks, "marks.bash");
    if (!path)
        return false;
    if (is_login || skips_rc) {
        files = is_login && !skips_profile ? "login" : "none";
        start_bash_as_posix(call, path);
        words_add(ours, "--posix");
    } else {
        words_add(ours, "--rcfile");
        words_add(ours, path);
    }
    set(call, "TTYREEL_SHELL_FILES", files);
    return true;
}

static const char *without_letter(struct marked_shell *shell, const char *word, char letter)
{
    struct buf rest = {0};
    for (; *word; word++)
        buf_add(&rest, word, *word != letter);
    return own(shell, buf_string(&rest));
}

static bool prepare_zsh(struct invocation *call, const char *const *word, struct words *ours)
{
    (void)ours;
    bool skips_files = false;
    for (; *word; word++) {
        if (!is_option(*word) || strcmp(*word, "--emulate") == 0)
            return false;
        bool skips = has_letter(*word, "f") || text_choice("--no-rcs|--norcs|--no_rcs", *word) >= 0;
        const char *rest = has_letter(*word, "f") ? without_letter(call->shell, *word, 'f') : "-";
        skips_files |= skips;
        if (!skips || rest[1])
            words_add(&call->options, skips ? rest : *word);
        if ((*word)[1] != '-' && strchr(*word, 'o') && word[1])
            words_add(&call->options, *++word);
    }
    const char *path = install(call->shell, zsh_marks, ".zshenv");
    if (!path)
        return false;
    set(call, "TTYREEL_SHELL_FILES", skips_files ? "none" : "usual");
    set(call, "TTYREEL_SHELL_ENV", setting_of(call, "ZDOTDIR"));
    set(call, "ZDOTDIR", own(call->shell, mem_string_part(path, strrchr(path, '/') - path)));
    return true;
}

static bool prepare_fish(struct invocation *call, const char *const *word, struct words *ours)
{
    for (; *word; word++) {
        if (!is_option(*word) || text_starts_with(*word, "--command"))
            return false;
        words_add(&call->options, *word);
        if (text_choice("-C|--init-command|-f|--features", *word) >= 0 && word[1])
            words_add(&call->options, *++word);
    }
    const char *path = install(call->shell, fish_marks, "marks.fish");
    if (!path)
        return false;
    words_add(ours, "--init-command");
    words_add(ours,
              own(call->shell, format_string("source '%s'", escape(call->shell, path, "\\'"))));
    return true;
}

static size_t find_program(const struct words *command)
{
    size_t at = strcmp(path_file_name(command->items[0]), "env") == 0;
    for (const char *word; at > 0 && at < command->count; at++) {
        word = command->items[at];
        if (strcmp(word, "-u") == 0)
            at++;
        else if (strcmp(word, "-i") != 0 && (!strchr(word, '=') || *word == '-'))
            break;
    }
    return at < command->count ? at : 0;
}

static void add_all(struct words *to, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words_add(to, words[i]);
}

bool marked_shell_prepare(struct marked_shell *shell, const struct words *command)
{
    static bool (*const preparers[])(struct invocation *, const char *const *,
                                     struct words *) = {prepare_bash, prepare_zsh, prepare_fish};
    struct invocation call = {shell, command, .program = find_program(command)};
    struct words ours = {0};
    int kind = text_choice("bash|zsh|fish", path_file_name(command->items[call.program]));
    const char *term = setting_of(&call, "TERM");
    bool is_marked = kind >= 0 && !(term && strcmp(term, "dumb") == 0) &&
                     preparers[kind](&call, command->items + call.program + 1, &ours);
    add_all(&shell->argv, command->items, call.program);
    add_all(&shell->argv, call.settings.items, call.settings.count);
    words_add(&shell->argv, command->items[call.program]);
    add_all(&shell->argv, ours.items, ours.count);
    add_all(&shell->argv, call.options.items, call.options.count);
    words_free(&ours);
    words_free(&call.options);
    words_free(&call.settings);
    return is_marked;
}

void marked_shell_free(struct marked_shell *shell)
{
    words_free_with_strings(&shell->owned);
    words_free(&shell->argv);
}
