/* Runs demos side by side, each in a process of its own. */
#ifndef EXPORT_CLI_DEMO_JOBS_H
#define EXPORT_CLI_DEMO_JOBS_H

#include "export/demo/demo_list.h"

/* Gives their messages and their output in the list's order. Returns the worst exit status. */
int demo_jobs_run(const struct demo_list *list);

#endif
