#include "replay/widgets/selector.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/base/words.h"
#include "replay/pattern.h"

/* Its texts point into `parts`, and each may be NULL. */
struct selector {
    char *parts;
    const char *role, *name, *test_id;
    struct pattern *pattern;
    struct words flags; /* after a !, one that must not be set */
};

static bool take_flags(struct selector *selector, struct error *err)
{
    for (char *open; (open = strrchr(selector->parts, '['));) {
        char *flag = open + 1 + (open[1] == '!');
        char *end = flag + strspn(flag, "abcdefghijklmnopqrstuvwxyz");
        if (end == flag || strcmp(end, "]") != 0)
            break;
        *open = *end = '\0';
        if (text_choice(WIDGET_FLAGS, flag) < 0)
            return fail(err, "a flag is one of " WIDGET_FLAGS);
        words_add(&selector->flags, open + 1);
    }
    return true;
}

/* Free it even if this fails. */
static bool parse(struct selector *selector, const char *text, struct error *err)
{
    *selector = (struct selector){.parts = mem_string(text)};
    if (!take_flags(selector, err))
        return false;
    char *name = selector->parts;
    if (*name == '#' && name[1]) {
        selector->test_id = name + 1;
        return true;
    }
    if (!*name && selector->flags.count > 0)
        return true;
    selector->role = strsep(&name, ":");
    if (text_choice(WIDGET_ROLES, selector->role) < 0)
        return fail(
            err, "expected ROLE, ROLE:NAME, ROLE:/REGEX/ or #TESTID, where ROLE is " WIDGET_ROLES);
    if (!name || *name != '/') {
        selector->name = name;
        return true;
    }
    char *end = strrchr(name + 1, '/');
    if (!end || (end[1] && strcmp(end, "/i") != 0))
        return fail(err, "a REGEX ends in / or /i");
    *end = '\0';
    selector->pattern =
        pattern_new(name + 1, PATTERN_USED_ONCE | (end[1] ? PATTERN_IGNORES_CASE : 0), err);
    return selector->pattern != NULL;
}

static void selector_free(struct selector *selector)
{
    free(selector->parts);
    pattern_free(selector->pattern);
    words_free(&selector->flags);
}

bool selector_check(const char *selector, struct error *err)
{
    struct selector parsed;
    bool ok = parse(&parsed, selector, err) || error_prefix(err, "invalid widget '%s'", selector);
    selector_free(&parsed);
    return ok;
}

static bool is_text(const char *text, const char *wanted)
{
    return !wanted || strcmp(text ? text : "", wanted) == 0;
}

static bool matches(const cJSON *widget, const struct selector *selector)
{
    const char *name = json_text(widget, "name") ? json_text(widget, "name") : "";
    for (size_t i = 0; i < selector->flags.count; i++) {
        const char *flag = selector->flags.items[i];
        if (json_flag(widget, flag + (*flag == '!')) == (*flag == '!'))
            return false;
    }
    return is_text(json_text(widget, "testId"), selector->test_id) &&
           is_text(json_text(widget, "role"), selector->role) && is_text(name, selector->name) &&
           (!selector->pattern || pattern_find(selector->pattern, name, strlen(name), 0, NULL));
}

struct selector_matches {
    const cJSON *first_shown;
    int shown, hidden;
};

static struct selector_matches find(const struct tree *tree, const char *selector)
{
    struct selector_matches selector_matches = {0};
    const cJSON *widget;
    struct selector parsed;
    bool is_valid = parse(&parsed, selector, &(struct error){0});
    cJSON_ArrayForEach (widget, tree->widgets) {
        if (!is_valid || !matches(widget, &parsed))
            continue;
        if (json_flag(widget, "hidden") && !strstr(selector, "[hidden]"))
            selector_matches.hidden++;
        else if (selector_matches.shown++ == 0)
            selector_matches.first_shown = widget;
    }
    selector_free(&parsed);
    return selector_matches;
}

bool selector_finds_any(const struct tree *tree, const char *selector)
{
    return find(tree, selector).shown > 0;
}

const cJSON *selector_find_one(const struct tree *tree, const char *selector, struct error *err)
{
    struct selector_matches selector_matches = find(tree, selector);
    struct rect area = widget_area(selector_matches.first_shown);
    if (selector_matches.shown > 1)
        error_set(err, STATUS_ERROR, "the widget %s is ambiguous: %d are shown (see --format tree)",
                  selector, selector_matches.shown);
    else if (selector_matches.shown == 0 && selector_matches.hidden > 0)
        error_set(err, STATUS_NO_MATCH, "the widget %s is hidden", selector);
    else if (selector_matches.shown == 0)
        error_set(err, STATUS_NO_MATCH, "there is no widget %s (see --format tree)", selector);
    else if (area.left == area.right || area.top == area.bottom)
        error_set(err, STATUS_ERROR, "the application does not tell where the widget %s is",
                  selector);
    else
        return selector_matches.first_shown;
    return NULL;
}
