#include "record/script/script_text.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "record/script/quoting.h"

static struct step *add_step(struct script *script, char *where)
{
    script->steps =
        mem_grow(script->steps, &script->capacity, script->count + 1, sizeof(struct step));
    struct step *step = &script->steps[script->count++];
    *step = (struct step){0};
    step->where = where;
    return step;
}

cJSON *script_add_op(struct script *script, const char *where, const struct op *op)
{
    struct verb *verb = &add_step(script, mem_string(where))->verb;
    *verb = (struct verb){op, .request = request_new(op->name)};
    return verb->request;
}

bool script_add_step(struct script *script, const char *where, const char *text, struct error *err)
{
    struct words words = {0};
    char *line = mem_string(text);
    bool ok = quoting_split(line, &words, err);
    if (ok && words.count > 0 &&
        text_choice("attach|list|mcp|serve|cred|config", words.items[0]) >= 0)
        ok = fail(err, "a script cannot use %s", words.items[0]);
    if (ok && words.count > 0) {
        struct step *step = add_step(script, format_string("%s (%s)", where, words.items[0]));
        ok = verb_parse(&step->verb, (int)words.count, (char **)words.items, true, err);
    }
    words_free(&words);
    free(line);
    return ok || error_prefix(err, "%s", where);
}

bool script_each_line(const char *name, const char *text,
                      bool (*take)(void *user, const char *where, const char *line,
                                   struct error *err),
                      void *user, struct error *err)
{
    bool ok = true;
    for (int number = 1; ok && *text; number++) {
        const char *end = text + strcspn(text, "\r\n");
        char *line = mem_string_part(text, end - text);
        char *where = format_string("%s, line %d", name, number);
        ok = take(user, where, line, err);
        free(where);
        free(line);
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    }
    return ok;
}

static bool take_line(void *script, const char *where, const char *line, struct error *err)
{
    return script_add_step(script, where, line, err);
}

bool script_add_text(struct script *script, const char *name, const char *text, size_t length,
                     struct error *err)
{
    struct buf copy = {0};
    buf_add(&copy, text, length);
    bool ok = text_take_file(&copy) ? script_each_line(name, copy.data, take_line, script, err)
                                    : fail(err, "%s is not a script: expected text in UTF-8", name);
    buf_free(&copy);
    return ok;
}

bool script_add_file(struct script *script, const char *path, struct error *err)
{
    struct buf text = {0};
    bool ok = buf_read_file(&text, path, MAX_REQUEST, err) &&
              script_add_text(script, path, buf_string(&text), text.length, err);
    buf_free(&text);
    return ok;
}
