/* poll as macOS's manual describes it, for the linker's --wrap: it does not support devices. */
#include <poll.h>
#include <sys/stat.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */
int __real_poll(struct pollfd *fds, nfds_t count, int timeout);
int __wrap_poll(struct pollfd *fds, nfds_t count, int timeout);

int __wrap_poll(struct pollfd *fds, nfds_t count, int timeout)
{
    int refused = 0;
    for (nfds_t i = 0; i < count; i++) {
        struct stat status;
        fds[i].revents = fstat(fds[i].fd, &status) == 0 && S_ISCHR(status.st_mode) ? POLLNVAL : 0;
        refused += fds[i].revents != 0;
    }
    return refused ? refused : __real_poll(fds, count, timeout);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */
