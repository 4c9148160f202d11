#include "formats/config/config.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "formats/base/text.h"
#include "formats/json/json_string.h"

#define SPACE " \t\r\n"
enum { DEEPEST = 32 };

static int line_at(const struct config_layer *layer, const char *place)
{
    int line = 1;
    for (const char *at = layer->text.data; place && at < place; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return line;
}

static bool blame_place(const struct config_layer *layer, const char *place, struct error *err)
{
    return error_prefix(err, "%s, line %d", layer->name, line_at(layer, place));
}

int layer_line(const struct config_layer *layer, const cJSON *value)
{
    return line_at(layer, map_get(&layer->places, (uintptr_t)value));
}

bool layer_blame(const struct config_layer *layer, const cJSON *value, struct error *err)
{
    return blame_place(layer, map_get(&layer->places, (uintptr_t)value), err);
}

/* The closing quote, or the last character. */
static char *end_of_string(char *quote)
{
    char *end = (char *)json_string_end(quote);
    return *end ? end : end - 1;
}

/* Blanks comments and the commas that end a list, so that all else stays on its line. */
static bool blank_extras(struct config_layer *layer, struct error *err)
{
    char *comma = NULL;
    for (char *at = layer->text.data; *at; at++) {
        char *end = text_starts_with(at, "//") ? at + strcspn(at, "\r\n") : NULL;
        if (text_starts_with(at, "/*") && !(end = strstr(at + 2, "*/")))
            return fail(err, "a comment is not closed") || blame_place(layer, at, err);
        if (end) {
            end += at[1] == '*' ? 2 : 0;
            for (char *c = at; c < end; c++)
                *c = (char)(is_among(*c, "\r\n") ? *c : ' ');
        } else if (!is_among(*at, SPACE)) {
            if (comma && is_among(*at, "]}"))
                *comma = ' ';
            comma = *at == ',' ? at : NULL;
            at = *at == '"' ? end_of_string(at) : at;
        }
    }
    return true;
}

/* cJSON keeps no places, but its values are in the order of the text. */
static bool find_places(struct config_layer *layer, struct error *err)
{
    const cJSON *path[DEEPEST + 1] = {layer->root};
    int depth = 0;
    map_put(&layer->places, (uintptr_t)layer->root,
            layer->text.data + strspn(layer->text.data, SPACE));
    for (char *at = layer->text.data; *at && depth >= 0; at++) {
        bool opens = is_among(*at, "[{");
        if (opens && depth == DEEPEST)
            return fail(err, "it is nested over %d deep", DEEPEST) || blame_place(layer, at, err);
        const cJSON *value = path[depth];
        if (value && (opens || *at == ',')) {
            depth += opens;
            path[depth] = opens ? value->child : value->next;
            map_put(&layer->places, (uintptr_t)path[depth], at + 1 + strspn(at + 1, SPACE));
        }
        depth -= is_among(*at, "]}");
        at = *at == '"' ? end_of_string(at) : at;
    }
    return true;
}

bool layer_parse(struct config_layer *layer, struct error *err)
{
    struct buf *text = &layer->text;
    if (!text_take_file(text) || json_has_nul(text->data, text->length))
        return fail(err, "%s: expected text in UTF-8, with no NUL", layer->name);
    if (!blank_extras(layer, err))
        return false;
    const char *end = NULL;
    bool is_blank = !text->data[strspn(text->data, SPACE)];
    layer->root = is_blank ? cJSON_CreateObject() : cJSON_ParseWithOpts(text->data, &end, true);
    if (!layer->root && end && *end)
        error_set(err, STATUS_ERROR, "invalid JSON near '%.*s'%s",
                  (int)MIN(strcspn(end, "\r\n\" "), 12), end,
                  *end == '\\' ? "; a backslash in a string is written twice"
                               : "; a comma or a quote may be missing");
    else if (!layer->root)
        error_set(err, STATUS_ERROR, "invalid JSON: it ends too early");
    return layer->root ? find_places(layer, err) : blame_place(layer, end, err);
}

bool layer_check(const struct config_layer *layer, const cJSON *object,
                 const struct field *settings, struct error *err)
{
    if (object && !cJSON_IsObject(object))
        return layer_fail(layer, object, err, "expected an object, in { }");
    const cJSON *member;
    cJSON_ArrayForEach (member, object) {
        const struct field *field = fields_find_key(settings, member->string);
        if (!field)
            return layer_fail(layer, member, err, "unknown key \"%s\"", member->string);
        if (json_get(object, member->string) != member)
            return layer_fail(layer, member, err, "\"%s\" is given twice", member->string);
        if (!field_check_json(field, member, err))
            return layer_blame(layer, member, err);
    }
    return true;
}

void layer_free(struct config_layer *layer)
{
    free(layer->name);
    cJSON_Delete(layer->root);
    buf_free(&layer->text);
    map_free(&layer->places, NULL);
    *layer = (struct config_layer){0};
}

enum { MAX_CONFIG = 1000000 };

static const struct field settings[] = {JSON_FIELD("rules", FIELD_ARRAY),
                                        JSON_FIELD("dangerWords", FIELD_LIST),
                                        JSON_CHOICE("onDanger", "human|decider"),
                                        JSON_FIELD("onUnanswered", FIELD_OBJECT),
                                        JSON_FIELD("deciders", FIELD_OBJECT),
                                        JSON_FIELD("look", FIELD_OBJECT),
                                        {0}};

static bool add_layer(struct config *config, const char *path, bool is_trusted, struct error *err)
{
    struct config_layer *layer = &config->layers[config->count++];
    *layer = (struct config_layer){.name = mem_string(path), .is_trusted = is_trusted};
    return buf_read_file(&layer->text, path, MAX_CONFIG, err) && layer_parse(layer, err) &&
           layer_check(layer, layer->root, settings, err);
}

/* Takes over the path, which may be NULL. */
static bool add_if_present(struct config *config, char *path, bool is_trusted, struct error *err)
{
    struct stat status;
    bool ok = true;
    if (path && stat(path, &status) == 0)
        ok = S_ISREG(status.st_mode) ? add_layer(config, path, is_trusted, err)
                                     : fail(err, "%s is not a regular file", path);
    free(path);
    return ok;
}

static char *user_path(void)
{
    const char *folder = getenv("XDG_CONFIG_HOME");
    const char *home = getenv("HOME");
    if (folder && *folder == '/')
        return format_string("%s/ttyreel/config.json", folder);
    return home && *home ? format_string("%s/.config/ttyreel/config.json", home) : NULL;
}

static char *project_path(const char *folder)
{
    return format_string("%s%s.ttyreel.json", folder ? folder : "", folder ? "/" : "");
}

bool config_load(struct config *config, const struct config_plan *plan, struct error *err)
{
    *config = (struct config){0};
    return (plan->skips_files ||
            (add_if_present(config, user_path(), true, err) &&
             add_if_present(config, project_path(plan->folder), false, err))) &&
           (!plan->policy || add_layer(config, plan->policy, true, err));
}

void config_free(struct config *config)
{
    while (config->count > 0)
        layer_free(&config->layers[--config->count]);
}
