#include "replay/widgets/selector.h"

#include <stdlib.h>

#include "formats/base/text.h"

bool selector_check(const char *selector, struct error *err)
{
    char *role = mem_string_until(selector, ":");
    bool ok = selector[0] == '#' ? selector[1] != '\0' : text_choice(WIDGET_ROLES, role) >= 0;
    free(role);
    return ok || fail(err,
                      "invalid widget '%s': expected ROLE, ROLE:NAME or #TESTID, where ROLE "
                      "is " WIDGET_ROLES,
                      selector);
}

static bool is_text(const char *text, const char *wanted)
{
    return strcmp(text ? text : "", wanted) == 0;
}

static bool matches(const cJSON *widget, const char *selector)
{
    if (selector[0] == '#')
        return is_text(json_text(widget, "testId"), selector + 1);
    const char *rest = text_after(selector, json_text(widget, "role"));
    return rest && (!*rest || (*rest == ':' && is_text(json_text(widget, "name"), rest + 1)));
}

struct selector_matches {
    const cJSON *first_shown;
    int shown, hidden;
};

static struct selector_matches find(const struct tree *tree, const char *selector)
{
    struct selector_matches selector_matches = {0};
    const cJSON *widget;
    cJSON_ArrayForEach (widget, tree->widgets) {
        if (!matches(widget, selector))
            continue;
        if (json_flag(widget, "hidden"))
            selector_matches.hidden++;
        else if (selector_matches.shown++ == 0)
            selector_matches.first_shown = widget;
    }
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
