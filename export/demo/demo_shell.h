/* What a demo runs in: a shell with no start-up files. */
#ifndef EXPORT_DEMO_DEMO_SHELL_H
#define EXPORT_DEMO_DEMO_SHELL_H

#include "export/demo/demo.h"

/* Gives the demo its shell, unless it has a command. The shell's settings come before its own. */
void demo_shell_choose(struct demo *demo);

/* Fails unless all that it requires is on the PATH that it runs with. */
bool demo_shell_check_required(const struct demo *demo, struct error *err);

#endif
