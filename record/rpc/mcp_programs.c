#include "record/rpc/mcp_programs.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/process.h"
#include "formats/base/text.h"
#include "formats/cli/cleanup.h"
#include "formats/cli/options.h"
#include "formats/cli/outfile.h"

/* clang-format off */
#define RECORDING {"name", FIELD_TEXT, "a session's name, or the path of a cast", NULL, true}
#define POSITION(key, help) {key, FIELD_TEXT, help ": 12.5, 50%, marker:LABEL, match:REGEX, ...", "--" key, false}
#define THEME {"theme", FIELD_TEXT, "dark, light, dracula, ...", "--theme", false}
#define WINDOW {"window", FIELD_FLAG, "draw a title bar", "--window", false}
#define REDACT {"redact", FIELD_WORDS, "regular expressions whose matches are masked", "--redact", false}

const struct program_tool program_tools[] = {
    {"start", "Start a command in a recorded terminal session, and return the session's name",
     "reel-record", {"--detach"},
     FIELDS({"command", FIELD_WORDS, "the program and its arguments; no shell reads them", NULL, true},
            {"name", FIELD_TEXT, "the session's name (from the command)", "--name", false},
            {"cwd", FIELD_TEXT, "the working directory", "--cwd", false},
            {"env", FIELD_WORDS, "KEY=VALUE settings", "--env", false},
            {"size", FIELD_TEXT, "COLSxROWS (120x30)", "--size", false},
            {"timeout", FIELD_TEXT, "end the command after this time, such as 10m", "--timeout", false})},
    {"snap", "Picture the screen of a live or finished session as a PNG",
     "reel-snap", {"--format=png", "--output=-"},
     FIELDS(RECORDING, POSITION("at", "the moment (the end)"), THEME, WINDOW, REDACT,
            {"crop", FIELD_TEXT, "X,Y,COLSxROWS, in cells", "--crop", false},
            {"sheet", FIELD_COUNT, "show this many moments in one picture", "--sheet", false})},
    {"grep", "Find every line that a run ever showed, with its time",
     "reel-replay", {"--redact-secrets"},
     FIELDS(RECORDING, {"pattern", FIELD_TEXT, "a regular expression", "--grep", true},
            {"ignoreCase", FIELD_FLAG, "ignore case", "--ignore-case", false},
            {"context", FIELD_COUNT, "lines around each match", "--context", false},
            POSITION("from", "start here"), POSITION("to", "end here"), REDACT)},
    {"info", "Report on a run: how it ended, its markers, its longest silences and its last lines",
     "reel-replay", {"--redact-secrets", "--info"}, FIELDS(RECORDING, REDACT)},
    {"export", "Write a clip of a run to a file",
     "reel-export", {NULL},
     FIELDS(RECORDING,
            {"output", FIELD_TEXT, "a path that ends in .gif, .svg, .cast, .mp4, .webm or .webp", "--output", true},
            POSITION("from", "start here"), POSITION("to", "end here"), THEME, WINDOW, REDACT,
            {"speed", FIELD_TEXT, "a factor, such as 1.5", "--speed", false},
            {"maxSize", FIELD_TEXT, "a budget, such as 5MB", "--max-size", false})},
    {0}};
/* clang-format on */

/* A value goes in one word with its option, so that it can never be taken for another. */
static void add_word(struct words *argv, const char *option, const cJSON *value)
{
    if (cJSON_IsTrue(value))
        words_add(argv, mem_string(option));
    else if (cJSON_IsNumber(value))
        words_add(argv, format_string("%s=%d", option, value->valueint));
    else if (cJSON_IsString(value))
        words_add(argv, format_string("%s%s%s", option, *option ? "=" : "", value->valuestring));
}

static void add_fields(struct words *argv, const struct field *fields, const cJSON *arguments,
                       bool options)
{
    for (const struct field *field = fields; field->key; field++) {
        const cJSON *value = json_get(arguments, field->key);
        const cJSON *item;
        if (!!field->usage != options)
            continue;
        add_word(argv, options ? field->usage : "", value);
        cJSON_ArrayForEach (item, value)
            add_word(argv, options ? field->usage : "", item);
    }
}

static void build_argv(struct words *argv, const struct program_tool *tool, const char *self,
                       const cJSON *arguments)
{
    char *real = strchr(self, '/') ? realpath(self, NULL) : NULL;
    int folder = real ? (int)(strrchr(real, '/') + 1 - real) : 0;
    words_add(argv, format_string("%.*s%s", folder, real ? real : "", tool->program));
    free(real);
    for (const char *const *fixed = tool->fixed; *fixed; fixed++)
        words_add(argv, mem_string(*fixed));
    add_fields(argv, tool->fields, arguments, true);
    words_add(argv, mem_string("--"));
    add_fields(argv, tool->fields, arguments, false);
}

/* Keeps one byte more than a picture may have, and says whether that was all. */
static bool read_output(FILE *from, struct buf *out)
{
    out->length += fread(buf_reserve(out, MAX_RESULT_IMAGE + 1), 1, MAX_RESULT_IMAGE + 1, from);
    return feof(from);
}

static bool run(const struct words *argv, struct buf *output, struct mcp_result *result,
                struct error *err)
{
    int channel[2];
    FILE *messages = scratch_file(err);
    bool ok = messages && private_pipe(channel, err);
    if (ok) {
        pid_t pid = process_start(argv->items, (int[]){-1, channel[1], fileno(messages)});
        ok = pid > 0 || fail(err, "cannot run %s: %s", argv->items[0], strerror(errno));
        close(channel[1]);
        FILE *from = mem_checked(fdopen(channel[0], "rb"));
        bool whole = read_output(from, output);
        fclose(from);
        result->is_error = ok && process_wait(pid) > STATUS_NO_MATCH && whole;
        rewind(messages);
        if (whole)
            read_output(messages, &result->text);
        else
            buf_add_string(&result->text, "\n[the output is over 3 MB; ask for less]");
    }
    if (messages)
        fclose(messages);
    return ok;
}

bool program_tool_run(const struct program_tool *tool, const char *self, const cJSON *arguments,
                      struct mcp_result *result, struct error *err)
{
    struct words argv = {0};
    struct buf output = {0};
    build_argv(&argv, tool, self, arguments);
    bool ok = run(&argv, strcmp(tool->name, "snap") == 0 ? &result->png : &output, result, err);
    if (result->png.length > MAX_RESULT_IMAGE) {
        result->png.length = 0;
        result->is_error = true;
    }
    buf_add(&output, result->text.data, result->text.length);
    buf_free(&result->text);
    result->text = output;
    for (size_t i = 0; i < argv.count; i++)
        free((char *)argv.items[i]);
    words_free(&argv);
    return ok;
}
