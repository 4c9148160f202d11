#include "replay/excerpt.h"

#include <stdlib.h>

#include "replay/position.h"
#include "replay/redact/study.h"

static bool trace(struct excerpt *excerpt, struct range range, struct error *err)
{
    bool ok = study_trace(excerpt->redactor, &excerpt->recording, range, err);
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
    struct range range = excerpt->range;
    if (!study_find(excerpt->redactor, options, &excerpt->recording, range.to, err))
        return false;
    excerpt->recording.mask = redactor_mask(excerpt->redactor);
    mask_header(&excerpt->recording);
    if (shown == SHOWS_LAST)
        range.from = range.to;
    if (shown == SHOWS_WRITTEN)
        range.from = moment_before_time(range.from.time);
    return shown == SHOWS_NONE || trace(excerpt, range, err);
}

bool excerpt_open(struct excerpt *excerpt, const struct excerpt_plan *plan,
                  const struct input_options *options, struct error *err)
{
    *excerpt = (struct excerpt){0};
    bool redacts = redact_is_wanted(&options->redact);
    bool several_passes = plan->several_passes || redacts || position_needs_pass(plan->from) ||
                          position_needs_pass(plan->to);
    if (!recording_open(&excerpt->recording, plan->which, &options->recording, several_passes,
                        err) ||
        (redacts && !(excerpt->redactor = redactor_new(&options->redact, err))))
        return false;
    return range_find(&excerpt->recording, plan->from, plan->to, &excerpt->range, err) &&
           (!redacts || redact(excerpt, plan->shown, &options->redact, err));
}

bool excerpt_cover(struct excerpt *excerpt, struct moment moment, struct error *err)
{
    return !excerpt->redactor || trace(excerpt, (struct range){moment, moment}, err);
}

void excerpt_close(struct excerpt *excerpt)
{
    recording_close(&excerpt->recording);
    redactor_free(excerpt->redactor);
}
