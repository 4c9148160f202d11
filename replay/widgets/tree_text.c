#include "replay/widgets/tree_text.h"

#include <stdlib.h>

#include "formats/base/text.h"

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

/* The first link is the parent of the roots. The caller frees them. */
static struct tree_node *link_families(const struct tree *tree)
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
    struct tree_node *links = link_families(tree);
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
