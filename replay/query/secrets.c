/* What redaction found, without the values. */
#include "formats/base/message.h"
#include "replay/query/handlers.h"

/* Other secrets may have been found between its lines. */
static int64_t measure_key(const struct secrets *secrets, size_t number)
{
    int64_t length = secrets->items[number].finding.length;
    while (++number < secrets->count) {
        struct finding finding = secrets->items[number].finding;
        if (finding.goes_on)
            length += finding.length;
        else if (finding.kind == KIND_KEY_BLOCK)
            break;
    }
    return length;
}

static void print_secret(const struct secrets *secrets, size_t number,
                         const struct query_request *request)
{
    static const char *const origins[] = {"screen", "title",   "marker", "header",
                                          "log",    "command", "link"};
    struct finding finding = secrets->items[number].finding;
    int64_t length = finding.kind == KIND_KEY_BLOCK ? measure_key(secrets, number) : finding.length;
    if (request->format != VIEW_JSON) {
        fprintf(request->out, "%*s  %-13s  %-6s  %lld bytes\n", TIME_COLUMN,
                format_time(finding.time).text, kind_name(finding.kind), origins[finding.origin],
                (long long)length);
        return;
    }
    cJSON *object = cJSON_CreateObject();
    json_add_seconds(object, "time", finding.time);
    json_add_text(object, "kind", kind_name(finding.kind));
    json_add_text(object, "where", origins[finding.origin]);
    json_add_count(object, "length", length);
    json_print_line(object, request->out);
}

bool query_secrets(const struct query_request *request, struct error *err)
{
    (void)err;
    const struct redactor *redactor = request->excerpt->redactor;
    for (size_t i = 0; i < redactor->secrets.count; i++)
        if (!redactor->secrets.items[i].finding.goes_on)
            print_secret(&redactor->secrets, i, request);
    if (redactor->secrets.count == 0)
        inform("no secrets were found");
    return true;
}
