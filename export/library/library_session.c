/* The library's sessions. Each is a process of its own, so a handle is only its name. */
#include <stdlib.h>

#include "export/library/library_call.h"

struct ttyreel_session {
    char *name;
};

static char *send_request(const char *name, const char *op_name, const char *text,
                          struct error *err)
{
    const struct op *op = op_named(op_name);
    if (!op || op->traits & (OP_STREAMS | OP_NOTIFIES)) {
        error_set(err, STATUS_ERROR,
                  op ? "'%s' never ends; use \"wait\" and \"read\""
                     : "unknown request '%s' (see reel-ctl --help-all)",
                  op_name ? op_name : "");
        return NULL;
    }
    cJSON *params = library_parse_object(text, err);
    bool ok = params && (!name || !json_get(params, "name") ||
                         fail(err, "\"name\" is not a parameter: the handle names the session"));
    if (ok && name)
        json_add_text(params, "name", name);
    char *reply = ok ? library_dispatch(op, params, AS_JSON, err) : NULL;
    cJSON_Delete(params);
    return reply;
}

/* From the reply of an operation that names the session, which it frees. */
static ttyreel_session *session_of(char *reply)
{
    if (!reply)
        return NULL;
    cJSON *object = json_parse(reply, strlen(reply));
    ttyreel_session *session = mem_alloc(1, sizeof *session);
    session->name = mem_string(json_text(object, "name"));
    cJSON_Delete(object);
    free(reply);
    return session;
}

ttyreel_session *ttyreel_session_start(const char *params)
{
    struct library_call call;
    library_call_begin(&call);
    ttyreel_session *session = session_of(send_request(NULL, "start", params, &call.err));
    library_call_end(&call, session != NULL);
    return session;
}

ttyreel_session *ttyreel_session_open(const char *name)
{
    struct library_call call;
    library_call_begin(&call);
    ttyreel_session *session = session_of(send_request(name, "info", NULL, &call.err));
    library_call_end(&call, session != NULL);
    return session;
}

const char *ttyreel_session_name(const ttyreel_session *session)
{
    return session->name;
}

char *ttyreel_session_request(ttyreel_session *session, const char *request, const char *params)
{
    struct library_call call;
    library_call_begin(&call);
    char *reply = send_request(session ? session->name : NULL, request, params, &call.err);
    library_call_end(&call, reply != NULL);
    return reply;
}

void ttyreel_session_close(ttyreel_session *session)
{
    if (session)
        free(session->name);
    free(session);
}
