#include "record/autopilot/policy.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/config/look_options.h"
#include "formats/os/linked_file.h"

extern const char built_in_policy[];
LINK_FILE(built_in_policy, "record/autopilot/built_in.json");

enum { MAX_RULES = 1000, MAX_DECIDERS = 100 };

static const struct field unanswered_settings[] = {
    JSON_FIELD("afterSec", FIELD_TIME), JSON_CHOICE("do", "cancel|wait"), {0}};

static const struct field decider_settings[] = {
    JSON_FIELD("command", FIELD_TEXT), JSON_FIELD("timeoutSec", FIELD_TIME), {0}};

static void merge_members(cJSON *merged, const struct config_layer *layer, const char *key)
{
    const cJSON *member;
    cJSON_ArrayForEach (member, json_get(layer->root, key))
        json_set(json_get(merged, key), member->string, cJSON_Duplicate(member, true));
}

static bool check_deciders(const struct config_layer *layer, struct error *err)
{
    const cJSON *deciders = json_get(layer->root, "deciders");
    const char *on_danger = json_text(layer->root, "onDanger");
    if (deciders && !layer->is_trusted)
        return layer_fail(layer, deciders, err,
                          "a project's file cannot name a decider; use --policy");
    if (on_danger && text_choice("decider", on_danger) == 0 && !layer->is_trusted)
        return layer_fail(
            layer, json_get(layer->root, "onDanger"), err,
            "a project's file cannot pass dangerous questions to a decider; use --policy");
    if (cJSON_GetArraySize(deciders) > MAX_DECIDERS)
        return layer_fail(layer, deciders, err, "there are over %d deciders", MAX_DECIDERS);
    const cJSON *decider;
    cJSON_ArrayForEach (decider, deciders) {
        if (!layer_check(layer, decider, decider_settings, err))
            return false;
        if (!json_text(decider, "command") || !*json_text(decider, "command"))
            return layer_fail(layer, decider, err, "a decider needs \"command\"");
    }
    return true;
}

/* A project can add to the words, but not take any away. */
static bool merge_danger_words(cJSON *merged, const struct config_layer *layer, struct error *err)
{
    const cJSON *words = json_get(layer->root, "dangerWords");
    if (words && layer->is_trusted)
        json_set(merged, "dangerWords", cJSON_CreateArray());
    const cJSON *word;
    cJSON_ArrayForEach (word, words) {
        struct pattern *pattern = pattern_new(word->valuestring, PATTERN_USED_ONCE, err);
        if (!pattern)
            return layer_blame(layer, word, err);
        pattern_free(pattern);
        cJSON_AddItemToArray(json_get(merged, "dangerWords"), cJSON_Duplicate(word, false));
    }
    return true;
}

static struct rule *rule_named(const struct policy *policy, size_t from, size_t to,
                               const char *name)
{
    for (size_t i = from; i < to; i++)
        if (strcmp(policy->rules[i].name, name) == 0)
            return &policy->rules[i];
    return NULL;
}

/* The layer's rules come before the existing ones, and replace those of the same name. */
static bool merge_rules(struct policy *policy, const struct config_layer *layer, struct error *err)
{
    size_t added = 0;
    const cJSON *json;
    cJSON_ArrayForEach (json, json_get(layer->root, "rules")) {
        if (policy->rule_count == MAX_RULES)
            return layer_fail(layer, json, err, "there are over %d rules", MAX_RULES);
        policy->rules = mem_grow(policy->rules, &policy->rule_capacity, policy->rule_count + 1,
                                 sizeof *policy->rules);
        struct rule *rule = &policy->rules[added++];
        memmove(rule + 1, rule, (++policy->rule_count - added) * sizeof *rule);
        if (!rule_read(rule, layer, json, err))
            return false;
        if (!json_get(json, "name"))
            continue;
        if (rule_named(policy, 0, added - 1, rule->name))
            return layer_fail(layer, json, err, "there are two rules named \"%s\"", rule->name);
        struct rule *lower = rule_named(policy, added, policy->rule_count, rule->name);
        if (lower && !layer->is_trusted && !lower->is_disabled && !rule_answers(lower))
            return layer_fail(layer, json, err,
                              "a project's file cannot replace the %s rule \"%s\"; use --policy",
                              json_text(lower->json, "action"), rule->name);
        if (lower)
            lower->is_disabled = true;
    }
    return true;
}

static bool merge_layer(struct policy *policy, const struct config_layer *layer, struct error *err)
{
    struct look_options look = DEFAULT_LOOK;
    if (!layer_check(layer, json_get(layer->root, "onUnanswered"), unanswered_settings, err) ||
        !check_deciders(layer, err) || !look_options_apply(&look, layer, NULL, err) ||
        !merge_danger_words(policy->merged, layer, err) || !merge_rules(policy, layer, err))
        return false;
    if (json_get(layer->root, "onDanger"))
        json_set(policy->merged, "onDanger",
                 cJSON_Duplicate(json_get(layer->root, "onDanger"), false));
    merge_members(policy->merged, layer, "onUnanswered");
    merge_members(policy->merged, layer, "deciders");
    merge_members(policy->merged, layer, "look");
    return true;
}

static bool list_rules(struct policy *policy, struct error *err)
{
    for (const struct rule *rule = policy->rules; rule < policy->rules + policy->rule_count;
         rule++) {
        if (rule->is_disabled)
            continue;
        const char *variable = text_after(json_text(rule->json, "ref"), "env:");
        if (variable)
            words_add(&policy->secret_variables, variable);
        if (json_get(rule->json, "decider") && !policy_decider(policy, rule))
            return layer_fail(rule->layer, json_get(rule->json, "decider"), err,
                              "there is no decider named \"%s\"", json_text(rule->json, "decider"));
        cJSON *shown = cJSON_Duplicate(rule->json, true);
        json_add_text(shown, "from", rule->layer->name);
        cJSON_AddItemToArray(json_get(policy->merged, "rules"), shown);
    }
    return true;
}

static void compile_dangers(struct policy *policy)
{
    struct error ignored;
    const cJSON *words = json_get(policy->merged, "dangerWords");
    const cJSON *word;
    policy->dangers = mem_alloc(cJSON_GetArraySize(words) + 1, sizeof(struct pattern *));
    cJSON_ArrayForEach (word, words)
        policy->dangers[policy->danger_count++] = mem_checked(
            pattern_new(word->valuestring, PATTERN_USED_ONCE | PATTERN_IGNORES_CASE, &ignored));
}

bool policy_load(struct policy *policy, const struct policy_plan *plan, struct error *err)
{
    static const char outline[] = "{\"rules\":[],\"dangerWords\":[],\"onDanger\":null,"
                                  "\"onUnanswered\":{},\"deciders\":{},\"look\":{}}";
    *policy = (struct policy){.built_in = {.name = mem_string("built-in"), .is_trusted = true},
                              .merged = json_parse(outline, strlen(outline))};
    buf_add_string(&policy->built_in.text, built_in_policy);
    bool ok = layer_parse(&policy->built_in, err) && merge_layer(policy, &policy->built_in, err) &&
              config_load(&policy->config, &plan->config, err);
    for (size_t i = 0; ok && i < policy->config.count; i++)
        ok = merge_layer(policy, &policy->config.layers[i], err);
    if (plan->decider) {
        cJSON *decider = cJSON_CreateObject();
        json_add_text(decider, "command", plan->decider);
        json_set(json_get(policy->merged, "deciders"), "default", decider);
    }
    if (plan->timeout > 0)
        json_set(json_get(policy->merged, "onUnanswered"), "afterSec",
                 cJSON_CreateNumber((double)plan->timeout / SECOND));
    compile_dangers(policy);
    return ok && list_rules(policy, err);
}

const cJSON *policy_decider(const struct policy *policy, const struct rule *rule)
{
    const char *name = rule ? json_text(rule->json, "decider") : NULL;
    return json_get(json_get(policy->merged, "deciders"), name ? name : "default");
}

micros policy_timeout(const struct policy *policy)
{
    return json_seconds(json_get(policy->merged, "onUnanswered"), "afterSec");
}

bool policy_cancels(const struct policy *policy)
{
    return text_choice("cancel", json_text(json_get(policy->merged, "onUnanswered"), "do")) == 0;
}

void policy_free(struct policy *policy)
{
    for (size_t i = 0; i < policy->rule_count; i++)
        rule_free(&policy->rules[i]);
    for (size_t i = 0; i < policy->danger_count; i++)
        pattern_free(policy->dangers[i]);
    free(policy->rules);
    free(policy->dangers);
    words_free(&policy->secret_variables);
    cJSON_Delete(policy->merged);
    config_free(&policy->config);
    layer_free(&policy->built_in);
    *policy = (struct policy){0};
}
