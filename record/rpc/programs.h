/* The operations that another of our programs carries out, so that this one links no picture code.
 */
#ifndef RECORD_RPC_PROGRAMS_H
#define RECORD_RPC_PROGRAMS_H

#include "record/ops/ops.h"
#include "record/rpc/worker.h"

/* The program is looked for beside `self`. With `as_text` it prints for a reader, else as JSON. */
struct worker *program_start(struct loop *loop, const char *self, const cJSON *request,
                             bool as_text, struct error *err);

/*
 * Once it has ended. As text, the reply has `text` and `leftOut`. Any reply may have a `png` in
 * base64, and the `notes` that the program made.
 */
cJSON *program_reply(struct worker *worker, const cJSON *request, bool as_text);

#endif
