/*
 * An application's widgets at one moment. Each is an object as docs/formats.md has it, and the
 * event log has the changes from one tree to the next.
 */
#ifndef REPLAY_WIDGETS_TREE_H
#define REPLAY_WIDGETS_TREE_H

#include "formats/base/map.h"
#include "formats/json/json.h"
#include "formats/source/source.h"
#include "replay/redact/redactor.h"
#include "replay/term/grid.h"

enum { MAX_WIDGETS = 5000, DEEPEST_WIDGET = 64 };

/* Zeroed is none at all. */
struct tree {
    cJSON *widgets; /* an array, in the application's order */
    struct map by_id;
};

/* Takes over the array. Widgets without an id, or with that of an earlier one, are dropped. */
void tree_set(struct tree *tree, cJSON *widgets);
void tree_free(struct tree *tree);

/* NULL if there is none, or id is NULL. */
cJSON *tree_widget(const struct tree *tree, const char *id);
cJSON *tree_parent(const struct tree *tree, const cJSON *widget);

/* Whether it is that ancestor itself, or lies in it. */
bool tree_is_within(const struct tree *tree, const cJSON *widget, const cJSON *ancestor);

/* Adds `set`, `remove` and `order` to a log entry, as far as they are needed. Tells if any is. */
bool tree_add_changes(cJSON *entry, const struct tree *before, const struct tree *after);
void tree_apply_changes(struct tree *tree, cJSON *entry);

/* As the source's event log has it at that time. Fails if it has none by then. */
bool tree_read(struct tree *tree, const struct source *source, micros time, struct error *err);

/* Empty if the application does not tell. */
struct rect widget_area(const cJSON *widget);

/* The same, but of a dialog that fills the screen only what is in it. */
struct rect tree_area_to_picture(const struct tree *tree, const cJSON *widget);

/* A copy for showing, masked unless the redactor is NULL. */
void tree_copy_masked(struct tree *copy, const struct tree *tree, struct redactor *redactor);

/* As text: a widget a line, under its parent. */
void tree_write_outline(const struct tree *tree, struct buf *out);

#endif
