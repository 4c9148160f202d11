#include "replay/redact/redactor.h"

#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/redact/secret_finder.h"

#define FIELD(name) .offset = offsetof(struct redact_options, name)

const struct field redact_fields[] = {
    {"redact", "REGEX", "mask matches with * (repeatable)", FIELD_LIST, FIELD(patterns),
     .key = "redact"},
    {"no-redact", "REGEX", "spare a false match (repeatable)", FIELD_LIST, FIELD(spared),
     .key = "noRedact"},
    {"redact-secrets", NULL, "mask well-known kinds of credentials", FIELD_FLAG, FIELD(secrets),
     .key = "redactSecrets"},
    {"no-redact-secrets", NULL, "leave them as they are", FIELD_UNSET, FIELD(secrets)},
    {0}};

void redact_options_free(struct redact_options *options)
{
    words_free(&options->patterns);
    words_free(&options->spared);
}

struct redactor *redactor_new(const struct redact_options *options, struct error *err)
{
    struct matcher *matcher = matcher_new(options, err);
    if (!matcher)
        return NULL;
    struct redactor *redactor = mem_alloc(1, sizeof *redactor);
    redactor->matcher = matcher;
    return redactor;
}

struct redactor *redactor_new_built_in(void)
{
    return mem_checked(redactor_new(&(struct redact_options){.secrets = true}, &(struct error){0}));
}

void redactor_free(struct redactor *redactor)
{
    if (!redactor)
        return;
    matcher_free(redactor->matcher);
    secrets_free(&redactor->secrets);
    char_set_free(&redactor->masked);
    free(redactor);
}

void redactor_absorb(struct redactor *redactor, struct findings *findings)
{
    struct finding finding;
    const char *text;
    for (size_t at = 0; (text = findings_next(findings, &at, &finding));)
        secrets_learn(&redactor->secrets, finding, text);
    for (size_t i = 0; i < findings->char_ids.count; i++)
        char_set_add_range(&redactor->masked, findings->char_ids.ranges[i]);
    findings_free(findings);
}

void redactor_learn_text(struct redactor *redactor, const char *text, enum secret_origin origin,
                         micros time)
{
    struct findings findings = {0};
    if (text)
        find_in_text(redactor->matcher, text, origin, time, &findings);
    redactor_absorb(redactor, &findings);
}

bool redactor_check(const struct redactor *redactor, uint64_t char_count, struct error *err)
{
    if (char_count > UINT32_MAX)
        return fail(err, "redaction is limited to 4 billion printed characters");
    return matcher_check(redactor->matcher, err);
}

static void mask_alone(void *redactor, struct buf *text)
{
    redactor_mask_text(redactor, "", text);
}

struct masking redactor_mask(struct redactor *redactor)
{
    char_set_sort(&redactor->masked);
    return (struct masking){&redactor->masked, mask_alone, redactor};
}

/* A match that begins in the lead is skipped: it was complete before the text came. */
static void find_hidden(struct redactor *redactor, const struct buf *whole, size_t lead,
                        bool *hidden)
{
    const struct match *matches;
    for (size_t i = 0, count = matcher_find(redactor->matcher, whole, &matches); i < count; i++)
        if (matches[i].span.start >= lead)
            memset(hidden + matches[i].span.start, true,
                   matches[i].span.end - matches[i].span.start);
    for (struct span piece = {0}; secrets_next_piece(&redactor->secrets, whole, &piece);)
        memset(hidden + piece.start, true, piece.end - piece.start);
}

void redactor_mask_text(struct redactor *redactor, const char *lead, struct buf *text)
{
    struct buf whole = {0};
    text_add_valid(&whole, lead, strlen(lead));
    size_t start = whole.length;
    text_add_valid(&whole, text->data, text->length);
    bool *hidden = mem_alloc(whole.length, sizeof *hidden);
    find_hidden(redactor, &whole, start, hidden);
    if (start > 0)
        find_hidden(redactor, &(struct buf){whole.data + start, whole.length - start, 0}, 0,
                    hidden + start);
    struct error ignored;
    bool gave_up = !matcher_check(redactor->matcher, &ignored);
    text->length = 0;
    for (size_t at = start, used; at < whole.length; at += used) {
        uint32_t code;
        used = text_decode(whole.data + at, whole.length - at, &code);
        if (gave_up || memchr(hidden + at, true, used))
            buf_add_repeated(text, CELL_MASK, code_width(code));
        else
            text_add_code(text, code);
    }
    free(hidden);
    buf_free(&whole);
}

static void mask_string(struct redactor *redactor, const char *lead, char **string)
{
    struct buf text = {*string, strlen(*string), strlen(*string) + 1};
    redactor_mask_text(redactor, lead, &text);
    *string = buf_string(&text);
}

void redactor_mask_item(struct redactor *redactor, const char *lead, cJSON *item)
{
    if (cJSON_IsString(item))
        mask_string(redactor, lead, &item->valuestring);
}

/* What would stand before the item on a command line: a program's name gives -p its meaning. */
static char *arguments_before(const cJSON *parent, const cJSON *item)
{
    enum { MAX_ARGUMENTS = 32, LONGEST_ARGUMENT = 200 };
    struct buf lead = {0};
    const cJSON *first = item;
    for (int i = 0; i < MAX_ARGUMENTS && first != parent->child && cJSON_IsString(first->prev); i++)
        first = first->prev;
    for (; first != item; first = first->next)
        buf_printf(&lead, "%.*s ", LONGEST_ARGUMENT, first->valuestring);
    if (cJSON_IsString(item) && strchr(item->valuestring, ' ') && item->prev->valuestring[0] == '-')
        buf_add_char(&lead, '\'');
    return buf_string(&lead);
}

static char *lead_of(const cJSON *parent, const cJSON *item)
{
    if (item->string)
        return format_string("\"%s\":\"", item->string);
    if (item != parent->child && cJSON_IsString(item->prev))
        return arguments_before(parent, item);
    return parent->string ? format_string("\"%s\":\"", parent->string) : mem_string("");
}

struct json_item {
    cJSON *parent, *item;
};

/* Appends an item for each value at any depth, every container before what is in it. */
static void list_values(const cJSON *root, struct buf *visits)
{
    buf_add(visits, &(struct json_item){NULL, (cJSON *)root}, sizeof(struct json_item));
    for (size_t i = 0; i < visits->length / sizeof(struct json_item); i++) {
        cJSON *parent = ((struct json_item *)visits->data)[i].item;
        cJSON *item;
        cJSON_ArrayForEach (item, parent) {
            bool is_ours =
                i == 0 && item->string && text_choice("ts|type|source", item->string) >= 0;
            if (!is_ours || !cJSON_IsString(item))
                buf_add(visits, &(struct json_item){parent, item}, sizeof(struct json_item));
        }
    }
}

void redactor_learn_json(struct redactor *redactor, const cJSON *value, enum secret_origin origin,
                         micros time)
{
    struct buf list = {0};
    list_values(value, &list);
    const struct json_item *visits = (const struct json_item *)list.data;
    for (size_t i = 1; i < list.length / sizeof *visits; i++) {
        const char *text = cJSON_GetStringValue(visits[i].item);
        if (!text)
            continue;
        char *lead = lead_of(visits[i].parent, visits[i].item);
        char *labelled = format_string("%s%s", lead, text);
        redactor_learn_text(redactor, text, origin, time);
        redactor_learn_text(redactor, labelled, origin, time);
        free(labelled);
        free(lead);
    }
    buf_free(&list);
}

/* Backwards, so that each lead is still as it was. */
void redactor_mask_json(struct redactor *redactor, cJSON *object)
{
    struct buf list = {0};
    list_values(object, &list);
    const struct json_item *visits = (const struct json_item *)list.data;
    for (size_t i = list.length / sizeof *visits - 1; i > 0; i--) {
        cJSON *item = visits[i].item;
        char *lead = lead_of(visits[i].parent, item);
        redactor_mask_item(redactor, lead, item);
        if (item->string && visits[i].parent != object)
            mask_string(redactor, "", &item->string);
        free(lead);
    }
    buf_free(&list);
}

void redactor_report(const struct redactor *redactor)
{
    if (!redactor)
        return;
    redact_report(secrets_total(&redactor->secrets));
    if (redactor->secrets.is_full)
        warn("there are over %s of secrets; the rest are masked only where a pattern matches them",
             format_bytes(MAX_SECRET_BYTES).text);
}

void redact_report(size_t count)
{
    if (count > 0)
        inform("masked %zu secret%s", count, count == 1 ? "" : "s");
}
