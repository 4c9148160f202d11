/* Unix sockets between processes of one user. Each returns -1 and sets errno on failure. */
#ifndef FORMATS_BASE_SOCKET_H
#define FORMATS_BASE_SOCKET_H

/* Non-blocking, as are the connections that it accepts. */
int socket_listen(const char *path);

/* Both refuse a peer of another user, with EPERM. */
int socket_accept(int listener);
int socket_connect(const char *path);

#endif
