#include "formats/cli/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

#include "formats/base/loop.h"
#include "formats/base/mem.h"

static int signal_pipe[2] = {-1, -1};
static struct sigaction uncaught[NSIG];
static bool is_caught[NSIG];

static void note_signal(int number)
{
    int saved = errno;
    unsigned char byte = number;
    /* A full pipe already holds enough to wake the loop. */
    (void)!write(signal_pipe[1], &byte, 1);
    errno = saved;
}

int signals_catch(const int *numbers)
{
    if (signal_pipe[0] < 0 && pipe(signal_pipe) == 0) {
        fd_make_pollable(signal_pipe[0]);
        fd_make_pollable(signal_pipe[1]);
    }
    for (; *numbers; numbers++) {
        struct sigaction action = {.sa_handler = note_signal};
        struct sigaction before;
        sigaction(*numbers, NULL, &before);
        if (!is_caught[*numbers])
            uncaught[*numbers] = before;
        is_caught[*numbers] = true;
        if (before.sa_handler != SIG_IGN || *numbers == SIGCHLD)
            sigaction(*numbers, &action, NULL);
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, *numbers);
        sigprocmask(SIG_UNBLOCK, &one, NULL);
    }
    return signal_pipe[0];
}

void signals_release(void)
{
    for (int number = 1; number < NSIG; number++) {
        if (is_caught[number])
            sigaction(number, &uncaught[number], NULL);
        is_caught[number] = false;
    }
}

int signals_next(void)
{
    unsigned char byte;
    return read(signal_pipe[0], &byte, 1) == 1 ? byte : 0;
}

void signals_suspend(bool whole_group)
{
    struct sigaction stop = {.sa_handler = SIG_DFL};
    struct sigaction caught;
    sigaction(SIGTSTP, &stop, &caught);
    kill(whole_group ? 0 : getpid(), SIGTSTP);
    sigaction(SIGTSTP, &caught, NULL);
}
