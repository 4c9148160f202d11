/* One run of a demo's steps. */
#ifndef EXPORT_CLI_DEMO_RUN_H
#define EXPORT_CLI_DEMO_RUN_H

#include "export/demo/demo.h"

/* As a shell gives it for Ctrl+C. */
enum { STATUS_INTERRUPTED = 130 };

/*
 * Returns the path of the temporary recording, on the steady clock, or NULL. A step that fails
 * has STATUS_NO_MATCH, and leaves its screen in the demo's script.
 */
const char *demo_run(struct demo *demo, const struct theme *theme, struct error *err);

#endif
