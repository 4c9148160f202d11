/* The ffmpeg that makes a video: what it can do, its arguments, and its life. */
#ifndef EXPORT_VIDEO_FFMPEG_H
#define EXPORT_VIDEO_FFMPEG_H

#include "export/encoder.h"

/* Zeroed can be stopped. */
struct ffmpeg {
    pid_t pid;
    FILE *input; /* takes IVF with raw frames */
    FILE *messages;
    const char *output_name;
};

/* A frame's time is counted in steps of a thousand over `ticks_in_1000_s`. */
bool ffmpeg_start(struct ffmpeg *ffmpeg, const struct encoder_settings *settings,
                  uint32_t ticks_in_1000_s, struct error *err);

/* Ends its input and waits for it. Fails with what it said, or if it did not take all. */
bool ffmpeg_finish(struct ffmpeg *ffmpeg, bool took_all, struct error *err);
void ffmpeg_stop(struct ffmpeg *ffmpeg);

#endif
