/* A demo's screenshots: their options, and their stills. */
#ifndef EXPORT_DEMO_SCREENSHOTS_H
#define EXPORT_DEMO_SCREENSHOTS_H

#include "export/demo/demo.h"

/* Takes the words of a `screenshot` line, with its verb. They are borrowed. */
bool screenshot_read(struct demo *demo, const char *where, const struct words *words,
                     struct error *err);

/* The plan's options over those of the demo. Free its redaction options. */
struct still_request screenshot_request(const struct demo *demo,
                                        const struct screenshot_plan *plan);

/* Once the demo's own options are complete: fails if a screenshot could not be made. */
bool screenshots_check(struct demo *demo, struct error *err);

/* `whole` is the demo's recording, masked throughout. */
bool screenshots_make(const struct demo *demo, struct excerpt *whole, size_t *stale,
                      struct error *err);

#endif
