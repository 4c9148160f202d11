/* What Linux has calls for. The other files read /proc. */
#include "formats/os/os.h"

#include <sched.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <unistd.h>

int os_core_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

int os_poll(struct pollfd *fds, size_t count, int timeout)
{
    return poll(fds, count, timeout);
}

bool os_has_keychain(void)
{
    return false;
}

size_t os_longest_line(void)
{
    return 4000;
}

bool os_socket_peer_is_us(int fd)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

struct timespec os_change_time(const struct stat *status)
{
    return status->st_ctim;
}

int os_watch_links(const char *path)
{
    int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (fd < 0 || inotify_add_watch(fd, path, IN_ATTRIB) >= 0)
        return fd;
    close(fd);
    return -1;
}

int64_t os_kilobytes_of_rss(long max_rss)
{
    return max_rss;
}
