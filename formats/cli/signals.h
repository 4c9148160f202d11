/* Signals as bytes on a pipe, so that a poll loop handles them in its own time. */
#ifndef FORMATS_CLI_SIGNALS_H
#define FORMATS_CLI_SIGNALS_H

#include <stdbool.h>

#include "formats/base/units.h"

/*
 * Catches the listed signals (0 ends the list) and returns the descriptor to
 * poll. A signal that the parent chose to ignore, as nohup does, stays ignored.
 */
int signals_catch(const int *numbers);

/* Makes them all what they were before. */
void signals_release(void);

/* The next caught signal, or 0. */
int signals_next(void);

/*
 * Stops this process, or its whole group, as an uncaught SIGTSTP would; returns when it is
 * continued.
 */
void signals_suspend(bool whole_group);

#endif
