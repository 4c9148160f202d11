#include "export/demo/reel_file.h"

#include <stdlib.h>
#include <unistd.h>

#include "export/demo/outputs.h"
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
    const char *source; /* that the line in hand asks for */
};

struct line_of_demo {
    struct reading *reading;
    struct demo *demo;
    const char *where;
    const char *const *words; /* after the verb */
    size_t count;
};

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
    return demo_set(demo, name, line->words + 1, line->count - 1, err) &&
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
    const char *path = line->words[0];
    step_add_screenshot(line->demo, line->where, path);
    return text_ends_with(path, ".png") || text_ends_with(path, ".svg") ||
           fail(err, "a screenshot's name ends in .png or .svg");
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
    {"set", "OPTION [VALUE]", true, take_set},  {"require", "PROGRAM...", true, take_require},
    {"env", "KEY=VALUE...", true, take_env},    {"output", "FILE...", true, take_output},
    {"command", "ARG...", true, take_command},  {"source", "FILE", false, take_source},
    {"caption", "'TEXT'", false, take_caption}, {"screenshot", "FILE", false, take_screenshot},
    {"speed", "X", false, take_speed},
};

static bool take_directive(const struct directive *directive, struct reading *reading,
                           const char *where, const struct words *words, struct error *err)
{
    const struct line_of_demo line = {reading, reading->demo,
                                      demo_own(reading->demo, mem_string(where)), words->items + 1,
                                      words->count - 1};
    if (line.count == 0 || (line.count > 1 && !directive->takes_many))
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
    struct reading inner = {demo, reading->source, .depth = reading->depth + 1};
    return sourced ? script_each_line(inner.path, sourced, take_line, &inner, err)
                   : error_prefix(err, "%s", where);
}

/* Adds a sleep so that a last caption can be read, and waits for a command that has no steps. */
static bool add_closing_steps(struct demo *demo, const char *path, struct error *err)
{
    const struct script *script = &demo->script;
    bool drives = false;
    for (size_t i = 0; i < script->count; i++) {
        demo->needs_marks |= script->steps[i].verb.op->traits & OP_RUNS;
        drives |= !(script->steps[i].verb.op->traits & OP_TAKES_NO_TIME) ||
                  script->steps[i].verb.op == op_named("sleep");
    }
    if (!drives && demo->launch.command.count > 0)
        return script_add_step(&demo->script, path, "wait --exit --timeout 24:00:00", err);
    const struct verb *last = script->count ? &script->steps[script->count - 1].verb : NULL;
    if (last && strcmp(last->op->name, "caption") == 0 && *json_text(last->request, "text"))
        step_add_sleep(demo, path, DEFAULT_HOLD);
    return true;
}

bool reel_file_read(struct demo *demo, const char *path, struct error *err)
{
    struct reading reading = {demo, .path = path};
    const char *text = demo_read_text(demo, path, err);
    return text && script_each_line(path, text, take_line, &reading, err) &&
           add_closing_steps(demo, path, err);
}
