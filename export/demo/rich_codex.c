#include "export/demo/rich_codex.h"

#include <stdlib.h>
#include <yaml.h>

#include "formats/base/text.h"
#include "record/script/quoting.h"

/* NULL unless it is a scalar that fits on a line of a script. */
static const char *text_of(const yaml_node_t *node)
{
    const char *text =
        node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
    return text && text_is_one_line(text, node->data.scalar.length) ? text : NULL;
}

static void add_line(struct buf *script, const char *start, const char *value, const char *end)
{
    char *quoted = quoting_join((const char *[]){value, NULL});
    buf_printf(script, "%s%s%s\n", start, quoted, end);
    free(quoted);
}

static bool take_environment(struct buf *script, yaml_document_t *document, const yaml_node_t *node)
{
    if (node->type != YAML_MAPPING_NODE)
        return false;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const char *name = text_of(yaml_document_get_node(document, pair->key));
        const char *value = text_of(yaml_document_get_node(document, pair->value));
        if (!name || !value)
            return false;
        char *setting = format_string("%s=%s", name, value);
        add_line(script, "env ", setting, "");
        free(setting);
    }
    return true;
}

/* False if we have nothing like it. */
static bool take_scalar(struct rich_codex_settings *settings, const char *key, const char *value)
{
    static const struct {
        const char *key, *start, *end;
    } lines[] = {{"working_dir", "set cwd ", ""},
                 {"terminal_width", "set size ", "x24"},
                 {"timeout", "set timeout ", ""},
                 {"title", "set title ", ""}};
    bool is_true = text_choice("true|yes", value) >= 0;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        if (strcmp(key, lines[i].key) == 0) {
            add_line(&settings->script, lines[i].start, value, lines[i].end);
            return true;
        }
    }
    if (strcmp(key, "hide_command") == 0)
        buf_add_string(&settings->script, is_true ? "set no-command\n" : "");
    else if (strcmp(key, "skip") == 0)
        settings->skips = is_true;
    else if (strcmp(key, "command") == 0 && !settings->command)
        settings->command = mem_string(value);
    else
        return strcmp(key, "use_pty") == 0 && is_true;
    return true;
}

static void take_mapping(struct rich_codex_settings *settings, yaml_document_t *document,
                         const yaml_node_t *root)
{
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
        const char *key = text_of(yaml_document_get_node(document, pair->key));
        const yaml_node_t *value = yaml_document_get_node(document, pair->value);
        bool is_taken = key && (strcmp(key, "extra_env") == 0
                                    ? take_environment(&settings->script, document, value)
                                    : text_of(value) && take_scalar(settings, key, text_of(value)));
        if (!is_taken)
            buf_printf(&settings->ignored, "%s%s", settings->ignored.length ? ", " : "",
                       key ? key : "?");
    }
}

bool rich_codex_read(struct rich_codex_settings *settings, const char *yaml)
{
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml_parser_initialize(&parser))
        return false;
    yaml_parser_set_input_string(&parser, (const unsigned char *)yaml, strlen(yaml));
    bool is_mapping = false;
    if (yaml_parser_load(&parser, &document)) {
        const yaml_node_t *root = yaml_document_get_root_node(&document);
        is_mapping = root && root->type == YAML_MAPPING_NODE;
        if (is_mapping)
            take_mapping(settings, &document, root);
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
    return is_mapping;
}

void rich_codex_free(struct rich_codex_settings *settings)
{
    buf_free(&settings->script);
    buf_free(&settings->ignored);
    free(settings->command);
}
