#include "export/demo/demo_list.h"

#include <stdlib.h>

#include "export/demo/markdown_page.h"
#include "export/demo/outputs.h"
#include "export/demo/reel_file.h"
#include "export/demo/screenshots.h"
#include "export/demo/steps.h"
#include "export/demo/tape.h"
#include "formats/base/message.h"
#include "formats/base/paths.h"
#include "formats/base/text.h"
#include "formats/base/working_folder.h"
#include "record/capture.h"

enum { MAX_PAGE = 16000000 };

#define FIELD(name) .offset = offsetof(struct demo_options, name)

const struct field demo_fields[] = {
    {"output", "FILE", "instead of the demo's own outputs (repeatable)", FIELD_LIST, FIELD(outputs),
     'o'},
    {"check", NULL, "write nothing; exit 1 if an output is out of date", FIELD_FLAG, FIELD(check)},
    {"check-content", NULL, "the same by what it shows, however it was drawn or timed", FIELD_FLAG,
     FIELD(checks_content)},
    {"dry-run", NULL, "only check the files, and list a page's commands", FIELD_FLAG,
     FIELD(dry_run)},
    {"clock", "steady|real", "time as the steps have it, or as it passes", FIELD_CHOICE,
     FIELD(clock)},
    {"size", "COLSxROWS", "the screen (80x24)", FIELD_SIZE, FIELD(size)},
    {0}};

static void apply_options(struct demo *demo, const struct demo_options *options)
{
    struct export_options *clip = &demo->clip;
    if (options->outputs.count > 0)
        clip->outputs.count = 0;
    for (size_t i = 0; i < options->outputs.count; i++)
        demo_add_output(demo, options->outputs.items[i]);
    fields_copy_given(look_fields, &options->given, &clip->look, &options->look);
    fields_copy_given(redact_fields, &options->given, &demo->redact, &options->redact);
    for (size_t i = 0; i < options->given.count; i++)
        if (!fields_find_name(demo_fields, options->given.items[i]))
            words_add(&demo->given, options->given.items[i]);
    if (options->clock >= 0)
        demo->has_real_clock = options->clock;
    if (options->size.cols)
        demo->launch.size = options->size;
    demo->checks_content = options->checks_content;
    clip->check = options->check || options->checks_content;
    clip->look.has_svg_beside = true;
    demo->script.hides_run_output = options->is_quiet || clip->check || demo->picture;
}

static bool prepare(struct listed_demo *listed, const char *path,
                    const struct demo_options *options, struct error *err)
{
    struct demo *demo = &listed->demo;
    size_t own_count = demo->given.count;
    apply_options(demo, options);
    if (!outputs_exist(demo))
        warn("%s names no output; add one, or give -o FILE", demo->name);
    /* A tape's settings, or a demo's with other outputs than its own, need not apply. */
    size_t skipped = demo->is_tape || options->outputs.count > 0 ? own_count : 0;
    const struct words settings = {skipped ? demo->given.items + skipped : demo->given.items,
                                   .count = demo->given.count - skipped};
    const struct export_options without_outputs = {.timeline = demo->clip.timeline};
    if (!outputs_check(demo, path, err) || !export_options_check(&without_outputs, err) ||
        !launch_options_check(&demo->launch, err) ||
        !excerpt_check(&(struct excerpt_plan){0}, &(struct input_options){.redact = demo->redact},
                       err) ||
        !look_options_configure(&demo->clip.look, &listed->config, &demo->given, err))
        return error_prefix(err, "%s", demo->name);
    return screenshots_check(demo, err) &&
           (outputs_check_settings(demo, &settings, err) || error_prefix(err, "%s", demo->name));
}

static struct listed_demo *new_demo(char *name)
{
    struct listed_demo *listed = mem_alloc(1, sizeof *listed);
    demo_init(&listed->demo);
    listed->demo.name = demo_own(&listed->demo, name);
    return listed;
}

static void free_demo(struct listed_demo *listed)
{
    demo_free(&listed->demo);
    config_free(&listed->config);
    free(listed);
}

static uint64_t key_of_output(const char *path)
{
    char *located = working_folder_locate(path);
    const char *name = located ? located : path;
    uint64_t key = mem_hash(name, strlen(name));
    free(located);
    return key;
}

/* Demos run side by side, so two that write one file would race. */
static bool claim_outputs(struct demo_list *list, struct listed_demo *listed, struct error *err)
{
    struct words paths = {0};
    outputs_list(&listed->demo, &paths);
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        const struct listed_demo *other = map_get(&list->makers, key_of_output(paths.items[i]));
        ok = !other || fail(err, "%s: %s is also made, in another way, by %s", listed->demo.name,
                            paths.items[i], other->demo.name);
    }
    for (size_t i = 0; ok && i < paths.count; i++)
        map_put(&list->makers, key_of_output(paths.items[i]), listed);
    words_free(&paths);
    return ok;
}

static void report_fault(struct demo_list *list, const struct error *err)
{
    report_error(err);
    list->has_faults = true;
}

/* Takes over the demo. */
static void add(struct demo_list *list, struct listed_demo *listed, bool is_good, struct error *err)
{
    if (!is_good || !claim_outputs(list, listed, err)) {
        report_fault(list, err);
        free_demo(listed);
        return;
    }
    list->items =
        mem_grow(list->items, &list->capacity, list->count + 1, sizeof(struct listed_demo *));
    list->items[list->count++] = listed;
}

static bool makes(const struct demo *demo, const char *path)
{
    struct words paths = {0};
    outputs_list(demo, &paths);
    bool found = false;
    for (size_t i = 0; i < paths.count; i++)
        found |= key_of_output(paths.items[i]) == key_of_output(path);
    words_free(&paths);
    return found;
}

/* With no steps of its own, the picture's text is its command. */
static bool add_command(struct demo *demo, const char *line, struct error *err)
{
    if (!line[strspn(line, " ")])
        return fail(err, "the picture has neither steps nor a command");
    if (!path_has_ending(demo->picture, "png|svg")) {
        capture_forbid_pagers(&demo->launch.env);
        step_add_typed_command(demo, demo->name, line);
        return true;
    }
    demo->line = line;
    demo_add_screenshot(demo, demo->name, demo->picture);
    return (demo->script.count == 0 && demo->clip.outputs.count == 0) ||
           fail(err, "a still of one command takes only `set`, `env` and `require`");
}

static bool has_own_steps(const struct demo *demo)
{
    for (size_t i = 0; i < demo->script.count; i++) {
        const struct op *op = demo->script.steps[i].verb.op;
        if (!(op->traits & OP_TAKES_NO_TIME) && strcmp(op->name, "screenshot") != 0)
            return true;
    }
    return demo->launch.command.count > 0;
}

static bool read_picture(struct listed_demo *listed, struct page_picture *picture,
                         struct error *err)
{
    struct demo *demo = &listed->demo;
    demo->picture = demo_own(demo, mem_string(picture->path));
    if (!path_has_ending(demo->picture, "png|svg|gif|webp|mp4|webm"))
        return fail(err, "%s: cannot make %s: end it in png, svg, gif, webp, mp4 or webm",
                    demo->name, demo->picture);
    if (picture->title)
        demo_set(demo, "title", (const char *[]){demo_own(demo, mem_string(picture->title))}, 1,
                 err);
    if (!reel_file_read_lines(demo, listed->page, picture->script_line,
                              buf_string(&picture->script), err))
        return false;
    bool has_steps = has_own_steps(demo);
    if (!has_steps && !add_command(demo, demo_own(demo, mem_string(picture->text)), err))
        return error_prefix(err, "%s", demo->name);
    if (!reel_file_finish(demo, err))
        return false;
    if (!makes(demo, demo->picture) && path_has_ending(demo->picture, "png"))
        step_add_screenshot(demo, demo->name, demo->picture);
    else if (!makes(demo, demo->picture))
        demo_add_output(demo, demo->picture);
    listed->recipe =
        demo_own(demo, format_string("%s\n%s\n%s", picture->title ? picture->title : "",
                                     has_steps ? "" : picture->text, picture->script.data));
    return true;
}

static void add_page(struct demo_list *list, const char *path, const struct demo_options *options)
{
    struct buf text = {0};
    struct page_pictures pictures = {0};
    struct error err;
    if (buf_read_file(&text, path, MAX_PAGE, &err) &&
        (text_take_file(&text) || fail(&err, "%s is not a page: expected text in UTF-8", path)))
        markdown_page_read(&pictures, path, text.data);
    else
        report_fault(list, &err);
    for (size_t i = 0; i < pictures.count; i++) {
        struct page_picture *picture = &pictures.items[i];
        struct listed_demo *listed = new_demo(format_string("%s, line %d", path, picture->line));
        listed->page = path;
        bool is_good = read_picture(listed, picture, &err);
        const struct listed_demo *other = map_get(&list->makers, key_of_output(picture->path));
        if (is_good && other && other->recipe && strcmp(other->recipe, listed->recipe) == 0)
            free_demo(listed);
        else
            add(list, listed, is_good && prepare(listed, path, options, &err), &err);
    }
    page_pictures_free(&pictures);
    buf_free(&text);
}

void demo_list_add_file(struct demo_list *list, const char *path,
                        const struct demo_options *options)
{
    if (path_is_markdown(path)) {
        add_page(list, path, options);
        return;
    }
    bool is_stdin = strcmp(path, "-") == 0;
    struct listed_demo *listed = new_demo(mem_string(is_stdin ? "stdin" : path));
    struct demo *demo = &listed->demo;
    struct error err;
    const char *text = demo_read_text(demo, path, &err);
    bool is_tape = text && (is_stdin ? text_is_tape(text) : text_ends_with(path, ".tape"));
    add(list, listed,
        text && (is_tape ? tape_read : reel_file_read)(demo, demo->name, text, &err) &&
            prepare(listed, path, options, &err),
        &err);
}

void demo_list_free(struct demo_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free_demo(list->items[i]);
    free(list->items);
    map_free(&list->makers, NULL);
}
