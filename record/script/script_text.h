/* Turns lines into the steps of a script. */
#ifndef RECORD_SCRIPT_SCRIPT_TEXT_H
#define RECORD_SCRIPT_SCRIPT_TEXT_H

#include "record/script/script.h"

/* Each checks what it adds. `where` and `name` are for messages. */
bool script_add_step(struct script *script, const char *where, const char *text, struct error *err);
bool script_add_text(struct script *script, const char *name, const char *text, size_t length,
                     struct error *err);
bool script_add_file(struct script *script, const char *path, struct error *err);

/* Adds a step unchecked, and returns its request for the caller to fill in. */
cJSON *script_add_op(struct script *script, const char *where, const struct op *op);

/* Gives each line, with "NAME, line 3", until one fails. */
bool script_each_line(const char *name, const char *text,
                      bool (*take)(void *user, const char *where, const char *line,
                                   struct error *err),
                      void *user, struct error *err);

#endif
