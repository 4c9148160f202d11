/* reel-ctl config: shows the merged configuration, or checks it. */
#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/theme.h"
#include "record/autopilot/policy.h"
#include "record/cli/ctl_commands.h"
#include "replay/redact/redactor.h"

struct arguments {
    struct policy_plan plan;
    bool json;
};

#define FIELD(name) .offset = offsetof(struct arguments, name)

static const struct field fields[] = {
    {"policy", "FILE", "with this on top", FIELD_TEXT, FIELD(plan.config.policy)},
    {"no-config", NULL, "without the user's and the project's file", FIELD_FLAG,
     FIELD(plan.config.skips_files)},
    {"json", NULL, "on one line", FIELD_FLAG, FIELD(json)},
    {0}};

static const char usage[] = "reel-ctl config show|check [OPTIONS]\n"
                            "Prints the merged configuration, or looks for faults in it.";

static void write_value(struct buf *out, const cJSON *value, const cJSON *next)
{
    json_write_line(out, value);
    out->length--;
    buf_add_string(out, next ? ",\n" : "\n");
}

/* A line for each setting, and for each item of a list. */
static void write_readably(struct buf *out, const cJSON *merged)
{
    const cJSON *member;
    buf_add_string(out, "{\n");
    cJSON_ArrayForEach (member, merged) {
        buf_printf(out, "  \"%s\": ", member->string);
        if (!cJSON_IsArray(member)) {
            write_value(out, member, member->next);
            continue;
        }
        const cJSON *item;
        buf_add_string(out, "[\n");
        cJSON_ArrayForEach (item, member) {
            buf_add_string(out, "    ");
            write_value(out, item, item->next);
        }
        buf_add_string(out, member->next ? "  ],\n" : "  ]\n");
    }
    buf_add_string(out, "}\n");
}

static void show(cJSON *merged, bool json)
{
    struct buf out = {0};
    struct redactor *redactor = redactor_new_built_in();
    redactor_mask_json(redactor, merged);
    redactor_free(redactor);
    if (json)
        json_write_line(&out, merged);
    else
        write_readably(&out, merged);
    buf_flush(&out, stdout);
    buf_free(&out);
}

static bool check(const struct config *config, bool json, struct error *err)
{
    cJSON *result = cJSON_CreateObject();
    cJSON_AddTrueToObject(result, "ok");
    cJSON *files = cJSON_AddArrayToObject(result, "files");
    struct buf out = {0};
    bool ok = true;
    for (const struct config_layer *layer = config->layers;
         ok && layer < config->layers + config->count; layer++) {
        const cJSON *name = json_get(json_get(layer->root, "look"), "theme");
        ok = !cJSON_IsString(name) || theme_check_choice(name->valuestring, err) ||
             layer_blame(layer, name, err);
        cJSON_AddItemToArray(files, cJSON_CreateString(layer->name));
        text_add_printable(&out, layer->name);
        buf_add_string(&out, ": ok\n");
    }
    if (config->count == 0)
        buf_add_string(&out, "no files of configuration; the built-in one applies\n");
    if (json) {
        out.length = 0;
        json_write_line(&out, result);
    }
    if (ok)
        buf_flush(&out, stdout);
    buf_free(&out);
    cJSON_Delete(result);
    return ok;
}

int config_main(const char *self, int argc, char **argv)
{
    (void)self;
    struct error err;
    struct arguments args = {0};
    struct words operands = {0};
    struct policy policy = {0};
    const struct option_group groups[] = {{"Options", fields, .values = &args}, {0}};
    bool ok =
        cli_parse(&(struct command_line){usage, .groups = groups}, argc, argv, &operands, &err);
    int action = operands.count == 1 ? text_choice("show|check", operands.items[0]) : -1;
    ok = ok && (action >= 0 || fail(&err, "expected config show or config check")) &&
         policy_load(&policy, &args.plan, &err);
    if (ok && action == 0)
        show(policy.merged, args.json);
    else if (ok)
        ok = check(&policy.config, args.json, &err);
    policy_free(&policy);
    words_free(&operands);
    return ok ? STATUS_DONE : cli_fail(&err);
}
