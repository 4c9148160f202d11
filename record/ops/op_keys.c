#include <stdlib.h>

#include "record/ops/input_task.h"
#include "record/ops/op_handlers.h"
#include "record/ops/replies.h"
#include "replay/term/key.h"

enum { MAX_PRESSES = 1000000 };

static double count_presses(const cJSON *request)
{
    return json_number(request, "repeat", 1) * cJSON_GetArraySize(json_get(request, "keys"));
}

micros longest_pressing(const cJSON *request)
{
    bool presses = strcmp(json_text(request, "op"), "keys") == 0;
    return presses ? micros_from_seconds(count_presses(request) *
                                         json_number(request, "delayMs", 0) / 1000)
                   : 0;
}

bool check_keys(const cJSON *request, struct error *err)
{
    const cJSON *name;
    struct key key;
    cJSON_ArrayForEach (name, json_get(request, "keys"))
        if (!key_parse(&key, name->valuestring, err))
            return false;
    return json_number(request, "repeat", 1) <= 1 || count_presses(request) <= MAX_PRESSES ||
           fail(err, "repeated keys are limited to %d presses", MAX_PRESSES);
}

/* A few keys, or one repeated, count as commands. More count as text, which may be a password. */
static char *text_of_keys(const cJSON *names, struct error *err)
{
    enum { MIN_DIFFERENT = 4 };
    struct buf text = {0};
    int different = 0;
    const cJSON *name;
    struct key key;
    cJSON_ArrayForEach (name, names) {
        bool is_text = key_parse(&key, name->valuestring, err) && key.name == KEY_CHARACTER &&
                       !(key.modifiers & NOT_FOR_TEXT);
        char spelled[UTF8_MAX + 1] = "";
        text_encode(is_text ? key.code : ' ', spelled);
        different +=
            different < MIN_DIFFERENT && *spelled != ' ' && !strstr(buf_string(&text), spelled);
        buf_add_string(&text, spelled);
    }
    if (different == MIN_DIFFERENT)
        return buf_string(&text);
    buf_free(&text);
    return NULL;
}

static bool check_spelling(struct task *task, const cJSON *names)
{
    struct buf bytes = {0};
    const cJSON *name;
    struct key key;
    cJSON_ArrayForEach (name, names)
        if (key_parse(&key, name->valuestring, &task->err) &&
            !term_encode_key(task->session->term, key, &bytes))
            break;
    buf_free(&bytes);
    return !name || fail(&task->err,
                         "a terminal has no key '%s', unless the program asks for modifyOtherKeys "
                         "or the kitty keyboard protocol",
                         name->valuestring);
}

/* Only on a line that is being typed do keys come back as text. */
static void expect_echo(struct task *task, const cJSON *names)
{
    enum question_class class = session_question(task->session).class;
    bool types_line = json_flag(task->request, "secret") ||
                      (class != CLASS_MENU && class != CLASS_PAGER && class != CLASS_SCREEN);
    struct buf text = {0};
    const cJSON *name;
    struct key key;
    cJSON_ArrayForEach (name, names) {
        if (!key_parse(&key, name->valuestring, &task->err) || key.modifiers)
            continue;
        if (key.name == KEY_ENTER || (key.name == KEY_CHARACTER && types_line))
            text_add_code(&text, key.name == KEY_ENTER ? '\n' : key.code);
    }
    input_expect_echo(task, buf_string(&text));
    buf_free(&text);
}

/* `user` is the next name, and `count` the rounds that have begun. */
static bool has_keys_left(const struct task *task, const struct input_task *input_task)
{
    return json_get(task->request, "keys")->child &&
           (input_task->user ||
            (double)input_task->count < json_number(task->request, "repeat", 1));
}

static micros press_keys(struct task *task, struct input_task *input_task)
{
    while (has_keys_left(task, input_task)) {
        micros due = input_task_await(task, input_task);
        if (!task->session->child.alive)
            return task_fail(task, COMMAND_HAS_ENDED);
        if (due)
            return due;
        const cJSON *name =
            input_task->user ? input_task->user : json_get(task->request, "keys")->child;
        struct key key;
        if (key_parse(&key, name->valuestring, &task->err))
            session_press(task->session, key);
        if (!input_task->user)
            input_task->count++;
        input_task->user = name->next;
        input_task_note_key(
            task, input_task,
            has_keys_left(task, input_task) ? request_millis(task->request, "delayMs", 0) : 0);
    }
    return 0;
}

bool op_keys(struct task *task)
{
    const cJSON *names = json_get(task->request, "keys");
    input_task_begin(task, press_keys);
    char *text = text_of_keys(names, &task->err);
    bool ok = check_spelling(task, names) && input_admit(task, "keys", "keys", "keys", text);
    free(text);
    if (ok)
        expect_echo(task, names);
    return ok;
}
