/* The keys that scripts, reel-ctl and the autopilot pressed, from the event log. */
#ifndef EXPORT_TIMELINE_KEY_CUES_H
#define EXPORT_TIMELINE_KEY_CUES_H

#include "export/timeline/cues.h"

/* They are masked. Warns if there are none. */
bool key_cues_add(struct cues *cues, struct excerpt *excerpt, struct error *err);

#endif
