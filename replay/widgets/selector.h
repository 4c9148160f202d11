/* A WIDGET as users write it: ROLE, ROLE:NAME or #TESTID. */
#ifndef REPLAY_WIDGETS_SELECTOR_H
#define REPLAY_WIDGETS_SELECTOR_H

#include "replay/widgets/tree.h"

#define WIDGET_ROLES                                                                               \
    "application|region|dialog|alert|status|list|listitem|menu|menuitem|button|checkbox|radio|"    \
    "tab|textbox|heading|text|progressbar|separator|scrollbar|table|row|cell|generic"

bool selector_check(const char *selector, struct error *err);

/* Whether a widget that it names is shown. */
bool selector_finds_any(const struct tree *tree, const char *selector);

/* The one that is shown, with its place known; else NULL, and an error that says why. */
const cJSON *selector_find_one(const struct tree *tree, const char *selector, struct error *err);

#endif
