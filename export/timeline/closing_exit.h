/* The `exit` or Ctrl+D with which a recorded shell was left. */
#ifndef EXPORT_TIMELINE_CLOSING_EXIT_H
#define EXPORT_TIMELINE_CLOSING_EXIT_H

#include "replay/player.h"

/* Moves *end back to when the last prompt stood empty, if the recording ends in such a way. */
bool closing_exit_drop(struct recording *recording, struct moment *end, struct error *err);

#endif
