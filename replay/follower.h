/*
 * Keeps up with a run that is still being recorded, by reading its files as they grow. It has no
 * way to the session itself. Every function accepts NULL, for a recording that is not followed.
 */
#ifndef REPLAY_FOLLOWER_H
#define REPLAY_FOLLOWER_H

#include "formats/source/log_reader.h"
#include "replay/player.h"
#include "replay/redact/redactor.h"

struct follower;

/* NULL unless the recording is live. Call it before any player is opened. */
struct follower *follower_new(struct recording *recording);
void follower_free(struct follower *follower);

/* Makes it add to the redactor's masks whatever comes. */
bool follower_redact(struct follower *follower, struct redactor *redactor, struct error *err);

/* The earlier of `wanted` and how far it is safe to show: a secret is known once its line ends. */
struct moment follower_limit(const struct follower *follower, struct moment wanted);

/* False once the run has ended, and all of it can be read. */
bool follower_has_more(const struct follower *follower);

/*
 * Calls catch_up once, and then again after each short sleep until the run has ended. The player,
 * which may be NULL, can then read what has been added.
 */
bool follower_run(struct follower *follower, struct player *player,
                  bool (*catch_up)(void *user, struct error *err), void *user, struct error *err);

#endif
