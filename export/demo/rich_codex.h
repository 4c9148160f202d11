/* The comments of rich-codex, so that its pages work as they are. */
#ifndef EXPORT_DEMO_RICH_CODEX_H
#define EXPORT_DEMO_RICH_CODEX_H

#include "formats/base/buf.h"

#define RICH_CODEX_COMMENT "RICH-CODEX"

/* Zeroed is empty. */
struct rich_codex_settings {
    struct buf script;  /* the same settings as lines of ours */
    struct buf ignored; /* the keys of the others, with commas between */
    char *command;      /* or NULL */
    bool skips;
};

/* False if the text is no YAML mapping. */
bool rich_codex_read(struct rich_codex_settings *settings, const char *yaml);
void rich_codex_free(struct rich_codex_settings *settings);

#endif
