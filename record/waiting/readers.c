#include "record/waiting/readers.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "formats/base/buf.h"
#include "record/waiting/system_call.h"

struct search {
    pid_t group, session;
    dev_t terminal;
};

/* Adds what the process's threads are doing to a set of enum thread_state. */
static void probe_process(pid_t pid, const struct search *search, unsigned *states)
{
    char *path = format_string("/proc/%d/task", (int)pid);
    DIR *threads = opendir(path);
    free(path);
    if (!threads) {
        *states |= errno == ENOENT ? 0 : THREAD_HIDDEN;
        return;
    }
    int64_t id;
    for (const struct dirent *entry; (entry = readdir(threads));)
        if (parse_integer(entry->d_name, 1, INT32_MAX, &id))
            *states |= thread_state(
                (struct thread){pid, (pid_t)id, search->terminal, search->session, false});
    closedir(threads);
}

static bool is_in_group(pid_t pid, const struct search *search)
{
    return getpgid(pid) == search->group;
}

/* su -c and setsid leave their command the terminal to read, but not as its own. */
static bool has_left_session(pid_t pid, const struct search *search)
{
    return getsid(pid) != search->session &&
           thread_has_terminal((struct thread){pid, pid, search->terminal, search->session, false},
                               STDIN_FILENO);
}

/* Only a look at every process finds a group's members. */
static unsigned probe_all(bool (*is_wanted)(pid_t, const struct search *),
                          const struct search *search)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return 0;
    unsigned states = 0;
    int64_t pid;
    for (const struct dirent *entry; (entry = readdir(processes));)
        if (parse_integer(entry->d_name, 1, INT32_MAX, &pid) && is_wanted((pid_t)pid, search))
            probe_process((pid_t)pid, search, &states);
    closedir(processes);
    return states;
}

enum readers readers_probe(const struct child *child)
{
    struct stat terminal;
    struct termios modes;
    pid_t group = tcgetpgrp(child->master);
    if (group <= 0 || fstat(child->slave, &terminal) != 0 || tcgetattr(child->slave, &modes) != 0)
        return READERS_UNKNOWN;
    const struct search search = {group, child->pid, terminal.st_rdev};
    unsigned states = probe_all(is_in_group, &search);
    if (states == THREAD_FOLLOWS)
        states |= probe_all(has_left_session, &search);
    bool is_raw = !(modes.c_lflag & ICANON);
    bool has_other_business = states & (THREAD_WORKS | THREAD_AWAITS_OTHERS | THREAD_TIMED) ||
                              (is_raw && modes.c_cc[VMIN] == 0);
    /* ssh and script listen all the time. Unlike a line editor, they leave output as it is too. */
    bool is_relay = is_raw && !(modes.c_oflag & OPOST) && states & THREAD_LISTENS;
    if (is_relay)
        return READERS_UNKNOWN;
    if (states & (THREAD_READS | THREAD_LISTENS) && has_other_business)
        return is_raw ? READERS_LISTEN : READERS_TICK;
    if (states & (THREAD_READS | THREAD_LISTENS))
        return states & THREAD_READS ? READERS_BLOCK : READERS_LISTEN;
    /* A tmux client hands the terminal to its server, and waits for a socket. */
    if (!states || states & THREAD_HIDDEN || (is_raw && states & THREAD_AWAITS_OTHERS))
        return READERS_UNKNOWN;
    return is_raw ? READERS_NAP : READERS_WORK;
}

char *readers_folder(const struct child *child)
{
    const pid_t candidates[] = {tcgetpgrp(child->master), child->pid};
    char *folder = NULL;
    for (size_t i = 0; i < COUNT_OF(candidates) && child->alive && !folder; i++) {
        char *link = format_string("/proc/%d/cwd", (int)candidates[i]);
        folder = realpath(link, NULL);
        free(link);
    }
    return folder;
}
