#include "export/library/library_call.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/paths.h"
#include "formats/base/text.h"
#include "replay/adapter/adapter.h"

struct last_call {
    struct error err;
    struct buf warnings;
};

static pthread_key_t last_call_key;
static locale_t c_locale;
static char *installed_recorder; /* or NULL */

static void free_last_call(void *user)
{
    struct last_call *last = user;
    buf_free(&last->warnings);
    free(last);
}

/* The shared library is in PREFIX/lib, or in a folder of that for its architecture. */
static char *find_installed_recorder(void)
{
    static const char *const places[] = {"../bin/reel-record", "../../bin/reel-record"};
    Dl_info library;
    if (!dladdr(&last_call_key, &library) || !library.dli_fname ||
        !text_starts_with(path_file_name(library.dli_fname), "libttyreel."))
        return NULL;
    char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(places); i++) {
        char *path = path_beside(library.dli_fname, places[i]);
        found = realpath(path, NULL);
        free(path);
    }
    return found;
}

static void set_up(void)
{
    pthread_key_create(&last_call_key, free_last_call);
    c_locale = mem_checked(newlocale(LC_ALL_MASK, "C", NULL));
    installed_recorder = find_installed_recorder();
    adapter_program = installed_recorder ? installed_recorder : "reel-record";
}

static struct last_call *last_call(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    if (!pthread_getspecific(last_call_key))
        pthread_setspecific(last_call_key, mem_alloc(1, sizeof(struct last_call)));
    return pthread_getspecific(last_call_key);
}

const char *ttyreel_version(void)
{
    return TTYREEL_VERSION;
}

const char *ttyreel_error(void)
{
    return last_call()->err.message;
}

const char *ttyreel_warnings(void)
{
    return buf_string(&last_call()->warnings);
}

void ttyreel_free(void *result)
{
    free(result);
}

void library_call_begin(struct library_call *call)
{
    struct last_call *last = last_call();
    last->warnings.length = 0;
    *last->err.message = '\0';
    message_sink = message_sink_into(&last->warnings);
    call->host_locale = uselocale(c_locale);
}

bool library_call_end(struct library_call *call, bool ok)
{
    if (!ok)
        last_call()->err = call->err;
    message_sink = (struct message_sink){0};
    uselocale(call->host_locale);
    return ok;
}

cJSON *library_parse_object(const char *text, struct error *err)
{
    cJSON *object = text ? request_parse(text, strlen(text), err) : cJSON_CreateObject();
    if (!object || cJSON_IsObject(object))
        return object;
    cJSON_Delete(object);
    error_set(err, STATUS_ERROR, "parameters and options must be a JSON object, or NULL");
    return NULL;
}

struct blocking_call {
    struct loop loop;
    struct dispatcher dispatcher;
    struct rpc_call call;
};

static micros advance(void *user)
{
    struct blocking_call *blocking = user;
    micros due = rpc_call_advance(&blocking->call, &blocking->dispatcher);
    if (blocking->call.reply)
        loop_stop(&blocking->loop);
    return due;
}

static char *result_of(const struct rpc_call *call, struct error *err)
{
    if (!json_flag(call->reply, "ok")) {
        error_set(err, STATUS_ERROR, "%s", json_text(call->reply, "error"));
        return NULL;
    }
    report_details(json_text(call->reply, "notes"));
    if (call->form == AS_TEXT)
        return mem_string(json_text(call->reply, "text"));
    struct buf json = {0};
    cJSON_DeleteItemFromObjectCaseSensitive(call->reply, "ok");
    json_write_line(&json, call->reply);
    text_trim_end(&json, "\n");
    return buf_string(&json);
}

char *library_dispatch(const struct op *op, const cJSON *params, enum reply_form form,
                       struct error *err)
{
    struct blocking_call blocking = {0};
    struct loop_hook hook = {STAGE_ACT, advance, &blocking};
    char *result = NULL;
    dispatcher_open(&blocking.dispatcher, &blocking.loop,
                    installed_recorder ? installed_recorder : "");
    blocking.dispatcher.may_block = true;
    if (op_knows_fields(op, params, err) &&
        rpc_call_plan(&blocking.call, op, params, "library", err)) {
        blocking.call.form = form;
        loop_add_hook(&blocking.loop, &hook);
        loop_run(&blocking.loop);
        result = result_of(&blocking.call, err);
    }
    rpc_call_free(&blocking.call, &blocking.dispatcher);
    dispatcher_close(&blocking.dispatcher);
    loop_free(&blocking.loop);
    return result;
}
