#include "export/demo/screenshots.h"

#include "export/demo/steps.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/config/arguments.h"

#define FOR_THE_WHOLE_DEMO "output|check|check-content|no-config|list-themes"

bool screenshot_read(struct demo *demo, const char *where, const struct words *words,
                     struct error *err)
{
    struct screenshot_plan *plan = step_add_screenshot(demo, where, demo->picture);
    struct still_request *request = &plan->request;
    const struct option_group groups[] = {{NULL, still_fields, .values = request},
                                          {NULL, look_fields, .values = &request->still.look},
                                          {NULL, redact_fields, .values = &request->input.redact},
                                          {0}};
    struct words paths = {0};
    bool ok = arguments_parse(&(struct command_line){.groups = groups, .given = &plan->given},
                              (int)words->count, (char **)words->items, &paths, err);
    for (size_t i = 0; ok && i < plan->given.count; i++)
        if (text_choice(FOR_THE_WHOLE_DEMO, plan->given.items[i]) >= 0)
            ok = fail(err, "--%s is an option of reel-demo, not of one screenshot",
                      plan->given.items[i]);
    if (paths.count == 1)
        request->still.output = paths.items[0];
    ok = ok &&
         ((paths.count <= 1 && request->still.output && strcmp(request->still.output, "-") != 0) ||
          fail(err, "expected: screenshot FILE [OPTIONS]"));
    demo->needs_marks |= request->command || request->why || request->at;
    words_free(&paths);
    return ok;
}

struct still_request screenshot_request(const struct demo *demo, const struct screenshot_plan *plan)
{
    struct still_request request = plan->request;
    struct still_options *still = &request.still;
    struct redact_options *redact = &request.input.redact;
    still->look = demo->clip.look;
    still->look.has_svg_beside &= !words_have(&plan->given, "theme");
    fields_copy_given(look_fields, &plan->given, &still->look, &plan->request.still.look);
    still->look.has_font_size |= words_have(&plan->given, "font-size");
    *redact = (struct redact_options){.secrets = demo->redact.secrets};
    fields_copy_given(redact_fields, &demo->given, redact, &demo->redact);
    fields_copy_given(redact_fields, &plan->given, redact, &plan->request.input.redact);
    request.input.recording.alias = "the demo";
    still->check = demo->clip.check;
    still->checks_content = demo->checks_content;
    still->is_of_demo = true;
    return request;
}

static bool check(const struct demo *demo, struct screenshot_plan *plan, struct error *err)
{
    struct still_request request = screenshot_request(demo, plan);
    struct look look = {0};
    bool ok =
        still_request_check(&request, err) &&
        still_request_choose_format(&request, &plan->given, err) &&
        excerpt_check(&(struct excerpt_plan){.to = request.at}, &request.input, err) &&
        (plan->given.count == 0 || look_open(&look, &request.still.look, &(struct cast_header){0},
                                             request.still.format != STILL_PNG, err));
    plan->request.still.format = request.still.format;
    look_close(&look);
    redact_options_free(&request.input.redact);
    return ok || error_prefix(err, "%s", plan->where);
}

bool screenshots_check(struct demo *demo, struct error *err)
{
    for (size_t i = 0; i < demo->plan_count; i++)
        if (!check(demo, &demo->plans[i], err))
            return false;
    return true;
}

static bool has_own_redaction(const struct screenshot_plan *plan)
{
    for (size_t i = 0; i < plan->given.count; i++)
        if (fields_find_name(redact_fields, plan->given.items[i]))
            return true;
    return false;
}

/* Sets the length of the file up to that time, so that `last` and `end` mean what they did then. */
static bool measure_to(struct source *source, micros time, int64_t *length, struct error *err)
{
    struct event_reader *events = event_reader_open(source, READ_WITHOUT_THREAD);
    struct cast_event event;
    enum cast_step step;
    *length = source->first.offset;
    while ((step = event_reader_next(events, &event, err)) == CAST_GOT_EVENT && event.time <= time)
        *length = event.after.offset;
    event_reader_close(events);
    return step != CAST_FAILED;
}

static bool draw(struct still_request *request, struct excerpt *whole, struct moment at,
                 size_t *stale, struct error *err)
{
    struct source *source = &whole->recording.source;
    if (!still_request_searches(request))
        return still_request_make(request, whole, at, stale, err);
    struct excerpt so_far = {0};
    bool ok = measure_to(source, at.time, &request->input.recording.length, err) &&
              still_request_open(request, source->path, whole, &so_far, err) &&
              still_request_make(request, &so_far, request->at ? so_far.range.to : at, stale, err);
    excerpt_close(&so_far);
    return ok;
}

static bool make(const struct demo *demo, const struct screenshot *screenshot,
                 struct excerpt *whole, size_t *stale, struct error *err)
{
    const struct screenshot_plan *plan = screenshot->plan;
    struct still_request request = screenshot_request(demo, plan);
    request.still.look.scrolled_back = screenshot->scrolled_back;
    struct excerpt own = {0};
    const struct excerpt_plan all = {whole->recording.source.path, .shown = SHOWS_ANY,
                                     .several_passes = true};
    bool is_own = has_own_redaction(plan);
    bool ok = (!is_own || excerpt_open(&own, &all, &request.input, err)) &&
              draw(&request, is_own ? &own : whole, (struct moment){screenshot->time, ANY_STEP},
                   stale, err);
    if (ok && screenshot->has_lost_top && !demo->is_tape && !request.still.check &&
        !still_request_searches(&request) && !request.still.look.crop && !request.widget)
        warn("%s: the top of the output has scrolled off %s; `screenshot --command last` has all "
             "of it",
             plan->where, request.still.output);
    excerpt_close(&own);
    redact_options_free(&request.input.redact);
    return ok || error_prefix(err, "%s", plan->where);
}

/* A later one of the same name would replace it. */
static bool is_last_of_its_name(const struct demo *demo, const struct screenshot *screenshot)
{
    const char *path = screenshot->plan->request.still.output;
    for (const struct screenshot *later = screenshot + 1;
         later < demo->screenshots + demo->screenshot_count; later++)
        if (later->plan && strcmp(later->plan->request.still.output, path) == 0)
            return false;
    return true;
}

bool screenshots_make(const struct demo *demo, struct excerpt *whole, size_t *stale,
                      struct error *err)
{
    for (size_t i = 0; i < demo->screenshot_count; i++) {
        const struct screenshot *screenshot = &demo->screenshots[i];
        if (screenshot->plan && is_last_of_its_name(demo, screenshot) &&
            !make(demo, screenshot, whole, stale, err))
            return false;
    }
    return true;
}
