/* The steps that only a demo has. `where` is for messages, and texts are borrowed. */
#ifndef EXPORT_DEMO_STEPS_H
#define EXPORT_DEMO_STEPS_H

#include "export/demo/demo.h"

/* "" ends the last one. */
void step_add_caption(struct demo *demo, const char *where, const char *text);
void step_add_speed(struct demo *demo, const char *where, double speed);

/* Returns its plan, for the caller to add options to. */
struct screenshot_plan *step_add_screenshot(struct demo *demo, const char *where, const char *path);

/* Types the line, and then is like `run`. */
void step_add_typed_command(struct demo *demo, const char *where, const char *line);

/* Puts the screen in the text outputs, unless the recording is paused. */
void step_add_text_shot(struct demo *demo, const char *where);

/* Moves the view back into the history, or if negative forward. */
void step_add_scroll(struct demo *demo, const char *where, int rows);

/* Until the cursor's line, or the whole screen as one text, matches. */
bool step_add_match(struct demo *demo, const char *where, const char *pattern, bool is_of_screen,
                    micros timeout, struct error *err);

void step_add_sleep(struct demo *demo, const char *where, micros time);

/* A request for one of the recorder's own operations, for the caller to fill in. */
cJSON *step_add_request(struct demo *demo, const char *where, const char *op);

/* A script's `before_action`. */
void step_note_end(const struct script *script, const struct session *session);

#endif
