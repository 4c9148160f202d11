/*
 * What the library's functions share: their error, their warnings, and the way to the dispatcher.
 */
#ifndef EXPORT_LIBRARY_LIBRARY_CALL_H
#define EXPORT_LIBRARY_LIBRARY_CALL_H

#include "export/library/ttyreel.h"
#include "formats/base/message.h"
#include "formats/os/thread_locale.h"
#include "record/rpc/rpc_call.h"

/* One call by the host program. Meanwhile the thread has the C locale, and keeps its messages. */
struct library_call {
    struct error err;
    locale_t host_locale;
};

void library_call_begin(struct library_call *call);

/* Returns `ok`. If that is false, call->err becomes the thread's error. */
bool library_call_end(struct library_call *call, bool ok);

/* A new object, which is empty for NULL; or NULL. */
cJSON *library_parse_object(const char *text, struct error *err);

/*
 * Carries out an operation or a query as a server would. Returns its reply as JSON, or with AS_TEXT
 * the query's text, for the caller to free; or NULL.
 */
char *library_dispatch(const struct op *op, const cJSON *params, enum reply_form form,
                       struct error *err);

#endif
