/* For macOS and the BSDs. Nothing is known of other processes, so callers go by the screen. */
#include "formats/os/os.h"

#include <errno.h>
#include <unistd.h>

int os_core_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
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
