/* What only the recorder can know of a run: where it happened, and what it was stuck on. */
#ifndef RECORD_SESSION_RUN_CONTEXT_H
#define RECORD_SESSION_RUN_CONTEXT_H

#include "formats/json/json.h"
#include "record/session/child.h"

/* Adds `cwd` and `commit`. The folder is the command's, or NULL for our own. */
void context_add_place(cJSON *entry, const char *folder);

/* Adds `processes`: those of the command's session, with what each waits for. */
void context_add_processes(cJSON *entry, const struct child *child, micros silence);

#endif
