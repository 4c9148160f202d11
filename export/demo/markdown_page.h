/* Finds the pictures that a Markdown page asks for. docs/stills.md has the rules. */
#ifndef EXPORT_DEMO_MARKDOWN_PAGE_H
#define EXPORT_DEMO_MARKDOWN_PAGE_H

#include "formats/base/buf.h"

struct page_picture {
    int line;
    char *path;        /* from the working directory */
    char *text;        /* its command, if it has no steps */
    char *title;       /* NULL if it has none */
    struct buf script; /* the lines of its comments, with blank ones for the page's between them */
    int script_line;
};

/* Zeroed is empty. */
struct page_pictures {
    struct page_picture *items;
    size_t count, capacity;
};

bool path_is_markdown(const char *path);

/* Warns of each picture that it leaves out, and of each comment that it does not follow. */
void markdown_page_read(struct page_pictures *pictures, const char *path, const char *text);

void page_pictures_free(struct page_pictures *pictures);

#endif
