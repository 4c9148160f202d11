/*
 * Redaction masks writes, not frames. A first pass shows the redactor every
 * line; it notes which printed characters made up each match. Later passes
 * print those as '*', so a secret is masked from its very first character on.
 */
#ifndef REPLAY_REDACT_REDACT_H
#define REPLAY_REDACT_REDACT_H

#include "formats/cli/options.h"
#include "formats/json/json.h"
#include "replay/term/term.h"

struct redact_options {
    struct words patterns;
    bool secrets;
};

extern const struct option_spec redact_option_specs[];

static inline bool redact_is_wanted(const struct redact_options *options)
{
    return options->secrets || options->patterns.count > 0;
}

struct redactor;

struct redactor *redactor_new(const struct redact_options *options, struct error *err);

/* Accepts NULL. */
void redactor_free(struct redactor *redactor);

/* The first pass: a line_watcher, and then the call that ends it. */
enum line_interest redactor_study(void *user, struct line *line, enum line_fate fate);
bool redactor_conclude(struct redactor *redactor, const struct term *term, struct error *err);

/* Makes a fresh terminal print the studied output masked. */
void redactor_apply(struct redactor *redactor, struct term *term);

/* For a live terminal, whose future is unknown: calls show while its screen and history are masked.
 */
bool redactor_show_live(struct redactor *redactor, struct term *term,
                        void (*show)(void *user, const struct screen *screen), void *user,
                        struct error *err);

/* Text that is not on the screen. A NULL redactor leaves it as it is. */
void redactor_mask_text(struct redactor *redactor, struct buf *text);
void redactor_mask_string(struct redactor *redactor, char **text);

/* The strings among an object's members, and in those that are arrays. */
void redactor_mask_json(struct redactor *redactor, cJSON *object);

size_t redactor_count(const struct redactor *redactor);

/* Says on stderr how many matches were masked, if any. */
void redact_report(size_t count);

#endif
