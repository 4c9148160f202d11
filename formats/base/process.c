#include "formats/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/base/loop.h"
#include "formats/base/paths.h"

/* Without POSIX_SPAWN_SETSID, a new process group still keeps the terminal's signals away. */
#ifdef POSIX_SPAWN_SETSID
#define SPAWN_APART POSIX_SPAWN_SETSID
#else
#define SPAWN_APART POSIX_SPAWN_SETPGROUP
#endif

#ifndef __GLIBC__
extern char **environ;
#endif

bool private_pipe(int ends[2], struct error *err)
{
    if (pipe(ends) != 0)
        return fail(err, "cannot create a pipe: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

static pid_t spawn(const char *const *argv, const int stdio[3], const posix_spawnattr_t *attributes,
                   char *const *environment)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < 3; fd++) {
        if (stdio[fd] < 0)
            posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, stdio[fd], fd);
    }
    pid_t pid;
    int failure =
        posix_spawnp(&pid, argv[0], &actions, attributes, (char *const *)argv, environment);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return failure ? -1 : pid;
}

pid_t process_start(const char *const *argv, const int stdio[3])
{
    return spawn(argv, stdio, NULL, environ);
}

static bool is_withheld(const char *setting, const char *const *names)
{
    for (; names && *names; names++)
        if (strncmp(setting, *names, strlen(*names)) == 0 && setting[strlen(*names)] == '=')
            return true;
    return false;
}

pid_t process_start_apart(const char *const *argv, const int stdio[3], const char *const *withheld)
{
    struct buf environment = {0};
    for (char **setting = environ; *setting; setting++)
        if (!is_withheld(*setting, withheld))
            buf_add(&environment, setting, sizeof *setting);
    buf_add(&environment, &(char *){NULL}, sizeof(char *));
    sigset_t all;
    sigset_t none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             SPAWN_APART | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    pid_t pid = spawn(argv, stdio, &attributes, (char *const *)environment.data);
    int failure = errno;
    posix_spawnattr_destroy(&attributes);
    buf_free(&environment);
    errno = failure;
    return pid;
}

pid_t process_fork(void)
{
    /* No handler of ours may run in the child. */
    sigset_t signals;
    sigset_t before;
    sigfillset(&signals);
    pthread_sigmask(SIG_SETMASK, &signals, &before);
    pid_t pid = fork();
    if (pid == 0) {
        for (int number = 1; number < NSIG; number++)
            signal(number, SIG_DFL);
        setsid();
        sigemptyset(&before);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pid;
}

pid_t process_fork_apart(const int stdio[3])
{
    enum { HIGHEST_LIKELY = 4096 };
    pid_t pid = process_fork();
    if (pid != 0)
        return pid;
    signal(SIGXFSZ, SIG_IGN);
    /* Copies first, as one of the three may have the number that another is to get. */
    int copies[3];
    for (int fd = 0; fd < 3; fd++)
        copies[fd] = fcntl(stdio[fd] < 0 ? open("/dev/null", O_RDWR) : stdio[fd], F_DUPFD, 3);
    for (int fd = 0; fd < 3; fd++)
        dup2(copies[fd], fd);
    for (int fd = 3; fd < HIGHEST_LIKELY; fd++)
        close(fd);
    return 0;
}

char *process_path_beside(const char *self, const char *program)
{
    char *real = strchr(self, '/') ? realpath(self, NULL) : NULL;
    char *path = path_beside(real ? real : "", program);
    free(real);
    return path;
}

int process_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

int process_wait(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return process_status(status);
}
