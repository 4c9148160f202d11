#include "formats/json/json.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "formats/base/text.h"

/* cJSON's parser writes its error position to a global, so only one thread may parse at a time. */
static pthread_mutex_t parser_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_parser(void)
{
    pthread_mutex_lock(&parser_lock);
}

static void unlock_parser(void)
{
    pthread_mutex_unlock(&parser_lock);
}

/* Or an adapter's process could begin with the lock held by a thread that it does not have. */
static void guard_forks(void)
{
    pthread_atfork(lock_parser, unlock_parser, unlock_parser);
}

cJSON *json_parse(const char *text, size_t length)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *end;
    pthread_once(&once, guard_forks);
    lock_parser();
    cJSON *value = cJSON_ParseWithLengthOpts(text, length, &end, false);
    unlock_parser();
    while (value && end < text + length && *end && strchr(" \t\r\n", *end))
        end++;
    if (value && end == text + length)
        return value;
    cJSON_Delete(value);
    return NULL;
}

cJSON *json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_get(object, key));
}

double json_number(const cJSON *object, const char *key, double fallback)
{
    const cJSON *member = json_get(object, key);
    if (cJSON_IsRaw(member)) /* as json_add_seconds made it */
        return strtod(member->valuestring, NULL);
    return cJSON_IsNumber(member) ? member->valuedouble : fallback;
}

int json_integer(const cJSON *object, const char *key, int fallback)
{
    return (int)fmax(fmin(json_number(object, key, fallback), INT32_MAX), INT32_MIN);
}

micros json_seconds(const cJSON *object, const char *key)
{
    return micros_from_seconds(json_number(object, key, 0));
}

bool json_flag(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(json_get(object, key));
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
    cJSON_AddItemToObject(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void json_add_count(cJSON *object, const char *key, int64_t count)
{
    cJSON_AddItemToObject(object, key,
                          count < 0 ? cJSON_CreateNull() : cJSON_CreateNumber((double)count));
}

void json_add_seconds(cJSON *object, const char *key, micros time)
{
    cJSON_AddItemToObject(
        object, key, time < 0 ? cJSON_CreateNull() : cJSON_CreateRaw(format_seconds(time).text));
}

cJSON *json_push_object(cJSON *array)
{
    cJSON *object = mem_checked(cJSON_CreateObject());
    cJSON_AddItemToArray(array, object);
    return object;
}

void json_write_line(struct buf *out, const cJSON *value)
{
    char *text = mem_checked(cJSON_PrintUnformatted(value));
    for (size_t at = 0, length = strlen(text); at < length;) {
        if ((unsigned char)text[at] < 0x7f) {
            buf_add_char(out, text[at++]);
            continue;
        }
        uint32_t code;
        at += text_decode(text + at, length - at, &code);
        if (code < 0xa0)
            buf_printf(out, "\\u%04x", code);
        else
            text_add_code(out, code);
    }
    buf_add_char(out, '\n');
    cJSON_free(text);
}

void json_print_line(cJSON *value, FILE *file)
{
    struct buf line = {0};
    json_write_line(&line, value);
    buf_flush(&line, file);
    buf_free(&line);
    cJSON_Delete(value);
}

bool json_has_nul(const char *text, size_t length)
{
    for (size_t at = 0; at + 6 <= length; at += text[at] == '\\' ? 2 : 1)
        if (text[at] == '\\' && memcmp(text + at, "\\u0000", 6) == 0)
            return true;
    return memchr(text, '\0', length);
}

bool json_is(const cJSON *object, const char *key, const char *text)
{
    return json_text(object, key) && strcmp(json_text(object, key), text) == 0;
}

void json_add_copy(cJSON *object, const char *key, const cJSON *value)
{
    cJSON_AddItemToObject(object, key, value ? cJSON_Duplicate(value, true) : cJSON_CreateNull());
}

void json_move_members(cJSON *object, cJSON *from)
{
    while (cJSON_IsObject(from) && from->child)
        cJSON_AddItemToArray(object, cJSON_DetachItemViaPointer(from, from->child));
    cJSON_Delete(from);
}

void json_set(cJSON *object, const char *key, cJSON *value)
{
    if (json_get(object, key))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
}

void json_change_strings(cJSON *value, void (*change)(void *user, struct buf *text), void *user)
{
    struct buf stack = {0};
    for (buf_add(&stack, (void *)&value, sizeof(cJSON *)); stack.length > 0;) {
        stack.length -= sizeof(cJSON *);
        memcpy((void *)&value, stack.data + stack.length, sizeof(cJSON *));
        for (cJSON *child = value->child; child; child = child->next)
            buf_add(&stack, (void *)&child, sizeof(cJSON *));
        if (!cJSON_IsString(value))
            continue;
        struct buf text = {value->valuestring, strlen(value->valuestring),
                           strlen(value->valuestring) + 1};
        change(user, &text);
        value->valuestring = buf_string(&text);
    }
    buf_free(&stack);
}
