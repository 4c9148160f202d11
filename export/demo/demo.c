#include "export/demo/demo.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "formats/base/text.h"
#include "formats/config/arguments.h"
#include "replay/position.h"

/* Files that include one another could otherwise grow without bound. */
enum { MAX_FILES = 200, MAX_BYTES = 4000000 };

/* reel-demo sets these options itself. */
#define NOT_FOR_DEMOS                                                                              \
    "detach|keep|no-log|script|step|headless|overwrite|pause-key|check|list-themes"

void demo_init(struct demo *demo)
{
    *demo = (struct demo){.launch.policy.timeout = -1,
                          .clip = export_options_default(),
                          .redact.secrets = true,
                          .shell = "bash"};
    demo->clip.timeline.idle_limit = 0;
    demo->clip.timeline.cues = &demo->cues;
    demo->script.user = demo;
}

void demo_free(struct demo *demo)
{
    launch_options_free(&demo->launch);
    export_options_free(&demo->clip);
    redact_options_free(&demo->redact);
    script_free(&demo->script);
    cues_free(&demo->cues);
    for (size_t i = 0; i < demo->plan_count; i++) {
        words_free(&demo->plans[i].given);
        redact_options_free(&demo->plans[i].request.input.redact);
    }
    free(demo->plans);
    free(demo->screenshots);
    free(demo->step_ends);
    words_free_with_strings(&demo->owned);
    words_free(&demo->given);
    words_free(&demo->required);
}

char *demo_own(struct demo *demo, char *text)
{
    words_add(&demo->owned, text);
    return text;
}

static bool read_text(struct demo *demo, const char *path, struct buf *text, struct error *err)
{
    struct stat status;
    if ((demo->files_read++ > 0 || demo->picture) &&
        (stat(path, &status) != 0 || !S_ISREG(status.st_mode)))
        return fail(err, "there is no file %s", path);
    if (demo->files_read > MAX_FILES)
        return fail(err, "a demo is limited to %d files; does %s include itself?", MAX_FILES, path);
    if (!buf_read_file(text, path, MAX_BYTES, err))
        return false;
    demo->bytes_read += text->length;
    if (demo->bytes_read > MAX_BYTES)
        return fail(err, "a demo's files are limited to %s in all", format_bytes(MAX_BYTES).text);
    return text_take_file(text) || fail(err, "%s is not a demo: expected text in UTF-8", path);
}

char *demo_read_text(struct demo *demo, const char *path, struct error *err)
{
    struct buf text = {0};
    bool ok = read_text(demo, path, &text, err);
    char *owned = demo_own(demo, buf_string(&text));
    return ok ? owned : NULL;
}

/* Where reel-record and reel-export have an option of one name, reel-export's is meant. */
static const struct field *find_option(struct demo *demo, const char *name, void **field)
{
    const struct option_group groups[] = {{NULL, export_fields, .values = &demo->clip},
                                          {NULL, editing_fields, .values = &demo->clip},
                                          {NULL, look_fields, .values = &demo->clip.look},
                                          {NULL, redact_fields, .values = &demo->redact},
                                          {NULL, launch_fields, .values = &demo->launch},
                                          {NULL, autopilot_fields, .values = &demo->launch},
                                          {0}};
    const struct option_group *group;
    const struct field *spec = options_find(groups, name, &group);
    *field = spec ? (char *)group->values + spec->offset : NULL;
    return spec;
}

/* Checks the syntax of positions before the run, so that a mistake costs no time. */
static bool check_positions(struct demo *demo, const struct field *spec, const char *const *values,
                            size_t count, struct error *err)
{
    struct position position;
    double speed;
    demo->needs_marks |= strcmp(spec->name, "command") == 0;
    if (strcmp(spec->name, "speed-range") == 0 && !speed_parse(values[0], &speed, err))
        return false;
    for (size_t i = spec->type == FIELD_TRIPLES; i < count && text_ends_with(spec->value, "POS");
         i++) {
        if (!position_parse(&position, values[i], err))
            return false;
        demo->needs_marks |=
            position.kind == POSITION_COMMAND || position.kind == POSITION_COMMAND_START;
    }
    return true;
}

bool demo_set(struct demo *demo, const char *name, const char *const *values, size_t count,
              struct error *err)
{
    void *field;
    const struct field *spec = find_option(demo, name, &field);
    if (!spec)
        return fail(err, "unknown option '%s' (see man reel-demo)", name);
    if (text_choice(NOT_FOR_DEMOS, name) >= 0)
        return fail(err, "a demo cannot set %s", name);
    words_add(&demo->given, spec->name);
    int answer = count == 1 ? text_choice("false|true", values[0]) : -1;
    if (!spec->value && (count == 0 || answer >= 0)) {
        *(bool *)field = (answer != 0) == (spec->type == FIELD_FLAG);
        return true;
    }
    if (count != (size_t)field_value_count(spec))
        return fail(err, "expected: set %s %s", name, spec->value ? spec->value : "[true|false]");
    for (size_t i = 0; i < count; i++)
        if (!field_parse(spec, field, values[i], err))
            return error_prefix(err, "invalid %s '%s'", name, values[i]);
    return check_positions(demo, spec, values, count, err);
}

void demo_describe_option(struct demo *demo, const char *name, struct buf *out)
{
    void *value;
    const struct field *spec = find_option(demo, name, &value);
    if (spec)
        field_describe(spec, (char *)value - spec->offset, out);
}

struct screenshot_plan *demo_add_screenshot(struct demo *demo, const char *where, const char *path)
{
    demo->plans =
        mem_grow(demo->plans, &demo->plan_capacity, demo->plan_count + 1, sizeof *demo->plans);
    struct screenshot_plan *plan = &demo->plans[demo->plan_count++];
    *plan = (struct screenshot_plan){demo_own(demo, mem_string(where)),
                                     .request = DEFAULT_STILL_REQUEST};
    plan->request.still.output = demo_own(demo, mem_string(path));
    return plan;
}

void demo_add_output(struct demo *demo, const char *path)
{
    struct words *outputs = &demo->clip.outputs;
    for (size_t i = 0; i < outputs->count; i++)
        if (strcmp(outputs->items[i], path) == 0)
            return;
    words_add(outputs, path);
}
