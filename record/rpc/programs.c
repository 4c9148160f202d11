#include "record/rpc/programs.h"

#include <stdlib.h>

#include "formats/base/process.h"
#include "formats/base/text.h"
#include "formats/cli/options.h"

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

static void add_fields(struct words *argv, const struct field *fields, const cJSON *request,
                       bool options)
{
    for (const struct field *field = fields; field->key; field++) {
        const cJSON *value = json_get(request, field->key);
        const cJSON *item;
        if (!field->usage || text_starts_with(field->usage, "--") != options)
            continue;
        add_word(argv, options ? field->usage : "", value);
        cJSON_ArrayForEach (item, value)
            add_word(argv, options ? field->usage : "", item);
    }
}

static void build_argv(struct words *argv, const char *self, const cJSON *request, bool as_text)
{
    const struct op *op = op_named(json_text(request, "op"));
    const struct program *program = &op->program;
    words_add(argv, process_path_beside(self, program->name));
    bool has_other_view = program->unless && json_text(request, program->unless);
    for (const char *const *fixed = program->fixed; *fixed && !has_other_view; fixed++)
        words_add(argv, mem_string(*fixed));
    if (!as_text && program->gives >= GIVES_OBJECT)
        words_add(argv, mem_string("--format=json"));
    if (op->traits & OP_MASKS && !json_flag(request, "redactSecrets"))
        words_add(argv, mem_string("--no-redact-secrets"));
    add_fields(argv, op_shared_fields(op), request, true);
    add_fields(argv, op->fields, request, true);
    words_add(argv, mem_string("--"));
    add_fields(argv, op->fields, request, false);
}

struct worker *program_start(struct loop *loop, const char *self, const cJSON *request,
                             bool as_text, struct error *err)
{
    struct words argv = {0};
    build_argv(&argv, self, request, as_text);
    struct worker *worker = worker_run(loop, argv.items, err);
    if (worker && as_text && op_named(json_text(request, "op"))->program.gives != GIVES_PNG)
        worker->output.to_skip = (int64_t)MIN(json_number(request, "offset", 0), 1e18);
    words_free_with_strings(&argv);
    return worker;
}

static void add_values(cJSON *reply, const struct program *program, struct buf *output)
{
    cJSON *list =
        program->gives == GIVES_OBJECT ? NULL : cJSON_AddArrayToObject(reply, program->list);
    for (const char *line = buf_string(output); *line; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        cJSON *value = json_parse(line, length);
        line += length;
        if (list)
            cJSON_AddItemToArray(list, value);
        else
            json_move_members(reply, value);
    }
}

static void add_output(cJSON *reply, const struct program *program, struct intake *output,
                       bool as_text)
{
    struct buf *text = &output->text;
    if (program->gives == GIVES_PNG) {
        struct buf encoded = {0};
        text_add_base64(&encoded, text->data, text->length);
        json_add_text(reply, "png", buf_string(&encoded));
        buf_free(&encoded);
    } else if (as_text) {
        json_add_text(reply, "text", buf_string(text));
        json_add_count(reply, "leftOut", output->left_out);
    } else if (program->gives == GIVES_NAME) {
        text->length = strcspn(buf_string(text), "\n");
        json_add_text(reply, "name", buf_string(text));
    } else if (program->gives != GIVES_FILE) {
        add_values(reply, program, text);
        if (output->left_out)
            cJSON_AddTrueToObject(reply, "truncated");
    }
}

cJSON *program_reply(struct worker *worker, const cJSON *request, bool as_text)
{
    const struct program *program = &op_named(json_text(request, "op"))->program;
    struct buf *messages = &worker->messages.text;
    if (worker->status > (program->gives == GIVES_MATCHES ? STATUS_NO_MATCH : STATUS_DONE)) {
        messages->length -= messages->length > 0;
        return reply_new(messages->length > 0 ? buf_string(messages) : "the program was killed");
    }
    if (program->gives == GIVES_PNG && worker->output.left_out)
        return reply_new("the picture is over 16 MB; ask for less");
    cJSON *reply = reply_new(NULL);
    add_output(reply, program, &worker->output, as_text);
    if (messages->length > 0)
        json_add_text(reply, "notes", buf_string(messages));
    return reply;
}
