#include "record/widgets/tree_version.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/widgets/selector.h"

enum { FARTHEST = 1 << 24 };

/* The value of an observation, unless the application could not make it. */
static const cJSON *known(const cJSON *object, const char *key)
{
    const cJSON *observation = json_get(object, key);
    return json_is(observation, "status", "known") ? json_get(observation, "value") : NULL;
}

static int coordinate(const cJSON *rect, const char *key)
{
    return clamp(json_integer(rect, key, 0), -FARTHEST, FARTHEST);
}

static struct rect read_rect(const cJSON *rect, struct size screen)
{
    int x = coordinate(rect, "column");
    int y = coordinate(rect, "row");
    return (struct rect){clamp(x, 0, screen.cols), clamp(y, 0, screen.rows),
                         clamp(x + MAX(coordinate(rect, "width"), 0), 0, screen.cols),
                         clamp(y + MAX(coordinate(rect, "height"), 0), 0, screen.rows)};
}

static void add_place(cJSON *widget, const cJSON *node, struct size screen)
{
    const cJSON *geometry = json_get(node, "geometry");
    const cJSON *rect = known(geometry, "visibleRect");
    rect = rect ? rect : known(geometry, "intendedRect");
    struct rect area = read_rect(rect, screen);
    bool is_empty = area.left == area.right || area.top == area.bottom;
    if (json_flag(json_get(node, "state"), "hidden") ||
        cJSON_IsFalse(known(geometry, "displayed")) ||
        json_is(json_get(geometry, "visibleRect"), "status", "absent") || (rect && is_empty)) {
        cJSON_AddTrueToObject(widget, "hidden");
    } else if (rect) {
        json_add_count(widget, "x", area.left);
        json_add_count(widget, "y", area.top);
        json_add_count(widget, "width", area.right - area.left);
        json_add_count(widget, "height", area.bottom - area.top);
    }
}

static void add_if_text(cJSON *widget, const char *key, const char *text)
{
    if (text && *text)
        json_add_text(widget, key, text);
}

static cJSON *read_widget(const cJSON *node, struct size screen)
{
    static const char *const flags[] = {"focused", "disabled", "selected", "checked", "expanded",
                                        "modal",   "busy",     "readonly", "required"};
    cJSON *widget = cJSON_CreateObject();
    const char *name = json_text(node, "name");
    const char *value = cJSON_GetStringValue(known(node, "value"));
    /* Some applications name a field after what it holds. */
    bool tells_value =
        json_is(node, "role", "textbox") && name && value && *value && strstr(name, value);
    json_add_text(widget, "id", json_text(node, "id"));
    add_if_text(widget, "parent", json_text(node, "parentId"));
    json_add_text(widget, "role", json_text(node, "role"));
    json_add_text(widget, "name", name && !tells_value ? name : "");
    add_if_text(widget, "testId", json_text(node, "testId"));
    add_if_text(widget, "class", json_text(node, "frameworkType"));
    add_if_text(widget, "value", json_is(node, "role", "progressbar") ? value : NULL);
    add_place(widget, node, screen);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (json_flag(json_get(node, "state"), flags[i]))
            cJSON_AddTrueToObject(widget, flags[i]);
    return widget;
}

/* What lies in a text field is its value too. */
static bool check_ancestors(const struct tree *tree, cJSON *widget, struct error *err)
{
    int depth = 0;
    for (const cJSON *child = widget, *parent; json_get(child, "parent"); child = parent) {
        parent = tree_parent(tree, child);
        if (!parent || ++depth > DEEPEST_WIDGET)
            return fail(err, "a node's parents do not lead to a root within %d steps",
                        DEEPEST_WIDGET);
        if (json_is(parent, "role", "textbox"))
            cJSON_SetValuestring(json_get(widget, "name"), "");
    }
    return true;
}

bool tree_version_read(struct tree_version *tree_version, const cJSON *wire, struct error *err)
{
    const cJSON *nodes = json_get(wire, "nodes");
    struct size screen = {clamp(json_integer(wire, "columns", 0), 0, MAX_SCREEN_SIDE),
                          clamp(json_integer(wire, "rows", 0), 0, MAX_SCREEN_SIDE)};
    *tree_version = (struct tree_version){.revision = json_integer(wire, "revision", 0)};
    if (!cJSON_IsArray(nodes) || tree_version->revision < 1)
        return fail(err, "a snapshot needs nodes and a revision");
    if (cJSON_GetArraySize(nodes) > MAX_WIDGETS)
        return fail(err, "a snapshot has over %d nodes", MAX_WIDGETS);
    cJSON *widgets = cJSON_CreateArray();
    cJSON *item;
    cJSON_ArrayForEach (item, nodes)
        cJSON_AddItemToArray(widgets, read_widget(item, screen));
    tree_set(&tree_version->tree, widgets);
    if (cJSON_GetArraySize(widgets) != cJSON_GetArraySize(nodes))
        return fail(err, "each node needs a role, and an id of its own");
    cJSON_ArrayForEach (item, widgets)
        if (!check_ancestors(&tree_version->tree, item, err))
            return false;
    tree_version->hit_regions = cJSON_Duplicate(json_get(known(wire, "hitGrid"), "regions"), true);
    return true;
}

void tree_version_free(struct tree_version *tree_version)
{
    tree_free(&tree_version->tree);
    cJSON_Delete(tree_version->hit_regions);
    *tree_version = (struct tree_version){0};
}

/* Of the cells that reach the widget or what is in it, the nearest to *cell. */
static bool aim_by_regions(const struct tree_version *tree_version, const cJSON *widget,
                           struct point *cell)
{
    struct point middle = *cell;
    int least = INT32_MAX;
    const cJSON *region;
    cJSON_ArrayForEach (region, tree_version->hit_regions) {
        struct rect area =
            read_rect(json_get(region, "rect"), (struct size){MAX_SCREEN_SIDE, MAX_SCREEN_SIDE});
        struct point near = {clamp(middle.x, area.left, area.right - 1),
                             clamp(middle.y, area.top, area.bottom - 1)};
        const cJSON *recipient = tree_widget(&tree_version->tree, json_text(region, "recipientId"));
        /* Its own cells come before those of a child, which might act on the click. */
        int distance = abs(near.x - middle.x) + 2 * abs(near.y - middle.y) +
                       (recipient == widget ? 0 : 4 * MAX_SCREEN_SIDE);
        if (area.left < area.right && area.top < area.bottom && distance < least &&
            tree_is_within(&tree_version->tree, recipient, widget)) {
            least = distance;
            *cell = near;
        }
    }
    return least < INT32_MAX;
}

/* Without hit regions, assume that modal widgets block clicks, and that these roles lie on top. */
static bool is_overlaid(const struct tree *tree, const cJSON *widget, struct point cell)
{
    bool is_later = false;
    bool is_blocked = false;
    const cJSON *other;
    cJSON_ArrayForEach (other, tree->widgets) {
        struct rect area = widget_area(other);
        bool floats = is_later && text_choice("dialog|menu|alert", json_text(other, "role")) >= 0 &&
                      cell.x >= area.left && cell.x < area.right && cell.y >= area.top &&
                      cell.y < area.bottom;
        if (!json_flag(other, "hidden") && (floats || json_flag(other, "modal")))
            is_blocked =
                !tree_is_within(tree, widget, other) && !tree_is_within(tree, other, widget);
        is_later |= other == widget;
    }
    return is_blocked;
}

bool tree_version_aim(const struct tree_version *tree_version, const char *selector,
                      struct point *cell, struct error *err)
{
    const cJSON *widget = selector_find_one(&tree_version->tree, selector, err);
    if (!widget)
        return false;
    struct rect area = widget_area(widget);
    *cell = (struct point){(area.left + area.right - 1) / 2, (area.top + area.bottom - 1) / 2};
    if (json_flag(widget, "disabled"))
        return fail(err, "the widget %s is disabled", selector);
    bool is_reached = tree_version->hit_regions ? aim_by_regions(tree_version, widget, cell)
                                                : !is_overlaid(&tree_version->tree, widget, *cell);
    return is_reached || fail(err, "the widget %s is covered by another", selector);
}
