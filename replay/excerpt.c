#include "replay/excerpt.h"

#include <stdlib.h>

#include "replay/position.h"
#include "replay/redact/secret_scan.h"

static bool trace(struct excerpt *excerpt, struct range range, struct error *err)
{
    bool ok = secret_scan_pieces(excerpt->redactor, &excerpt->recording, range, err);
    excerpt->recording.mask = redactor_mask(excerpt->redactor);
    return ok;
}

static void mask_header(struct recording *recording)
{
    struct cast_header *header = &recording->header;
    char **texts[] = {&header->command, &header->title, &header->term, &header->shell};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        char *masked = recording_mask_text(recording, *texts[i]);
        free(*texts[i]);
        *texts[i] = masked;
    }
}

static bool redact(struct excerpt *excerpt, enum shown_screens shown,
                   const struct redact_options *options, struct error *err)
{
    struct range range = shown == SHOWS_ANY ? (struct range){.to = MOMENT_END} : excerpt->range;
    if (!secret_scan_find(excerpt->redactor, options, &excerpt->recording, range.to, err))
        return false;
    excerpt->recording.mask = redactor_mask(excerpt->redactor);
    mask_header(&excerpt->recording);
    if (shown == SHOWS_LAST)
        range.from = range.to;
    if (shown == SHOWS_WRITTEN)
        range.from = moment_before_time(excerpt->command.number ? excerpt->command.line.time
                                                                : range.from.time);
    if (excerpt->follower)
        return follower_redact(excerpt->follower, excerpt->redactor, err);
    return shown == SHOWS_NONE || trace(excerpt, range, err);
}

static bool find_range(struct excerpt *excerpt, const struct excerpt_plan *plan, struct error *err)
{
    struct recording *recording = &excerpt->recording;
    struct range *range = &excerpt->range;
    if (plan->is_cause) {
        bool ok = cause_find(recording, &excerpt->command, &range->to, NULL, err);
        *range = (struct range){moment_of(excerpt->command.start),
                                .to = moment_of(excerpt->command.end)};
        return ok;
    }
    if (plan->command)
        return command_find(recording, plan->command, &excerpt->command, range, err);
    if (!range_find(recording, plan->from, plan->to, range, err))
        return false;
    if (!excerpt->follower || range->from.time != NEVER)
        return true;
    /* For a run that goes on, the end is now. */
    bool ok = position_find_end(recording, &range->from, err);
    range->from.time++;
    return ok;
}

bool excerpt_check(const struct excerpt_plan *plan, const struct input_options *options,
                   struct error *err)
{
    struct position position;
    struct redactor *redactor = redactor_new(&options->redact, err);
    bool ok = redactor && recording_options_check(&options->recording, err) &&
              (!plan->from || position_parse(&position, plan->from, err)) &&
              (!plan->to || position_parse(&position, plan->to, err));
    redactor_free(redactor);
    return ok;
}

bool excerpt_open(struct excerpt *excerpt, const struct excerpt_plan *plan,
                  const struct input_options *options, struct error *err)
{
    *excerpt = (struct excerpt){0};
    bool redacts = redact_is_wanted(&options->redact) && !plan->longer;
    bool several_passes = plan->several_passes || plan->command || plan->is_cause || redacts ||
                          plan->longer || position_needs_pass(plan->from) ||
                          position_needs_pass(plan->to);
    if (!recording_open(&excerpt->recording, plan->which, &options->recording, several_passes,
                        err) ||
        (redacts && !(excerpt->redactor = redactor_new(&options->redact, err))))
        return false;
    excerpt->follower = plan->follows ? follower_new(&excerpt->recording) : NULL;
    if (!find_range(excerpt, plan, err))
        return false;
    if (plan->longer) {
        excerpt->recording.mask = plan->longer->recording.mask;
        mask_header(&excerpt->recording);
    }
    /* Text is shown whole, and only its format tells that it is text. */
    bool is_whole = options->recording.unwraps_text && source_is_text(&excerpt->recording.source);
    return !redacts ||
           redact(excerpt, is_whole ? SHOWS_WRITTEN : plan->shown, &options->redact, err);
}

bool excerpt_cover(struct excerpt *excerpt, struct moment moment, struct error *err)
{
    return !excerpt->redactor || trace(excerpt, (struct range){moment, .to = moment}, err);
}

bool excerpt_cover_all(struct excerpt *excerpt, struct error *err)
{
    return !excerpt->redactor || trace(excerpt, (struct range){.to = excerpt->range.to}, err);
}

void excerpt_warn(struct excerpt *excerpt)
{
    if (excerpt->follower)
        recording_read_cast_error(&excerpt->recording);
    recording_warn_if_cut_short(&excerpt->recording);
    position_warn_if_past_end(&excerpt->recording);
}

void excerpt_close(struct excerpt *excerpt)
{
    command_free_texts(&excerpt->command);
    follower_free(excerpt->follower);
    recording_close(&excerpt->recording);
    redactor_free(excerpt->redactor);
}
