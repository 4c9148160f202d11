#include "replay/analysis/inferred_commands.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/slice.h"
#include "formats/base/text.h"
#include "replay/analysis/shell_lines.h"

enum owner {
    OF_PROGRAM, /* a REPL, or a question */
    OF_ANYONE,  /* such as "$ " or "name> " */
    OF_SHELL,
};

struct prompt {
    const char *text;
    enum line_editor editor;
    struct slice body; /* without the sign at its end */
    uint32_t sign;     /* that, or else one at its start; 0 if it has neither */
    struct slice user; /* "USER@HOST", or empty */
};

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || is_among(c, "._-");
}

static struct prompt read_prompt(const char *text, enum line_editor editor)
{
    struct prompt prompt = {text, editor, .body = {text, strlen(text)}};
    struct slice *body = &prompt.body;
    while (body->length > 0 && text[body->length - 1] == ' ')
        body->length--;
    size_t last = body->length - (body->length > 0);
    while (last > 0 && is_continuation_byte(text[last]))
        last--;
    if (body->length > 0)
        text_decode(text + last, body->length - last, &prompt.sign);
    if (is_prompt_sign(prompt.sign))
        body->length = last;
    else
        prompt.sign = text_starts_with(text, "➜") ? u'➜' : 0;
    const char *start = strchr(text, '@');
    const char *end = start ? start + 1 : NULL;
    while (start && start > text && is_in_name(start[-1]))
        start--;
    while (end && is_in_name(*end))
        end++;
    prompt.user = (struct slice){start, start ? end - start : 0};
    return prompt;
}

static bool is_of_repl(const struct prompt *prompt)
{
    static const char names[] =
        "sqlite|mysql|mongo|test|julia|ghci|prelude|scala|jshell|php |ftp|sftp|pypy|gnuplot|octave|"
        "debug|dbg|db|lua|sql|cqlsh|llm|clj|user=|ipdb|pdb|gef|pwndbg|diskpart|virsh "
        "|grub|nix-repl";
    struct slice body = prompt->body;
    /* As in ">>> ", psql's "db=# " and "db-> ", and "mariadb [db]> ". */
    return (prompt->sign == '>' && slice_is_one_of(body, names)) ||
           (is_among((char)prompt->sign, "#>") && body.length > 0 &&
            slice_ends_with_any(body, "=|-|=*|=!|(|>|..")) ||
           slice_starts_with(body, "irb(") || slice_starts_with(body, "iex(") ||
           slice_starts_with(body, "mariadb ") || slice_starts_with(body, "[1] pry") ||
           slice_starts_with(body, "? ") || slice_starts_with(body, "✔ ") ||
           (prompt->sign == '>' && slice_ends_with_any(body, ":6379"));
}

static enum owner owner_of(const struct prompt *prompt)
{
    struct slice body = prompt->body;
    if (prompt->editor == EDITOR_ZSH)
        return OF_SHELL;
    if (is_of_repl(prompt))
        return OF_PROGRAM;
    bool has_folder = memchr(body.at, '~', body.length) || slice_starts_with(body, "/") ||
                      slice_starts_with(body, "ps ");
    if (!prompt->sign && (!has_folder || slice_ends_with_any(body, ":|?|]")))
        return OF_PROGRAM;
    if (prompt->user.length > 2 || has_folder || slice_starts_with(body, "bash-") ||
        slice_starts_with(body, "sh-") || prompt->sign == u'➜')
        return OF_SHELL;
    bool is_share =
        prompt->sign == '%' && body.length > 0 && isdigit((unsigned char)body.at[body.length - 1]);
    if (is_share)
        return OF_PROGRAM;
    return prompt->editor == EDITOR_PASTE && prompt->sign != '>' ? OF_SHELL : OF_ANYONE;
}

static struct prompt prompt_of(const struct command *command)
{
    return read_prompt(command->prompt, command->editor);
}

/* Digits are left out, as many prompts show a clock or a count. */
static bool has_same_text(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static bool has_other_user(const struct prompt *a, const struct prompt *b)
{
    return a->user.length != b->user.length ||
           (a->user.length > 0 && memcmp(a->user.at, b->user.at, a->user.length) != 0);
}

static bool is_same_shell(const struct command *command, const struct mark *mark)
{
    struct prompt a = prompt_of(command);
    struct prompt b = read_prompt(mark->prompt, mark->editor);
    return a.editor == b.editor && a.sign == b.sign && !has_other_user(&a, &b) &&
           (a.user.length > 0 || has_same_text(a.text, b.text));
}

/* The innermost that is no section; else NULL. */
static struct command *find_running(const struct commands *commands)
{
    for (size_t place = commands->open_count; place-- > 0;)
        if (!commands_at(commands, commands->open[place])->is_section)
            return commands_at(commands, commands->open[place]);
    return NULL;
}

/* The innermost open command that was inferred at this same prompt, from that one outwards. */
static struct command *find_caller(const struct commands *commands, struct command *command,
                                   const struct mark *mark)
{
    while (command && !(command->prompt && is_same_shell(command, mark)))
        command = commands_at(commands, command->parent);
    return command;
}

/*
 * ssh to a host with the same prompt shows only when the shell there exits, and one prompts again.
 */
static void adopt_late(struct command *exit)
{
    struct command *host = exit;
    while (host->number > 1 && host[-1].prompt && host[-1].parent == exit->parent &&
           !line_leaves_shell(host[-1].text) && !line_may_start_shell(host->text))
        host--;
    if (!line_may_start_shell(host->text))
        return;
    host->hosts_shell = true;
    host->end = exit->end;
    for (struct command *inner = host + 1; inner <= exit; inner++) {
        inner->parent = host->number;
        inner->depth++;
    }
}

static void leave_shell(struct commands *commands, struct command *exit, const struct mark *mark)
{
    struct command *host = commands_at(commands, exit->parent);
    commands_end(commands, exit, mark->line);
    /* The shell may have refused to exit, and tmux goes on in another window. */
    if (host && host->prompt && !(host->on_alternate && mark->on_alternate) &&
        (is_same_shell(host, mark) || !is_same_shell(exit, mark)))
        commands_end(commands, host, mark->line);
    else if (!mark->on_alternate && (!host || host->prompt))
        adopt_late(exit);
}

/* Whether a prompt that follows an inferred command is a shell's. If so, it ends or hosts that. */
static bool follow_command(struct commands *commands, struct command *running,
                           const struct prompt *prompt, const struct mark *mark)
{
    struct prompt before = prompt_of(running);
    struct command *caller = find_caller(commands, running, mark);
    bool is_silent = mark->line.char_count <= running->start.char_count;
    bool is_nested = caller == running ? is_silent && line_is_local_shell(running->text) &&
                                             !text_starts_with(running->text, "exec ")
                                       : line_may_start_shell(running->text);
    /* As after cd. */
    bool is_alike =
        before.sign == prompt->sign && before.sign != '>' && before.editor == prompt->editor;
    is_nested |= mark->on_alternate && line_starts_multiplexer(running->text) && !running->parent;
    if (!is_nested && !caller && !is_alike && owner_of(prompt) != OF_SHELL &&
        !line_leaves_shell(running->text))
        return false;
    /* As after a script that runs ssh. */
    is_nested |= !caller && prompt->user.length > 0 && before.user.length > 0 &&
                 has_other_user(&before, prompt);
    if (line_leaves_shell(running->text))
        leave_shell(commands, running, mark);
    else if (is_nested)
        running->hosts_shell = true;
    else
        commands_end(commands, caller ? caller : running, mark->line);
    return true;
}

/* A shell was left with Ctrl-D, which bash answers with one word, or its connection was lost. */
static void follow_host(struct commands *commands, struct command *host, const struct mark *mark)
{
    const struct command *last = commands_at(commands, commands->count);
    uint64_t since = mark->line.char_count - commands->chars_at_empty_line;
    bool has_said_exit = commands->chars_at_empty_line && mark->editor == EDITOR_PASTE &&
                         (since == strlen("exit") || since == strlen("logout"));
    if (has_said_exit || (last != host && last->prompt && last->parent == host->number &&
                          !is_same_shell(last, mark)))
        commands_end(commands, find_caller(commands, host, mark), mark->line);
    commands->chars_at_empty_line = 0;
}

/* Whether it is a shell's. */
static bool take_prompt(struct commands *commands, const struct mark *mark)
{
    struct prompt prompt = read_prompt(mark->prompt, mark->editor);
    struct command *running = find_running(commands);
    enum owner owner = owner_of(&prompt);
    if (running && running->shell && running->text && line_leaves_shell(running->text)) {
        commands_end(commands, running->parent ? commands_at(commands, running->parent) : running,
                     mark->line);
        running = find_running(commands);
    }
    if (running && running->prompt && !running->hosts_shell)
        return (owner != OF_PROGRAM || is_same_shell(running, mark)) &&
               follow_command(commands, running, &prompt, mark);
    const char *outer = running ? running->text : commands->run.text;
    bool is_expected = !outer || line_may_start_shell(outer) ||
                       (running ? running->hosts_shell : commands->has_prompts);
    /* A step of a CI job has nobody at the keyboard. */
    if (!running && commands->open_count > 0 && !commands->has_prompts)
        return false;
    /* What vim shows is not a prompt, whatever it looks like. */
    if (owner == OF_PROGRAM || (!is_expected && (owner != OF_SHELL || mark->on_alternate)))
        return false;
    if (running && running->hosts_shell)
        follow_host(commands, running, mark);
    else if (running)
        running->hosts_shell = true;
    commands->has_prompts = true;
    return true;
}

/* Whether the prompt asks for more of the running command's text. */
static bool is_continuation(const struct command *running, const struct mark *mark)
{
    static const char zsh_words[] =
        "for|while|until|if|then|else|elif|case|function|cursh|subsh|quote|"
        "dquote|bquote|heredoc|pipe|cmdand|cmdor|cmdsubst|array";
    struct prompt prompt = read_prompt(mark->prompt, mark->editor);
    return running && running->prompt && !running->hosts_shell && prompt.sign == '>' &&
           (prompt.body.length == 0 ||
            (prompt.editor == EDITOR_ZSH && slice_ends_with_any(prompt.body, zsh_words))) &&
           (mark->editor == EDITOR_UNKNOWN) == (running->editor == EDITOR_UNKNOWN) &&
           mark->line.char_count <= running->start.char_count &&
           strcmp(running->prompt, mark->prompt) != 0;
}

static void undo_last(struct commands *commands, const struct mark *mark)
{
    struct command *running = find_running(commands);
    if (!running || running->number != commands->count || !running->prompt ||
        strcmp(running->prompt, mark->prompt) != 0)
        return;
    command_free_texts(running);
    commands->count--;
    commands->open_count--;
}

static void continue_line(struct command *running, const struct mark *mark)
{
    char *text = format_string("%s\n%s", running->text, mark->text);
    free(running->text);
    running->text = text;
    running->start = mark->at;
}

bool inferred_commands_take(struct commands *commands, const struct mark *mark)
{
    struct command *running = find_running(commands);
    bool is_line = mark->kind == MARK_INFERRED_LINE;
    if (mark->kind == MARK_INFERRED_UNDO) {
        undo_last(commands, mark);
        return false;
    }
    if (is_continuation(running, mark)) {
        if (is_line)
            continue_line(running, mark);
        return false;
    }
    bool is_of_shell = take_prompt(commands, mark);
    if (is_of_shell && is_line && *mark->text) {
        struct command *command = commands_begin(commands, mark);
        command->prompt = mem_string(mark->prompt);
        command->editor = mark->editor;
    } else if (is_line) {
        commands->chars_at_empty_line = mark->at.char_count;
    }
    return is_of_shell && !is_line;
}

bool inferred_prompt_looks_like_shell(const char *text, enum line_editor editor)
{
    struct prompt prompt = read_prompt(text, editor);
    bool is_bare = is_among((char)prompt.sign, "$#") && prompt.body.length == 0;
    return is_bare || owner_of(&prompt) == OF_SHELL;
}

bool inferred_commands_expect_shell(const struct commands *commands)
{
    const struct command *running = find_running(commands);
    const char *line = running ? running->text : commands->run.text;
    return line && line_opens_shell(line);
}
