/* A demo's files: clips, stills, and screens as text. */
#ifndef EXPORT_DEMO_OUTPUTS_H
#define EXPORT_DEMO_OUTPUTS_H

#include "export/demo/demo.h"

/* Fails if its ending is of nothing that a demo makes. In a tape, any other is a GIF. */
bool output_check_name(const struct demo *demo, const char *path, struct error *err);

/* Whether it has any. */
bool outputs_exist(const struct demo *demo);

/* Fails if one is sure not to be writable, or is one of the demo's own files. */
bool outputs_check(const struct demo *demo, const char *demo_path, struct error *err);

/*
 * With the clip's `check`, reports those that are out of date, and counts them in *stale.
 */
bool outputs_make(struct demo *demo, const char *recording, size_t *stale, struct error *err);

/* Fails if an output would show what a setting hides. Warns of each of these that none honours. */
bool outputs_check_settings(const struct demo *demo, const struct words *settings,
                            struct error *err);

/* Adds the paths of all of them, screenshots too. */
void outputs_list(const struct demo *demo, struct words *paths);

#endif
