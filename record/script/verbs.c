#include "record/script/verbs.h"

#include <stdlib.h>

#include "formats/base/text.h"

enum { MAX_VERB_OPTIONS = 32 };

/* The option tables are made from the operation's fields; each option fills one slot. */
struct slot {
    const struct field *field;
    bool flag;
    const char *text;
    struct words words;
};

struct parser {
    struct option_spec specs[MAX_VERB_OPTIONS];
    struct slot slots[MAX_VERB_OPTIONS];
    size_t count;
    bool json, ignore_case, no_redact_secrets;
};

static bool is_option(const struct field *field)
{
    return field->usage && text_starts_with(field->usage, "--");
}

static bool takes_name(const struct op *op)
{
    return !(op->traits & OP_NEEDS_NO_NAME);
}

static void add_flag(struct parser *parser, const char *name, const char *help, size_t offset,
                     char letter)
{
    parser->specs[parser->count++] =
        (struct option_spec){name, NULL, help, OPTION_FLAG, offset, .letter = letter};
}

static bool has_option(const struct parser *parser, const char *name)
{
    for (size_t i = 0; i < parser->count; i++)
        if (strcmp(parser->specs[i].name, name) == 0)
            return true;
    return false;
}

static void add_options(struct parser *parser, const struct field *fields)
{
    static const char *const values[] = {[FIELD_TEXT] = "TEXT",
                                         [FIELD_COUNT] = "N",
                                         [FIELD_MILLIS] = "TIME",
                                         [FIELD_WORDS] = "TEXT",
                                         [FIELD_TEXTS] = "TEXT"};
    for (const struct field *field = fields; field->key; field++) {
        if (!is_option(field) || has_option(parser, field->usage + 2))
            continue;
        const char *value =
            strstr(field->help, "regular expression") ? "REGEX" : values[field->type];
        struct slot *slot = &parser->slots[parser->count];
        enum option_kind kind = field->type == FIELD_FLAG    ? OPTION_FLAG
                                : field->type >= FIELD_WORDS ? OPTION_LIST
                                                             : OPTION_TEXT;
        char *target = kind == OPTION_FLAG   ? (char *)&slot->flag
                       : kind == OPTION_LIST ? (char *)&slot->words
                                             : (char *)&slot->text;
        slot->field = field;
        parser->specs[parser->count++] = (struct option_spec){
            field->usage + 2, value, field->help, kind, .offset = target - (char *)parser};
    }
}

static bool add_text(cJSON *request, const struct field *field, const char *word, struct error *err)
{
    struct buf text = {0};
    bool ok = true;
    if (text_choice("data|message", field->key) >= 0 && strcmp(word, "-") == 0)
        ok = buf_read_file(&text, "-", MAX_REQUEST, err);
    else
        buf_add_string(&text, word);
    if (ok && (strlen(buf_string(&text)) != text.length || !text_is_valid(text.data, text.length)))
        ok = fail(err, "%s must be UTF-8 without NUL bytes", field->usage);
    json_add_text(request, field->key, buf_string(&text));
    buf_free(&text);
    return ok;
}

static bool add_value(cJSON *request, const struct field *field, const char *word,
                      struct error *err)
{
    int64_t number;
    struct size size;
    if (field->type == FIELD_TEXT)
        return add_text(request, field, word, err);
    if (field->type == FIELD_MILLIS) {
        if (!parse_time(word, &number))
            return fail(err, "invalid %s '%s': expected a time such as 2.5 or 300ms", field->usage,
                        word);
        cJSON_AddNumberToObject(request, field->key, (double)number / MILLISECOND);
    } else if (strcmp(field->key, "cols") == 0) {
        if (!parse_size(word, &size))
            return fail(err, "invalid size '%s': expected COLSxROWS", word);
        json_add_count(request, "cols", size.cols);
        json_add_count(request, "rows", size.rows);
    } else {
        if (!parse_integer(word, 0, INT32_MAX, &number))
            return fail(err, "invalid %s '%s': expected a whole number from 0", field->usage, word);
        json_add_count(request, field->key, number);
    }
    return true;
}

static void add_words(cJSON *request, const char *key, const char *const *words, size_t count)
{
    cJSON_AddItemToObject(request, key, cJSON_CreateStringArray(words, (int)count));
}

static bool take_options(const struct parser *parser, cJSON *request, struct error *err)
{
    for (const struct slot *slot = parser->slots; slot < parser->slots + parser->count; slot++) {
        if (slot->flag)
            cJSON_AddBoolToObject(request, slot->field->key,
                                  !text_starts_with(slot->field->usage, "--no-"));
        /* A recorder of the first release takes only a string. */
        if (slot->words.count == 1 && slot->field->type == FIELD_TEXTS)
            json_add_text(request, slot->field->key, slot->words.items[0]);
        else if (slot->words.count > 0)
            add_words(request, slot->field->key, slot->words.items, slot->words.count);
        if (slot->text && !add_value(request, slot->field, slot->text, err))
            return false;
    }
    if (parser->ignore_case)
        json_add_text(request, "flags", "i");
    if (parser->no_redact_secrets)
        cJSON_DeleteItemFromObjectCaseSensitive(request, "redactSecrets");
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
    for (const struct field *field = verb->op->fields; field->key; field++) {
        if (!field->usage || is_option(field))
            continue;
        if (at == operands->count)
            return !field->required || fail(err, "%s needs %s", verb->op->name, field->usage);
        if (field->type == FIELD_WORDS) {
            add_words(verb->request, field->key, operands->items + at, operands->count - at);
            at = operands->count;
        } else if (!add_value(verb->request, field, operands->items[at++], err)) {
            return false;
        }
    }
    /* Not quoted back: it may be the second word of a password. */
    return at == operands->count ||
           fail(err, "too many arguments for %s; quote a text that has spaces", verb->op->name);
}

void verb_write_synopsis(const struct op *op, struct buf *out)
{
    buf_printf(out, "%s%s", op->name, takes_name(op) ? " NAME" : "");
    for (const struct field *field = op->fields; field->key; field++)
        if (field->usage && !is_option(field))
            buf_printf(out, " %s", field->usage);
}

static void build_parser(struct parser *parser, const struct op *op)
{
    add_options(parser, op->fields);
    if (op->traits & OP_TAKES_PATTERNS)
        add_flag(parser, "ignore-case", "in --for, --fail-on and --gone",
                 offsetof(struct parser, ignore_case), 'i');
    if (op_shared_fields(op)->key) {
        add_options(parser, op_shared_fields(op));
        add_flag(parser, "no-redact-secrets", "leave them as they are (default)",
                 offsetof(struct parser, no_redact_secrets), 0);
    }
    add_flag(parser, "json", "print the reply as it is", offsetof(struct parser, json), 0);
}

bool verb_parse(struct verb *verb, int argc, char **argv, bool in_script, struct error *err)
{
    *verb = (struct verb){.op = op_named(argv[0])};
    if (!verb->op || !(verb->op->traits & OP_IS_VERB))
        return fail(err, "unknown verb '%s' (see reel-ctl --help)", argv[0]);
    struct parser parser = {0};
    build_parser(&parser, verb->op);
    struct buf usage = {0};
    buf_add_string(&usage, "reel-ctl ");
    verb_write_synopsis(verb->op, &usage);
    buf_printf(&usage, " [OPTIONS]\n%s.", verb->op->help);
    const struct option_group groups[] = {{"Options", parser.specs, &parser}, {0}};
    struct command_line line = {in_script ? NULL : buf_string(&usage), groups, false, NULL};

    struct words operands = {0};
    verb->request = request_new(verb->op->name);
    bool ok = options_parse(&line, argc, argv, &operands, err) &&
              take_options(&parser, verb->request, err) &&
              take_operands(verb, &operands, !in_script && takes_name(verb->op), err) &&
              request_check(verb->request, err);
    if (ok && json_get(verb->request, "cred") && json_get(verb->request, "data"))
        ok = fail(err, "send takes TEXT or --cred, not both");
    verb->json = parser.json;
    if (request_shows_screen(verb->request) && !verb->json && !json_get(verb->request, "format"))
        json_add_text(verb->request, "format", "text");
    for (size_t i = 0; i < parser.count; i++)
        words_free(&parser.slots[i].words);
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
