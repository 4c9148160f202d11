#include "replay/adapter/adapter.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "formats/base/framing.h"
#include "formats/base/process.h"
#include "formats/base/text.h"
#include "formats/base/words.h"
#include "formats/os/linked_file.h"
#include "replay/adapter/sandbox.h"
#include "replay/query/screen_view.h"
#include "replay/term/term.h"

enum { MAX_SOURCE = 1000000 };

extern const char python_adapter[], gdb_adapter[], vim_adapter[], claude_code_adapter[];
LINK_FILE(python_adapter, "replay/adapter/python.lua");
LINK_FILE(gdb_adapter, "replay/adapter/gdb.lua");
LINK_FILE(vim_adapter, "replay/adapter/vim.lua");
LINK_FILE(claude_code_adapter, "replay/adapter/claude-code.lua");

static bool read_source(const char *name, struct buf *source, struct error *err)
{
    const char *const built_in[] = {python_adapter, gdb_adapter, vim_adapter, claude_code_adapter};
    int choice = text_choice(BUILT_IN_ADAPTERS, name);
    if (choice >= 0)
        buf_add_string(source, built_in[choice]);
    else if (access(name, F_OK) != 0)
        return fail(err, "no adapter or file named %s; built in are " BUILT_IN_ADAPTERS, name);
    else if (!buf_read_file(source, name, MAX_SOURCE, err))
        return false;
    return text_take_file(source) ||
           fail(err, "%s is not an adapter: expected Lua source in UTF-8", name);
}

/* A failure to send shows as a failure to receive the answer. */
static void ask(struct adapter *adapter, cJSON *request)
{
    struct buf text = {0};
    json_write_line(&text, request);
    for (size_t sent = 0; adapter->pid && sent < text.length;) {
        ssize_t length = send(adapter->fd, text.data + sent, text.length - sent, MSG_NOSIGNAL);
        if (length < 0 && errno != EINTR)
            break;
        sent += MAX(length, 0);
    }
    buf_free(&text);
    cJSON_Delete(request);
}

const char *adapter_program;

static pid_t start_process(int socket, volatile int *line)
{
    const int stdio[] = {socket, socket, -1};
    if (adapter_program)
        return process_start_apart((const char *[]){adapter_program, SERVE_ADAPTER, NULL}, stdio,
                                   NULL);
    pid_t pid = process_fork_apart(stdio);
    if (pid == 0) {
        sandbox_serve(line);
        _exit(0);
    }
    return pid;
}

static bool start(struct adapter *adapter, const char *source, struct error *err)
{
    int ends[2];
    void *shared =
        mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    adapter->line = mem_checked(shared == MAP_FAILED ? NULL : shared);
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return fail(err, "cannot start the adapter: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t pid = start_process(ends[1], adapter->line);
    int failure = errno;
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return fail(err, "cannot start %s: %s", adapter_program ? adapter_program : "the adapter",
                    strerror(failure));
    }
    adapter->fd = ends[0];
    adapter->pid = pid;
    cJSON *request = cJSON_CreateObject();
    json_add_text(request, "source", source);
    ask(adapter, request);
    return true;
}

bool adapter_open(struct adapter *adapter, const char *name_or_path, struct error *err)
{
    *adapter = (struct adapter){.name = mem_string(name_or_path)};
    struct buf source = {0};
    bool ok = read_source(name_or_path, &source, err) && start(adapter, buf_string(&source), err);
    buf_free(&source);
    adapter->description = ok ? adapter_receive(adapter, err) : NULL;
    return adapter->description != NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_names(cJSON *item, const char *key, const cJSON *description, bool sorts)
{
    struct words names = {0};
    const cJSON *name;
    cJSON_ArrayForEach (name, json_get(description, key))
        if (cJSON_IsString(name))
            words_add(&names, name->valuestring);
    if (sorts && names.count > 0)
        qsort((void *)names.items, names.count, sizeof *names.items, compare_names);
    cJSON *list = cJSON_AddArrayToObject(item, key);
    for (size_t i = 0; i < names.count; i++)
        cJSON_AddItemToArray(list, cJSON_CreateString(names.items[i]));
    words_free(&names);
}

/* It must also cope with the screen that every program starts on. */
static bool describe(cJSON *list, const char *name, struct error *err)
{
    struct adapter adapter;
    struct term *blank = term_new((struct size){80, 24});
    cJSON *state = NULL;
    if (adapter_open(&adapter, name, err)) {
        adapter_ask_state(&adapter, term_screen(blank), 0);
        state = adapter_receive(&adapter, err);
    }
    bool ok = state != NULL;
    cJSON *item = json_push_object(list);
    json_add_text(item, "name", name);
    add_names(item, "states", adapter.description, false);
    add_names(item, "intents", adapter.description, true);
    cJSON_Delete(state);
    term_free(blank);
    adapter_close(&adapter);
    return ok;
}

bool adapters_describe(cJSON *list, const char *only, struct error *err)
{
    char names[] = BUILT_IN_ADAPTERS;
    bool ok = !only || describe(list, only, err);
    for (char *rest = names, *name; ok && !only && (name = strsep(&rest, "|"));)
        ok = describe(list, name, err);
    return ok;
}

static void stop(struct adapter *adapter)
{
    if (!adapter->pid)
        return;
    kill(adapter->pid, SIGKILL);
    process_wait(adapter->pid);
    close(adapter->fd);
    adapter->pid = 0;
}

void adapter_close(struct adapter *adapter)
{
    stop(adapter);
    if (adapter->line)
        munmap((void *)adapter->line, sizeof(int));
    free(adapter->name);
    cJSON_Delete(adapter->description);
    *adapter = (struct adapter){0};
}

void adapter_ask_state(struct adapter *adapter, const struct screen *screen, micros time)
{
    cJSON *request = cJSON_CreateObject();
    screen_view_add_json(&(struct screen_view){.time = time}, screen,
                         cJSON_AddObjectToObject(request, "screen"));
    ask(adapter, request);
}

void adapter_ask_intent(struct adapter *adapter, const char *intent, const cJSON *args)
{
    cJSON *request = cJSON_CreateObject();
    json_add_text(request, "intent", intent);
    json_add_copy(request, "args", args);
    ask(adapter, request);
}

static cJSON *read_answer(struct adapter *adapter)
{
    struct frame_reader reader = {0};
    cJSON *answer = NULL;
    while (adapter->pid && !reader.at_end && !(answer = frame_reader_next_json(&reader)))
        frame_reader_read(&reader, adapter->fd);
    if (!answer)
        stop(adapter);
    buf_free(&reader.received);
    return answer;
}

cJSON *adapter_receive(struct adapter *adapter, struct error *err)
{
    cJSON *answer = read_answer(adapter);
    cJSON *value = cJSON_DetachItemFromObjectCaseSensitive(answer, "value");
    const char *why = answer ? json_text(answer, "error")
                             : "it was stopped, as a call may take at most 1 s of processor time";
    int line = json_integer(answer, "line", *adapter->line);
    if (!value && line > 0)
        error_set(err, STATUS_ERROR, "%s:%d: %s", adapter->name, line, why);
    else if (!value)
        error_set(err, STATUS_ERROR, "%s: %s", adapter->name, why);
    cJSON_Delete(answer);
    return value;
}

void state_add_to(cJSON *object, const cJSON *state)
{
    json_add_text(object, "state", json_text(state, "state"));
    json_add_copy(object, "evidence", json_get(state, "evidence"));
    if (cJSON_IsObject(json_get(state, "metadata")))
        json_add_copy(object, "metadata", json_get(state, "metadata"));
    else
        cJSON_AddObjectToObject(object, "metadata");
}
