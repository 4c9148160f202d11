/* What a command line does, as far as its words tell. Quotes are not looked into. */
#ifndef REPLAY_ANALYSIS_SHELL_LINES_H
#define REPLAY_ANALYSIS_SHELL_LINES_H

#include <stdbool.h>

/*
 * An interactive shell on this machine, which prints nothing before its prompt: bash, su, sudo -i.
 */
bool line_is_local_shell(const char *line);

/* The same, or a program that may lead to one: ssh, tmux, docker exec. */
bool line_may_start_shell(const char *line);

/* The same, unless it is ssh with a command that is no shell. */
bool line_opens_shell(const char *line);

/* tmux and its kin, which show their programs' output on the alternate screen. */
bool line_starts_multiplexer(const char *line);

/* Such as cat, grep and git log. */
bool line_shows_files(const char *line);

bool line_leaves_shell(const char *line);

/* Its last program is like grep, whose status 1 means that it found nothing. */
bool line_ends_in_search(const char *line);

#endif
