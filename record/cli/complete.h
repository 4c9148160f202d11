/* reel-ctl complete: what a shell may offer for the word that is being typed. */
#ifndef RECORD_CLI_COMPLETE_H
#define RECORD_CLI_COMPLETE_H

#include "formats/base/error.h"

/*
 * The words are a tool's name and its arguments, of which the last is unfinished. Prints each
 * candidate, a tab and its description; a line with only a tab asks for file names too.
 * `verbs` has a line for each verb of reel-ctl: its synopsis, a tab and its help.
 */
bool complete_run(const char *self, const char *verbs, int count, char **words, struct error *err);

#endif
