#include "replay/widgets/tree.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/source/log_reader.h"

static uint64_t key_of(const char *id)
{
    return mem_hash(id, strlen(id));
}

static const char *id_of(const cJSON *widget)
{
    return json_text(widget, "id");
}

void tree_free(struct tree *tree)
{
    cJSON_Delete(tree->widgets);
    map_free(&tree->by_id, NULL);
    tree->widgets = NULL;
}

void tree_set(struct tree *tree, cJSON *widgets)
{
    tree_free(tree);
    tree->widgets = widgets;
    for (cJSON *widget = widgets->child, *next; widget; widget = next) {
        next = widget->next;
        if (id_of(widget) && json_text(widget, "role") && !tree_widget(tree, id_of(widget)))
            map_put(&tree->by_id, key_of(id_of(widget)), widget);
        else
            cJSON_Delete(cJSON_DetachItemViaPointer(widgets, widget));
    }
}

cJSON *tree_widget(const struct tree *tree, const char *id)
{
    return id ? map_get(&tree->by_id, key_of(id)) : NULL;
}

cJSON *tree_parent(const struct tree *tree, const cJSON *widget)
{
    return tree_widget(tree, json_text(widget, "parent"));
}

bool tree_is_within(const struct tree *tree, const cJSON *widget, const cJSON *ancestor)
{
    for (int depth = 0; widget && widget != ancestor && depth < DEEPEST_WIDGET; depth++)
        widget = tree_parent(tree, widget);
    return widget && widget == ancestor;
}

/* Unless it is told otherwise, a reader keeps the order, and puts new widgets last. */
static bool keeps_order(const struct tree *before, const struct tree *after)
{
    const cJSON *next = after->widgets->child;
    const cJSON *widget;
    cJSON_ArrayForEach (widget, before->widgets) {
        const cJSON *same = tree_widget(after, id_of(widget));
        if (same && same != next)
            return false;
        next = same ? same->next : next;
    }
    return true;
}

static void add_to_list(cJSON *entry, const char *key, cJSON *item)
{
    cJSON_AddItemToArray(
        json_get(entry, key) ? json_get(entry, key) : cJSON_AddArrayToObject(entry, key), item);
}

bool tree_add_changes(cJSON *entry, const struct tree *before, const struct tree *after)
{
    const cJSON *widget;
    cJSON_ArrayForEach (widget, after->widgets)
        if (!cJSON_Compare(widget, tree_widget(before, id_of(widget)), true))
            add_to_list(entry, "set", cJSON_Duplicate(widget, true));
    cJSON_ArrayForEach (widget, before->widgets)
        if (!tree_widget(after, id_of(widget)))
            add_to_list(entry, "remove", cJSON_CreateString(id_of(widget)));
    if (!keeps_order(before, after))
        cJSON_ArrayForEach (widget, after->widgets)
            add_to_list(entry, "order", cJSON_CreateString(id_of(widget)));
    return !before->widgets || json_get(entry, "set") || json_get(entry, "remove") ||
           json_get(entry, "order");
}

static void put_widget(struct tree *tree, cJSON *widget)
{
    cJSON *old = tree_widget(tree, id_of(widget));
    map_put(&tree->by_id, key_of(id_of(widget)), widget);
    if (old)
        cJSON_ReplaceItemViaPointer(tree->widgets, old, widget);
    else
        cJSON_AddItemToArray(tree->widgets, widget);
}

/* A widget without its id is dropped when the array is taken anew. */
static void remove_widgets(struct tree *tree, const cJSON *ids)
{
    const cJSON *id;
    cJSON_ArrayForEach (id, ids)
        cJSON_DeleteItemFromObjectCaseSensitive(tree_widget(tree, cJSON_GetStringValue(id)), "id");
    cJSON *widgets = tree->widgets;
    tree->widgets = NULL;
    tree_set(tree, widgets);
}

void tree_apply_changes(struct tree *tree, cJSON *entry)
{
    if (!tree->widgets)
        tree_set(tree, cJSON_CreateArray());
    if (json_get(entry, "remove"))
        remove_widgets(tree, json_get(entry, "remove"));
    cJSON *item;
    cJSON_ArrayForEach (item, json_get(entry, "set"))
        if (id_of(item) && json_text(item, "role"))
            put_widget(tree, cJSON_Duplicate(item, true));
    cJSON_ArrayForEach (item, json_get(entry, "order")) {
        cJSON *widget = tree_widget(tree, cJSON_GetStringValue(item));
        if (widget)
            cJSON_AddItemToArray(tree->widgets, cJSON_DetachItemViaPointer(tree->widgets, widget));
    }
}

bool tree_read(struct tree *tree, const struct source *source, micros time, struct error *err)
{
    struct log_reader log;
    *tree = (struct tree){0};
    log_reader_open(&log, source->path, &source->header);
    for (cJSON *entry; log.is_open && (entry = log_reader_next(&log)); cJSON_Delete(entry))
        if (eventlog_is(entry, "tree") && eventlog_time(entry) <= time)
            tree_apply_changes(tree, entry);
    log_reader_close(&log);
    return tree->widgets ||
           fail_with(err, STATUS_NO_MATCH,
                     "%s has no widget tree at that moment; reel-record --semantic records one",
                     source->name);
}

struct rect widget_area(const cJSON *widget)
{
    int x = clamp(json_integer(widget, "x", 0), 0, MAX_SCREEN_SIDE);
    int y = clamp(json_integer(widget, "y", 0), 0, MAX_SCREEN_SIDE);
    return (struct rect){x, y, x + clamp(json_integer(widget, "width", 0), 0, MAX_SCREEN_SIDE - x),
                         y + clamp(json_integer(widget, "height", 0), 0, MAX_SCREEN_SIDE - y)};
}

/* In Textual, a dialog is a screen of its own, with the box that people see somewhere on it. */
struct rect tree_area_to_picture(const struct tree *tree, const cJSON *widget)
{
    struct rect content = {MAX_SCREEN_SIDE, MAX_SCREEN_SIDE, 0, 0};
    bool is_screen = json_is(widget, "role", "dialog") && !tree_parent(tree, widget) &&
                     widget_area(widget).left == 0 && widget_area(widget).top == 0;
    const cJSON *other;
    cJSON_ArrayForEach (other, tree->widgets)
        if (is_screen && tree_parent(tree, other) == widget && json_get(other, "width"))
            content = rect_union(content, widget_area(other));
    return content.right > 0 ? content : widget_area(widget);
}

void tree_copy_masked(struct tree *copy, const struct tree *tree, struct redactor *redactor)
{
    cJSON *widgets = tree->widgets ? cJSON_Duplicate(tree->widgets, true) : cJSON_CreateArray();
    cJSON *widget;
    if (redactor) {
        redactor_learn_json(redactor, widgets, IN_EVENT_LOG, 0);
        cJSON_ArrayForEach (widget, widgets)
            redactor_mask_json(redactor, widget);
    }
    *copy = (struct tree){0};
    tree_set(copy, widgets);
}

static void write_word(const char *before, const char *text, const char *after, struct buf *out)
{
    if (!text || !*text)
        return;
    buf_add_string(out, before);
    text_add_printable(out, text);
    buf_add_string(out, after);
}

static void write_widget(const cJSON *widget, int depth, struct buf *out)
{
    struct rect area = widget_area(widget);
    buf_add_repeated(out, ' ', 2 * (size_t)depth);
    write_word("", json_text(widget, "role"), "", out);
    write_word(" (", json_text(widget, "class"), ")", out);
    write_word(" \"", json_text(widget, "name"), "\"", out);
    write_word(" #", json_text(widget, "testId"), "", out);
    if (json_get(widget, "width"))
        buf_printf(out, " %d,%d,%dx%d", area.left, area.top, area.right - area.left,
                   area.bottom - area.top);
    write_word(" value=", json_text(widget, "value"), "", out);
    const cJSON *member;
    cJSON_ArrayForEach (member, widget)
        if (cJSON_IsTrue(member))
            write_word(" ", member->string, "", out);
    buf_add_char(out, '\n');
}

struct tree_node {
    const cJSON *widget;
    struct tree_node *parent, *first_child, *last_child, *next;
};

/* The first node is the parent of the roots. The caller frees them. */
static struct tree_node *build_nodes(const struct tree *tree)
{
    struct tree_node *links = mem_alloc(cJSON_GetArraySize(tree->widgets) + 1, sizeof *links);
    struct map by_widget = {0};
    struct tree_node *end = links + 1;
    const cJSON *widget;
    cJSON_ArrayForEach (widget, tree->widgets) {
        end->widget = widget;
        map_put(&by_widget, (uintptr_t)widget, end++);
    }
    for (struct tree_node *link = links + 1; link < end; link++) {
        struct tree_node *parent = map_get(&by_widget, (uintptr_t)tree_parent(tree, link->widget));
        link->parent = parent ? parent : links;
        *(link->parent->last_child ? &link->parent->last_child->next : &link->parent->first_child) =
            link;
        link->parent->last_child = link;
    }
    map_free(&by_widget, NULL);
    return links;
}

void tree_write_outline(const struct tree *tree, struct buf *out)
{
    struct tree_node *links = build_nodes(tree);
    int depth = 0;
    for (const struct tree_node *link = links->first_child; link;) {
        write_widget(link->widget, MIN(depth, DEEPEST_WIDGET), out);
        if (link->first_child) {
            link = link->first_child;
            depth++;
            continue;
        }
        for (; link->parent && !link->next; depth--)
            link = link->parent;
        link = link->next;
    }
    free(links);
}
