/* reel-ctl adapters: lists the built-in adapters, or checks one. */
#include "formats/base/text.h"
#include "record/cli/ctl_commands.h"
#include "replay/adapter/adapter.h"

static const struct field fields[] = {{"json", NULL, "a line for each", FIELD_FLAG, .offset = 0},
                                      {0}};

static const char usage[] =
    "reel-ctl adapters [FILE] [OPTIONS]\n"
    "Lists the built-in adapters with their states and intents, or checks one.";

static void write_names(struct buf *out, const cJSON *adapter, const char *key)
{
    const cJSON *name;
    buf_printf(out, "  %-8s", key);
    cJSON_ArrayForEach (name, json_get(adapter, key)) {
        buf_add_char(out, ' ');
        text_add_printable(out, name->valuestring);
    }
    buf_add_string(out, json_get(adapter, key)->child ? "\n" : " (none listed)\n");
}

int adapters_main(const char *self, int argc, char **argv)
{
    (void)self;
    bool json = false;
    struct error err;
    struct words operands = {0};
    struct buf out = {0};
    cJSON *list = cJSON_CreateArray();
    const struct option_group groups[] = {{"Options", fields, .values = &json}, {0}};
    bool ok =
        cli_parse(&(struct command_line){usage, .groups = groups}, argc, argv, &operands, &err) &&
        (operands.count <= 1 || fail(&err, "too many arguments (see --help)")) &&
        adapters_describe(list, operands.count ? operands.items[0] : NULL, &err);
    for (const cJSON *adapter = list->child; ok && adapter; adapter = adapter->next) {
        if (json) {
            json_write_line(&out, adapter);
            continue;
        }
        text_add_printable(&out, json_text(adapter, "name"));
        buf_add_char(&out, '\n');
        write_names(&out, adapter, "states");
        write_names(&out, adapter, "intents");
    }
    buf_flush(&out, stdout);
    buf_free(&out);
    cJSON_Delete(list);
    words_free(&operands);
    return ok ? STATUS_DONE : cli_fail(&err);
}
