/*
 * A WIDGET as users write it: ROLE, ROLE:NAME, ROLE:/REGEX/ or #TESTID, with any [FLAG] after it.
 */
#ifndef REPLAY_WIDGETS_SELECTOR_H
#define REPLAY_WIDGETS_SELECTOR_H

#include "replay/widgets/tree.h"

#define WIDGET_ROLES                                                                               \
    "application|region|dialog|alert|status|list|listitem|menu|menuitem|button|checkbox|radio|"    \
    "tab|textbox|heading|text|progressbar|separator|scrollbar|table|row|cell|generic"

#define WIDGET_FLAGS                                                                               \
    "focused|disabled|selected|checked|expanded|modal|busy|readonly|required|hidden"

bool selector_check(const char *selector, struct error *err);

/* Whether a widget that it names is shown. */
bool selector_finds_any(const struct tree *tree, const char *selector);

/* The one that is shown, with its place known; else NULL, and an error that says why. */
const cJSON *selector_find_one(const struct tree *tree, const char *selector, struct error *err);

#endif
