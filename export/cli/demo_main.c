/* reel-demo: runs .reel scripts, vhs tapes and the pictures of Markdown pages. */
#include <stdlib.h>

#include "export/cli/demo_jobs.h"
#include "export/cli/demo_run.h"
#include "export/demo/markdown_page.h"
#include "formats/base/text.h"
#include "formats/cli/cli.h"

static const char usage[] =
    "reel-demo [OPTIONS] FILE.reel|FILE.tape|PAGE.md...\n"
    "Runs scripted demos, and makes the pictures that Markdown pages name.\n"
    "\n"
    "Examples:\n"
    "  reel-demo tour.reel -o tour.gif\n"
    "  reel-demo README.md docs/*.md --check-content";

#define COMMON "output|check-content|dry-run|size|theme|window"

/* Outputs that share a look would each give the same warning. */
struct warning_filter {
    struct message_sink outer;
    struct map seen;
};

static void pass_once(void *user, enum message_kind kind, const char *text)
{
    struct warning_filter *filter = user;
    uint64_t key = mem_hash(text, strlen(text));
    if (kind == MESSAGE_WARNING && map_get(&filter->seen, key))
        return;
    if (kind == MESSAGE_WARNING)
        map_put(&filter->seen, key, filter);
    filter->outer.take(filter->outer.user, kind, text);
}

static void print_recipe(const struct listed_demo *listed)
{
    struct buf out = {0};
    char *recipe = mem_string(strchr(listed->recipe, '\n') + 1);
    text_add_printable(&out, listed->demo.name);
    buf_add_string(&out, ": ");
    text_add_printable(&out, listed->demo.picture);
    buf_add_char(&out, '\n');
    for (char *rest = recipe, *line; (line = strsep(&rest, "\n"));) {
        if (!line[strspn(line, " \t")])
            continue;
        buf_add_string(&out, line == recipe ? "    $ " : "    ");
        text_add_printable(&out, line + strspn(line, " \t"));
        buf_add_char(&out, '\n');
    }
    buf_flush(&out, stdout);
    buf_free(&out);
    free(recipe);
}

static int try_all(const struct demo_list *list)
{
    int status = STATUS_DONE;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i]->recipe)
            print_recipe(list->items[i]);
        int own = demo_try(&list->items[i]->demo);
        status = MAX(status, own);
    }
    return status;
}

static int run_all(const struct words *files, const struct demo_options *options)
{
    struct demo_list list = {0};
    for (size_t i = 0; i < files->count; i++)
        demo_list_add_file(&list, files->items[i], options);
    int status = STATUS_DONE;
    if (list.count == 0 && !list.has_faults)
        warn("there is no picture to make: its text must be one command in backticks");
    else if (options->dry_run)
        status = try_all(&list);
    else if (files->count == 1 && list.count == 1 && !list.items[0]->page)
        status = demo_run(&list.items[0]->demo, stdout);
    else if (list.count > 0)
        status = demo_jobs_run(&list);
    status = MAX(status, list.has_faults ? STATUS_ERROR : STATUS_DONE);
    demo_list_free(&list);
    return status;
}

static bool check_files(const struct words *files, const struct demo_options *options,
                        struct error *err)
{
    if (files->count == 0)
        return fail(err, "name a demo: FILE.reel, FILE.tape, PAGE.md or - for stdin");
    return options->outputs.count == 0 ||
           (files->count == 1 && !path_is_markdown(files->items[0])) ||
           fail(err, "-o goes with one script or tape");
}

int main(int argc, char **argv)
{
    cli_start("reel-demo");
    struct warning_filter filter = {.outer = message_sink};
    message_sink = (struct message_sink){pass_once, filter.outer.progress, &filter};
    struct demo_options options = {.clock = -1, .look = DEFAULT_LOOK};
    const struct option_group groups[] = {{"Options", demo_fields, .values = &options},
                                          {"Look", look_fields, .values = &options.look},
                                          {"Redaction", redact_fields, .values = &options.redact},
                                          {0}};
    struct words files = {0};
    struct error err;
    int status = STATUS_DONE;
    bool ok =
        cli_parse(&(struct command_line){usage, groups, .given = &options.given, .common = COMMON},
                  argc, argv, &files, &err);
    options.is_quiet = cli_is_quiet();
    if (ok && options.look.list_themes)
        cli_print_themes();
    else
        status =
            ok && check_files(&files, &options, &err) ? run_all(&files, &options) : cli_fail(&err);
    message_sink = filter.outer;
    map_free(&filter.seen, NULL);
    words_free(&files);
    words_free(&options.outputs);
    words_free(&options.given);
    redact_options_free(&options.redact);
    return cli_finish(status);
}
