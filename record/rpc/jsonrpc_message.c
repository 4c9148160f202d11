#include "record/rpc/jsonrpc_message.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/json/json_string.h"

#define BLANKS " \t\r\n"

enum { ESCAPE_LENGTH = 6, FIRST_HIGH = 0xd800, FIRST_LOW = 0xdc00, PAST_LOW = 0xe000 };

/* -1 unless a \u escape stands there. */
static long escaped_code(const char *at)
{
    char digits[ESCAPE_LENGTH - 1];
    if (!text_starts_with(at, "\\u") || strnlen(at, ESCAPE_LENGTH) < ESCAPE_LENGTH)
        return -1;
    snprintf(digits, sizeof digits, "%.4s", at + 2);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static bool is_low_surrogate(long code)
{
    return code >= FIRST_LOW && code < PAST_LOW;
}

/* Every byte keeps its place. */
static void replace_bad_escapes(char *text)
{
    for (char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2) {
        long code = escaped_code(at);
        bool is_high = code >= FIRST_HIGH && code < FIRST_LOW;
        if (is_high && is_low_surrogate(escaped_code(at + ESCAPE_LENGTH)))
            at += ESCAPE_LENGTH;
        else if (code == 0 || is_high || is_low_surrogate(code))
            memset(at + 2, 'f', ESCAPE_LENGTH - 2);
    }
}

/* These walk text that is known to be JSON. */
static const char *skip_string(const char *at)
{
    const char *end = json_string_end(at);
    return *end ? end + 1 : end;
}

static const char *skip_value(const char *at)
{
    if (!is_among(*at, "\"[{"))
        return at + strcspn(at, ",]}" BLANKS);
    int depth = 0;
    do {
        depth += is_among(*at, "[{") - is_among(*at, "]}");
        at = *at == '"' ? skip_string(at) : at + 1;
    } while (depth > 0 && *at);
    return at;
}

/* cJSON takes any control character for a blank. */
static const char *skip_to_value(const char *at)
{
    while (*at && ((unsigned char)*at <= ' ' || is_among(*at, ",:")))
        at++;
    return at;
}

/* `text` is where the object begins in the original. */
static void read_id(struct message *message, const char *text)
{
    const cJSON *id = json_get(message->value, "id");
    if (!id)
        return;
    const char *at = skip_to_value(text + 1);
    for (const cJSON *member = message->value->child;; member = member->next) {
        at = skip_to_value(skip_string(at));
        if (member == id)
            break;
        at = skip_to_value(skip_value(at));
    }
    char *written = mem_string_part(at, skip_value(at) - at);
    bool is_plain = text_is_one_line(written, strlen(written));
    message->has_bad_id = !cJSON_IsString(id) && !cJSON_IsNumber(id) && !cJSON_IsNull(id);
    message->has_whole_id = cJSON_IsString(id) || (cJSON_IsNumber(id) && !strchr(written, '.'));
    if (!message->has_bad_id)
        message->id = is_plain ? cJSON_CreateRaw(written) : cJSON_Duplicate(id, false);
    free(written);
}

bool envelope_open(struct envelope *envelope, const char *text, size_t length)
{
    *envelope = (struct envelope){0};
    if (memchr(text, '\0', length) || !text_is_valid(text, length))
        return false;
    char *original = mem_string_part(text, length);
    char *mended = mem_string(original);
    replace_bad_escapes(mended);
    cJSON *root = envelope->root = json_parse(mended, length);
    envelope->is_batch = cJSON_IsArray(root);
    envelope->count = envelope->is_batch ? cJSON_GetArraySize(root) : root != NULL;
    envelope->messages = mem_alloc(envelope->count + 1, sizeof *envelope->messages);
    const char *at = skip_to_value(text_skip_bom(original)) + envelope->is_batch;
    struct message *message = envelope->messages;
    for (const cJSON *value = envelope->is_batch ? root->child : root; value; value = value->next) {
        const char *start = skip_to_value(at);
        at = skip_value(start);
        *message = (struct message){
            value, .has_bad_text = memcmp(start, mended + (start - original), at - start) != 0};
        read_id(message++, start);
    }
    free(mended);
    free(original);
    return root != NULL;
}

void envelope_free(struct envelope *envelope)
{
    for (size_t i = 0; i < envelope->count; i++)
        cJSON_Delete(envelope->messages[i].id);
    free(envelope->messages);
    cJSON_Delete(envelope->root);
}

bool id_is(const cJSON *id, const cJSON *value)
{
    cJSON *read = cJSON_IsRaw(id) ? json_parse(id->valuestring, strlen(id->valuestring))
                                  : cJSON_Duplicate(id, false);
    /* cJSON_Compare would take neighbouring large numbers for one. */
    bool is_same = cJSON_IsNumber(read) && cJSON_IsNumber(value)
                       ? read->valuedouble == value->valuedouble
                       : cJSON_Compare(read, value, true);
    cJSON_Delete(read);
    return is_same;
}
