#include "formats/base/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "formats/base/loop.h"
#include "formats/os/os.h"

static int give_up(int fd, int why)
{
    if (fd >= 0)
        close(fd);
    errno = why;
    return -1;
}

static int open_socket(struct sockaddr_un *address, const char *path)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    snprintf(address->sun_path, sizeof address->sun_path, "%s", path);
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    if (fd >= 0)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    return fd;
}

int socket_listen(const char *path)
{
    struct sockaddr_un address;
    int fd = open_socket(&address, path);
    if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof address) != 0 ||
        chmod(path, 0600) != 0 || listen(fd, SOMAXCONN) != 0)
        return give_up(fd, errno);
    fd_make_pollable(fd);
    return fd;
}

int socket_accept(int listener)
{
    int fd = accept(listener, NULL, NULL);
    if (fd < 0 || !os_socket_peer_is_us(fd))
        return give_up(fd, fd < 0 ? errno : EPERM);
    fd_make_pollable(fd);
    return fd;
}

int socket_connect(const char *path)
{
    struct sockaddr_un address;
    int fd = open_socket(&address, path);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address) != 0)
        return give_up(fd, errno);
    return os_socket_peer_is_us(fd) ? fd : give_up(fd, EPERM);
}
