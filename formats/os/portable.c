/* For macOS and the BSDs. Nothing is known of other processes, so callers go by the screen. */
#include "formats/os/os.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/select.h>
#include <unistd.h>

#include "formats/base/mem.h"

int os_core_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

static bool is_device(int fd)
{
    struct stat status;
    return fd >= 0 && fstat(fd, &status) == 0 && S_ISCHR(status.st_mode);
}

/* Each set is an array of fd_set, as a descriptor may be past FD_SETSIZE. */
static int select_and_sort(struct pollfd *fds, size_t count, int timeout, int end, fd_set *reading,
                           fd_set *writing)
{
    for (struct pollfd *at = fds; at < fds + count; at++) {
        at->revents = 0;
        if (at->fd >= 0 && at->events & POLLIN)
            FD_SET(at->fd % FD_SETSIZE, &reading[at->fd / FD_SETSIZE]);
        if (at->fd >= 0 && at->events & POLLOUT)
            FD_SET(at->fd % FD_SETSIZE, &writing[at->fd / FD_SETSIZE]);
    }
    struct timeval limit = {timeout / 1000, timeout % 1000 * (suseconds_t)1000};
    if (select(end, reading, writing, NULL, timeout < 0 ? NULL : &limit) < 0)
        return -1;
    int ready = 0;
    for (struct pollfd *at = fds; at < fds + count; at++) {
        if (is_device(at->fd))
            at->revents =
                (short)((FD_ISSET(at->fd % FD_SETSIZE, &reading[at->fd / FD_SETSIZE]) ? POLLIN
                                                                                      : 0) |
                        (FD_ISSET(at->fd % FD_SETSIZE, &writing[at->fd / FD_SETSIZE]) ? POLLOUT
                                                                                      : 0));
        else
            poll(at, 1, 0); /* only this tells of a hang-up */
        ready += at->revents != 0;
    }
    return ready;
}

int os_poll(struct pollfd *fds, size_t count, int timeout)
{
    int end = 0;
    bool has_device = false;
    for (size_t i = 0; i < count; i++) {
        end = MAX(end, fds[i].fd + 1);
        has_device = has_device || is_device(fds[i].fd);
    }
    if (!has_device)
        return poll(fds, count, timeout);
    size_t length = end / FD_SETSIZE + 1;
    fd_set *sets = mem_alloc(2 * length, sizeof *sets);
    int ready = select_and_sort(fds, count, timeout, end, sets, sets + length);
    int failure = errno;
    free(sets);
    errno = failure;
    return ready;
}

bool os_has_keychain(void)
{
#if defined(__APPLE__) || defined(AS_ON_MACOS)
    return true;
#else
    return false;
#endif
}

size_t os_longest_line(void)
{
    return 1000;
}

bool os_socket_peer_is_us(int fd)
{
    uid_t user;
    gid_t group;
    return getpeereid(fd, &user, &group) == 0 && user == geteuid();
}

struct timespec os_change_time(const struct stat *status)
{
#ifdef __APPLE__
    return status->st_ctimespec;
#else
    return status->st_ctim;
#endif
}

int os_watch_links(const char *path)
{
    (void)path;
    return -1;
}

char *os_working_folder(pid_t process)
{
    (void)process;
    return NULL;
}

struct os_ids *os_list_processes(void)
{
    errno = ENOSYS;
    return NULL;
}

struct os_ids *os_list_threads(pid_t process)
{
    (void)process;
    errno = ENOSYS;
    return NULL;
}

bool os_ids_next(struct os_ids *ids, pid_t *id)
{
    (void)ids;
    *id = 0;
    return false;
}

void os_ids_close(struct os_ids *ids)
{
    (void)ids;
}

bool os_thread_has_terminal(struct thread thread, int fd)
{
    (void)thread;
    (void)fd;
    return false;
}

unsigned os_thread_state(struct thread thread)
{
    (void)thread;
    return THREAD_HIDDEN;
}

struct thread_sleep os_thread_sleep(struct thread thread)
{
    (void)thread;
    return (struct thread_sleep){.phase = THREAD_ASLEEP};
}

enum wait_object os_thread_wait(struct thread thread)
{
    (void)thread;
    return WAITS_UNKNOWN;
}

char *os_command_line(pid_t process)
{
    (void)process;
    return NULL;
}

bool os_process_facts(pid_t process, struct process_facts *facts)
{
    (void)process;
    *facts = (struct process_facts){0};
    return false;
}

int64_t os_kilobytes_of_rss(long max_rss)
{
#ifdef __APPLE__
    return max_rss / 1024;
#else
    return max_rss;
#endif
}
