/* One demo, from its steps to its outputs. */
#ifndef EXPORT_CLI_DEMO_RUN_H
#define EXPORT_CLI_DEMO_RUN_H

#include "export/demo/demo.h"

/* Reports what goes wrong, and returns the exit status. What its steps print goes to `out`. */
int demo_run(struct demo *demo, FILE *out);

/* Only finds what is wrong with its look. */
int demo_try(struct demo *demo);

#endif
