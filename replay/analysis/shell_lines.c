#include "replay/analysis/shell_lines.h"

#include <string.h>

#include "formats/base/slice.h"
#include "formats/base/text.h"

#define SHELLS "sh|bash|zsh|fish|dash|ash|ksh|mksh|csh|tcsh|nu|pwsh|xonsh|elvish|$shell"
#define MULTIPLEXERS "tmux|screen|zellij|byobu"

static struct slice next_word(const char **line)
{
    const char *start = *line + strspn(*line, " \t\n");
    size_t length = 0;
    for (char quote = 0; start[length] && (quote || !is_among(start[length], " \t\n")); length++)
        if (quote ? start[length] == quote : is_among(start[length], "'\""))
            quote = (char)(quote ? 0 : start[length]);
    *line = start + length;
    return (struct slice){start, length};
}

/* The program's name without its folder; *line is left at its arguments. */
static struct slice next_program(const char **line)
{
    struct slice word;
    for (bool is_wrapped = false; (word = next_word(line)).length > 0; is_wrapped = true) {
        bool is_wrapper =
            slice_is_one_of(word, "env|exec|time|command|nice|nohup|sudo|doas|busybox");
        if (is_wrapped && slice_is_one_of(word, "-u|-g"))
            next_word(line);
        else if (is_wrapped && slice_is_one_of(word, "-s|-i|-iu") && !strchr(*line, '='))
            return (struct slice){"su", strlen("su")};
        else if (!is_wrapper && !memchr(word.at, '=', word.length) && *word.at != '-')
            break;
    }
    for (const char *slash; (slash = memchr(word.at, '/', word.length));)
        word = (struct slice){slash + 1, word.at + word.length - slash - 1};
    return word;
}

static bool has_word(const char *line, const char *choices)
{
    for (struct slice word; (word = next_word(&line)).length > 0;)
        if (slice_is_one_of(word, choices))
            return true;
    return false;
}

bool line_is_local_shell(const char *line)
{
    struct slice program = next_program(&line);
    if (has_word(line, "-c|-lc|-ec|--command|--version|--help") || strpbrk(line, "<|"))
        return false;
    if (slice_is_one_of(program, "su|newgrp"))
        return true;
    /* Any operand is a script. */
    for (struct slice word; (word = next_word(&line)).length > 0;) {
        if (*word.at != '-' && *word.at != '+')
            return false;
        if (slice_is_one_of(word, "--rcfile|--init-file|-o|+o"))
            next_word(&line);
    }
    return slice_is_one_of(program, SHELLS);
}

bool line_may_start_shell(const char *line)
{
    if (line_is_local_shell(line))
        return true;
    struct slice program = next_program(&line);
    return slice_is_one_of(program, MULTIPLEXERS "|ssh|sshpass|mosh|et|telnet|login|runuser|script|"
                                                 "chroot|nsenter|unshare|nix-shell|toolbox|wsl") ||
           (!slice_is_one_of(program, "cd|man|which|echo|mkdir|ls") &&
            has_word(line, "shell|ssh|enter|develop|attach|-it|-ti"));
}

bool line_opens_shell(const char *line)
{
    const char *rest = line;
    if (!slice_is_one_of(next_program(&rest), "ssh"))
        return line_may_start_shell(line);
    bool has_host = false;
    for (struct slice word; (word = next_word(&rest)).length > 0;) {
        if (*word.at == '-' && is_among(word.at[word.length - 1], "BbcDEeFIiJLlmOoPpQRSWw") &&
            word.length <= strlen("-ti"))
            next_word(&rest);
        else if (*word.at != '-' && has_host)
            return line_may_start_shell(word.at + is_among(*word.at, "'\"")) ||
                   slice_ends_with_any((struct slice){word.at, strlen(word.at)},
                                       "sh'|sh\"|sh -l'|sh -l\"");
        has_host |= *word.at != '-';
    }
    return true;
}

bool line_starts_multiplexer(const char *line)
{
    return slice_is_one_of(next_program(&line), MULTIPLEXERS);
}

bool line_shows_files(const char *line)
{
    struct slice program = next_program(&line);
    return slice_is_one_of(program, "git")
               ? slice_is_one_of(next_word(&line), "log|show|diff|grep|blame")
               : slice_is_one_of(
                     program,
                     "cat|zcat|bat|less|more|head|tail|grep|rg|echo|history|man|journalctl|dmesg");
}

bool line_leaves_shell(const char *line)
{
    return slice_is_one_of(next_word(&line), "exit|logout");
}

bool line_ends_in_search(const char *line)
{
    const char *last = line;
    for (struct slice word; (word = next_word(&line)).length > 0;) {
        /* Then the status may be that of an earlier program. */
        if (slice_is_one_of(word, "&&"))
            return false;
        if (is_among(word.at[word.length - 1], "|;"))
            last = line;
        else if (!is_among(*word.at, "'\"") && memchr(word.at, '|', word.length))
            last = (const char *)memchr(word.at, '|', word.length) + 1;
    }
    struct slice program = next_program(&last);
    return slice_is_one_of(slice_is_one_of(program, "git") ? next_word(&last) : program,
                           "grep|egrep|fgrep|zgrep|rg|ag|ack|pgrep|which");
}
