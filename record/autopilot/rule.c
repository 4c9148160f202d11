#include "record/autopilot/rule.h"

#include <limits.h>
#include <stdlib.h>

#include "formats/base/text.h"
#include "record/credential/credential.h"
#include "replay/term/key.h"

static const struct field settings[] = {
    JSON_FIELD("name", FIELD_TEXT),          JSON_FIELD("disabled", FIELD_FLAG),
    JSON_FIELD("match", FIELD_TEXT),         JSON_CHOICE("scope", "line|screen"),
    JSON_CHOICE("class", QUESTION_CLASSES),  JSON_CHOICE("action", ACTIONS),
    JSON_FIELD("text", FIELD_TEXT),          JSON_FIELD("enter", FIELD_FLAG),
    JSON_FIELD("keys", FIELD_LIST),          JSON_FIELD("ref", FIELD_TEXT),
    JSON_FIELD("decider", FIELD_TEXT),       {.type = FIELD_INTEGER, .low = 1, .key = "max"},
    JSON_FIELD("defaultsToYes", FIELD_FLAG), JSON_FIELD("allowDanger", FIELD_FLAG),
    JSON_FIELD("allowPassword", FIELD_FLAG), {0}};

static const struct {
    const char *key;
    enum action action;
    bool is_needed, needs_trust;
} particulars[] = {
    {"text", ACTION_SEND, true, false},
    {"keys", ACTION_KEYS, true, false},
    {"ref", ACTION_CREDENTIAL, true, true},
    {"decider", ACTION_DECIDER, false, true},
};

static bool check_action_fields(const struct rule *rule, struct error *err)
{
    const char *action = json_text(rule->json, "action");
    for (size_t i = 0; i < COUNT_OF(particulars); i++) {
        const char *key = particulars[i].key;
        const cJSON *value = json_get(rule->json, key);
        bool belongs = rule->action == particulars[i].action;
        if (value && particulars[i].needs_trust && !rule->layer->is_trusted)
            return layer_fail(
                rule->layer, value, err,
                "a project's file cannot name a credential or a decider; use --policy");
        if (value && !belongs)
            return layer_fail(rule->layer, value, err, "the action %s takes no \"%s\"", action,
                              key);
        if (!value && belongs && particulars[i].is_needed)
            return layer_fail(rule->layer, rule->json, err, "the action %s needs \"%s\"", action,
                              key);
    }
    const cJSON *ref = json_get(rule->json, "ref");
    if (ref && !credential_check_ref(ref->valuestring, err))
        return layer_blame(rule->layer, ref, err);
    const cJSON *text = json_get(rule->json, "text");
    if (text && !text_is_one_line(text->valuestring, strlen(text->valuestring)))
        return layer_fail(
            rule->layer, text, err,
            "\"text\" must be one line, with no control characters; Enter follows it");
    const cJSON *name;
    struct key key;
    cJSON_ArrayForEach (name, json_get(rule->json, "keys"))
        if (!key_parse(&key, name->valuestring, err))
            return layer_blame(rule->layer, name, err);
    return true;
}

static bool check_powers(const struct rule *rule, struct error *err)
{
    static const char *const powers[] = {"allowDanger", "allowPassword"};
    for (size_t i = 0; i < COUNT_OF(powers); i++)
        if (json_flag(rule->json, powers[i]) && !rule->layer->is_trusted)
            return layer_fail(rule->layer, json_get(rule->json, powers[i]), err,
                              "a project's file cannot set \"%s\"; use --policy", powers[i]);
    return rule->action != ACTION_DECIDER || !json_flag(rule->json, "allowPassword") ||
           layer_fail(rule->layer, json_get(rule->json, "allowPassword"), err,
                      "a decider is never asked for a password");
}

bool rule_read(struct rule *rule, const struct config_layer *layer, const cJSON *json,
               struct error *err)
{
    *rule = (struct rule){.layer = layer, .json = json};
    if (!layer_check(layer, json, settings, err))
        return false;
    const char *name = json_text(json, "name");
    const cJSON *match = json_get(json, "match");
    rule->name =
        name ? mem_string(name) : format_string("%s:%d", layer->name, layer_line(layer, json));
    rule->is_disabled = json_flag(json, "disabled");
    rule->uses_left = json_integer(json, "max", INT_MAX);
    if (rule->is_disabled)
        return true;
    if (!json_text(json, "action") || (!match && !json_get(json, "class")))
        return layer_fail(layer, json, err, "a rule needs \"action\", and \"match\" or \"class\"");
    rule->action = text_choice(ACTIONS, json_text(json, "action"));
    if (match && !(rule->match = pattern_new(match->valuestring, PATTERN_USED_ONCE, err)))
        return layer_blame(layer, match, err);
    return check_action_fields(rule, err) && check_powers(rule, err);
}

bool rule_matches(const struct rule *rule, const struct prompt_text *prompt_text)
{
    const char *class = json_text(rule->json, "class");
    const char *scope = json_text(rule->json, "scope");
    const cJSON *defaults_to_yes = json_get(rule->json, "defaultsToYes");
    if (rule->is_disabled || rule->uses_left == 0 ||
        (defaults_to_yes && cJSON_IsTrue(defaults_to_yes) != prompt_text->defaults_to_yes) ||
        (class && text_choice(QUESTION_CLASSES, class) != (int)prompt_text->class))
        return false;
    if (!rule->match)
        return true;
    if (scope && text_choice("screen", scope) == 0)
        return pattern_find(rule->match, prompt_text->screen.data, prompt_text->screen.length, 0,
                            NULL);
    /* People write a prompt's pattern with its last space, or without. */
    char *spaced = format_string("%s ", prompt_text->line.data);
    bool matches = pattern_find(rule->match, spaced, prompt_text->line.length, 0, NULL) ||
                   pattern_find(rule->match, spaced, prompt_text->line.length + 1, 0, NULL);
    free(spaced);
    return matches;
}

void rule_free(struct rule *rule)
{
    free(rule->name);
    pattern_free(rule->match);
}
