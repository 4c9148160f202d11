/* A recording into clips, as named stages. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "export/options.h"

/*
 * Each output ends with a summary, as a message. With `check`, each that is out of date is reported
 * instead, and counted in *stale.
 */
bool export_clips(struct excerpt *excerpt, const struct export_options *options, size_t *stale,
                  struct error *err);

#endif
