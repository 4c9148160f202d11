/* reel-ctl complete: what a shell may offer for the word that is being typed. */
#include <ctype.h>
#include <stdlib.h>

#include "formats/base/job.h"
#include "formats/base/process.h"
#include "formats/base/text.h"
#include "formats/store/registry.h"
#include "formats/store/run_list.h"
#include "formats/theme.h"
#include "record/cli/ctl_commands.h"

#define TIMEOUT (5 * SECOND)
#define READERS "reel-replay|reel-snap|reel-export"

struct completion {
    const char *self, *tool, *verbs;
    const char *typed;     /* the start of the word */
    const char *prefix;    /* "--theme=", when that stands before it */
    cJSON *options;        /* of the tool, or of its verb */
    struct words operands; /* those before the word */
    const cJSON *open;     /* the option that the word is a value of */
    int values_given;      /* of that option */
    bool options_are_over;
};

static void offer(const struct completion *completion, const char *word, const char *description)
{
    if (text_starts_with(word, completion->typed) && text_is_one_line(word, strlen(word)))
        printf("%s%s\t%s\n", completion->prefix, word, description);
}

static void offer_files(void)
{
    puts("\t");
}

/* What another of our tools prints; NULL if that is not JSON. */
static cJSON *ask_tool(const struct completion *completion, const char **argv)
{
    struct job job = {0};
    char *path = process_path_beside(completion->self, argv[0]);
    argv[0] = path;
    cJSON *answer = job_run(&job, (struct job_plan){argv, .timeout = TIMEOUT})
                        ? json_parse(buf_string(&job.output), job.output.length)
                        : NULL;
    job_free(&job);
    free(path);
    return answer;
}

static void offer_session(const char *name, void *completion)
{
    offer(completion, name, "live session");
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct run *)a)->name, ((const struct run *)b)->name);
}

static void offer_recordings(const struct completion *completion)
{
    struct runs runs;
    store_list_readable(&runs, NULL);
    if (runs.count > 0)
        qsort(runs.items, runs.count, sizeof *runs.items, compare_names);
    for (size_t i = 0; i < runs.count; i++)
        if (i == 0 || compare_names(&runs.items[i - 1], &runs.items[i]) != 0)
            offer(completion, runs.items[i].name, "run");
    runs_free(&runs);
    offer_files();
}

static void offer_positions(const struct completion *completion)
{
    const char *recording = completion->operands.count ? completion->operands.items[0] : NULL;
    cJSON *report =
        ask_tool(completion, (const char *[]){"reel-replay", "--info", "--format=json",
                                              "--redact-secrets", "--", recording, NULL});
    const cJSON *marker;
    cJSON_ArrayForEach (marker, json_get(report, "markers")) {
        char *position = format_string("marker:%s", json_text(marker, "label"));
        offer(completion, position, format_time(json_seconds(marker, "time")).text);
        free(position);
    }
    cJSON_Delete(report);
    offer(completion, "start", "");
    offer(completion, "end", "");
}

/* `form` is as in a synopsis: "up|down", "NAME|FILE", "POS". Capitals stand for what varies. */
static void offer_form(const struct completion *completion, const char *form)
{
    char *choices = mem_string(form);
    char *rest;
    for (char *choice = strtok_r(choices, "|[]", &rest); choice;
         choice = strtok_r(NULL, "|[]", &rest)) {
        if (islower((unsigned char)*choice) || isdigit((unsigned char)*choice))
            offer(completion, choice, "");
        else if (strcmp(choice, "POS") == 0)
            offer_positions(completion);
        else if (strcmp(choice, "RECORDING") == 0)
            offer_recordings(completion);
        else if (text_starts_with(choice, "FILE") || text_choice("DIR|PATH", choice) >= 0)
            offer_files();
    }
    free(choices);
}

static void offer_nth_form(const struct completion *completion, const char *forms, size_t nth)
{
    for (; nth > 0 && forms; nth--)
        forms = text_after(forms + strcspn(forms, " \t"), " ");
    if (!forms)
        return;
    char *form = mem_string_until(forms, " \t");
    offer_form(completion, form);
    free(form);
}

static void offer_value(struct completion *completion)
{
    if (json_is(completion->open, "name", "--cwd-of"))
        registry_sweep(offer_session, completion);
    for (size_t i = 0; json_is(completion->open, "name", "--theme") && theme_name(i); i++)
        offer(completion, theme_name(i), "theme");
    offer_nth_form(completion, json_text(completion->open, "value"), completion->values_given);
}

/* A verb, or what its synopsis has at that place. */
static void offer_verb_word(struct completion *completion)
{
    size_t place = completion->operands.count;
    for (const char *line = completion->verbs; *line; line = strchr(line, '\n') + 1) {
        const char *help = strchr(line, '\t') + 1;
        char *verb = mem_string_until(line, " \t");
        char *description = mem_string_until(help, "\n");
        bool is_given = place > 0 && strcmp(verb, completion->operands.items[0]) == 0;
        if (place == 0)
            offer(completion, verb, description);
        else if (is_given && place == 1 && text_starts_with(line + strlen(verb), " NAME"))
            registry_sweep(offer_session, completion);
        else if (is_given)
            offer_nth_form(completion, line, place);
        free(verb);
        free(description);
    }
}

static void offer_operand(struct completion *completion)
{
    if (strcmp(completion->tool, "reel-ctl") == 0)
        offer_verb_word(completion);
    else if (text_choice(READERS, completion->tool) >= 0)
        offer_recordings(completion);
    else
        offer_files();
}

static void load_options(struct completion *completion, const char *verb)
{
    cJSON_Delete(completion->options);
    completion->options =
        ask_tool(completion, (const char *[]){completion->tool, "--help", verb, NULL});
}

static const cJSON *option_named(const struct completion *completion, const char *word)
{
    const cJSON *option;
    cJSON_ArrayForEach (option, completion->options)
        if (json_is(option, "name", word) || json_is(option, "letter", word))
            return option;
    return NULL;
}

static void pass_word(struct completion *completion, const char *word)
{
    if (completion->open) {
        completion->values_given++;
    } else if (!completion->options_are_over && word[0] == '-' && word[1]) {
        completion->options_are_over = strcmp(word, "--") == 0;
        completion->open = option_named(completion, word);
        completion->values_given = 0;
    } else {
        words_add(&completion->operands, word);
        completion->options_are_over |= strcmp(completion->tool, "reel-record") == 0;
        if (strcmp(completion->tool, "reel-ctl") == 0 && completion->operands.count == 1)
            load_options(completion, word);
    }
    if (completion->values_given >= json_integer(completion->open, "values", 0))
        completion->open = NULL;
}

/* An option's name or, after its "=", its value. */
static void offer_option(struct completion *completion)
{
    size_t length = strcspn(completion->typed, "=");
    if (!completion->typed[length]) {
        const cJSON *option;
        cJSON_ArrayForEach (option, completion->options)
            offer(completion, json_text(option, "name"), json_text(option, "help"));
        return;
    }
    char *name = mem_string_part(completion->typed, length);
    char *prefix = format_string("%s=", name);
    completion->open = option_named(completion, name);
    completion->values_given = 0;
    completion->prefix = prefix;
    completion->typed += length + 1;
    offer_value(completion);
    completion->prefix = "";
    free(name);
    free(prefix);
}

bool complete_run(const char *self, const char *verbs, int count, char **words, struct error *err)
{
    if (count < 2 || text_choice(READERS "|reel-record|reel-ctl|reel-demo|reel-web", words[0]) < 0)
        return fail(err, "expected one of our tools and its words, as in: complete reel-snap --th");
    struct completion completion = {self, words[0], verbs, words[count - 1], .prefix = ""};
    setenv(OPTIONS_AS_JSON, "1", true);
    load_options(&completion, NULL);
    for (int i = 1; i < count - 1; i++)
        pass_word(&completion, words[i]);
    if (completion.open)
        offer_value(&completion);
    else if (completion.typed[0] == '-' && !completion.options_are_over)
        offer_option(&completion);
    else
        offer_operand(&completion);
    cJSON_Delete(completion.options);
    words_free(&completion.operands);
    return true;
}
