/* Compresses frames on several threads and hands them back in order. */
#ifndef EXPORT_GIF_PIPELINE_H
#define EXPORT_GIF_PIPELINE_H

#include "export/gif/gif_frame.h"

struct pipeline;

/* With one job, everything runs on the calling thread. */
struct pipeline *pipeline_new(int jobs);
void pipeline_free(struct pipeline *pipeline);

size_t pipeline_length(const struct pipeline *pipeline);
bool pipeline_is_full(const struct pipeline *pipeline);

/* The frame to fill next, and the call that sends it off. The pipeline must not be full. */
struct gif_frame *pipeline_vacant(struct pipeline *pipeline);
void pipeline_submit(struct pipeline *pipeline);

/* Waits for the oldest frame and removes it. Call frame_free on it before filling the next. */
struct gif_frame *pipeline_take(struct pipeline *pipeline);

/* When the oldest frame starts. */
micros pipeline_next_start(const struct pipeline *pipeline);

#endif
