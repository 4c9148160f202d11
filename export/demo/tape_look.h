/* A tape's settings for its pictures, as ours. */
#ifndef EXPORT_DEMO_TAPE_LOOK_H
#define EXPORT_DEMO_TAPE_LOOK_H

#include "export/demo/demo.h"

#define TAPE_LOOK_SETTINGS                                                                         \
    "FontFamily|FontSize|Framerate|Height|LetterSpacing|LineHeight|PlaybackSpeed|Padding|Theme|"   \
    "Width|LoopOffset|MarginFill|Margin|WindowBar|WindowBarSize|BorderRadius|CursorBlink"

/* Gives the demo vhs's defaults. */
void tape_look_begin(struct demo *demo);

/* The value is borrowed. If it cannot be followed, nothing changes and err says why. */
bool tape_look_set(struct demo *demo, const char *setting, const char *value, struct error *err);

/* Chooses the grid that vhs would, and the type that makes it fill the picture as it does there. */
bool tape_look_finish(struct demo *demo, struct error *err);

#endif
