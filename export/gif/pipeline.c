#include "export/gif/pipeline.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "formats/base/thread_pool.h"

/* A keystroke's frame is compressed sooner than a thread wakes. */
enum { WORTH_A_THREAD = 30000, SLOTS_PER_JOB = 32, MAX_SLOTS = 128, LARGE_FRAMES_PER_JOB = 2 };

enum stage { VACANT, WAITING, WORKING, DONE };

struct slot {
    struct gif_frame frame;
    enum stage stage;
    bool is_large;
};

struct pipeline {
    pthread_mutex_t lock; /* over the stages, `taken`, `submitted` and `closing` */
    pthread_cond_t work_arrived, work_done;
    struct slot *slots;
    size_t slot_count, taken, submitted;
    int large_count;
    bool closing;
    pthread_t *threads;
    int thread_count;
    struct compressor own;
};

/* Compresses the oldest waiting frame, if there is one. Called and returns with the lock held. */
static bool work_once(struct pipeline *pipeline, struct compressor *compressor)
{
    for (size_t i = pipeline->taken; i < pipeline->submitted; i++) {
        struct slot *slot = &pipeline->slots[i % pipeline->slot_count];
        if (slot->stage != WAITING)
            continue;
        slot->stage = WORKING;
        pthread_mutex_unlock(&pipeline->lock);
        frame_compress(&slot->frame, compressor);
        pthread_mutex_lock(&pipeline->lock);
        slot->stage = DONE;
        pthread_cond_signal(&pipeline->work_done);
        return true;
    }
    return false;
}

static void *work(void *shared)
{
    struct pipeline *pipeline = shared;
    struct compressor compressor = {0};
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->closing)
        if (!work_once(pipeline, &compressor))
            pthread_cond_wait(&pipeline->work_arrived, &pipeline->lock);
    pthread_mutex_unlock(&pipeline->lock);
    compressor_free(&compressor);
    return NULL;
}

struct pipeline *pipeline_new(int jobs)
{
    struct pipeline *pipeline = mem_alloc(1, sizeof *pipeline);
    pthread_mutex_init(&pipeline->lock, NULL);
    pthread_cond_init(&pipeline->work_arrived, NULL);
    pthread_cond_init(&pipeline->work_done, NULL);
    pipeline->slot_count = jobs == 1 ? 2 : MIN(jobs * SLOTS_PER_JOB, MAX_SLOTS);
    pipeline->slots = mem_alloc(pipeline->slot_count, sizeof *pipeline->slots);
    pipeline->threads = mem_alloc(jobs, sizeof *pipeline->threads);
    /* The calling thread is one of the jobs; it also does the work of any that cannot start. */
    while (pipeline->thread_count < jobs - 1 &&
           thread_start(&pipeline->threads[pipeline->thread_count], work, pipeline))
        pipeline->thread_count++;
    return pipeline;
}

void pipeline_free(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    pipeline->closing = true;
    pthread_cond_broadcast(&pipeline->work_arrived);
    pthread_mutex_unlock(&pipeline->lock);
    for (int i = 0; i < pipeline->thread_count; i++)
        pthread_join(pipeline->threads[i], NULL);
    for (size_t i = 0; i < pipeline->slot_count; i++)
        frame_free(&pipeline->slots[i].frame);
    compressor_free(&pipeline->own);
    free(pipeline->slots);
    free(pipeline->threads);
    free(pipeline);
}

size_t pipeline_length(const struct pipeline *pipeline)
{
    return pipeline->submitted - pipeline->taken;
}

bool pipeline_is_full(const struct pipeline *pipeline)
{
    return pipeline_length(pipeline) == pipeline->slot_count ||
           pipeline->large_count > LARGE_FRAMES_PER_JOB * (pipeline->thread_count + 1);
}

struct gif_frame *pipeline_vacant(struct pipeline *pipeline)
{
    return &pipeline->slots[pipeline->submitted % pipeline->slot_count].frame;
}

void pipeline_submit(struct pipeline *pipeline)
{
    struct slot *slot = &pipeline->slots[pipeline->submitted % pipeline->slot_count];
    struct rect area = slot->frame.area;
    bool small = (area.right - area.left) * (area.bottom - area.top) < WORTH_A_THREAD;
    slot->is_large = !small;
    pipeline->large_count += slot->is_large;
    if (small)
        frame_compress(&slot->frame, &pipeline->own);
    pthread_mutex_lock(&pipeline->lock);
    slot->stage = small ? DONE : WAITING;
    pipeline->submitted++;
    if (!small)
        pthread_cond_signal(&pipeline->work_arrived);
    pthread_mutex_unlock(&pipeline->lock);
}

struct gif_frame *pipeline_take(struct pipeline *pipeline)
{
    struct slot *slot = &pipeline->slots[pipeline->taken % pipeline->slot_count];
    pthread_mutex_lock(&pipeline->lock);
    while (slot->stage != DONE)
        if (!work_once(pipeline, &pipeline->own))
            pthread_cond_wait(&pipeline->work_done, &pipeline->lock);
    slot->stage = VACANT;
    pipeline->large_count -= slot->is_large;
    pipeline->taken++;
    pthread_mutex_unlock(&pipeline->lock);
    return &slot->frame;
}

micros pipeline_next_start(const struct pipeline *pipeline)
{
    return pipeline->slots[pipeline->taken % pipeline->slot_count].frame.start;
}
