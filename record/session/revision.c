#include "record/session/revision.h"

#define FRAME (10 * MILLISECOND)
enum { REST_PER_WORK = 200 };

void revision_update(struct revision *revision, const struct screen *screen)
{
    if (!revision->may_be_stale)
        return;
    micros began = monotonic_now();
    uint64_t hash = screen_hash(screen);
    micros now = monotonic_now();
    if (hash != revision->hash) {
        revision->count += revision->changed_at != 0;
        revision->changed_at = now;
    }
    revision->hash = hash;
    revision->may_be_stale = false;
    revision->next_check = now + MIN(MAX(FRAME, (now - began) * REST_PER_WORK), SECOND / 5);
}

micros revision_follow(struct revision *revision, const struct screen *screen)
{
    if (revision->may_be_stale && monotonic_now() >= revision->next_check)
        revision_update(revision, screen);
    return revision->may_be_stale ? revision->next_check : NEVER;
}
