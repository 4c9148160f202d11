#include "export/demo/reel_file.h"

#include <stdlib.h>
#include <unistd.h>

#include "export/demo/outputs.h"
#include "export/demo/screenshots.h"
#include "export/demo/steps.h"
#include "formats/base/outfile.h"
#include "formats/base/paths.h"
#include "formats/base/text.h"
#include "record/script/quoting.h"
#include "record/script/script.h"
#include "snap/still.h"

enum { DEEPEST_SOURCE = 16 };

struct reading {
    struct demo *demo;
    const char *path;
    int depth;
    const char *source;       /* that the line in hand asks for */
    const char **late_option; /* of the look, that has changed since a screenshot; shared */
};

struct line_of_demo {
    struct reading *reading;
    struct demo *demo;
    const char *where;
    const char *const *words; /* after the verb */
    size_t count;
    const struct words *all; /* with the verb */
};

static bool refuse_late_option(const char *name, struct error *err)
{
    bool is_size = strcmp(name, "size") == 0;
    return fail(
        err,
        "`set %s` counts for the whole demo, so it cannot follow a screenshot here; use `%s%s`",
        name, is_size ? "resize" : "screenshot FILE --", is_size ? "" : name);
}

static bool set_option(const struct line_of_demo *line, const char *name, struct error *err)
{
    struct demo *demo = line->demo;
    bool was_set = words_have(&demo->given, name);
    struct buf before = {0};
    struct buf after = {0};
    demo_describe_option(demo, name, &before);
    bool ok = demo_set(demo, name, line->words + 1, line->count - 1, err);
    demo_describe_option(demo, name, &after);
    bool is_late = ok && demo->plan_count > 0 &&
                   (fields_find_name(look_fields, name) || strcmp(name, "size") == 0) &&
                   strcmp(buf_string(&before), buf_string(&after)) != 0;
    if (is_late)
        *line->reading->late_option = name;
    buf_free(&before);
    buf_free(&after);
    return is_late && was_set ? refuse_late_option(name, err) : ok;
}

static bool take_set(const struct line_of_demo *line, struct error *err)
{
    struct demo *demo = line->demo;
    const char *name = text_after(line->words[0], "--") ? line->words[0] + 2 : line->words[0];
    const char *value = line->count == 2 ? line->words[1] : "";
    if (strcmp(name, "shell") == 0) {
        demo->shell = value;
        return *value || fail(err, "expected: set shell NAME");
    }
    if (strcmp(name, "clock") == 0) {
        demo->has_real_clock = text_choice("steady|real", value) == 1;
        return text_choice("steady|real", value) >= 0 ||
               fail(err, "expected: set clock steady|real");
    }
    if (strcmp(name, "status") == 0) {
        demo->status = value;
        return expected_status_parse(value, &(int){0}, err);
    }
    if (strcmp(name, "no-command") == 0) {
        demo->hides_command = true;
        return line->count == 1 || fail(err, "expected: set no-command");
    }
    return set_option(line, name, err) &&
           (strcmp(name, "theme") != 0 || theme_check_choice(value, err));
}

static bool take_require(const struct line_of_demo *line, struct error *err)
{
    (void)err;
    for (size_t i = 0; i < line->count; i++) {
        words_add(&line->demo->required, line->words[i]);
        words_add(&line->demo->required, line->where);
    }
    return true;
}

static bool take_env(const struct line_of_demo *line, struct error *err)
{
    for (size_t i = 0; i < line->count; i++) {
        if (!strchr(line->words[i], '=') || *line->words[i] == '=')
            return fail(err, "expected: env KEY=VALUE");
        words_add(&line->demo->launch.env, line->words[i]);
    }
    return true;
}

static bool take_output(const struct line_of_demo *line, struct error *err)
{
    for (size_t i = 0; i < line->count; i++) {
        if (!output_check_name(line->demo, line->words[i], err))
            return false;
        demo_add_output(line->demo, line->words[i]);
    }
    return true;
}

static bool take_command(const struct line_of_demo *line, struct error *err)
{
    if (line->demo->launch.command.count > 0)
        return fail(err, "a demo has one command");
    for (size_t i = 0; i < line->count; i++)
        words_add(&line->demo->launch.command, line->words[i]);
    return true;
}

/* The file is looked for beside the one that includes it, and then in the working directory. */
static bool take_source(const struct line_of_demo *line, struct error *err)
{
    const char *path = line->reading->path;
    const char *name = line->words[0];
    char *beside = demo_own(line->demo, path_beside(path, name));
    line->reading->source = access(beside, F_OK) == 0 ? beside : name;
    return line->reading->depth < DEEPEST_SOURCE ||
           fail(err, "source is nested over %d deep; does %s include itself?", DEEPEST_SOURCE,
                name);
}

static bool take_caption(const struct line_of_demo *line, struct error *err)
{
    (void)err;
    step_add_caption(line->demo, line->where, line->words[0]);
    return true;
}

static bool take_screenshot(const struct line_of_demo *line, struct error *err)
{
    const char *late = *line->reading->late_option;
    return late ? refuse_late_option(late, err)
                : screenshot_read(line->demo, line->where, line->all, err);
}

static bool take_speed(const struct line_of_demo *line, struct error *err)
{
    double speed;
    if (!speed_parse(line->words[0], &speed, err))
        return false;
    step_add_speed(line->demo, line->where, speed);
    return true;
}

static const struct directive {
    const char *verb, *usage;
    bool takes_many;
    bool (*take)(const struct line_of_demo *line, struct error *err);
} directives[] = {
    {"set", "OPTION [VALUE]", true, take_set},
    {"require", "PROGRAM...", true, take_require},
    {"env", "KEY=VALUE...", true, take_env},
    {"output", "FILE...", true, take_output},
    {"command", "ARG...", true, take_command},
    {"source", "FILE", false, take_source},
    {"caption", "'TEXT'", false, take_caption},
    {"screenshot", "FILE [OPTIONS]", true, take_screenshot},
    {"speed", "X", false, take_speed},
};

static bool take_directive(const struct directive *directive, struct reading *reading,
                           const char *where, const struct words *words, struct error *err)
{
    const struct line_of_demo line = {
        reading,          reading->demo,    demo_own(reading->demo, mem_string(where)),
        words->items + 1, words->count - 1, words};
    bool may_be_bare = directive->take == take_screenshot;
    if ((line.count == 0 && !may_be_bare) || (line.count > 1 && !directive->takes_many))
        return fail(err, "expected: %s %s", directive->verb, directive->usage);
    return directive->take(&line, err);
}

static bool take_line(void *user, const char *where, const char *text, struct error *err)
{
    struct reading *reading = user;
    struct demo *demo = reading->demo;
    struct words words = {0};
    const struct directive *directive = NULL;
    bool ok = quoting_split(demo_own(demo, mem_string(text)), &words, err);
    for (size_t i = 0; ok && words.count > 0 && i < COUNT_OF(directives); i++)
        if (strcmp(directives[i].verb, words.items[0]) == 0)
            directive = &directives[i];
    reading->source = NULL;
    ok = ok && (!directive || take_directive(directive, reading, where, &words, err));
    words_free(&words);
    if (!ok)
        return error_prefix(err, "%s", where);
    if (!directive)
        return script_add_step(&demo->script, where, text, err);
    const char *sourced = reading->source ? demo_read_text(demo, reading->source, err) : "";
    struct reading inner = {demo, reading->source, reading->depth + 1,
                            .late_option = reading->late_option};
    return sourced ? script_each_line(inner.path, 1, sourced, take_line, &inner, err)
                   : error_prefix(err, "%s", where);
}

static bool drives(const struct demo *demo)
{
    for (size_t i = 0; i < demo->script.count; i++) {
        const struct op *op = demo->script.steps[i].verb.op;
        if (!(op->traits & OP_TAKES_NO_TIME) || op == op_named("sleep"))
            return true;
    }
    return false;
}

bool reel_file_finish(struct demo *demo, struct error *err)
{
    const struct script *script = &demo->script;
    bool runs = false;
    for (size_t i = 0; i < script->count; i++) {
        struct verb *verb = &script->steps[i].verb;
        if (!(verb->op->traits & OP_RUNS))
            continue;
        if (!verb->has_status && demo->status)
            expected_status_parse(demo->status, &verb->status, err);
        verb->has_status = demo->needs_marks = runs = true;
    }
    if (!demo->line && (demo->hides_command || (demo->status && !runs)))
        return fail(err, "%s: `set %s` goes with a page's picture of one command%s", demo->name,
                    demo->hides_command ? "no-command" : "status",
                    demo->hides_command ? "" : ", or with `run`");
    if (!drives(demo) && demo->launch.command.count > 0)
        return script_add_step(&demo->script, demo->name, "wait --exit --timeout 24:00:00", err);
    /* A last caption needs time to be read. */
    const struct verb *last = script->count ? &script->steps[script->count - 1].verb : NULL;
    if (last && strcmp(last->op->name, "caption") == 0 && *json_text(last->request, "text"))
        step_add_sleep(demo, demo->name, DEFAULT_HOLD);
    return true;
}

bool reel_file_read_lines(struct demo *demo, const char *path, int first_line, const char *text,
                          struct error *err)
{
    struct reading reading = {demo, path, .late_option = &(const char *){NULL}};
    return script_each_line(path, first_line, text, take_line, &reading, err);
}

bool reel_file_read(struct demo *demo, const char *path, const char *text, struct error *err)
{
    return reel_file_read_lines(demo, path, 1, text, err) && reel_file_finish(demo, err);
}
