/* What a demo runs in: a shell with no start-up files, and an environment that is the same
 * anywhere. */
#ifndef EXPORT_DEMO_DEMO_SHELL_H
#define EXPORT_DEMO_DEMO_SHELL_H

#include "export/demo/demo.h"

/* Gives the demo its shell, unless it has a command. The shell's settings come before its own. */
void stage_set_shell(struct demo *demo);

/* Fails unless all that it requires is on the PATH that it runs with. */
bool stage_check_required(const struct demo *demo, struct error *err);

/* Changes this process's environment, and puts it back. */
void stage_enter(void);
void stage_leave(void);

#endif
