/* A tree as text: a widget a line, under its parent. */
#ifndef REPLAY_WIDGETS_TREE_TEXT_H
#define REPLAY_WIDGETS_TREE_TEXT_H

#include "replay/redact/redactor.h"
#include "replay/widgets/tree.h"

/* A copy for showing, masked unless the redactor is NULL. */
void tree_copy_masked(struct tree *copy, const struct tree *tree, struct redactor *redactor);

void tree_write_outline(const struct tree *tree, struct buf *out);

#endif
