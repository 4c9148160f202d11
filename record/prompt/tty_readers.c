#include "record/prompt/tty_readers.h"

#include <errno.h>
#include <termios.h>
#include <unistd.h>

#include "formats/os/os.h"

struct search {
    pid_t group, session;
    dev_t terminal;
};

static struct thread main_thread(pid_t pid, const struct search *search)
{
    return (struct thread){pid, pid, search->terminal, search->session, false};
}

/* What its threads are doing, as a set of enum thread_state. */
static unsigned probe_process(pid_t pid, const struct search *search)
{
    struct os_ids *threads = os_list_threads(pid);
    if (!threads)
        return errno == ENOENT ? 0 : THREAD_HIDDEN;
    unsigned states = 0;
    for (struct thread thread = main_thread(pid, search); os_ids_next(threads, &thread.id);)
        states |= os_thread_state(thread);
    os_ids_close(threads);
    return states;
}

static bool is_in_group(pid_t pid, const struct search *search)
{
    return getpgid(pid) == search->group;
}

/* su -c and setsid leave their command the terminal to read, but not as its own. */
static bool has_left_session(pid_t pid, const struct search *search)
{
    return getsid(pid) != search->session &&
           os_thread_has_terminal(main_thread(pid, search), STDIN_FILENO);
}

/* Only a look at every process finds a group's members. */
static unsigned probe_all(bool (*is_wanted)(pid_t, const struct search *),
                          const struct search *search)
{
    struct os_ids *processes = os_list_processes();
    unsigned states = 0;
    for (pid_t pid; os_ids_next(processes, &pid);)
        if (is_wanted(pid, search))
            states |= probe_process(pid, search);
    os_ids_close(processes);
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
    return is_raw ? READERS_POLL : READERS_WORK;
}

char *readers_folder(const struct child *child)
{
    if (!child->alive)
        return NULL;
    char *folder = os_working_folder(tcgetpgrp(child->master));
    return folder ? folder : os_working_folder(child->pid);
}
