#include "record/script/verbs.h"

#include "formats/base/text.h"

#define COMMON_IN_WAIT "command|for|fail-on|since-input|gone|state|stable|prompt|exit|timeout|json"

static bool is_operand(const struct field *field)
{
    return field->value && !field->name;
}

static bool takes_name(const struct op *op)
{
    return !(op->traits & OP_NEEDS_NO_NAME);
}

static bool add_stdin(cJSON *request, const struct field *field, struct error *err)
{
    struct buf text = {0};
    bool ok = buf_read_file(&text, "-", MAX_REQUEST, err) &&
              ((strlen(buf_string(&text)) == text.length &&
                field_parse_to_json(field, request, text.data, err)) ||
               fail(err, "%s must be UTF-8 without NUL bytes", field->value));
    buf_free(&text);
    return ok;
}

static bool add_operand(cJSON *request, const struct field *field, const char *word,
                        struct error *err)
{
    struct size size;
    if (text_choice("data|message", field->key) >= 0 && strcmp(word, "-") == 0)
        return add_stdin(request, field, err);
    /* A text is not quoted back, as it may be a password. */
    if (field->type == FIELD_TEXT)
        return field_parse_to_json(field, request, word, err) ||
               error_prefix(err, "invalid %s", field->value);
    if (strcmp(field->key, "cols") != 0)
        return field_parse_to_json(field, request, word, err) ||
               error_prefix(err, "invalid %s '%s'", field->value, word);
    if (!parse_size(word, &size))
        return fail(err, "invalid size '%s': expected COLSxROWS", word);
    json_add_count(request, "cols", size.cols);
    json_add_count(request, "rows", size.rows);
    return true;
}

static bool take_operands(struct verb *verb, const struct words *operands, bool named,
                          struct error *err)
{
    size_t at = 0;
    if (named && operands->count == 0)
        return fail(err, "%s needs the NAME of a session", verb->op->name);
    if (named)
        verb->session = operands->items[at++];
    for (const struct field *field = verb->op->fields; field->type; field++) {
        if (!is_operand(field))
            continue;
        if (at == operands->count)
            return !field->required || fail(err, "%s needs %s", verb->op->name, field->value);
        for (size_t end = field->type == FIELD_LIST ? operands->count : at + 1; at < end; at++)
            if (!add_operand(verb->request, field, operands->items[at], err))
                return false;
    }
    /* Not quoted back: it may be the second word of a password. */
    return at == operands->count ||
           fail(err, "too many arguments for %s; quote a text that has spaces", verb->op->name);
}

void verb_write_synopsis(const struct op *op, struct buf *out)
{
    buf_printf(out, "%s%s", op->name, takes_name(op) ? " NAME" : "");
    for (const struct field *field = op->fields; field->type; field++)
        if (is_operand(field))
            buf_printf(out, " %s", field->value);
}

bool expected_status_parse(const char *text, int *status, struct error *err)
{
    int64_t number = ANY_STATUS;
    if (strcmp(text, "any") != 0 && !parse_integer(text, 0, UINT8_MAX, &number))
        return fail(err, "invalid --status '%s': expected a number from 0 to 255, or any", text);
    *status = (int)number;
    return true;
}

bool verb_parse(struct verb *verb, int argc, char **argv, argument_parser *parse, struct error *err)
{
    static const struct field json[] = {
        {"json", NULL, "print the reply as it is", .type = FIELD_FLAG}, {0}};
    static const struct field ignore_case[] = {
        {"ignore-case", NULL, "in --for, --fail-on and --gone", FIELD_FLAG, .letter = 'i'}, {0}};
    static const struct field expectation[] = {
        {"status", "N|any", "the status to expect", .type = FIELD_TEXT}, {0}};
    const struct op *op = op_named(argv[0]);
    *verb = (struct verb){.op = op};
    if (!op || !(op->traits & OP_IS_VERB))
        return fail(err, "unknown verb '%s' (see reel-ctl --help-all)", argv[0]);
    verb->request = request_new(op->name);

    struct buf usage = {0};
    buf_add_string(&usage, "reel-ctl ");
    verb_write_synopsis(op, &usage);
    buf_printf(&usage, " [OPTIONS]\n%s.", op->help);
    bool ignores_case = false;
    const char *status = NULL;
    bool is_scripted_run = !parse && op->traits & OP_RUNS;
    const struct option_group groups[] = {
        {"Options", op->fields, .object = verb->request},
        {NULL, op_shared_fields(op), .object = verb->request},
        {NULL, json, .values = &verb->json},
        is_scripted_run
            ? (struct option_group){NULL, expectation, .values = &status}
            : (struct option_group){NULL, op->traits & OP_TAKES_PATTERNS ? ignore_case : NULL,
                                    .values = &ignores_case},
        {0}};
    struct words operands = {0};
    bool ok = (parse ? parse : arguments_parse)(
        &(struct command_line){buf_string(&usage), groups,
                               .common = op->traits & OP_TAKES_PATTERNS ? COMMON_IN_WAIT : NULL},
        argc, argv, &operands, err);
    if (ignores_case)
        json_set(verb->request, "flags", cJSON_CreateString("i"));
    verb->has_status = status != NULL;
    ok = ok && (!status || expected_status_parse(status, &verb->status, err)) &&
         take_operands(verb, &operands, parse && takes_name(op), err) &&
         request_check(verb->request, err);
    if (ok && json_get(verb->request, "cred") && json_get(verb->request, "data"))
        ok = fail(err, "send takes TEXT or --cred, not both");
    if (request_shows_screen(verb->request) && !verb->json && !json_get(verb->request, "format"))
        json_add_text(verb->request, "format", "text");
    words_free(&operands);
    buf_free(&usage);
    return ok;
}

void verb_write_info(const cJSON *reply, struct buf *out)
{
    const cJSON *member;
    cJSON_ArrayForEach (member, reply) {
        if (strcmp(member->string, "ok") == 0 || cJSON_IsNull(member) ||
            (cJSON_IsObject(member) && !member->child))
            continue;
        buf_printf(out, "%-10s ", member->string);
        if (cJSON_IsString(member)) {
            text_add_printable(out, member->valuestring);
            buf_add_char(out, '\n');
        } else {
            json_write_line(out, member);
        }
    }
}
